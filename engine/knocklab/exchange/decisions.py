"""Every decision of an experiment's kept rounds as a row, for people's own models."""

import io
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute, parquet

from knocklab.exchange.files import whole_file
from knocklab.exchange.spreadsheets import as_csv
from knocklab.games import find_game
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.limits import MAX_DECISION_ROWS
from knocklab.play.probes.decision_rows import with_observations, witnessed
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.play.simulation import check_playable

FORMS = (".csv", ".parquet")
BATCH_ROWS = 20_000  # about so many are played at a time
GROUP_BATCHES = 12  # in a row group of Parquet, whose writer holds an index of all groups
FIRST_DEALS = 8  # of a matchup, which show how many rows a deal has
GROWTH = 100  # at most, from one batch to the next, since a few deals may all be short
ROW_ENTRIES = 60  # of an observation, which take about the memory of a plain row


def _bulk(entries: int) -> int:
    """How many plain rows take the memory of one with an observation of this size."""
    return 1 + entries // ROW_ENTRIES


def _observed(game: Game, table: pd.DataFrame, rows: int) -> Iterator[pd.DataFrame]:
    """In pieces that take the memory of so many plain rows."""
    size = max(rows // _bulk(game.observation.bounds.shape[1]), 1)
    for start in range(0, len(table), size):
        yield with_observations(game, table[start : start + size])


def _batches(
    lab: Lab, result: Result, matchup: int | None, progress: Progress, observations: bool = False
) -> Iterator[pd.DataFrame]:
    """The store holds only a round's payoff, so the rounds are played again and checked by it."""
    experiment = result.experiment
    check_playable(experiment)
    if matchup is not None:
        experiment.matchup(matchup)
    kept = {
        index: min(result.deals[index], each.kept_deals)
        for index, each in enumerate(experiment.matchups)
        if matchup in (None, index)
    }
    if not any(kept.values()):
        raise InputError("This result has no kept rounds. Play it again with --keep above 0.")
    rows = BATCH_ROWS // 4 if observations else BATCH_ROWS  # since each then carries its view
    progress.begin(0, sum(kept.values()))
    for index, count in kept.items():
        match, left, size = experiment.cell(index), range(count), FIRST_DEALS
        while deals := left[:size]:
            if progress.cancelled:
                raise CancelledError
            table, payoffs = lab.cores.watching(
                progress.aside(), witnessed, match, deals, observations
            )
            if not np.array_equal(payoffs, lab.kept_among(result, index, deals)["payoff"]):
                raise InputError(
                    "These rounds no longer play as they were stored, so their decisions cannot "
                    "be listed. Either a file that a strategy reads has changed, or a strategy "
                    "has randomness of its own."
                )
            table.insert(0, "matchup", index)
            progress.done += len(deals)
            left, size = left[size:], min(size * rows // len(table) + 1, size * GROWTH)
            yield from _observed(find_game(match.game), table, rows) if observations else [table]


def _has_observations(table: pd.DataFrame) -> bool:
    """A game may have a fact of that name, which is a number."""
    return "observation" in table and table["observation"].dtype == object


def _as_text(observations: pd.Series) -> list[str]:
    """Each as a JSON list."""
    texts = pa.array(observations).cast(pa.list_(pa.string()))
    return [f"[{text}]" for text in compute.binary_join(texts, ",").to_pylist()]


def _within_memory(batches: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    rows = 0
    for batch in batches:
        entries = len(batch["observation"].iloc[0]) if _has_observations(batch) else 0
        if (rows := rows + len(batch)) > (limit := MAX_DECISION_ROWS // _bulk(entries)):
            raise InputError(
                f"The table would have more than the limit of {limit:,} decisions. Ask "
                "for one matchup, play it again with a lower --keep, or write a file of any size "
                "with: knocklab decisions ID --out rows.parquet"
            )
        yield batch


def _write(batches: Iterable[pd.DataFrame], form: str, file: BinaryIO) -> int:
    """Facts are whole numbers, which only their gaps had made floats."""
    tables = (it.astype(dict.fromkeys(it.select_dtypes(float), "Int64")) for it in batches)
    rows = 0
    if form == ".csv":
        for table in tables:
            if _has_observations(table):
                table["observation"] = _as_text(table["observation"])
            file.write(as_csv(table, continued=rows > 0))
            rows += len(table)
        return rows
    packed = (pa.Table.from_pandas(table, preserve_index=False) for table in tables)
    first = next(packed)
    with parquet.ParquetWriter(file, first.schema) as writer:
        for start in chain([first], packed):
            group = pa.concat_tables([start, *islice(packed, GROUP_BATCHES - 1)])
            writer.write_table(group)
            rows += len(group)
            del group  # or two would be in memory
    return rows


def decisions_of(
    lab: Lab,
    result: Result,
    matchup: int | None = None,
    progress: Progress | None = None,
    *,
    observations: bool = False,
) -> pd.DataFrame:
    batches = _batches(lab, result, matchup, progress or Progress(), observations)
    return pd.concat(_within_memory(batches), ignore_index=True)


def write_decisions(
    lab: Lab, result: Result, matchup: int | None, out: Path, *, observations: bool = False
) -> int:
    """A file of any size, batch by batch. Returns the number of its rows."""
    if (form := out.suffix.lower()) not in FORMS:
        raise InputError(f"The file's extension picks the format. Use {' or '.join(FORMS)}.")
    with whole_file(out) as file:
        return _write(_batches(lab, result, matchup, Progress(), observations), form, file)


def as_download(lab: Lab, result: Result, matchup: int, form: str) -> bytes:
    """The server holds a download in memory, so the limit on rows applies."""
    _write(_within_memory(_batches(lab, result, matchup, Progress())), form, file := io.BytesIO())
    return file.getvalue()
