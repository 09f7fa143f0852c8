"""Who enters a tournament of bots, and who is out before it begins."""

import re
from collections.abc import Sequence
from pathlib import Path

from knocklab.games import GAMES, find_game
from knocklab.model.errors import InputError
from knocklab.model.league import Forfeit, League
from knocklab.model.strategy import Strategy
from knocklab.model.text import parts_of, strategy_named
from knocklab.user_strategies.folders import load_all, passed_over, source_of
from knocklab.user_strategies.loading import LOADED, as_given
from knocklab.user_strategies.naming import declared_name


def _is_from(forfeit: Forfeit, name: str) -> bool:
    """Whether a file that failed to load was to define this name."""
    defines = rf"""(?i)\b(def\s+|class\s+|name\s*=\s*["']){re.escape(declared_name(name))}\b"""
    text = source_of(Path(forfeit.file or "")).decode(errors="replace")
    return name == forfeit.strategy or bool(re.search(defines, text))


def _found_in(places: Sequence[Path], strategies: Sequence[Strategy]) -> list[Strategy]:
    """With no places, all of the user's."""
    return [
        each
        for each in strategies
        if each.file
        and (each.python or each.file in LOADED)
        and (not places or any(map(each.file.is_relative_to, places)))
    ]


def _of_other_games(places: Sequence[Path], playing: Sequence[Strategy]) -> list[Forfeit]:
    """A file that names the wrong game must not drop out unnoticed."""
    files = {each.file for each in playing}
    return [
        Forfeit.by(each.name, f"It is written for {game.name}.", as_given(each.file))
        for game in (GAMES.values() if places else ())
        for each in _found_in(places, game.strategies)
        if each.file not in files
    ]


def entrants(
    game: str, names: Sequence[str], paths: Sequence[str | Path]
) -> tuple[list[str], League | None]:
    """Those that are named, or else all in these files and folders, and those that are out.

    Names that all play say nothing of the rest of a folder, so what is stored of that stays.
    """
    forfeits, strategies = load_all(paths), find_game(game).strategies
    if not names:
        places = [Path(path).expanduser().resolve() for path in paths]
        found = _found_in(places, strategies)
        forfeits += _of_other_games(places, found)
        skipped = [
            each for path in paths for each in passed_over(Path(path).expanduser(), forfeits)
        ]
        return [each.name for each in found], League.of(forfeits=forfeits, passed_over=skipped)
    known = {name for each in strategies for name in (each.name, declared_name(each.name))}
    playing, out = [], []
    for text in names:
        heads = {part.head.strip().lower() for part in parts_of(text)} - known
        failed = [each for each in forfeits for head in heads if _is_from(each, head)]
        out += [each.model_copy(update={"strategy": text}) for each in failed[:1]]
        playing += [text] * (not failed)
    return playing, League.of(forfeits=out) if out else None


def on_one_base(game: str, texts: Sequence[str], base: str | None) -> list[str]:
    """Every entry that is not built in gets it, unless its text names a base."""

    def takes_it(text: str) -> bool:
        first, *rest = parts_of(text)
        return not rest and not strategy_named(find_game(game), first.head).is_built_in

    return [f"{text}@{base}" if base and takes_it(text) else text for text in texts]


def too_few(count: int, league: League) -> InputError:
    causes = "".join(f"\n{each.strategy} forfeits: {each.cause}" for each in league.forfeits)
    causes += "".join(f"\n{it.file} was passed over: {it.cause}" for it in league.passed_over)
    mend = "" if causes else " Name some, or give a folder of them with --strategies."
    return InputError(f"A tournament takes two strategies or more, and has {count}.{mend}{causes}")
