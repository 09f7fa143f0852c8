"""Where two strategies part, and what comes of it.

Wherever the second would act otherwise, a copy of the round is played out with the second in the
first's place. One disagreement is worth the next such payoff, or at last the real one, less its
own. So those of a round add up to what the first made of its cards beyond the second.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from knocklab.analysis import intervals
from knocklab.analysis.intervals import Estimate, Sums
from knocklab.games import find_game
from knocklab.kernel.records import Array
from knocklab.kernel.watchers import DEALT
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.study import Figure
from knocklab.play.executors.cores import Cores
from knocklab.play.probes.noted_play import Watched, critic, watch
from knocklab.play.progress import Progress
from knocklab.questions.explanation.answer import ANOTHER, PLAY_ON, Disagreement, Hands

HAND_BANDS, TURN_BANDS = 8, 3
NO_MOVE = "No move"  # in place of a hand: the round was over at the deal
EXAMPLES = 200  # cases, from which a typical one is picked
NAMED_SHARE = 0.3  # of a decision's disputed actions, for one to be told apart by its name


def _compared(watched: Watched) -> pd.DataFrame:
    notes = pd.DataFrame(np.concatenate(list(watched.pages())))
    notes["differs"] = (notes["decision"] != DEALT) & (notes["action"] != notes["other"])
    parted = notes[notes["differs"]]
    real = pd.Series(watched.kept["payoff"][parted["row"]], parted.index)
    following = parted.groupby("row")["payoff"].shift(-1).fillna(real)
    notes["gain"] = (following - parted["payoff"]).reindex(notes.index, fill_value=0.0)
    sides = int(watched.table["sides"])
    notes["row"] += watched.deals.start * sides
    return notes.assign(deal=notes["row"] // sides)


def _bands(values: pd.Series, most: int) -> list[tuple[int, int]]:
    """Ranges of whole numbers, ends included, with about as many of the values in each."""
    inner = np.quantile(values, np.arange(1, most) / most, method="lower").tolist()
    ends = sorted({int(values.min()) - 1, *map(int, inner), int(values.max())})
    return [(int(values[values > before].min()), end) for before, end in pairwise(ends)]


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}–{high}"


def _figure(estimate: Estimate) -> Figure:
    return Figure(float(estimate.mean), float(estimate.low), float(estimate.high))


@dataclass(frozen=True)
class Comparison:
    game: Game
    notes: pd.DataFrame  # the kernel's COMPARED, with `deal`, `differs` and `gain`
    deals: int
    sides: int

    def _by_deal(self, notes: pd.DataFrame, weights: str | None = None) -> Array:
        counted = np.bincount(notes["deal"], weights and notes[weights], self.deals)
        return counted.astype(np.float64)

    def _sums(self, counts: Array, totals: Array) -> Sums:
        parts = counts, totals, counts * counts, counts * totals, totals * totals
        return Sums(*(part.sum() for part in parts))

    def _faced(self, decision: str) -> pd.DataFrame:
        notes, index = self.notes, self.game.decisions.names.index(decision)
        return notes[(notes["offered"] == index) | (notes["decision"] == index)]

    def _parted(self, decision: str) -> pd.DataFrame:
        notes, index = self.notes, self.game.decisions.names.index(decision)
        return notes[notes["differs"] & ~notes["by_lot"] & (notes["decision"] == index)]

    def always_agree(self, decision: str) -> bool:
        return len(self._faced(decision)) > 0 and self._parted(decision).empty

    def by_hand(self) -> Iterator[Hands]:
        dealt = self.notes[self.notes["decision"] == DEALT]
        gains = self.notes.groupby("row")["gain"].sum()
        dealt = dealt.assign(gain=gains[dealt["row"]].to_numpy())
        everyone = np.full(self.deals, float(self.sides))
        for low, high in _bands(dealt["action"], HAND_BANDS):
            own = dealt[dealt["action"].between(low, high)]
            counts = self._by_deal(own)
            share = _figure(intervals.rate(self._sums(everyone, counts)))
            yield Hands(
                hands=_span(low, high) if self.game.starting_hand else self.game.seat_name(low),
                rounds=len(own),
                share=share if self.game.starting_hand else Figure.exact(share.value),
                edge=_figure(intervals.mean(self._sums(counts, self._by_deal(own, "gain")))),
            )
        if (unplayed := everyone - self._by_deal(dealt)).any():
            share, rounds = _figure(intervals.rate(self._sums(everyone, unplayed))), unplayed.sum()
            yield Hands(hands=NO_MOVE, rounds=int(rounds), share=share, edge=Figure.exact(0))

    def _named(self, decision: str, parted: pd.DataFrame) -> pd.DataFrame:
        """With `does` and `would`: the two actions in words, or just that they differ."""
        if decision in self.game.decisions.offers:
            does, would = (
                np.where(parted[column], PLAY_ON, decision)
                for column in ("declines", "other_declines")
            )
            return parted.assign(does=does, would=np.where(does == would, ANOTHER, would))
        shares = pd.concat([parted["action"], parted["other"]]).value_counts(normalize=True)
        common = shares.index[shares >= NAMED_SHARE].tolist()
        names = {action: self.game.notation.action_name(action) for action in common}
        named = parted[["action", "other"]].map(lambda action: names.get(action, ANOTHER))
        return parted.assign(does=named["action"], would=named["other"])

    def _example(self, parted: pd.DataFrame) -> str:
        """The most common case of the most common kind of difference, among the first cases."""
        if ANOTHER not in parted[["does", "would"]].iloc[0].tolist():
            return ""
        contrast, name = self.game.contrast, self.game.notation.action_name
        cases = []
        for held, action, other in (
            parted[["held", "action", "other"]].head(EXAMPLES).to_numpy().tolist()
        ):
            plain = f"{name(action)} in place of {name(other)}"
            cases.append((contrast and contrast.told(held, action, other)) or (plain, plain))
        [(kind, _)] = Counter(kind for kind, _ in cases).most_common(1)
        return str(Counter(text for each, text in cases if each == kind).most_common(1)[0][0])

    def disagreements(self) -> Iterator[Disagreement]:
        rounds = np.full(self.deals, float(self.sides))
        for decision in self.game.decisions.names:
            if (parted := self._parted(decision)).empty:
                continue
            faced = self._faced(decision)
            for _, kind in self._named(decision, parted).groupby(["does", "would"]):
                for low, high in _bands(kind["turn"], TURN_BANDS):
                    own = kind[kind["turn"].between(low, high)]
                    chances = self._by_deal(faced[faced["turn"].between(low, high)])
                    counts, gains = self._by_deal(own), self._by_deal(own, "gain")
                    yield Disagreement(
                        decision=decision,
                        first=own["does"].iloc[0],
                        second=own["would"].iloc[0],
                        example=self._example(own),
                        turns=_span(low, high),
                        times=len(own),
                        rate=_figure(intervals.rate(self._sums(chances, counts))),
                        each=_figure(intervals.mean(self._sums(counts, gains))),
                        a_round=_figure(intervals.mean(self._sums(rounds, gains))),
                    )


def _rounds(experiment: Experiment, deals: int, threads: int, progress: Progress) -> pd.DataFrame:
    watcher = critic(find_game(experiment.game))
    pieces = watch(experiment, watcher, _compared, threads, progress, deals=range(deals))
    return pd.concat(pieces, ignore_index=True)


def compare(experiment: Experiment, deals: int, cores: Cores, progress: Progress) -> Comparison:
    """On the first deals of a match of single rounds."""
    rounds = cores.watching(progress, _rounds, experiment, deals)
    return Comparison(find_game(experiment.game), rounds, deals, experiment.rotations)
