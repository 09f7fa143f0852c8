"""Writes the numbers of experiments. Each function works inside the caller's transaction."""

from collections.abc import Mapping, Sequence

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from knocklab.model.errors import StoreError
from knocklab.model.experiment import Experiment
from knocklab.model.parameters import as_text
from knocklab.play.estimates import HEADLINE_MEASURES, columns_of, headlines, is_brief
from knocklab.store import entries, fields, figures, reading, sides
from knocklab.store.entries import Entry

PARTS = (
    "stored_matchups",
    "stored_sides",
    "stored_fields",
    "stored_figures",
    "stored_tallies",
    "stored_standings",
)  # rounds can be shared

# For each matchup, the most detailed deals of any experiment whose rounds lie under a number.
_DEALS_SHARED = """
    SELECT matchup, max(deals - lacking) AS deals
    FROM stored_matchups JOIN stored_experiments ON experiment = number
    WHERE coalesce(rounds_under, number) = $1 GROUP BY matchup"""


def _insert(connection: Connection, table: str, number: int, rows: pd.DataFrame) -> None:
    if len(rows):
        connection.register("arriving", rows)
        connection.execute(
            f"INSERT INTO {table} BY NAME SELECT {number} AS experiment, * FROM arriving"
        )


def _update(
    connection: Connection,
    table: str,
    number: int,
    rows: pd.DataFrame,
    keys: Sequence[str],
    columns: Sequence[str],
) -> None:
    connection.register("arriving", rows)
    changes = ", ".join(f"{column} = arriving.{column}" for column in columns)
    same = " AND ".join(f"{table}.{key} = arriving.{key}" for key in keys)
    connection.execute(
        f"UPDATE {table} SET {changes} FROM arriving WHERE {table}.experiment = ? AND {same}",
        [number],
    )


def add_answer(connection: Connection, entry: Entry) -> Entry:
    """Returns it as it is stored. An experiment gets a row for each matchup and side too."""
    entry = entries.add(connection, entry)
    if not entry.is_experiment:
        return entry
    number, experiment = entry.number, entry.experiment
    matchups = pd.DataFrame(
        [
            (index, each.labels, *(None if v is None else as_text(v) for v in (each.x, each.y)))
            for index, each in enumerate(experiment.matchups)
        ],
        columns=["matchup", "strategies", "x", "y"],
        dtype=object,
    )
    _insert(connection, "stored_matchups", number, matchups)
    _insert(connection, "stored_sides", number, sides.described({number: experiment}).iloc[:, 1:])
    _insert(connection, "stored_fields", number, fields.described({number: experiment}).iloc[:, 1:])
    return entry


def inherit(connection: Connection, entry: Entry) -> None:
    """Start a new experiment from the longest stored one that it only extends."""
    if found := reading.elder(connection, entry.experiment):
        deals = reading.deals(connection, found.number)
        under = reading.rounds_under(connection, found.number)
        body = found.body if entry.body == "{}" else entry.body
        entries.update(connection, entry, rounds_under=under, unchecked=found.unchecked, body=body)
        spans = {matchup: range(count) for matchup, count in enumerate(deals)}
        tallies = reading.tallies(connection, found.number)
        lacking = reading.lacking(connection, found.number)
        extend(connection, entry, spans, tallies, pd.DataFrame(), lacking)


def _share_equal_rounds(
    connection: Connection, number: int, experiment: Experiment, rounds: pd.DataFrame
) -> None:
    """For one that brings all its rounds at once. Those from a bundle are shared with none."""
    connection.register("arriving", rounds)
    connection.execute(
        """UPDATE stored_answers SET rounds_under = (
               SELECT experiment FROM stored_rounds r
               JOIN arriving a USING (matchup, deal, rotation)
               WHERE experiment IN (
                   SELECT coalesce(rounds_under, number) FROM stored_experiments
                   WHERE family = $2 AND NOT unchecked
               )
               GROUP BY experiment HAVING bool_and(r.payoff = a.payoff AND r.turns = a.turns)
               ORDER BY count(*) DESC LIMIT 1
           ) WHERE number = $1""",
        [number, experiment.family],
    )


def _add_rounds(connection: Connection, number: int, rounds: pd.DataFrame) -> None:
    under = reading.rounds_under(connection, number)
    shared = dict(connection.execute(_DEALS_SHARED, [under]).fetchall())
    new = rounds[rounds["deal"] >= rounds["matchup"].map(shared)]
    _insert(connection, "stored_rounds", under, new)


def extend(
    connection: Connection,
    entry: Entry,
    deals: dict[int, range],
    tallies: pd.DataFrame,
    rounds: pd.DataFrame,
    lacking: Mapping[int, range],
) -> None:
    """Add each matchup's next deals. They must start where it ends, so none counts twice.

    `lacking`: those last ones of them that come without their details.
    """
    number, experiment = entry.number, entry.experiment
    # A deleted experiment's number may have gone to another one since.
    if (now := entries.find(connection, entry.id)) is None or now.number != number:
        raise reading.deleted_meanwhile(experiment.id)
    stored = reading.deals(connection, number)
    if any(stored[matchup] != span.start for matchup, span in deals.items()):
        raise StoreError(
            f"Experiment {experiment.id} changed in the store while it was playing. Ask again to "
            "continue from what is stored."
        )
    # Details go on from where they end, so those after a gap are left for when that is played.
    if gaps := reading.lacking(connection, number):
        tallies = tallies[is_brief(tallies) | ~tallies["matchup"].isin(gaps)]
        rounds = rounds[~rounds["matchup"].isin(gaps)]
    _insert(connection, "stored_tallies", number, tallies)
    if len(rounds):
        if not (any(stored) or entry.unchecked) and len(rounds) == sum(
            min(each.deals, each.kept_deals) * each.rotations for each in experiment.matchups
        ):
            _share_equal_rounds(connection, number, experiment, rounds)
        _add_rounds(connection, number, rounds)

    totals = reading.tallies(connection, number, measures=HEADLINE_MEASURES)
    firsts = headlines(experiment, columns_of(totals), list(deals))
    firsts["deals"] = [span.stop for span in deals.values()]
    gaps = {**lacking, **gaps}
    firsts["lacking"] = [it.stop - gaps[at].start if at in gaps else 0 for at, it in deals.items()]
    columns = ("deals", "lacking", "rounds", "turns", *sides.FIGURES)
    _update(connection, "stored_matchups", number, firsts, ["matchup"], columns)
    by_side = sides.figures({number: experiment}, totals.assign(experiment=number))
    _update(connection, "stored_sides", number, by_side, ["matchup", "side"], sides.FIGURES)
    figures.derive(connection, {number: experiment})


def add_details(
    connection: Connection,
    id: str,
    deals: Mapping[int, range],
    tallies: pd.DataFrame,
    rounds: pd.DataFrame,
) -> None:
    """Of deals whose headlines are stored. What another Knocklab has added meanwhile is skipped."""
    if (entry := entries.find(connection, id)) is None:
        return
    left = {
        matchup: gap.stop - span.stop
        for matchup, gap in reading.lacking(connection, entry.number).items()
        if (span := deals.get(matchup)) and span.start == gap.start and span.stop <= gap.stop
    }
    if left:
        _insert(connection, "stored_tallies", entry.number, tallies[tallies["matchup"].isin(left)])
        _add_rounds(connection, entry.number, rounds[rounds["matchup"].isin(left)])
        rows = pd.DataFrame(left.items(), columns=["matchup", "lacking"])
        _update(connection, "stored_matchups", entry.number, rows, ["matchup"], ["lacking"])
        figures.derive(connection, {entry.number: entry.experiment})


def delete(connection: Connection, number: int) -> None:
    under = reading.rounds_under(connection, number)
    for table in PARTS:
        connection.execute(f"DELETE FROM {table} WHERE experiment = ?", [number])
    connection.execute("DELETE FROM stored_answers WHERE number = ?", [number])
    connection.execute(
        f"""DELETE FROM stored_rounds r WHERE experiment = $1 AND NOT EXISTS (
                FROM ({_DEALS_SHARED}) kept WHERE kept.matchup = r.matchup AND r.deal < kept.deals
            )""",
        [under],
    )
