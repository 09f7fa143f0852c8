"""Each side's measures with their intervals, beyond the payoff and the rounds won."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from knocklab.analysis import intervals
from knocklab.games import game_of
from knocklab.kernel.records import TABLE_SIDE
from knocklab.model import first_release
from knocklab.model.experiment import Experiment
from knocklab.model.measures import PAYOFF, WON, Measure
from knocklab.play.estimates import BRIEF_MEASURES

# A share is of the rounds, and has no tally where it was never noted.
_SUMS = f"""
    WITH sums AS (
        SELECT experiment, matchup, side, measure, sum(count) AS n, sum(total) AS t,
               sum(count_count) AS nn, sum(count_total) AS nt, sum(total_total) AS tt,
               sum(count_rounds) AS nr
        FROM stored_tallies WHERE experiment BETWEEN $1 AND $2 AND list_contains($3, measure)
        GROUP BY ALL
    )
    SELECT f.experiment, f.matchup, f.side, w.measure, w.kind, unnest(
        CASE WHEN w.kind = 'share' THEN {{
            'count': p.n, 'total': coalesce(s.n, 0), 'count_count': p.nn,
            'count_total': coalesce(s.nr, 0), 'total_total': coalesce(s.nn, 0)
        }} ELSE {{
            'count': s.n, 'total': s.t, 'count_count': s.nn, 'count_total': s.nt,
            'total_total': s.tt
        }} END
    )
    FROM stored_fields f
    JOIN arriving w ON w.experiment = f.experiment
    JOIN stored_matchups m ON m.experiment = f.experiment AND m.matchup = f.matchup
    JOIN sums p ON p.experiment = f.experiment AND p.matchup = f.matchup AND p.side = 0
        AND p.measure = '{PAYOFF.name}'
    LEFT JOIN sums s ON s.experiment = f.experiment AND s.matchup = f.matchup
        AND s.measure = w.measure
        AND s.side = CASE WHEN w.per_side THEN f.side ELSE {TABLE_SIDE} END
    WHERE f.experiment BETWEEN $1 AND $2 AND (w.brief OR m.lacking = 0)
        AND (w.kind = 'share' OR s.n > 0)
    ORDER BY 1, 2, 3, 4"""


def _measures(experiment: Experiment) -> list[Measure]:
    """Those that it was played with, and that are one figure."""
    known = {} if experiment.imported else game_of(experiment).measures
    later = {*first_release.later_measures(experiment.game, known)}
    left_out = later - {*(experiment.later_measures or ())} | {PAYOFF.name, WON.name}
    return [it for it in known.values() if len(it.buckets) == 1 and it.name not in left_out]


def derive(connection: Connection, experiments: Mapping[int, Experiment]) -> None:
    """Anew, for one experiment by its number, or for all."""
    wanted = pd.DataFrame(
        [
            (number, it.name, it.kind, it.per_side, it.name in BRIEF_MEASURES)
            for number, each in experiments.items()
            for it in _measures(each)
        ],
        columns=["experiment", "measure", "kind", "per_side", "brief"],
    )
    if wanted.empty:
        return
    span = [min(experiments), max(experiments)]
    connection.register("arriving", wanted)
    rows = connection.execute(_SUMS, [*span, [PAYOFF.name, *wanted["measure"].unique()]]).df()
    sums = intervals.Sums(*(rows[name].to_numpy(float) for name in intervals.Sums._fields))
    mean, _, low, high = np.where(
        rows["kind"] == "mean", intervals.mean(sums), intervals.rate(sums)
    )
    connection.execute("DELETE FROM stored_figures WHERE experiment BETWEEN ? AND ?", span)
    connection.register("arriving", rows.assign(mean=mean, low=low, high=high))
    connection.execute(
        """INSERT INTO stored_figures
           SELECT experiment, matchup, side, measure, count, mean, low, high FROM arriving"""
    )
