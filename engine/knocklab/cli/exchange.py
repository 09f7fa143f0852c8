"""Commands that take results out of the store, or bring them in."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from knocklab.cli import options as o

_FLAGS = {
    "columns": "--column, like 'COLUMN=name 1', 'COLUMN=score 2', COLUMN=count or COLUMN=ignore",
    "lowest_wins": "--lowest-wins or --highest-wins",
    "listed": "--listed once or --listed twice",
}


def export(
    id: Annotated[list[str], Argument(help="An answer's id, or several for one .html.")],
    out: Annotated[
        Path, Option(metavar="FILE", help="A .html, .csv, .parquet, .toml or .zip; a report's .md.")
    ],
    standings: Annotated[
        bool, Option("--standings", help="A tournament's, in place of its pairs.")
    ] = False,
    strategy_files: o.StrategyFiles = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Write an answer as a report, a table, an experiment file or a bundle."""
    from knocklab.cli.printing import print_json
    from knocklab.lab.lab import Lab
    from knocklab.questions.kinds import opened
    from knocklab_dashboard.reports import exporting

    exporting.export(found := [opened(Lab(db), each) for each in id], out, standings=standings)
    if json:
        print_json({"id": found[0].id, "status": found[0].status, "out": str(out)})
    else:
        print(f"Wrote {out}.")


def _column(help: str) -> Any:
    return Option(metavar="COLUMN", help=help)


def import_(
    file: Annotated[
        Path,
        Argument(help="A .zip bundle, a report as .md, or results as CSV, .xlsx, .jsonl or .pgn."),
    ],
    first: Annotated[str | None, _column("Of the first name: its header, or its number.")] = None,
    second: Annotated[str | None, _column("Of the second name.")] = None,
    result: Annotated[str | None, _column("Of the result, the margin or the winner.")] = None,
    first_score: Annotated[str | None, _column("In place of --result, with the next.")] = None,
    second_score: Annotated[str | None, _column("Of the second's score.")] = None,
    column: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN=ROLE",
            help="What a column holds, like 'mate=name 1' or 'weight=ignore'. Repeat it for more.",
        ),
    ] = None,
    read_as: Annotated[
        Literal["margin", "wins", "points", "winner", "first-won", "running"] | None,
        Option(help="What the results mean, if not what Knocklab says that it read."),
    ] = None,
    lowest_wins: Annotated[
        bool | None,
        Option("--lowest-wins/--highest-wins", help="Which score wins. Usually the highest."),
    ] = None,
    listed: Annotated[
        Literal["once", "twice"] | None,
        Option(help="Whether the file has each game once, or once for each side."),
    ] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Like cp1250.")] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="Of a workbook.")] = None,
    blank: Annotated[
        Literal["draw", "skip"] | None, Option(help="What a row without a winner is.")
    ] = None,
    pairs: o.Pairs = False,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Restore a bundle, or rank results that were played elsewhere."""
    from knocklab.cli.printing import print_answer
    from knocklab.exchange.files import read_bytes
    from knocklab.exchange.imports import RESULT_EXTENSIONS, import_file
    from knocklab.exchange.result_files.reading import table_of
    from knocklab.exchange.result_files.roles import Choices
    from knocklab.lab.lab import Lab
    from knocklab.model.errors import InputError, UnclearError
    from knocklab.model.limits import MAX_UPLOAD_BYTES

    data = read_bytes(file, MAX_UPLOAD_BYTES)
    choices = Choices.of(
        first=first,
        second=second,
        result=result,
        first_score=first_score,
        second_score=second_score,
        columns=dict(text.rpartition("=")[::2] for text in column or ()),
        read_as=read_as,
        lowest_wins=lowest_wins,
        listed=listed,
        blank=blank,
        encoding=encoding,
        sheet=sheet,
    )
    try:
        found = import_file(Lab(db), file.name, data, choices)
    except UnclearError as error:
        flags = ", ".join(_FLAGS.get(key) or f"--{key.replace('_', '-')}" for key in error.keys)
        if "columns" in error.keys:
            header = enumerate(table_of(data, choices).header, 1)
            flags += ". The columns: " + ", ".join(f"{n} {name[:40]!r}" for n, name in header)
        raise InputError(f"{error} Say which with {flags}.") from None
    if found.answer.reused:
        outcome = "gained what the file adds to it" if found.gained else "stays as it is"
        print(f"The store has {found.answer.id} already, and {outcome}.", file=sys.stderr)
    print_answer(found.answer, json, pairs=pairs)
    if file.suffix.lower() in RESULT_EXTENSIONS and not json:
        print("If that reading is wrong, see --lowest-wins, --column, --encoding and --help.")


def sql(
    query: Annotated[
        str, Argument(help="Over the views: experiments, pairings, matchups and more.")
    ],
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Ask the store a question in SQL. A query can only read."""
    from knocklab.cli.following import follow
    from knocklab.cli.printing import jsonable, print_json, print_table
    from knocklab.lab.lab import Lab
    from knocklab.play.jobs import Job

    lab = Lab(db)
    answer = follow(Job("", "", lambda progress: lab.query(query, progress)))
    if json:
        print_json([jsonable(dict(zip(answer.columns, row, strict=True))) for row in answer.rows])
    else:
        print_table(answer.columns, answer.rows)
    if answer.cut_short:
        print(f"These are the first {len(answer.rows):,} rows: that is the limit.", file=sys.stderr)


def decisions(
    id: o.Id,
    out: Annotated[Path, Option(metavar="FILE", help="A .csv or .parquet.")],
    matchup: Annotated[int | None, Option(help="Only this matchup, counted from 0.")] = None,
    observations: Annotated[
        bool, Option("--observations", help="Add each row's observation and legal actions.")
    ] = False,
    threads: o.Threads = None,
    strategy_files: o.StrategyFiles = None,
    time_limit: o.TimeLimit = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Write a row for each decision of the kept rounds: facts, action and payoff."""
    from knocklab.cli.printing import print_json
    from knocklab.exchange.decisions import write_decisions
    from knocklab.lab.lab import Lab

    lab = Lab(db, threads=threads, time_limit=time_limit)
    result = lab.result(id, brief=True)
    rows = write_decisions(lab, result, matchup, out, observations=observations)
    if json:
        print_json({"id": result.id, "rows": rows, "out": str(out)})
    else:
        print(f"Wrote {rows:,} decisions to {out}.")
