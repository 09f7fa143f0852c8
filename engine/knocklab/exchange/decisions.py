"""Every decision of an experiment's kept rounds as a row, for people's own models."""

import io
from pathlib import PurePath

import numpy as np
import pandas as pd

from knocklab.exchange.spreadsheets import as_csv
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError
from knocklab.play.probes.decision_rows import check_rows, witnessed
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.play.simulation import check_playable

FORMS = (".csv", ".parquet")


def decisions_of(
    lab: Lab, result: Result, matchup: int | None = None, progress: Progress | None = None
) -> pd.DataFrame:
    """The store holds only a round's payoff, so the rounds are played again and checked by it."""
    experiment = result.experiment
    check_playable(experiment)
    if matchup is not None:
        experiment.matchup(matchup)
    kept = lab.kept(result, matchup)
    if kept.empty:
        raise InputError("This result has no kept rounds. Play it again with --keep above 0.")
    check_rows(len(kept))
    tables, rows = [], 0
    step = (progress or Progress()).steps(kept["matchup"].nunique())
    for index in kept["matchup"].unique().tolist():
        stored = kept[kept["matchup"] == index].sort_values(["deal", "rotation"])
        deals = int(stored["deal"].max()) + 1
        table, payoffs = lab.cores.watching(step(), witnessed, experiment.cell(index), deals)
        if not np.array_equal(payoffs, stored["payoff"]):
            raise InputError(
                "These rounds no longer play as they were stored, so their decisions cannot be "
                "listed. Either a file that a strategy reads has changed, or a strategy has "
                "randomness of its own."
            )
        table.insert(0, "matchup", index)
        tables.append(table)
        check_rows(rows := rows + len(table))
    return pd.concat(tables, ignore_index=True)


def form_of(file: PurePath) -> str:
    if (form := file.suffix.lower()) not in FORMS:
        raise InputError(f"The file's extension picks the format. Use {' or '.join(FORMS)}.")
    return form


def as_file(decisions: pd.DataFrame, form: str) -> bytes:
    """Facts are whole numbers, which only their gaps had made floats."""
    whole = decisions.astype(dict.fromkeys(decisions.select_dtypes(float), "Int64"))
    if form == ".csv":
        return as_csv(whole)
    whole.to_parquet(buffer := io.BytesIO(), index=False)
    return buffer.getvalue()
