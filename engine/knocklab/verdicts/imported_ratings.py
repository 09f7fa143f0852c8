"""The ratings of a league that was played elsewhere."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from knocklab.analysis.intervals import Estimate, Floats
from knocklab.analysis.ratings import Pairs, Ratings, bradley_terry, groups, least_squares
from knocklab.model import measures
from knocklab.model.measures import Measure
from knocklab.play.result import Result

AT_TABLES = (
    "A margin is what someone gains on an average opponent in a game, allowing for partners and "
    "for who else played. Each game counts once. To share the first place is a draw."
)


@dataclass(frozen=True, eq=False)
class League:
    result: Result

    @cached_property
    def _pairs(self) -> Pairs:
        return np.array(self.result.experiment.pairs)

    def _sums(self, measure: Measure, side: int = 0) -> Floats:
        """The count, the total and the squares, each by matchup. NaN where there is no tally."""
        tallies = self.result.tallies
        rows = tallies[(tallies["measure"] == measure.name) & (tallies["side"] == side)]
        sums = rows.groupby("matchup")[["count", "total", "squares"]].sum()
        return np.asarray(sums.reindex(range(len(self._pairs))).to_numpy(float).T)

    @property
    def is_connected(self) -> bool:
        is_whole = self.outcomes is not None and (self.outcomes >= 0).all()
        return bool(is_whole) and len(groups(self._pairs, len(self.result.experiment.sides))) == 1

    @cached_property
    def has_only_outcomes(self) -> bool:
        """The sums agree like this only if every score is 1, 0 or -1."""
        if self.result.league.tables:
            return False
        (_, totals, squares), wins = self._sums(measures.PAYOFF), self._sums(measures.WON)[1]
        return self.result.experiment.scale == 1 and bool((squares == 2 * wins - totals).all())

    @cached_property
    def outcomes(self) -> Floats | None:
        """The first's wins, draws and losses by matchup. The first release counted only wins."""
        (games, totals, _), wins = self._sums(measures.PAYOFF), self._sums(measures.WON)[1]
        losses = wins - totals if self.has_only_outcomes else self._sums(measures.WON, 1)[1]
        found = np.array([wins, games - wins - losses, losses])
        return None if np.isnan(found).any() else found

    @cached_property
    def by_wins(self) -> Ratings:
        assert self.outcomes is not None
        return bradley_terry(self._pairs, *self.outcomes)

    @property
    def ratings(self) -> Ratings:
        if fit := self.result.league.tables:
            lower = np.zeros((len(fit.ratings),) * 2)
            lower[np.tril_indices(len(lower))] = fit.covariance
            return Ratings(np.array(fit.ratings), lower + np.tril(lower, -1).T, fit.degrees, False)
        if self.has_only_outcomes:
            return self.by_wins
        (games, totals, squares), scale = self._sums(measures.PAYOFF), self.result.experiment.scale
        return least_squares(self._pairs, games, totals / scale, squares / scale**2)

    @property
    def elo(self) -> Estimate:
        """It is a rating for games of two."""
        fit = self.result.league.tables
        return Estimate(*np.full((4, len(fit.ratings)), np.nan)) if fit else self.by_wins.elo

    @property
    def records(self) -> dict[str, Any]:
        """By entry. Its share counts a draw as half a win."""
        assert self.outcomes is not None
        both = np.hstack([self.outcomes, self.outcomes[::-1]])
        wins, draws, losses = (np.bincount(self._pairs.T.ravel(), each) for each in both)
        if fit := self.result.league.tables:
            wins, draws, losses = np.array(fit.records).T
        games = wins + draws + losses
        counts = {"games": games, "wins": wins, "draws": draws, "losses": losses}
        whole = {name: count.astype(np.int64) for name, count in counts.items()}
        return {**whole, "share": (wins + draws / 2) / games}

    def method(self, *, is_full: bool) -> list[str]:
        if self.result.league.tables:
            return [AT_TABLES]
        elo = "Elo is from a Bradley-Terry fit of who won, and the league's average is 0."
        if is_full:
            return [elo, *["A win scores +1, a draw 0 and a loss −1."] * self.has_only_outcomes]
        by = "Elo" if self.has_only_outcomes else "a least-squares fit of the margins"
        return [f"The ranks go by {by}, which allows for whom each one met.", elo]
