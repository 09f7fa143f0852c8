"""Cuts an experiment into chunks, keeps an executor busy with them, and yields them in order."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from knocklab.analysis.stopping import next_look
from knocklab.model.errors import StrategyError
from knocklab.play.chunk import AnyChunk
from knocklab.play.executors.executor import Executor, Timed
from knocklab.play.lanes import Lane
from knocklab.play.progress import Progress

PREVIEW_DEALS = 4  # the least of a matchup's first share
PREVIEW_GROWTH = 8
IN_FLIGHT = 8  # chunks a thread at most, with those that wait for an earlier one


class Runner:
    def __init__(
        self,
        lanes: list[Lane],
        executor: Executor,
        progress: Progress,
        is_settled: Callable[[int], bool] | None = None,
    ) -> None:
        """`is_settled` judges a matchup on all the chunks so far, in a run that may stop early."""
        self._is_settled, self._executor, self._progress = is_settled, executor, progress
        self._open = list(lanes)
        progress.begin(sum(it.received for it in lanes), sum(it.deals for it in lanes))
        for lane in lanes:
            lane.sent = lane.received
            self._move_goal(lane)

    @property
    def finished(self) -> bool:
        return not self._open

    @property
    def has_rough_picture(self) -> bool:
        """Whether somebody may be watching several lanes, and each has had its first share."""
        return self._is_watched and all(lane.received >= PREVIEW_DEALS for lane in self._open)

    @property
    def _is_watched(self) -> bool:
        return self._progress.background and len(self._open) > 1

    def __iter__(self) -> Iterator[list[AnyChunk]]:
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
                        yield lane.copies(executor.send(lane.played, fine).result()[0])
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
        return self._executor.send(lane.played, deals)

    def _move_goal(self, lane: Lane) -> None:
        is_settled, deals = self._is_settled, lane.received
        if is_settled and deals < lane.deals and next_look(deals - 1) == deals:
            lane.settled |= set(filter(is_settled, lane.judged))
        if deals >= lane.deals or not lane.judged:
            self._open.remove(lane)
            self._progress.total -= lane.deals - deals
        elif is_settled:
            lane.goal = min(next_look(deals), lane.deals)
        else:
            # Every matchup first gets a small share, so that a rough picture comes early.
            lane.goal = lane.deals
            while self._is_watched and lane.goal // PREVIEW_GROWTH > max(deals, PREVIEW_DEALS):
                lane.goal //= PREVIEW_GROWTH
