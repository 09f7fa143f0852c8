"""Reads the numbers of experiments. Each function works inside the caller's transaction."""

from collections.abc import Sequence

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from knocklab.kernel.records import SUMS
from knocklab.model.errors import StoreError
from knocklab.model.experiment import Experiment
from knocklab.store import entries
from knocklab.store.entries import Entry

_SUMS = ", ".join(f"sum({name})::BIGINT AS {name}" for name in SUMS)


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
    found = (entries.get(connection, id) for (id,) in rows)
    measures = experiment.later_measures
    return next((each for each in found if each.experiment.later_measures == measures), None)


def deleted_meanwhile(id: str) -> StoreError:
    return StoreError(
        f"Answer {id} was deleted from the store while this run was adding to it. "
        "Ask again to play it anew."
    )


def deals(connection: Connection, number: int) -> list[int]:
    """How many are stored, by matchup."""
    rows = connection.execute(
        "SELECT deals FROM stored_matchups WHERE experiment = ? ORDER BY matchup", [number]
    ).fetchall()
    return [count for (count,) in rows]


def lacking(connection: Connection, number: int, matchup: int | None = None) -> dict[int, range]:
    """By matchup: the deals whose details are not stored."""
    rows = connection.execute(
        f"""SELECT matchup, deals - lacking, deals FROM stored_matchups
            WHERE {_rows_of(number, matchup)} AND lacking > 0 ORDER BY matchup"""
    ).fetchall()
    return {index: range(start, stop) for index, start, stop in rows}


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
        "SELECT coalesce(rounds_under, number) FROM stored_answers WHERE number = ?", [number]
    ).fetchall()
    return int(under)


def rounds(
    connection: Connection, number: int, matchup: int | None = None, deals: range | None = None
) -> pd.DataFrame:
    among = "" if deals is None else f"AND deal >= {deals.start:d} AND deal < {deals.stop:d}"
    return connection.execute(
        f"""SELECT matchup, deal, rotation, payoff, turns FROM stored_rounds
            JOIN (
                SELECT matchup, deals - lacking AS deals FROM stored_matchups
                WHERE experiment = {number:d}
            ) USING (matchup)
            WHERE {_rows_of(rounds_under(connection, number), matchup)} AND deal < deals {among}
            ORDER BY matchup, deal, rotation"""
    ).df()


def games(connection: Connection) -> list[str]:
    """That of the latest experiment first."""
    rows = connection.execute(
        "SELECT game FROM stored_experiments GROUP BY game ORDER BY max(number) DESC"
    ).fetchall()
    return [game for (game,) in rows]


def latest_side(connection: Connection, game: str, preferred: str) -> tuple[str, int, str] | None:
    """An experiment, a matchup and a label: of this strategy if it has played, and of a match."""
    return connection.execute(
        """SELECT id, matchup, label FROM (
               SELECT experiment, matchup, unnest(strategies) AS label,
                      generate_subscripts(strategies, 1) AS side
               FROM stored_matchups WHERE rounds > 0
           ) JOIN stored_experiments ON number = experiment WHERE game = ?
           ORDER BY starts_with(label, ?) DESC, kind = 'match' DESC, number DESC, matchup, side
           LIMIT 1""",
        [game, preferred],
    ).fetchone()


def sql_views(connection: Connection) -> dict[str, list[str]]:
    """Each view's columns."""
    rows = connection.execute(
        """SELECT view_name, list(column_name ORDER BY column_index)
           FROM duckdb_views() v JOIN duckdb_columns() ON table_oid = view_oid
           WHERE NOT v.internal AND NOT starts_with(view_name, 'stored_')
           GROUP BY ALL ORDER BY ALL"""
    ).fetchall()
    return dict(rows)
