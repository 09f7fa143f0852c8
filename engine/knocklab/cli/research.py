"""Commands that play many experiments to answer one question."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from knocklab.cli import options as o
from knocklab.cli.flag_groups import Running


def study(
    running: Running,
    game: Annotated[str | None, Argument(help="Nine Card without it.")] = None,
    players: o.Players = None,
    seed: o.Seed = None,
    rules: o.Rules = None,
) -> None:
    """Play the published claims about a game again, and judge each."""
    from knocklab.cli.following import INTERRUPTED, follow
    from knocklab.cli.printing import print_json, print_table
    from knocklab.lab.catalogue import games_named
    from knocklab.model.text import read_pairs
    from knocklab.play.jobs import Job
    from knocklab.play.result import records
    from knocklab.questions import studies

    found = games_named(game)[0]
    runs = studies.experiments(found, read_pairs(rules or []), players, seed)
    results = follow(Job("", "", lambda progress: studies.run_study(running.lab, runs, progress)))
    findings, done = studies.findings(found, results), len(results) == len(runs)
    credit = studies.study_of(found).credit
    if running.json:
        status = "done" if done else "interrupted"
        claims = records(studies.as_frame(findings))
        print_json({"status": status, "game": found.name, "credit": credit, "claims": claims})
    else:
        print(f"{credit}\n{studies.tally_text(findings)}\n")
        print_table(
            ["claim", "published", "ours", "verdict", "experiment"],
            (
                [
                    each.claim.text,
                    *map(studies.figure_text, (each.claim.published, each.ours)),
                    each.verdict_text,
                    " ".join(result.id for result in each.results),
                ]
                for each in findings
            ),
        )
    if not done:
        print("Stopped early, so claims are missing. Ask again for the rest.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)


def tune(
    game: o.GameName,
    running: Running,
    against: Annotated[
        list[str], Option(metavar="STRATEGY", help="The opponent. Repeat it for a field.")
    ],
    strategy: Annotated[
        str | None,
        Argument(help="Where to start. Without it: find the best reply."),
    ] = None,
    free: Annotated[
        list[str] | None,
        Option(metavar="KEY[=VALUES]", help="A parameter to search. May be repeated."),
    ] = None,
    trials: Annotated[int | None, Option(help="Strategies to try (200).")] = None,
    rounds: Annotated[
        int | None, o.count_option("Rounds of a trial. Fresh deals get ten times that.")
    ] = None,
    ladder: Annotated[int | None, Option(help="Reply to each reply, for this many rungs.")] = None,
    players: o.Players = None,
    seed: o.Seed = None,
    rules: o.Rules = None,
) -> None:
    """Search a strategy's parameters, and measure the winner on fresh deals."""
    given = dict(locals())
    from knocklab.cli.following import INTERRUPTED, follow
    from knocklab.cli.printing import print_frame, print_json
    from knocklab.model.text import read_pairs
    from knocklab.model.tuning import TuneRequest
    from knocklab.play.jobs import Job
    from knocklab.questions.tuning.question import Tuning
    from knocklab.verdicts.ranking import ranking_of

    keys = {name: given[name] for name in TuneRequest.model_fields}
    lab = running.lab  # first, since it makes the store's formulas known
    tuning = Tuning(TuneRequest.of(**{**keys, "rules": read_pairs(rules or [])}))
    follow(Job("", "", lambda progress: tuning.run(lab, progress)))
    record = tuning.record
    if running.json:
        print_json(tuning.as_json())
    else:
        for rung in record.begun:
            print(record.verdict(rung), record.exploitability(rung), sep="\n", end="\n\n")
        if tuning.tournament is not None:
            print_frame(ranking_of(tuning.tournament).readable)
        if record.begun:
            print(f"The search is stored. The dashboard shows it at /tune?id={record.id}")
    if not record.done:
        print("Stopped early. Ask again to finish it.", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)
