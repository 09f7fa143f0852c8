"""Changes to the store. Each function works inside the caller's transaction."""

from collections.abc import Sequence
from datetime import UTC, datetime

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from knocklab.model.errors import StoreError
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes, merged
from knocklab.model.parameters import as_text
from knocklab.play.estimates import HEADLINE_MEASURES, headlines
from knocklab.store import reading, sides

PARTS = ("stored_matchups", "stored_sides", "stored_tallies")  # rounds can be shared

# For each matchup, the most deals of any experiment whose rounds lie under a number.
_DEALS_SHARED = """
    SELECT matchup, max(deals) AS deals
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


def add_experiment(
    connection: Connection, experiment: Experiment, created: datetime | None = None
) -> int:
    [(number,)] = connection.execute(
        "SELECT coalesce(max(number), 0) + 1 FROM stored_experiments"
    ).fetchall()
    connection.execute(
        """INSERT INTO stored_experiments
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, false, ?, '', '', [], NULL, NULL)""",
        [
            number,
            experiment.id,
            experiment.family,
            experiment.model_dump_json(exclude_none=True),
            experiment.game,
            experiment.kind,
            experiment.description,
            sorted({side.strategy for side in experiment.sides}),
            experiment.seed,
            experiment.scale,
            created or datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        ],
    )
    matchups = pd.DataFrame(
        [
            (index, each.labels, *(None if v is None else as_text(v) for v in (each.x, each.y)))
            for index, each in enumerate(experiment.matchups)
        ],
        columns=["matchup", "strategies", "x", "y"],
        dtype=object,
    )
    _insert(connection, "stored_matchups", number, matchups)
    _insert_sides(connection, sides.described({number: experiment}))
    return int(number)


def inherit(connection: Connection, number: int, experiment: Experiment) -> None:
    """Start a new experiment from the longest stored one that it only extends."""
    if found := reading.elder(connection, experiment):
        deals = reading.deals(connection, found.number)
        connection.execute(
            "UPDATE stored_experiments SET rounds_under = ? WHERE number = ?",
            [reading.rounds_under(connection, found.number), number],
        )
        spans = {matchup: range(count) for matchup, count in enumerate(deals)}
        tallies = reading.tallies(connection, found.number)
        extend(connection, number, experiment, spans, tallies, pd.DataFrame())


def _share_equal_rounds(
    connection: Connection, number: int, experiment: Experiment, rounds: pd.DataFrame
) -> None:
    """For one that brings all its rounds at once. They may be from a file, so they are compared."""
    connection.register("arriving", rounds)
    connection.execute(
        """UPDATE stored_experiments SET rounds_under = (
               SELECT experiment FROM stored_rounds r
               JOIN arriving a USING (matchup, deal, rotation)
               WHERE experiment IN (
                   SELECT coalesce(rounds_under, number) FROM stored_experiments WHERE family = $2
               )
               GROUP BY experiment HAVING bool_and(r.payoff = a.payoff AND r.turns = a.turns)
               ORDER BY count(*) DESC LIMIT 1
           ) WHERE number = $1""",
        [number, experiment.family],
    )


def extend(
    connection: Connection,
    number: int,
    experiment: Experiment,
    deals: dict[int, range],
    tallies: pd.DataFrame,
    rounds: pd.DataFrame,
) -> None:
    """Add each matchup's next deals. They must start where it ends, so none counts twice."""
    # A deleted experiment's number may have gone to another one since.
    if (entry := reading.find(connection, experiment.id)) is None or entry.number != number:
        raise reading.deleted_meanwhile(experiment.id)
    stored = reading.deals(connection, number)
    if any(stored[matchup] != span.start for matchup, span in deals.items()):
        raise StoreError(f"Experiment {experiment.id} changed in the store while it was playing.")
    _insert(connection, "stored_tallies", number, tallies)
    if len(rounds):
        if not any(stored) and len(rounds) == sum(
            min(each.deals, each.kept_deals) * each.rotations for each in experiment.matchups
        ):
            _share_equal_rounds(connection, number, experiment, rounds)
        under = reading.rounds_under(connection, number)
        shared = dict(connection.execute(_DEALS_SHARED, [under]).fetchall())
        new = rounds[rounds["deal"] >= rounds["matchup"].map(shared)]
        _insert(connection, "stored_rounds", under, new)

    totals = reading.tallies(connection, number, measures=HEADLINE_MEASURES)
    firsts = headlines(experiment, totals, list(deals))
    firsts["deals"] = [span.stop for span in deals.values()]
    columns = ("deals", "rounds", "turns", *sides.FIGURES)
    _update(connection, "stored_matchups", number, firsts, ["matchup"], columns)
    figures = sides.figures({number: experiment}, totals.assign(experiment=number))
    _update(connection, "stored_sides", number, figures, ["matchup", "side"], sides.FIGURES)


def _insert_sides(connection: Connection, rows: pd.DataFrame) -> None:
    connection.register("arriving", rows)
    connection.execute("INSERT INTO stored_sides BY NAME FROM arriving")


def derive_sides(connection: Connection) -> None:
    """For a store of an older format: SQL alone knows neither defaults nor intervals."""
    connection.execute("DELETE FROM stored_sides")
    stored = connection.execute("SELECT number, specification FROM stored_experiments ORDER BY 1")
    experiments = {n: Experiment.model_validate_json(text) for n, text in stored.fetchall()}
    if experiments:
        totals = reading.all_tallies(connection, HEADLINE_MEASURES)
        rows = sides.described(experiments).merge(sides.figures(experiments, totals))
        _insert_sides(connection, rows)


def finish(connection: Connection, number: int) -> None:
    connection.execute("UPDATE stored_experiments SET done = true WHERE number = ?", [number])


def annotate(connection: Connection, number: int, notes: Notes) -> None:
    connection.execute(
        "UPDATE stored_experiments SET title = ?, notes = ?, tags = ? WHERE number = ?",
        [notes.title, notes.notes, list(notes.tags), number],
    )


def annotate_from_run(connection: Connection, entry: reading.Entry, given: Notes) -> None:
    """A run's notes replace those of the last run, and never what was written since."""
    now = given.over(entry.run_notes)
    annotate(connection, entry.number, merged(entry.run_notes, now, entry.notes))
    connection.execute(
        "UPDATE stored_experiments SET run_notes = ? WHERE number = ?",
        [now.model_dump_json(), entry.number],
    )


def delete(connection: Connection, number: int) -> None:
    under = reading.rounds_under(connection, number)
    for table in PARTS:
        connection.execute(f"DELETE FROM {table} WHERE experiment = ?", [number])
    connection.execute("DELETE FROM stored_experiments WHERE number = ?", [number])
    connection.execute(
        f"""DELETE FROM stored_rounds r WHERE experiment = $1 AND NOT EXISTS (
                FROM ({_DEALS_SHARED}) kept WHERE kept.matchup = r.matchup AND r.deal < kept.deals
            )""",
        [under],
    )
