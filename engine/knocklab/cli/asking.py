"""Commands that ask a question."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from knocklab.cli import options as o
from knocklab.cli.flag_groups import Asking, Running

UNMET = 1  # the exit code of a gate that stays shut
# Those that take nothing beyond their request.
PLAIN = {
    "sweep": "Vary parameters, house rules or the number of players, on common deals.",
    "curves": "Follow the score turn by turn, with each strategy at a table of its own.",
    "tune": "Search a strategy's parameters, and measure the winner on fresh deals.",
    "solve": "Work out when to knock, and print a knock card.",
    "explain": "Split an edge by decision and by starting hand, and find the costliest decisions.",
    "study": "Play the published claims about a game again, and judge each.",
    "review": "Store a game that you played, and grade each of your decisions.",
}


def plain(asking: Asking, running: Running) -> None:
    from knocklab.cli.following import answer_to, report

    report(answer_to(running.lab, asking.request(), asking.notes), running.json)


def match(
    asking: Asking,
    running: Running,
    require: Annotated[
        Literal["better", "no-worse"] | None,
        Option(help="Exit with 1 unless the first is surely better, or not surely worse."),
    ] = None,
) -> None:
    """Play strategies against each other at one table."""
    from knocklab.cli.following import answer_to, report

    answer: Any = answer_to(running.lab, asking.request(), asking.notes)
    if require is None:
        return report(answer, running.json)
    is_met = answer.meets(require)
    outcome = f"Required: {require}. {'Met' if is_met else 'Not met'}."
    report(answer, running.json, [outcome], require=require, met=is_met)
    raise Exit(0 if is_met else UNMET)


def tournament(
    asking: Asking,
    running: Running,
    base: Annotated[
        str | None, Option(metavar="STRATEGY", help="Decides what a bot leaves open, for all bots.")
    ] = None,
    pairs: o.Pairs = False,
) -> None:
    """Play every pair on common deals, and rank the field. With no names, a folder's bots play."""
    from knocklab.cli.following import answer_to, report
    from knocklab.questions.tournament.question import PlayingTournament

    request = asking.request(strategies=asking.keys["strategies"] or [], tournament=True)
    question = PlayingTournament.of_bots(
        lab := running.lab, request, running.strategy_files or [], base
    )
    report(answer_to(lab, question, asking.notes), running.json, pairs=pairs)


def run(
    file: Annotated[Path, Argument(help="An experiment file, in TOML.")],
    running: Running,
    seed: o.Seed = None,
    rules: o.Rules = None,
    pairs: o.Pairs = False,
) -> None:
    """Ask what an experiment file describes. Flags win over the file."""
    from knocklab.cli.following import answer_to, report
    from knocklab.exchange.files import read_experiment
    from knocklab.model.text import read_pairs

    request, notes = read_experiment(file, seed, read_pairs(rules or []))
    report(answer_to(running.lab, request, notes), running.json, pairs=pairs)


def resume(id: o.Id, running: Running, pairs: o.Pairs = False) -> None:
    """Finish an interrupted answer, with the numbers of an unbroken run."""
    from knocklab.cli.following import answer_to, report
    from knocklab.questions.kinds import opened

    answer = opened(running.lab, id)
    answer.reused = answer.status == "done"
    finished = answer if answer.reused else answer_to(answer.lab, answer.again(), None)
    report(finished, running.json, pairs=pairs)
