"""A result's details: its single rounds, and its measures beyond the headlines.

One pass leaves them out. They are played when somebody asks, and then stored if that is possible.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace

import pandas as pd

from knocklab.kernel.records import SUMS
from knocklab.lab.playing import Details, play_details
from knocklab.lab.stored import StoredAnswers
from knocklab.model.errors import InputError, StoreError
from knocklab.model.experiment import Experiment
from knocklab.play.estimates import TALLY
from knocklab.play.executors.cores import Cores
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.play.simulation import check_playable
from knocklab.store import entries, reading, sandbox, writing
from knocklab.store.database import Database

ROUND = ["matchup", "deal", "rotation"]


def _lacking(result: Result, matchup: int | None) -> dict[int, range]:
    return {index: deals for index, deals in result.lacking.items() if matchup in (None, index)}


def _in_order(rounds: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(rounds).astype(rounds[0].dtypes).sort_values(ROUND, ignore_index=True)


class DetailedAnswers(StoredAnswers):
    def __init__(self, database: Database, cores: Cores) -> None:
        super().__init__(database)
        self.cores = cores

    def _played(
        self, experiment: Experiment, deals: Mapping[int, range], progress: Progress | None = None
    ) -> Iterator[Details]:
        try:
            check_playable(experiment)
        except InputError as error:
            raise InputError(
                f"Only the payoffs, rounds won and turns of {experiment.id} are stored, and its "
                f"other details can no longer be played. {error}"
            ) from None
        progress = progress or Progress()
        cores = replace(
            self.cores, scheduler=None
        )  # a click must not queue behind a cluster's jobs
        with closing(cores.executor(experiment, progress)) as executor:
            yield from play_details(experiment, deals, executor, progress)

    def _store(self, id: str, details: Details) -> None:
        with self.database.transaction(write=True) as connection:
            writing.add_details(connection, id, *details)

    def detailed(self, result: Result, matchup: int | None = None) -> Result:
        """With all the measures of one matchup, or of each. A stored one must not be brief."""
        if not (lacking := _lacking(result, matchup)):
            return result
        played = []
        for details in self._played(result.experiment, lacking):
            played.append(details)
            if result.created is not None:
                with suppress(StoreError):  # it may be read-only
                    self._store(result.id, details)
        tallies = pd.concat([result.tallies, *(each.tallies for each in played)])
        tallies = (
            tallies.astype({"measure": "str"}).groupby(TALLY, as_index=False)[list(SUMS)].sum()
        )
        return replace(
            result,
            tallies=tallies.astype(result.tallies.dtypes),
            kept=None
            if result.kept is None
            else _in_order([result.kept, *(it.rounds for it in played)]),
            lacking={index: it for index, it in result.lacking.items() if index not in lacking},
        )

    def result(self, id: str, *, brief: bool = False, matchup: int | None = None) -> Result:
        stored = super().result(id, brief=brief, matchup=matchup)
        return stored if brief else self.detailed(stored, matchup)

    def _with_lacking(
        self, rounds: pd.DataFrame, experiment: Experiment, lacking: Mapping[int, range]
    ) -> pd.DataFrame:
        """Only the first deals are kept, which are quicker to play again than to store."""
        first = {
            index: range(deals.start, end)
            for index, deals in lacking.items()
            if deals.start < (end := min(deals.stop, experiment.matchups[index].kept_deals))
        }
        if not first:
            return rounds
        return _in_order([rounds, *(each.rounds for each in self._played(experiment, first))])

    def rounds(self, id: str, matchup: int | None = None) -> pd.DataFrame:
        return self._with_lacking(*self.stored_rounds(id, matchup))

    def kept(self, result: Result, matchup: int | None = None) -> pd.DataFrame:
        """A result's single rounds, whether it is stored or not."""
        if (kept := result.kept) is None:
            return self.rounds(result.id, matchup)
        own = kept if matchup is None else kept[kept["matchup"] == matchup]
        return self._with_lacking(own, result.experiment, _lacking(result, matchup))

    def kept_among(self, result: Result, matchup: int, deals: range) -> pd.DataFrame:
        """Those of some deals only, since all of them may not fit in memory."""
        if result.kept is not None:
            return (own := self.kept(result, matchup))[own["deal"].isin(deals)]
        with self.database.transaction() as connection:
            number = entries.get(connection, result.id).number
            rounds = reading.rounds(connection, number, matchup, deals)
            lacking = reading.lacking(connection, number, matchup).get(matchup, range(0))
        wanted = range(max(lacking.start, deals.start), min(lacking.stop, deals.stop))
        return self._with_lacking(rounds, result.experiment, {matchup: wanted})

    def whole(self, result: Result) -> Result:
        """With all its measures and its single rounds."""
        return self.detailed(self.as_stored(result))

    def store_details(
        self, id: str, matchup: int | None = None, progress: Progress | None = None
    ) -> None:
        result = self.result(id, brief=True, matchup=matchup)
        for details in self._played(result.experiment, result.lacking, progress):
            self._store(result.id, details)

    def query(self, sql: str, progress: Progress | None = None) -> sandbox.Rows:
        """A query that meets a matchup without details gets that one's, and after that them all."""
        source, met = self, list[tuple[str, int]]()
        while True:
            try:
                return sandbox.query(source.database, sql)
            except sandbox.LackingError as gap:
                if source is not self and (gap.id, gap.matchup) in met:
                    raise  # its details are there, so these are the query's own words
                is_busy = self.status(gap.id, self.entry(gap.id).done) == "running"
                if source is self and (
                    is_busy or not self.database.is_writable or (gap.id, gap.matchup) in met
                ):
                    source, met = DetailedAnswers(self.database.snapshot(), self.cores), []
                only = None if gap.id in dict(met) else gap.matchup
                source.store_details(gap.id, only, progress)
                met.append((gap.id, gap.matchup))
