"""Commands that play."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.cli import options as o
from engine.cli.flag_groups import Asking, Running

AXIS = "KEY=START:END:STEP"


def _ask(asking: Asking, running: Running, **more: object) -> None:
    """Run the request that a command's arguments spell."""
    from engine.cli.watching import play
    from engine.lab.lab import planned
    from engine.model.notes import Notes
    from engine.model.request import Request
    from engine.model.text import read_pairs

    keys = asdict(asking) | {"rules": read_pairs(asking.rules or [])}
    notes = Notes.of(title=keys.pop("title"), tags=keys.pop("tags"))
    play(running.lab, planned(Request.of(**keys, **more)), notes, running.json)


def match(
    game: o.GameName,
    strategies: o.Strategies,
    asking: Asking,
    running: Running,
    players: o.Players = None,
) -> None:
    """Play strategies against each other at one table."""
    _ask(asking, running, game=game, strategies=strategies, players=players)


def sweep(
    game: o.GameName,
    first: Annotated[str, Argument(help="The strategy that --x varies.")],
    second: Annotated[str, Argument(help="Its opponent, which --y varies.")],
    asking: Asking,
    running: Running,
    x: Annotated[str, Option("--x", metavar=AXIS, help="The end is included. Or KEY=A,B,C.")],
    y: Annotated[str | None, Option("--y", metavar=AXIS, help="The same for SECOND.")] = None,
    together: Annotated[
        bool, Option("--together", help="Move both axes in step. --y then defaults to --x.")
    ] = False,
    players: o.Players = None,
) -> None:
    """Vary a parameter of one strategy, or of both, on common deals."""
    axes = {"x": x, "y": y, "together": together}
    _ask(asking, running, game=game, strategies=[first, second], players=players, **axes)


def tournament(
    game: o.GameName, strategies: o.Strategies, asking: Asking, running: Running
) -> None:
    """Play every pair on common deals, and rank the field."""
    _ask(asking, running, game=game, strategies=strategies, tournament=True)


def run(
    file: Annotated[Path, Argument(help="An experiment file, in TOML.")],
    running: Running,
    seed: o.Seed = None,
    rules: o.Rules = None,
) -> None:
    """Play the experiment that a file describes. Flags win over the file."""
    from engine.cli.watching import play
    from engine.lab.files import read_experiment
    from engine.lab.lab import planned
    from engine.model.text import read_pairs

    request, notes = read_experiment(file, seed, read_pairs(rules or []))
    play(running.lab, planned(request), notes, running.json)


def resume(id: o.Id, running: Running) -> None:
    """Finish an interrupted experiment, with the numbers of an unbroken run."""
    from engine.cli.watching import play

    lab = running.lab
    play(lab, lab.result(id, brief=True).experiment, None, running.json)
