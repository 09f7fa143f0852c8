"""Commands that play."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from engine.cli import options as o

AXIS = "KEY=START:END:STEP"


def _ask(given: dict[str, Any], **more: Any) -> None:
    """Run the request that a command's arguments spell."""
    from engine.cli.watching import play
    from engine.lab.lab import Lab, planned
    from engine.model.notes import Notes
    from engine.model.request import Request
    from engine.model.text import read_pairs

    keys = {name: given.get(name) for name in Request.model_fields}
    request = Request.of(**{**keys, "rules": read_pairs(given["rules"] or []), **more})
    notes = Notes.of(title=given["title"], tags=given["tags"])
    play(Lab(given["db"], threads=given["threads"]), planned(request), notes, given["json"])


def match(
    game: o.GameName,
    strategies: o.Strategies,
    rounds: o.Rounds = None,
    games: o.Games = None,
    players: o.Players = None,
    until: o.Until = None,
    margin: o.Margin = None,
    seed: o.Seed = None,
    rules: o.Rules = None,
    keep: o.Keep = None,
    title: o.Title = None,
    tags: o.Tags = None,
    threads: o.Threads = None,
    own: o.Own = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Play strategies against each other at one table."""
    _ask(locals())


def sweep(
    game: o.GameName,
    first: Annotated[str, Argument(help="The strategy that --x varies.")],
    second: Annotated[str, Argument(help="Its opponent, which --y varies.")],
    x: Annotated[str, Option("--x", metavar=AXIS, help="The end is included. Or KEY=A,B,C.")],
    y: Annotated[str | None, Option("--y", metavar=AXIS, help="The same for SECOND.")] = None,
    together: Annotated[
        bool, Option("--together", help="Move both axes in step. --y then defaults to --x.")
    ] = False,
    rounds: o.Rounds = None,
    games: o.Games = None,
    players: o.Players = None,
    until: o.Until = None,
    margin: o.Margin = None,
    seed: o.Seed = None,
    rules: o.Rules = None,
    keep: o.Keep = None,
    title: o.Title = None,
    tags: o.Tags = None,
    threads: o.Threads = None,
    own: o.Own = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Vary a parameter of one strategy, or of both, on common deals."""
    _ask(locals(), strategies=[first, second])


def tournament(
    game: o.GameName,
    strategies: o.Strategies,
    rounds: o.Rounds = None,
    games: o.Games = None,
    until: o.Until = None,
    margin: o.Margin = None,
    seed: o.Seed = None,
    rules: o.Rules = None,
    keep: o.Keep = None,
    title: o.Title = None,
    tags: o.Tags = None,
    threads: o.Threads = None,
    own: o.Own = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Play every pair on common deals, and rank the field."""
    _ask(locals(), tournament=True)


def run(
    file: Annotated[Path, Argument(metavar="EXPERIMENT.toml")],
    seed: o.Seed = None,
    rules: o.Rules = None,
    threads: o.Threads = None,
    own: o.Own = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Play the experiment that a file describes. Flags win over the file."""
    from engine.cli.watching import play
    from engine.lab.files import read_experiment
    from engine.lab.lab import Lab, planned
    from engine.model.text import read_pairs

    request, notes = read_experiment(file, seed, read_pairs(rules or []))
    play(Lab(db, threads=threads), planned(request), notes, json)


def resume(
    id: o.Id, threads: o.Threads = None, own: o.Own = None, db: o.Db = None, json: o.Json = False
) -> None:
    """Finish an interrupted experiment, with the numbers of an unbroken run."""
    from engine.cli.watching import play
    from engine.lab.lab import Lab

    lab = Lab(db, threads=threads)
    play(lab, lab.result(id, brief=True).experiment, None, json)
