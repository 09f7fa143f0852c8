"""Questions to the store. Each function works inside the caller's transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from knocklab.kernel.records import SUMS
from knocklab.model.errors import InputError, StoreError, quoted
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes

SHORTEST_PREFIX = 4
_SUMS = ", ".join(f"sum({name})::BIGINT AS {name}" for name in SUMS)


@dataclass(frozen=True)
class Entry:
    number: int  # ties its rows together, inside this store only
    experiment: Experiment
    done: bool
    created: datetime
    notes: Notes
    run_notes: Notes  # those that came with its last run


def find(connection: Connection, id: str) -> Entry | None:
    """By its id, or by the first characters of it."""
    id = id.strip().lower()
    if len(id) < SHORTEST_PREFIX:
        return None
    rows = connection.execute(
        """SELECT number, specification, done, created, title, notes, tags, run_notes
           FROM stored_experiments WHERE starts_with(id, ?) LIMIT 2""",
        [id],
    ).fetchall()
    if len(rows) > 1:
        raise InputError(f"Several experiments start with {quoted(id)}. Give more of the id.")
    for number, specification, done, created, title, text, tags, run_notes in rows:
        experiment = Experiment.model_validate_json(specification)
        notes = Notes(title=title, notes=text, tags=tags)
        return Entry(
            number, experiment, done, created, notes, Notes.model_validate_json(run_notes or "{}")
        )
    return None


def get(connection: Connection, id: str) -> Entry:
    entry = find(connection, id)
    if entry is None:
        raise missing(id)
    return entry


def elder(connection: Connection, experiment: Experiment) -> Entry | None:
    """The longest stored experiment that this one only extends."""
    if experiment.until is not None:
        return None  # a shorter run may have ended between two looks
    rows = connection.execute(
        """SELECT id FROM stored_experiments JOIN stored_matchups ON experiment = number
           WHERE family = ? GROUP BY id
           HAVING max(deals) > 0 AND bool_and(deals <= list_extract(?, matchup + 1))
           ORDER BY sum(deals) DESC, id""",
        [experiment.family, [matchup.deals for matchup in experiment.matchups]],
    ).fetchall()
    entries = (get(connection, id) for (id,) in rows)
    measures = experiment.later_measures
    return next((each for each in entries if each.experiment.later_measures == measures), None)


def ids(connection: Connection) -> frozenset[str]:
    return frozenset(connection.execute("SELECT id FROM stored_experiments").fetchnumpy()["id"])


def with_tallies(
    connection: Connection, id: str, matchup: int | None, measures: Sequence[str] | None
) -> tuple[Entry, pd.DataFrame] | None:
    entry = find(connection, id)
    return None if entry is None else (entry, tallies(connection, entry.number, matchup, measures))


def missing(id: str) -> InputError:
    return InputError(f"This store has no experiment {quoted(id)}. `knocklab list` shows them.")


def deleted_meanwhile(id: str) -> StoreError:
    return StoreError(
        f"Experiment {id} was deleted from the store while this run was adding to it. "
        "Ask again to play it anew."
    )


def listing(connection: Connection, game: str | None, most: int | None) -> pd.DataFrame:
    """Newest first. Only an experiment of one matchup has a mean."""
    return connection.execute(
        """SELECT id, done, game, kind, description, title, notes, tags, e.strategies,
                  timezone('UTC', created)::TIMESTAMP AS created, matchups, rounds, mean, low, high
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


def house_rules(connection: Connection, ids: Sequence[str]) -> dict[str, str]:
    """By id: the changed rules of those experiments whose matchups all have the same."""
    rows = connection.execute(
        """SELECT id, min(rules) FROM stored_experiments JOIN stored_sides ON experiment = number
           WHERE list_contains(?, id) GROUP BY id HAVING min(rules) = max(rules)""",
        [list(ids)],
    )
    return dict(rows.fetchall())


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
    return connection.execute(
        f"""SELECT matchup, side, measure, bucket, {_SUMS} FROM stored_tallies
            WHERE {_rows_of(number, matchup)} AND ($1 IS NULL OR list_contains($1, measure))
            GROUP BY ALL ORDER BY ALL""",
        [measures and list(measures)],
    ).df()


def all_tallies(connection: Connection, measures: Sequence[str]) -> pd.DataFrame:
    return connection.execute(
        f"""SELECT experiment, matchup, side, measure, bucket, {_SUMS} FROM stored_tallies
            WHERE list_contains(?, measure) GROUP BY ALL""",
        [list(measures)],
    ).df()


def rounds_under(connection: Connection, number: int) -> int:
    """The number under which its single rounds lie. Those that continue each other share one."""
    [(under,)] = connection.execute(
        "SELECT coalesce(rounds_under, number) FROM stored_experiments WHERE number = ?", [number]
    ).fetchall()
    return int(under)


def rounds(connection: Connection, number: int, matchup: int | None = None) -> pd.DataFrame:
    return connection.execute(
        f"""SELECT matchup, deal, rotation, payoff, turns FROM stored_rounds
            JOIN (SELECT matchup, deals FROM stored_matchups WHERE experiment = {number:d})
                USING (matchup)
            WHERE {_rows_of(rounds_under(connection, number), matchup)} AND deal < deals
            ORDER BY matchup, deal, rotation"""
    ).df()


def views(connection: Connection) -> dict[str, list[str]]:
    """Each view's columns."""
    rows = connection.execute(
        """SELECT view_name, list(column_name ORDER BY column_index)
           FROM duckdb_views() v JOIN duckdb_columns() ON table_oid = view_oid
           WHERE NOT v.internal GROUP BY ALL ORDER BY ALL"""
    ).fetchall()
    return dict(rows)
