"""A tournament of bots, in which one that fails forfeits and the rest are ranked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from knocklab.games import GAMES, find_game
from knocklab.lab.answer import Answer
from knocklab.lab.kept_formulas import spelled_out
from knocklab.lab.lab import Lab
from knocklab.lab.planning import planned
from knocklab.lab.question import Question
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.request import Request
from knocklab.model.strategy import Strategy
from knocklab.model.text import parts_of
from knocklab.play.result import Result
from knocklab.questions.kinds import playing
from knocklab.user_strategies.folders import Forfeit, load_all
from knocklab.user_strategies.loading import LOADED
from knocklab.user_strategies.naming import declared_name
from knocklab.user_strategies.python_player import StrategyFaultError, UncompilableError


@dataclass(frozen=True)
class League:
    answer: Answer
    forfeits: list[Forfeit]

    @property
    def forfeit_rows(self) -> list[dict[str, Any]]:
        return [vars(each) | {"file": each.file and str(each.file)} for each in self.forfeits]


def _is_from(forfeit: Forfeit, name: str) -> bool:
    """Whether a file that failed to load was to define this name."""
    assert forfeit.file is not None
    defines = rf"""(?i)\b(def\s+|class\s+|name\s*=\s*["']){re.escape(declared_name(name))}\b"""
    return name == forfeit.strategy or bool(re.search(defines, _text_of(forfeit.file)))


def _text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8", "replace")
    except OSError:
        return ""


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
        Forfeit(each.name, f"It is written for {game.name}.", each.file)
        for game in (GAMES.values() if places else ())
        for each in _found_in(places, game.strategies)
        if each.file not in files
    ]


def entrants(
    game: str, names: Sequence[str], paths: Sequence[str | Path]
) -> tuple[list[str], list[Forfeit]]:
    """Those that are named, or else all in these files and folders, and those that do not load."""
    forfeits, strategies = load_all(paths), find_game(game).strategies
    if not names:
        places = [Path(path).expanduser().resolve() for path in paths]
        found = _found_in(places, strategies)
        return [each.name for each in found], forfeits + _of_other_games(places, found)
    known = {name for each in strategies for name in (each.name, declared_name(each.name))}
    playing, out = [], []
    for text in names:
        heads = {part.head.strip().lower() for part in parts_of(text)} - known
        failed = [each for each in forfeits for head in heads if _is_from(each, head)]
        out += [replace(each, strategy=text) for each in failed[:1]]
        playing += [text] * (not failed)
    return playing, out


def _carry_over(lab: Lab, old: Experiment, new: Experiment, is_ours: bool) -> None:
    """What the others have played among themselves is not played again."""
    if lab.find(old.id) is None:
        return
    played = lab.result(old.id)
    places = {each.identity: index for index, each in enumerate(new.matchups)}
    numbers = {index: places.get(each.identity, -1) for index, each in enumerate(old.matchups)}

    def renumbered(table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(matchup=table["matchup"].map(numbers)).query("matchup >= 0")

    tallies, kept = renumbered(played.tallies), renumbered(lab.kept(played))
    if len(tallies):
        lab.adopt(Result(new, "interrupted", tallies, kept=kept, unchecked=played.unchecked))
    if is_ours:
        lab.delete(old.id)


def _too_few(count: int, forfeits: list[Forfeit]) -> InputError:
    causes = "".join(f"\n{each.strategy} forfeits: {each.cause}" for each in forfeits)
    mend = "" if forfeits else " Name some, or give a folder of them with --strategies."
    return InputError(f"A tournament takes two strategies or more, and has {count}.{mend}{causes}")


def play_league(
    lab: Lab, request: Request, forfeits: list[Forfeit], ask: Callable[[Question[Any]], Answer]
) -> League:
    """Only strategies that are under a time limit forfeit. Another's fault stops the run."""
    if len(request.strategies) < 2:
        raise _too_few(len(request.strategies), forfeits)
    experiment, forfeits = planned(spelled_out(lab, request)), list(forfeits)
    is_ours = lab.find(experiment.id) is None
    while True:
        try:
            return League(ask(playing(experiment)), forfeits)
        except (StrategyFaultError, UncompilableError) as fault:
            strategy = find_game(experiment.game).strategy(fault.strategy)
            if lab.cores.limit_for([strategy]) is None:
                raise
            forfeits.append(Forfeit(strategy.name, str(fault), strategy.file))
        sides = experiment.sides
        left = [side for side in sides if all(it.strategy != strategy.name for it in side.parts)]
        if len(left) < 2:
            if is_ours and lab.find(experiment.id):
                lab.delete(experiment.id)
            raise _too_few(len(left), forfeits)
        before, experiment = experiment, planned(request.but(strategies=[it.text for it in left]))
        was_ours, is_ours = is_ours, lab.find(experiment.id) is None
        _carry_over(lab, before, experiment, was_ours)
