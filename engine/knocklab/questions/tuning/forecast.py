"""How long a search will take."""

import statistics
import time
from math import comb, prod
from threading import Lock

from cachetools import LRUCache, cached

from knocklab.lab.lab import Lab
from knocklab.model.experiment import Experiment
from knocklab.play.forecast import Forecast, forecast
from knocklab.questions.tuning.question import FRESH_FACTOR, Tuning

TIMED_TRIALS = 3
SHORT_TRIAL_SECONDS = 0.2


@cached(LRUCache(64), lambda lab, experiment: (lab.cores, experiment.id), Lock())
def _trial(lab: Lab, experiment: Experiment) -> Forecast:
    """A short trial is timed whole: starting and summing it up rival its play, and use one core."""
    expected = forecast(experiment, lab.cores)
    if not expected.is_within(SHORT_TRIAL_SECONDS):
        return expected
    seconds = []
    for _ in range(TIMED_TRIALS):
        started = time.perf_counter()
        _ = lab.try_out(experiment).matchups
        seconds.append(time.perf_counter() - started)
    return Forecast(statistics.median(seconds))


def tuning_forecast(lab: Lab, tuning: Tuning) -> Forecast:
    """With the winners' fresh deals, and a ladder's tournament."""
    rungs = tuning.request.ladder
    trials = min(tuning.request.trials, prod(len(knob.values) for knob in tuning.space.knobs))
    fresh = 2 * rungs + (comb(rungs + 1, 2) if rungs > 1 else 0)
    one = sum((_trial(lab, each) for each in tuning.trial_experiments), Forecast(0))
    return one.times(rungs * trials + fresh * FRESH_FACTOR)
