"""Changes to the store. Each function works inside the caller's transaction."""

from datetime import UTC, datetime

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from engine.model.errors import StoreError
from engine.model.experiment import Experiment
from engine.model.notes import Notes
from engine.model.parameters import as_text
from engine.play.estimates import HEADLINE_MEASURES, headlines
from engine.store import reading

PARTS = ("stored_matchups", "stored_tallies", "stored_rounds")
FIGURES = (
    *("rounds", "mean", "stderr", "low", "high"),
    *("win_rate", "win_rate_low", "win_rate_high", "turns"),
)


def _insert(connection: Connection, table: str, number: int, rows: pd.DataFrame) -> None:
    if len(rows):
        connection.register("arriving", rows)
        connection.execute(
            f"INSERT INTO {table} BY NAME SELECT {number} AS experiment, * FROM arriving"
        )


def add_experiment(
    connection: Connection, experiment: Experiment, created: datetime | None = None
) -> int:
    [(number,)] = connection.execute(
        "SELECT coalesce(max(number), 0) + 1 FROM stored_experiments"
    ).fetchall()
    connection.execute(
        """INSERT INTO stored_experiments
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, false, ?, '', '', [])""",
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
    return int(number)


def inherit(connection: Connection, number: int, experiment: Experiment) -> None:
    """Start a new experiment from the longest stored one that it only extends."""
    if experiment.until is not None:
        return  # a shorter run may have ended between two looks
    elders = connection.execute(
        """SELECT number FROM stored_experiments JOIN stored_matchups ON experiment = number
           WHERE family = ? GROUP BY number HAVING max(deals) BETWEEN 1 AND ?
           ORDER BY sum(deals) DESC LIMIT 1""",
        [experiment.family, experiment.deals],
    ).fetchall()
    for (elder,) in elders:
        deals = reading.deals(connection, elder)
        extend(
            connection,
            number,
            experiment,
            {matchup: range(count) for matchup, count in enumerate(deals)},
            reading.tallies(connection, elder),
            reading.rounds(connection, elder),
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
    stored = reading.deals(connection, number)
    if not stored or any(stored[matchup] != span.start for matchup, span in deals.items()):
        raise StoreError(f"Experiment {experiment.id} changed in the store while it was playing.")
    _insert(connection, "stored_tallies", number, tallies)
    _insert(connection, "stored_rounds", number, rounds)

    totals = reading.tallies(connection, number, measures=HEADLINE_MEASURES)
    figures = headlines(experiment, totals, list(deals))
    connection.register("figures", figures.assign(deals=[span.stop for span in deals.values()]))
    changes = ", ".join(f"{column} = figures.{column}" for column in ("deals", *FIGURES))
    connection.execute(
        f"""UPDATE stored_matchups SET {changes} FROM figures
            WHERE experiment = ? AND stored_matchups.matchup = figures.matchup""",
        [number],
    )


def finish(connection: Connection, number: int) -> None:
    connection.execute("UPDATE stored_experiments SET done = true WHERE number = ?", [number])


def annotate(connection: Connection, number: int, notes: Notes) -> None:
    connection.execute(
        "UPDATE stored_experiments SET title = ?, notes = ?, tags = ? WHERE number = ?",
        [notes.title, notes.notes, list(notes.tags), number],
    )


def delete(connection: Connection, number: int) -> None:
    for table in PARTS:
        connection.execute(f"DELETE FROM {table} WHERE experiment = ?", [number])
    connection.execute("DELETE FROM stored_experiments WHERE number = ?", [number])
