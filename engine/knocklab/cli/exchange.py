"""Commands that take results out of the store, or bring them in."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from knocklab.cli import options as o


def export(
    id: o.Id,
    out: Annotated[Path, Option(metavar="FILE", help="A .html, .csv, .parquet, .toml or .zip.")],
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
    from knocklab_dashboard import report

    report.export(result := opened(Lab(db), id), out, standings=standings)
    if json:
        print_json({"id": result.id, "status": result.status, "out": str(out)})
    else:
        print(f"Wrote {out}.")


def _column(help: str) -> Any:
    return Option(metavar="COLUMN", help=help)


def import_(
    file: Annotated[Path, Argument(help="A .zip bundle, or results as .csv, .tsv, .txt or .pgn.")],
    first: Annotated[str | None, _column("Of the first name: its header, or its number.")] = None,
    second: Annotated[str | None, _column("Of the second name.")] = None,
    result: Annotated[str | None, _column("Of the result, the margin or the winner.")] = None,
    first_score: Annotated[str | None, _column("In place of --result, with the next.")] = None,
    second_score: Annotated[str | None, _column("Of the second's score.")] = None,
    read_as: Annotated[
        Literal["margin", "wins", "points", "winner", "first-won"] | None,
        Option(help="What the results mean, if not what Knocklab says that it read."),
    ] = None,
    blank: Annotated[
        Literal["draw", "skip"] | None, Option(help="What a row without a winner is.")
    ] = None,
    pairs: o.Pairs = False,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Restore a bundle, or rank results that were played elsewhere."""
    from knocklab.cli.printing import print_answer, printable
    from knocklab.exchange.files import read_bytes
    from knocklab.exchange.imports import import_file
    from knocklab.exchange.result_files.layout import Choices, UnclearResultsError
    from knocklab.exchange.result_files.reading import table_in
    from knocklab.lab.lab import Lab
    from knocklab.model.errors import InputError
    from knocklab.model.limits import MAX_UPLOAD_BYTES

    data = read_bytes(file, MAX_UPLOAD_BYTES)
    choices = Choices(first, second, result, first_score, second_score, read_as, blank)
    try:
        found = import_file(Lab(db), file.name, data, choices)
    except UnclearResultsError as error:
        columns = ", ".join(f"{n} {name[:40]!r}" for n, name in enumerate(table_in(data).header, 1))
        raise InputError(f"{error} Say which with {error.flags}. The columns: {columns}.") from None
    if found.answer.reused:
        outcome = "gained what the file adds to it" if found.gained else "stays as it is"
        print(f"The store has {found.answer.id} already, and {outcome}.", file=sys.stderr)
    reading = {"reading": found.reading.text} if found.reading else {}
    if found.reading and not json:
        print(printable(f"{found.reading.text} If that is wrong, use --read-as."), end="\n\n")
    print_answer(found.answer, json, pairs=pairs, **reading)


def sql(
    query: Annotated[
        str, Argument(help="Over the views: experiments, pairings, matchups and more.")
    ],
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Ask the store a question in SQL. A query can only read."""
    from knocklab.cli.printing import jsonable, print_json, print_table
    from knocklab.store import sandbox
    from knocklab.store.database import Database

    answer = sandbox.query(Database(db), query)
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
    threads: o.Threads = None,
    strategy_files: o.StrategyFiles = None,
    time_limit: o.TimeLimit = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Write a row for each decision of the kept rounds: facts, action and payoff."""
    from knocklab.cli.printing import print_json
    from knocklab.exchange.decisions import as_file, decisions_of, form_of
    from knocklab.exchange.files import write_whole
    from knocklab.lab.lab import Lab

    form, lab = form_of(out), Lab(db, threads=threads, time_limit=time_limit)
    result = lab.result(id, brief=True)
    table = decisions_of(lab, result, matchup)
    write_whole(out, as_file(table, form))
    if json:
        print_json({"id": result.id, "rows": len(table), "out": str(out)})
    else:
        print(f"Wrote {len(table):,} decisions to {out}.")
