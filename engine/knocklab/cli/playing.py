"""Commands that play."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from knocklab.cli import options as o
from knocklab.cli.flag_groups import Asking, Running

if TYPE_CHECKING:
    from knocklab.model.notes import Notes
    from knocklab.model.request import Request

AXIS = "KEY=START:END:STEP"
AXIS_HELP = (
    "KEY is first.NAME, second.NAME, rule.NAME or players, and a bare NAME is FIRST's. "
    "The end is included. Or KEY=A,B,C."
)


UNMET = 1  # the exit code of a gate that stays shut


def _asked(asking: Asking, **more: object) -> tuple["Request", "Notes"]:
    """The request that a command's arguments spell."""
    from knocklab.model.notes import Notes
    from knocklab.model.request import Request
    from knocklab.model.text import read_pairs

    keys = asdict(asking) | {"rules": read_pairs(asking.rules or [])}
    notes = Notes.of(title=keys.pop("title"), tags=keys.pop("tags"))
    return Request.of(**keys, **more), notes


def match(
    game: o.GameName,
    strategies: o.Strategies,
    asking: Asking,
    running: Running,
    players: o.Players = None,
    require: Annotated[
        Literal["better", "no-worse"] | None,
        Option(help="Exit with 1 unless the first is surely better, or not surely worse."),
    ] = None,
) -> None:
    """Play strategies against each other at one table."""
    from knocklab.cli.following import exit_if_interrupted, play, report
    from knocklab.lab.lab import planned
    from knocklab.questions.gates import meets

    lab, (request, notes) = (
        running.lab,
        _asked(asking, game=game, strategies=strategies, players=players),
    )
    result = play(lab, planned(request), notes)
    is_met = require is None or (result.status == "done" and meets(result, require))
    gate = {"require": require, "met": is_met} if require else {}
    report(lab, result, running.json, False, **gate)
    exit_if_interrupted(result)
    if require and not running.json:
        print(f"\nRequired: {require}. {'Met' if is_met else 'Not met'}.")
    if not is_met:
        raise Exit(UNMET)


def sweep(
    game: o.GameName,
    first: Annotated[str, Argument(help="The strategy whose score is shown.")],
    second: Annotated[str, Argument(help="Its opponent.")],
    asking: Asking,
    running: Running,
    x: Annotated[str, Option("--x", metavar=AXIS, help=AXIS_HELP)],
    y: Annotated[
        str | None, Option("--y", metavar=AXIS, help="The same. A bare NAME is SECOND's.")
    ] = None,
    together: Annotated[
        bool, Option("--together", help="Move both axes in step. --y then defaults to --x.")
    ] = False,
    players: o.Players = None,
) -> None:
    """Vary parameters, house rules or the number of players, on common deals."""
    from knocklab.cli.following import run_and_print
    from knocklab.lab.lab import planned

    lab, axes = running.lab, {"x": x, "y": y, "together": together}
    request, notes = _asked(asking, game=game, strategies=[first, second], players=players, **axes)
    run_and_print(lab, planned(request), notes, running.json)


def tournament(
    game: o.GameName,
    asking: Asking,
    running: Running,
    strategies: Annotated[
        list[str] | None, Argument(help="With none, all that --strategies loads.")
    ] = None,
    players: Annotated[
        int | None, Option(help="Each plays alone among copies of each other one.")
    ] = None,
    pairs: o.Pairs = False,
) -> None:
    """Play every pair on common deals, and rank the field. A bot from a folder may forfeit."""
    from knocklab.cli.following import exit_if_interrupted, play, report
    from knocklab.cli.printing import printable
    from knocklab.questions.leagues import entrants, play_league

    lab = running.lab
    names, forfeits = entrants(game, strategies or [], running.strategy_files or [])
    request, notes = _asked(asking, game=game, strategies=names, players=players, tournament=True)
    league = play_league(lab, request, forfeits, lambda experiment: play(lab, experiment, notes))
    report(lab, league.result, running.json, pairs, forfeits=league.forfeit_rows)
    if league.forfeits and not running.json:
        print("\nForfeits")
        for forfeit in league.forfeits:
            print(printable(f"{forfeit.strategy}: {forfeit.cause}"))
    exit_if_interrupted(league.result)


def run(
    file: Annotated[Path, Argument(help="An experiment file, in TOML.")],
    running: Running,
    seed: o.Seed = None,
    rules: o.Rules = None,
    pairs: o.Pairs = False,
) -> None:
    """Play the experiment that a file describes. Flags win over the file."""
    from knocklab.cli.following import run_and_print
    from knocklab.exchange.files import read_experiment
    from knocklab.lab.lab import planned
    from knocklab.model.text import read_pairs

    request, notes = read_experiment(file, seed, read_pairs(rules or []))
    run_and_print(running.lab, planned(request), notes, running.json, pairs)


def resume(id: o.Id, running: Running, pairs: o.Pairs = False) -> None:
    """Finish an interrupted experiment, with the numbers of an unbroken run."""
    from knocklab.cli.following import run_and_print

    lab = running.lab
    run_and_print(lab, lab.result(id, brief=True).experiment, None, running.json, pairs)
