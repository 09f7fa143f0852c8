"""The rows behind the view `standings`. SQL could not work out ranks and their intervals."""

from duckdb import DuckDBPyConnection as Connection

from knocklab.model.measures import BLOCK_PAYOFF
from knocklab.play.estimates import HEADLINE_MEASURES
from knocklab.play.result import Result
from knocklab.store import reading
from knocklab.store.entries import Entry
from knocklab.verdicts.ranking import is_rankable, ranking_of


def derive(connection: Connection, entry: Entry) -> None:
    """Whenever a tournament is finished, or its body changes."""
    if entry.kind != "tournament" or not entry.done:
        return
    measures = (*HEADLINE_MEASURES, BLOCK_PAYOFF.name)
    tallies = reading.tallies(connection, entry.number, measures=measures)
    connection.execute("DELETE FROM stored_standings WHERE experiment = ?", [entry.number])
    if is_rankable(result := Result(entry.experiment, "done", tallies, body=entry.body)):
        columns = connection.table("stored_standings").columns
        rows = ranking_of(result).with_forfeits.assign(experiment=entry.number)
        connection.register("arriving", rows.filter(columns))
        connection.execute("INSERT INTO stored_standings BY NAME FROM arriving")
