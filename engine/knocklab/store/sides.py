"""Each matchup as each of its sides saw it, with one name for each strategy."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from knocklab.analysis import intervals
from knocklab.games import game_of
from knocklab.kernel.records import SUMS
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment, Side, pairs_text
from knocklab.model.measures import PAYOFF, WON, Measure
from knocklab.model.parameters import Parameter, Value, with_defaults
from knocklab.model.text import strategy_named
from knocklab.play.estimates import Columns, is_until_decided, payoffs

KEYS = ("experiment", "matchup", "side")
FIGURES = ("mean", "stderr", "low", "high", "win_rate", "win_rate_low", "win_rate_high")


def plainest(experiment: Experiment, side: Side) -> Side:
    """It spells out only the parameters that are not at their defaults, however it was typed.

    The defaults of a strategy that is not loaded are unknown, so that one stays as it was typed.
    """
    shown = side.shown
    with suppress(InputError):
        strategy = strategy_named(game_of(experiment), side.formula or side.strategy)
        defaults = with_defaults(strategy.parameters, {})
        shown = tuple(key for key, value in side.parameters.items() if defaults.get(key) != value)
    base = side.base and plainest(experiment, side.base)
    return side.model_copy(update={"shown": shown, "base": base})


def house_rules_of(experiment: Experiment) -> tuple[Parameter, ...]:
    return () if experiment.imported else game_of(experiment).house_rules


def rules_text(declared: Iterable[Parameter], rules: Mapping[str, Value]) -> str:
    """Those that differ from the usual ones."""
    defaults = with_defaults(declared, {})
    return ",".join(pairs_text({k: v for k, v in rules.items() if defaults.get(k) != v}))


def described(experiments: Mapping[int, Experiment]) -> pd.DataFrame:
    """A row for each matchup and side, of experiments by their numbers."""
    rows = [(number, *row) for number, each in experiments.items() for row in _described(each)]
    return pd.DataFrame(
        rows, columns=[*KEYS, "strategy", "version", "opponents", "rules", "repeated"]
    )


def version_of(side: Side) -> str:
    return "@".join(part.version for part in side.parts)


def seatings(experiment: Experiment) -> Iterator[tuple[int, int, str, str, tuple[str, ...], bool]]:
    """Matchup, side, rules, the identities of that side and its opponents, and if it repeats."""
    rule_sets = {id(each.rules): each.rules for each in experiment.matchups}
    declared = house_rules_of(experiment)
    texts = {key: rules_text(declared, rules) for key, rules in rule_sets.items()}
    tables = [
        (texts[id(each.rules)], *(side.identity for side in each.sides))
        for each in experiment.matchups
    ]
    # A grid has B against A as a cell of its own, and a strategy against itself has two sides.
    seen = set(tables)
    for index, (rules, *seats) in enumerate(tables):
        for place, own in enumerate(seats):
            others = (*seats[place + 1 :], *seats[:place])
            yield index, place, rules, own, others, place > 0 and (rules, own, *others) in seen
            seen.add((rules, own, *others))


def _described(experiment: Experiment) -> Iterator[tuple[object, ...]]:
    # A league has far fewer sides than matchups, and they are the same objects throughout.
    sides = {id(side): side for each in experiment.matchups for side in each.sides}
    distinct = {side.identity: side for side in sides.values()}
    names = {key: plainest(experiment, side).label for key, side in distinct.items()}
    versions = {key: version_of(side) for key, side in distinct.items()}
    for index, place, rules, own, others, repeated in seatings(experiment):
        opponents = [names[other] for other in others]
        yield index, place, names[own], versions[own], opponents, rules, repeated


def figures(experiments: Mapping[int, Experiment], tallies: pd.DataFrame) -> pd.DataFrame:
    """For the same rows, and all at once: an old store may hold thousands of experiments."""
    rows = pd.DataFrame(
        [
            (number, index, side, differs, is_until_decided(each), each.scale)
            for number, each in experiments.items()
            for index, matchup in enumerate(each.matchups)
            for differs in [each.imported is not None or not matchup.is_self_play]
            for side in range(len(matchup.sides))
        ],
        columns=[*KEYS, "differs", "decided", "scale"],
    )

    def sums(measure: Measure) -> Columns:
        own = rows.merge(tallies[tallies["measure"] == measure.name], "left", list(KEYS))
        return {name: own[name].fillna(0).to_numpy(float) for name in SUMS}

    payoff, won, differs = sums(PAYOFF), sums(WON), rows["differs"].to_numpy()
    fixed, running = (payoffs(payoff, differs, decided=decided) for decided in (False, True))
    mean, stderr, low, high = np.where(rows["decided"], running, fixed) / rows["scale"].to_numpy()
    # The first release tallied imported scores for the first side alone, in the row above.
    bare = np.flatnonzero((rows["side"] == 1) & (payoff["count"] == 0))
    mean[bare], stderr[bare] = -mean[bare - 1], stderr[bare - 1]
    low[bare], high[bare] = -high[bare - 1], -low[bare - 1]
    rate = intervals.rate(intervals.Sums(*(won[name] for name in intervals.Sums._fields)))
    values = mean, stderr, low, high, rate.mean, rate.low, rate.high
    return rows[list(KEYS)].assign(**dict(zip(FIGURES, values, strict=True)))
