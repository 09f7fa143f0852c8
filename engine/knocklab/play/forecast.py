"""How long an experiment will take, from a few milliseconds of it."""

import threading
import time
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from knocklab.analysis.stopping import FIRST_LOOK
from knocklab.games import find_game
from knocklab.model.experiment import Experiment
from knocklab.play.chunk import Matchups
from knocklab.play.chunk_frames import tallies_of
from knocklab.play.clock import busy_seconds
from knocklab.play.estimates import columns_of, headlines
from knocklab.play.executors.cores import Cores
from knocklab.play.executors.executor import Halt, Timed, timed_chunk, warm_up
from knocklab.play.lanes import Lane, lanes_of
from knocklab.play.progress import Progress, duration_text
from knocklab.play.simulation import plays_python, strategies_of
from knocklab.user_strategies import worker
from knocklab.user_strategies.python_player import StrategyFaultError

# A matchup is decided at the latest when its whole interval, about ± 4 of these, fits the margin.
STDERRS_IN_GOAL = {"precision": 2, "decided": 8}
SAMPLED_LANES = 5
SAMPLE_SECONDS = 0.002
LONG_SAMPLE_SECONDS = 0.1
LONG_PASS_SECONDS = 0.4  # a large pass's setup alone can outlast a long sample
WORKER_START_SECONDS = 2.0
PATIENCE_SECONDS = 2.0  # for all the samples together
MOST_SETUPS = 20  # of a pass, whose time comes on top of that


@dataclass(frozen=True)
class Forecast:
    seconds: float
    bound: Literal["", "or more", "at most"] = ""

    def __add__(self, other: "Forecast") -> "Forecast":
        return Forecast(self.seconds + other.seconds, max(self.bound, other.bound))

    def times(self, factor: float) -> "Forecast":
        return replace(self, seconds=self.seconds * factor)

    def is_within(self, seconds: float) -> bool:
        return self.seconds <= seconds and self.bound != "or more"

    def __str__(self) -> str:
        least = self.bound == "or more"
        return f"{duration_text(max(self.seconds, least))} {self.bound}".strip()


def forecast(
    experiment: Experiment,
    cores: Cores,
    progress: Progress | None = None,
    *,
    detailed: bool = False,
) -> Forecast:
    """A worker is taken to be as fast as this machine. `detailed`: without passes."""
    with closing(cores.executor(experiment, Progress())) as executor:
        width = min(executor.width, sum(each.deals for each in experiment.matchups))
    if cores.limit_for(strategies_of(experiment)) is None:
        warm_up(experiment, progress)
    try:
        alone = cores.guarding(progress or Progress(), _warm_forecast, experiment, detailed)
    except StrategyFaultError:
        return Forecast(0)  # the run itself meets the fault as soon, and keeps what came before
    before_workers = min(alone.seconds, WORKER_START_SECONDS) * plays_python(experiment)
    return replace(alone, seconds=before_workers + (alone.seconds - before_workers) / width)


def _warm_forecast(experiment: Experiment, detailed: bool) -> Forecast:
    if worker.shared is not None:
        warm_up(experiment)
    return _on_one_thread(experiment.model_dump_json(), detailed)


@lru_cache(maxsize=256)
def _on_one_thread(specification: str, detailed: bool) -> Forecast:
    experiment = Experiment.model_validate_json(specification)
    lanes = lanes_of(experiment, detailed=detailed)
    kinds = ([lane for lane in lanes if lane.is_pass == is_pass] for is_pass in (False, True))
    return sum((_of_lanes(experiment, each) for each in kinds if each), Forecast(0))


def _of_lanes(experiment: Experiment, lanes: list[Lane]) -> Forecast:
    count = min(SAMPLED_LANES, len(lanes))
    sample = [lanes[(2 * index + 1) * len(lanes) // (2 * count)] for index in range(count)]
    began = time.monotonic()
    timed_chunk(experiment, sample[0].played, range(plays_python(experiment)), Halt())  # compiles
    setups = sample[0].is_pass * MOST_SETUPS * (time.monotonic() - began)
    halt, seconds, started = Halt(), list[float](), busy_seconds()
    (timer := threading.Timer(PATIENCE_SECONDS + setups, halt)).start()
    try:
        for lane in sample:
            started = busy_seconds()
            seconds.append(_lane_seconds(experiment, lane, halt))
    except CancelledError:
        deals = min(lane.deals, FIRST_LOOK) if experiment.until else lane.deals
        seconds.append((busy_seconds() - started) * deals / lane.size)
        return Forecast(sum(seconds) * len(lanes) / len(seconds), "or more")
    finally:
        timer.cancel()
    open_ended = experiment.until is not None and experiment.until.goal == "decided"
    return Forecast(sum(seconds) * len(lanes) / count, "at most" if open_ended else "")


def _sample(
    experiment: Experiment, matchup: Matchups, deals: int, halt: Halt, counts_from: float = 0
) -> Timed:
    """The quicker of two, if it is long enough to count: a hiccup would be scaled up."""
    chunk, seconds = timed_chunk(experiment, matchup, range(deals), halt)
    long = LONG_PASS_SECONDS if isinstance(matchup, tuple) else LONG_SAMPLE_SECONDS
    if counts_from <= seconds < long:
        seconds = min(seconds, timed_chunk(experiment, matchup, range(deals), halt)[1])
    return chunk, seconds


def _lane_seconds(experiment: Experiment, lane: Lane, halt: Halt) -> float:
    _, overhead = _sample(experiment, lane.played, 0, halt)
    # The time of a pass's setup varies, and that must not be scaled up as play.
    deals, enough_seconds = lane.size, max(SAMPLE_SECONDS, lane.is_pass * overhead)
    while True:
        chunk, seconds = _sample(experiment, lane.played, deals, halt, overhead + enough_seconds)
        if seconds - overhead > enough_seconds or deals >= lane.deals:
            break
        deals *= 4
    needed: float = lane.deals
    if (until := experiment.until) and deals > 1:
        tallies = tallies_of(find_game(experiment.game), [chunk])
        stderr = headlines(experiment, columns_of(tallies), lane.judged)["stderr"].max()
        enough = deals * (STDERRS_IN_GOAL[until.goal] * stderr / until.points) ** 2
        needed = min(needed, max(enough, FIRST_LOOK))
    return overhead + max(seconds - overhead, 0) * needed / deals
