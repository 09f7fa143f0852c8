"""The Dix bot contest, in both directions. It needs no store."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from knocklab import onze
from knocklab.cli import options as o

if TYPE_CHECKING:
    from knocklab.onze.referee import Entrant


def bot(
    game: Annotated[str, Argument(help="Only dix has a contest.")],
    strategy: Annotated[str, Argument(help="A strategy; with --against also a bot's folder.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write the strategy to this folder, as a bot.")
    ] = None,
    against: Annotated[
        Path | None, Option(metavar="DIR", help="Play a contest match with the bot in this folder.")
    ] = None,
    games: Annotated[int, Option(help="Games of the match, rounded up to pairs.")] = onze.GAMES,
    move_ms: Annotated[
        int, Option(min=1, max=60_000, help="Milliseconds that a bot has for a move.")
    ] = onze.MOVE_MILLISECONDS,
    seed: o.Seed = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Write a bot for the Onze referee, or play a contest match against one."""
    from knocklab.model.errors import InputError, look_up

    look_up("game with a contest", game, {"dix": None})
    if os.name != "posix":
        raise InputError("A bot is a folder of Unix programs. On Windows, use WSL.")
    if out is not None and against is None:
        _write(strategy, out, json)
    elif against is not None and out is None:
        first = Path(strategy) if os.sep in strategy else strategy
        _match([first, against], games, seed, move_ms, json)
    else:
        raise InputError("Give either --out DIR, to write a bot, or --against DIR, to play one.")


def _write(strategy: str, folder: Path, as_json: bool) -> None:
    from knocklab.cli.printing import print_json, printable
    from knocklab.onze.external_bot import compile_bot
    from knocklab.onze.folder import write_bot

    write_bot(strategy, folder)
    print("Compiling the bot", file=sys.stderr)
    compile_bot(folder)
    if as_json:
        print_json({"folder": str(folder)})
    else:
        print(printable(f"{folder} is ready to run. On another machine, run its compile first."))


def _conduct(entrant: "Entrant") -> dict[str, Any]:
    if isinstance(entrant, str):
        return {"name": entrant, "faults": {}, "examples": {}, "slowest_ms": None}
    return {
        "name": str(entrant.folder),
        "faults": dict(entrant.faults),
        "examples": entrant.examples,
        "slowest_ms": round(1000 * entrant.slowest, 1),
    }


def _match(
    given: list[Path | str], games: int, seed: int | None, move_ms: int, as_json: bool
) -> None:
    from knocklab.cli.printing import print_json, printable
    from knocklab.model.errors import InputError
    from knocklab.onze.external_bot import Bot, compile_bot
    from knocklab.onze.referee import plan_match, play_match
    from knocklab.verdicts.words import percent

    entrants = [each if isinstance(each, str) else Bot(each, move_ms / 1000) for each in given]
    experiment = plan_match(entrants, games, seed)
    for folder in dict.fromkeys(each for each in given if isinstance(each, Path)):
        compile_bot(folder)
        if not ((folder / "run").is_file() and os.access(folder / "run", os.X_OK)):
            raise InputError(f"{folder} is not a bot: it needs an executable file named run.")
    match, conduct = play_match(experiment, entrants), [_conduct(each) for each in entrants]
    rate, _, low, high = map(float, match.win_rate)
    if as_json:
        counts = {"games": 2 * experiment.deals, "won": match.won, "lost": match.lost}
        scores = {"score": match.won - match.lost, "point_difference": match.point_difference}
        rates = {"win_rate": rate, "win_rate_low": low, "win_rate_high": high}
        print_json({"entrants": conduct, **counts, **scores, **rates})
        return
    lines = [
        f"{conduct[0]['name']} scores {match.won - match.lost:+} against {conduct[1]['name']}: "
        f"{match.won} games won and {match.lost} lost, {match.point_difference:+} points.",
        f"Games won: {percent(rate, low, high)}.",
    ]
    for each in conduct:
        for fault, times in each["faults"].items():
            lines.append(f"{each['name']}: {fault} × {times}, first: {each['examples'][fault]}")
    print(printable("\n".join(lines)))
