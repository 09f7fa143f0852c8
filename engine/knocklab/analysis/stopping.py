"""An interval that stays valid however often it is looked at, and what it decides."""

import numpy as np

from knocklab.analysis.intervals import ALPHA, Estimate, Floats, Sums, mean

FIRST_LOOK = 200  # deals: fewer say too little about the variance
LOOK_GROWTH = 1.1
TIGHTEST_AT = 20_000  # deals


def next_look(deals: int) -> int:
    """Looks fall on fixed deals, so where a run stops does not depend on threads or chunks."""
    look = FIRST_LOOK
    while look <= deals:
        look = int(look * LOOK_GROWTH)
    return look


def radius_in_stderrs(deals: Floats) -> Floats:
    """Waudby-Smith's asymptotic confidence sequence: the conjugate mixture's margin."""
    log_odds = -2 * np.log(ALPHA)
    spread = deals * (log_odds + np.log(log_odds + 1)) / TIGHTEST_AT
    return np.asarray(np.sqrt(2 * (spread + 1) / spread * np.log(np.sqrt(spread + 1) / ALPHA)))


@np.errstate(divide="ignore", invalid="ignore")
def running_mean(sums: Sums, unseen_swing: Floats | float) -> Estimate:
    """One unseen deal joins the variance: strategies that rarely differ must not look certain."""
    value, stderr, *_ = mean(sums)
    half = radius_in_stderrs(sums.deals) * np.hypot(stderr, unseen_swing / sums.deals)
    return Estimate(value, stderr, value - half, value + half)


def verdicts(estimate: Estimate, margin: float) -> list[str]:
    cases = {
        "better": estimate.low > 0,
        "worse": estimate.high < 0,
        "equal": (estimate.low > -margin) & (estimate.high < margin),
    }
    return [str(each) for each in np.select(list(cases.values()), list(cases), "undecided")]
