"""Questions to the store. Each function works inside the caller's transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from engine.kernel.records import SUMS
from engine.model.errors import InputError, quoted
from engine.model.experiment import Experiment
from engine.model.notes import Notes

SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class Entry:
    number: int  # ties its rows together, inside this store only
    experiment: Experiment
    done: bool
    created: datetime
    notes: Notes


def find(connection: Connection, id: str) -> Entry | None:
    """By its id, or by the first characters of it."""
    id = id.strip().lower()
    if len(id) < SHORTEST_PREFIX:
        return None
    rows = connection.execute(
        """SELECT number, specification, done, created, title, notes, tags
           FROM stored_experiments WHERE starts_with(id, ?) LIMIT 2""",
        [id],
    ).fetchall()
    if len(rows) > 1:
        raise InputError(f"Several experiments start with {quoted(id)}. Give more of the id.")
    for number, specification, done, created, title, notes, tags in rows:
        experiment = Experiment.model_validate_json(specification)
        return Entry(number, experiment, done, created, Notes(title=title, notes=notes, tags=tags))
    return None


def get(connection: Connection, id: str) -> Entry:
    entry = find(connection, id)
    if entry is None:
        raise missing(id)
    return entry


def ids(connection: Connection) -> frozenset[str]:
    return frozenset(connection.execute("SELECT id FROM stored_experiments").fetchnumpy()["id"])


def with_tallies(
    connection: Connection, id: str, matchup: int | None, measures: Sequence[str] | None
) -> tuple[Entry, pd.DataFrame] | None:
    entry = find(connection, id)
    return None if entry is None else (entry, tallies(connection, entry.number, matchup, measures))


def missing(id: str) -> InputError:
    return InputError(f"This store has no experiment {quoted(id)}. `knocklab list` shows them.")


def listing(connection: Connection, game: str | None, most: int | None) -> pd.DataFrame:
    """Newest first. Only an experiment of one matchup has a mean."""
    return connection.execute(
        """SELECT id, done, game, kind, description, title, notes, tags, e.strategies, created,
                  matchups, rounds, mean, low, high
           FROM stored_experiments e JOIN (
               SELECT experiment, count(*) AS matchups, sum(rounds)::BIGINT AS rounds,
                      if(count(*) = 1, min(mean), NULL) AS mean,
                      if(count(*) = 1, min(low), NULL) AS low,
                      if(count(*) = 1, min(high), NULL) AS high
               FROM stored_matchups GROUP BY experiment
           ) ON experiment = number
           WHERE $1 IS NULL OR game = $1 ORDER BY number DESC LIMIT $2""",
        [game, most],
    ).df()


def deals(connection: Connection, number: int) -> list[int]:
    """How many are stored, by matchup."""
    rows = connection.execute(
        "SELECT deals FROM stored_matchups WHERE experiment = ? ORDER BY matchup", [number]
    ).fetchall()
    return [count for (count,) in rows]


def _rows_of(number: int, matchup: int | None) -> str:
    return f"experiment = {number:d}" + ("" if matchup is None else f" AND matchup = {matchup:d}")


def tallies(
    connection: Connection,
    number: int,
    matchup: int | None = None,
    measures: Sequence[str] | None = None,
) -> pd.DataFrame:
    sums = ", ".join(f"sum({name})::BIGINT AS {name}" for name in SUMS)
    return connection.execute(
        f"""SELECT matchup, side, measure, bucket, {sums} FROM stored_tallies
            WHERE {_rows_of(number, matchup)} AND ($1 IS NULL OR list_contains($1, measure))
            GROUP BY ALL ORDER BY ALL""",
        [measures and list(measures)],
    ).df()


def rounds(connection: Connection, number: int, matchup: int | None = None) -> pd.DataFrame:
    return connection.execute(
        f"""SELECT matchup, deal, rotation, payoff, turns FROM stored_rounds
            WHERE {_rows_of(number, matchup)} ORDER BY matchup, deal, rotation"""
    ).df()


def views(connection: Connection) -> dict[str, list[str]]:
    """Each view's columns."""
    rows = connection.execute(
        """SELECT view_name, list(column_name ORDER BY column_index)
           FROM duckdb_views() v JOIN duckdb_columns() ON table_oid = view_oid
           WHERE NOT v.internal GROUP BY ALL ORDER BY ALL"""
    ).fetchall()
    return dict(rows)
