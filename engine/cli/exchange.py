"""Commands that take results out of the store, or bring them in."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.cli import options as o


def export(
    id: o.Id,
    out: Annotated[Path, Option(metavar="FILE", help="A .html, .csv, .parquet, .toml or .zip.")],
    own: o.Own = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Write a result as a report, a table, an experiment file or a bundle."""
    from dashboard import report
    from engine.cli.printing import print_json
    from engine.lab.lab import Lab

    result = report.export(Lab(db), id, out)
    if json:
        print_json({"id": result.id, "status": result.status, "out": str(out)})
    else:
        print(f"Wrote {out}.")


def import_(
    file: Annotated[Path, Argument(help="A .zip bundle, or a .csv of first, second and score.")],
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Restore a bundle, or rank results that were played elsewhere."""
    from engine.cli.printing import print_result
    from engine.lab.exchange import import_file
    from engine.lab.files import read_bytes
    from engine.lab.lab import Lab
    from engine.model.limits import MAX_UPLOAD_BYTES

    result, is_new = import_file(Lab(db), file.name, read_bytes(file, MAX_UPLOAD_BYTES))
    if not is_new:
        print(f"The store has {result.id} already, and stays as it is.", file=sys.stderr)
    print_result(result, json)


def sql(
    query: Annotated[str, Argument(help="Over the views experiments, matchups, measures, rounds.")],
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Ask the store a question in SQL. A query can only read."""
    from engine.cli.printing import jsonable, print_json, print_table
    from engine.store import sandbox
    from engine.store.database import Database

    answer = sandbox.query(Database(db), query)
    if json:
        print_json([jsonable(dict(zip(answer.columns, row, strict=True))) for row in answer.rows])
    else:
        print_table(answer.columns, answer.rows)
    if answer.cut_short:
        print(f"These are the first {len(answer.rows):,} rows: that is the limit.", file=sys.stderr)
