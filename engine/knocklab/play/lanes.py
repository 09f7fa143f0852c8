"""An experiment's matchups, gathered into the runs of play that answer them."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from knocklab.model.experiment import Experiment
from knocklab.play.chunk import AnyChunk, BriefChunk, Matchups
from knocklab.play.passes import passes_of

FIRST_PASS_DEALS = 64
PASS_SETUPS = 24  # a pass is slow to set up, so its chunks last this many times its shortest


@dataclass(eq=False)
class Lane:
    """Equal matchups with a pair in its other order, or else all the matchups of one pass."""

    deals: int  # to play at most
    received: int = 0  # deals
    same: list[int] = field(default_factory=list)
    swapped: list[int] = field(default_factory=list)
    is_pass: bool = False
    settled: set[int] = field(default_factory=set)  # those that have reached their goal early
    sent: int = 0
    goal: int = 0
    size: int = 1
    size_known: bool = False
    shortest: float = inf  # seconds of a chunk

    @property
    def played(self) -> Matchups:
        return tuple(self.same) if self.is_pass else self.same[0]

    @property
    def judged(self) -> list[int]:
        """The matchups that it goes on for."""
        return [it for it in self.same[: None if self.is_pass else 1] if it not in self.settled]

    def copies(self, chunk: AnyChunk) -> list[AnyChunk]:
        if isinstance(chunk, BriefChunk):
            return [chunk.without(self.settled)]
        same: list[AnyChunk] = [replace(chunk, matchup=matchup) for matchup in self.same]
        return same + [chunk.mirrored(matchup) for matchup in self.swapped]

    def receive(self, chunk: AnyChunk, seconds: float, wanted_seconds: float) -> None:
        self.received, self.shortest = chunk.deals.stop, min(self.shortest, seconds)
        wanted_seconds = max(wanted_seconds, self.is_pass * PASS_SETUPS * self.shortest)
        growth = min(wanted_seconds / max(seconds, 1e-6), 100)
        size = max(1, int(len(chunk.deals) * growth))
        # A short chunk is mostly overhead, so it is no reason to shrink.
        self.size = size if growth < 1 else max(size, self.size)
        self.size_known |= growth < 30


def one_by_one(experiment: Experiment, deals: Mapping[int, range]) -> list[Lane]:
    """For these deals of these matchups."""
    lanes: dict[Hashable, Lane] = {}
    for index, span in deals.items():
        rules, *sides = experiment.matchups[index].identity
        key, swapped = (span, rules, *sides), (span, rules, *sides[::-1])
        if key not in lanes and len(sides) == 2 and swapped in lanes:
            lanes[swapped].swapped.append(index)
        else:
            lanes.setdefault(key, Lane(span.stop, span.start)).same.append(index)
    return list(lanes.values())


def lanes_of(
    experiment: Experiment, stored: Sequence[int] | None = None, *, detailed: bool = False
) -> list[Lane]:
    """For the deals after the `stored` ones. If they must be `detailed`, it takes no pass."""
    left = {
        index: range(stored[index] if stored else 0, matchup.deals)
        for index, matchup in enumerate(experiment.matchups)
    }
    passes: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    for number, matchups in enumerate([] if detailed else passes_of(experiment)):
        for index in matchups:
            span = left.pop(index)
            passes[number, span.start, span.stop].append(index)
    together = [
        Lane(stop, start, same, is_pass=True, size=FIRST_PASS_DEALS)
        for (_, start, stop), same in passes.items()
    ]
    return together + one_by_one(experiment, left)
