"""Cuts an experiment into chunks, keeps an executor busy with them, and yields them in order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace

from knocklab.analysis.stopping import next_look
from knocklab.model.errors import StrategyError
from knocklab.model.experiment import Experiment
from knocklab.play.chunk import Chunk
from knocklab.play.executors.executor import Executor, Timed
from knocklab.play.progress import Progress

PREVIEW_DEALS = 4000
PREVIEW_GROWTH = 8
IN_FLIGHT = 8  # chunks a thread at most, with those that wait for an earlier one


@dataclass
class Lane:
    """The matchups that one run of play answers: equal ones, and a pair in its other order."""

    deals: int  # to play at most
    same: list[int] = field(default_factory=list)
    swapped: list[int] = field(default_factory=list)
    sent: int = 0  # deals
    received: int = 0
    goal: int = 0
    size: int = 1
    size_known: bool = False

    def copies(self, chunk: Chunk) -> list[Chunk]:
        same = [replace(chunk, matchup=matchup) for matchup in self.same]
        return same + [chunk.mirrored(matchup) for matchup in self.swapped]

    def receive(self, chunk: Chunk, seconds: float, wanted_seconds: float) -> None:
        self.received = chunk.deals.stop
        growth = min(wanted_seconds / max(seconds, 1e-6), 100)
        size = max(1, int(len(chunk.deals) * growth))
        # A short chunk is mostly overhead, so it is no reason to shrink.
        self.size = size if growth < 1 else max(size, self.size)
        self.size_known |= growth < 30


def lanes_of(experiment: Experiment) -> list[Lane]:
    lanes: dict[tuple[str, ...], Lane] = {}
    for index, matchup in enumerate(experiment.matchups):
        key = rules, *sides = matchup.identity
        if key not in lanes and len(sides) == 2 and (swapped := (rules, *sides[::-1])) in lanes:
            lanes[swapped].swapped.append(index)
        else:
            lanes.setdefault(key, Lane(matchup.deals)).same.append(index)
    return list(lanes.values())


class Runner:
    def __init__(
        self,
        experiment: Experiment,
        stored_deals: Sequence[int],
        is_settled: Callable[[int], bool],
        executor: Executor,
        progress: Progress,
    ) -> None:
        """`is_settled` judges a matchup on all the chunks that were yielded so far."""
        self._experiment, self._is_settled = experiment, is_settled
        self._executor, self._progress = executor, progress
        self._open = lanes_of(experiment)
        for lane in self._open:
            lane.sent = lane.received = stored_deals[lane.same[0]]
        done = sum(lane.received for lane in self._open)
        progress.begin(done, sum(lane.deals for lane in self._open))
        for lane in list(self._open):
            self._move_goal(lane)

    @property
    def finished(self) -> bool:
        return not self._open

    def __iter__(self) -> Iterator[list[Chunk]]:
        """A chunk with its copies at a time, each matchup's in deal order."""
        executor = self._executor
        flying: deque[tuple[Lane, Future[Timed]]] = deque()
        try:
            while self._open and not self._progress.cancelled:
                busy = [future for _, future in flying if not future.done()]
                while (
                    len(busy) < executor.width + executor.spare
                    and len(flying) < IN_FLIGHT * executor.width
                ):
                    if (lane := self._neediest()) is None:
                        break
                    busy.append(self._send(lane))
                    flying.append((lane, busy[-1]))
                if not flying[0][1].done():
                    wait(busy, timeout=0.1, return_when=FIRST_COMPLETED)
                while flying and flying[0][1].done():
                    lane, future = flying.popleft()
                    if isinstance(fault := future.exception(), StrategyError) and (
                        fine := range(lane.received, fault.deal)
                    ):
                        # The deals before the fault are kept.
                        yield lane.copies(executor.send(lane.same[0], fine).result()[0])
                    chunk, seconds = future.result()
                    yield lane.copies(chunk)
                    lane.receive(chunk, seconds, executor.chunk_seconds)
                    self._progress.done += len(chunk.deals)
                    if lane.received == lane.goal:
                        self._move_goal(lane)
        finally:
            for _, future in flying:
                future.cancel()

    def _neediest(self) -> Lane | None:
        ready = (
            lane
            for lane in self._open
            if lane.sent < lane.goal and (lane.size_known or lane.sent == lane.received)
        )
        return min(ready, key=lambda lane: lane.goal, default=None)

    def _send(self, lane: Lane) -> Future[Timed]:
        size, width = lane.size, self._executor.width
        if len(self._open) < width:  # a short run must not fall to one thread
            size = min(size, -(-lane.deals // (2 * width)))
        deals = range(lane.sent, min(lane.sent + size, lane.goal))
        lane.sent = deals.stop
        return self._executor.send(lane.same[0], deals)

    def _move_goal(self, lane: Lane) -> None:
        experiment, deals = self._experiment, lane.received
        at_look = experiment.until is not None and next_look(deals - 1) == deals
        if deals >= lane.deals or (at_look and self._is_settled(lane.same[0])):
            self._open.remove(lane)
            self._progress.total -= lane.deals - deals
        elif experiment.until is not None:
            lane.goal = min(next_look(deals), lane.deals)
        else:
            # Every matchup first gets a small share, so that a rough picture comes early.
            lane.goal = lane.deals
            while len(self._open) > 1 and lane.goal // PREVIEW_GROWTH > max(deals, PREVIEW_DEALS):
                lane.goal //= PREVIEW_GROWTH
