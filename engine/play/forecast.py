"""How long an experiment will take, from a few milliseconds of it."""

import time
from functools import lru_cache

from engine.analysis.stopping import FIRST_LOOK
from engine.games import find_game
from engine.model.errors import StrategyError
from engine.model.experiment import Experiment
from engine.play.chunk import Chunk, tallies_of
from engine.play.estimates import headlines
from engine.play.progress import Progress, duration_text
from engine.play.runner import lanes_of, play_chunk, thread_count, warm_up
from engine.play.seating import plays_python

# A matchup is decided at the latest when its whole interval, about ± 4 of these, fits the margin.
STDERRS_IN_GOAL = {"precision": 2, "decided": 8}
SAMPLED_LANES = 5
SAMPLE_SECONDS = 0.002
LONG_SAMPLE_SECONDS = 0.5


def forecast_seconds(
    experiment: Experiment, threads: int | None = None, progress: Progress | None = None
) -> float:
    """For a run until decided this is the most it can take."""
    threads = thread_count(threads)
    warm_up(experiment, progress)
    try:
        return _thread_seconds(experiment.model_dump_json()) / (
            1 if plays_python(experiment) else threads
        )
    except StrategyError:
        return 0  # the run itself meets the fault as soon, and keeps what came before


def forecast_text(experiment: Experiment, seconds: float) -> str:
    open_ended = experiment.until is not None and experiment.until.goal == "decided"
    return duration_text(seconds) + " at most" * open_ended


@lru_cache(maxsize=256)
def _thread_seconds(specification: str) -> float:
    experiment = Experiment.model_validate_json(specification)
    lanes = lanes_of(experiment)
    count = min(SAMPLED_LANES, len(lanes))
    sample = [lanes[(2 * index + 1) * len(lanes) // (2 * count)] for index in range(count)]
    return sum(_lane_seconds(experiment, lane.same[0]) for lane in sample) * len(lanes) / count


def _sample(experiment: Experiment, matchup: int, deals: int) -> tuple[Chunk, float]:
    """By this thread's own clock, and the quicker of two: a hiccup would be scaled up."""
    times: list[float] = []
    while len(times) < 2 and sum(times) < LONG_SAMPLE_SECONDS:
        started = time.thread_time()
        chunk = play_chunk(experiment, matchup, range(deals))
        times.append(time.thread_time() - started)
    return chunk, min(times)


def _lane_seconds(experiment: Experiment, matchup: int) -> float:
    if plays_python(experiment):
        play_chunk(experiment, matchup, range(2))  # compiles what only such a strategy calls
    _, overhead = _sample(experiment, matchup, 0)
    deals = 1
    while True:
        chunk, seconds = _sample(experiment, matchup, deals)
        if seconds - overhead > SAMPLE_SECONDS or deals >= experiment.deals:
            break
        deals *= 4
    needed: float = experiment.deals
    if (until := experiment.until) and deals > 1:
        tallies = tallies_of(find_game(experiment.game), [chunk])
        stderr = headlines(experiment, tallies, [matchup])["stderr"][0]
        enough = deals * (STDERRS_IN_GOAL[until.goal] * stderr / until.points) ** 2
        needed = min(needed, max(enough, FIRST_LOOK))
    return overhead + max(seconds - overhead, 0) * needed / deals
