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
    from knocklab.cli.following import answer_to, tell

    tell(answer_to(running.lab, asking.request(), asking.notes), running.json)


def match(
    asking: Asking,
    running: Running,
    require: Annotated[
        Literal["better", "no-worse"] | None,
        Option(help="Exit with 1 unless the first is surely better, or not surely worse."),
    ] = None,
) -> None:
    """Play strategies against each other at one table."""
    from knocklab.cli.following import answer_to, tell

    answer: Any = answer_to(running.lab, asking.request(), asking.notes)
    if require is None:
        return tell(answer, running.json)
    is_met = answer.meets(require)
    outcome = f"Required: {require}. {'Met' if is_met else 'Not met'}."
    tell(answer, running.json, [outcome], require=require, met=is_met)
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
    from knocklab.cli.following import answer_to, tell
    from knocklab.questions.tournament.question import PlayingTournament

    request = asking.request(strategies=asking.keys["strategies"] or [], tournament=True)
    question = PlayingTournament.of_bots(
        lab := running.lab, request, running.strategy_files or [], base
    )
    tell(answer_to(lab, question, asking.notes), running.json, pairs=pairs)


def run(
    file: Annotated[Path, Argument(help="An experiment file, in TOML.")],
    running: Running,
    seed: o.Seed = None,
    rules: o.Rules = None,
    pairs: o.Pairs = False,
) -> None:
    """Ask what an experiment file describes. Flags win over the file."""
    from knocklab.cli.following import answer_to, tell
    from knocklab.exchange.files import read_experiment
    from knocklab.model.text import read_pairs

    request, notes = read_experiment(file, seed, read_pairs(rules or []))
    tell(answer_to(running.lab, request, notes), running.json, pairs=pairs)


def resume(id: o.Id, running: Running, pairs: o.Pairs = False) -> None:
    """Finish an interrupted answer, with the numbers of an unbroken run."""
    from knocklab.cli.following import answer_to, tell
    from knocklab.questions.kinds import opened

    answer = opened(running.lab, id)
    answer.reused = answer.status == "done"
    finished = answer if answer.reused else answer_to(answer.lab, answer.again(), None)
    tell(finished, running.json, pairs=pairs)


def report(
    file: Annotated[Path, Argument(help="A report, in Markdown.")],
    out: Annotated[Path, Option(metavar="FILE", help="A .html page, or a .zip bundle.")],
    running: Running,
    title: o.Title = None,
    tags: o.Tags = None,
) -> None:
    """Check a report's blocks, play what the store lacks, and write one offline page."""
    from knocklab.cli import following
    from knocklab.cli.printing import print_json
    from knocklab.model.notes import Notes
    from knocklab_dashboard.reports import building

    notes, lab = Notes.of(title=title, tags=tags), running.lab
    answer = following.answer_to(lab, building.checked(lab, file, out), notes)
    following.exit_unless_done(answer)
    building.write(answer, out)
    if running.json:
        print_json(answer.as_json() | {"out": str(out)})
    else:
        print(f"Wrote {out}. In the dashboard: /{answer.kind.page}?id={answer.id}")
