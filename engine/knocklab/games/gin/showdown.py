"""After a knock: the knocker's melds, the defender's lay-offs, and the score."""

import numpy as np

from knocklab.games.rummy.melds import deadwood, in_runs, in_sets, points, ranks_of
from knocklab.kit import Record, below, inline, kernel, record
from knocklab.kit.cards import EVERY_SUIT

OUTCOMES = ("knock", "gin", "undercut")
KNOCK_WINS, GIN, UNDERCUT = range(3)

SHOWDOWN = record(
    runs=np.int64,  # the knocker's cards
    sets=np.int64,
    loose=np.int64,
    defender=np.int64,  # the whole hand
    laid_off=np.int64,
    defender_deadwood=np.int64,  # after laying off
    outcome=np.int64,
    score=np.int64,  # the knocker's, which is negative after an undercut
)


@kernel
def lay_down(showdown: Record, hand: int, chance: Record) -> None:
    """An arrangement with the least deadwood, drawn by lot among equal ones."""
    least, equals = deadwood(hand), 0
    for_sets = contested = in_runs(hand) & in_sets(hand)
    while True:
        runs = in_runs(hand & ~for_sets)
        sets = in_sets(hand & ~runs)
        # Several choices of `for_sets` give one arrangement, and only its own counts.
        if sets & contested == for_sets and points(hand ^ runs ^ sets) == least:
            equals += 1
            if below(chance, equals) == 0:
                showdown.runs, showdown.sets, showdown.loose = runs, sets, hand ^ runs ^ sets
        if not for_sets:
            return
        for_sets = (for_sets - 1) & contested


@inline
def extending(runs: int, cards: int) -> int:
    """Those of the cards that go on the ends of the runs, one after another."""
    reached = runs
    while True:
        further = (reached << 1 | reached >> 1) & cards & ~reached
        if not further:
            return reached ^ runs
        reached |= further


@inline
def fitting(runs: int, sets: int, cards: int) -> int:
    return extending(runs, cards) | cards & ranks_of(sets) * EVERY_SUIT


@kernel
def best_layoffs(runs: int, sets: int, hand: int) -> int:
    """Chosen together with the defender's own melds, which may be worth breaking for a lay-off."""
    able = fitting(runs, sets, hand)
    least, best, cards = deadwood(hand), 0, 0
    while cards != able:
        cards = (cards - able) & able
        if fitting(runs, sets, cards) == cards and deadwood(hand ^ cards) < least:
            least, best = deadwood(hand ^ cards), cards
    return best


@kernel
def settle(showdown: Record, defender: int, rules: Record) -> None:
    """Once the knocker has laid down. `rules` has the bonuses and `layoffs`."""
    knocker = points(showdown.loose)
    may_lay_off = rules.layoffs and knocker > 0
    showdown.defender = defender
    showdown.laid_off = best_layoffs(showdown.runs, showdown.sets, defender) if may_lay_off else 0
    showdown.defender_deadwood = deadwood(defender ^ showdown.laid_off)
    lead = showdown.defender_deadwood - knocker
    if knocker == 0:
        showdown.outcome, showdown.score = GIN, lead + rules.gin_bonus
    elif lead > 0:
        showdown.outcome, showdown.score = KNOCK_WINS, lead
    else:
        showdown.outcome, showdown.score = UNDERCUT, lead - rules.undercut_bonus
