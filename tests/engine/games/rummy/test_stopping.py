"""The solver's method, on games whose answers can be worked out exactly."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

from knocklab.games import GAMES, load_game
from knocklab.kernel.jit import inline, kernel
from knocklab.model.game import Decisions
from knocklab.model.strategy import Strategy
from knocklab.play.progress import Progress
from knocklab.questions.scouting import scouted_rounds
from knocklab.solver.card import knock_card
from knocklab.solver.stopping import (
    Rounds,
    best_policy,
    gains_under,
    smoothest_best,
    stops_of,
)
from knocklab.solver.strategy import GROUPS, TURNS
from knocklab.solver.terms import LEVELS
from tests.support import experiment, template

# Pig, with one choice left open: when to hold for the first time. After that the player holds at
# 10, like its opponent. A situation is the opponent's score, and how far the pot is from the goal.
USUAL, GOAL, PRIZE = 10, 30, 2000
ROLL, HOLD = range(2)
PIG_SHAPE = (GOAL, 1, GOAL)


@kernel
def never_first(view, params, stream, tables):
    return HOLD if view.scores[view.seat] and view.pot >= USUAL else ROLL


@inline
def before_the_first_hold(view):
    if view.scores[view.seat] or not view.pot:
        return -1
    return view.scores[1 - view.seat] * GOAL + GOAL - view.pot


def pig_payoff(holds):
    """Exactly, by value iteration. `holds[theirs, level]`, or None for the best there is."""
    cells = [c for c in product(range(GOAL), repeat=3) if c[0] + c[2] < GOAL]
    own, other, pot = np.array(cells).T
    chance = np.zeros((2, GOAL + 1, GOAL + 1, GOAL + 7))  # that the mover wins; 0 is the player
    for _ in range(150):
        for mover in (0, 1):
            rolled = 1 - chance[1 - mover, other, own, 0]
            for die in range(2, 7):
                rolled += np.where(own + pot + die >= GOAL, 1, chance[mover, own, other, pot + die])
            rolled /= 6
            held = 1 - chance[1 - mover, other, own + pot, 0]
            first = held > rolled if holds is None else holds[other, (GOAL - pot) % GOAL]
            stops = np.where((mover == 0) & (own == 0), first & (pot > 0), pot >= USUAL)
            chance[mover, own, other, pot] = np.where(stops, held, rolled)
    return PRIZE * (chance[0, 0, 0, 0] - chance[1, 0, 0, 0])


def test_in_pig_it_finds_nearly_all_that_the_exact_solution_wins(tmp_path):
    prize = "return int(seen.scores[seat] >= seen.goal) - int(seen.scores[1 - seat] >= seen.goal)"
    pig = load_game(template(tmp_path, "pig", rules=(prize, f"return {PRIZE} * ({prize[7:]})")))
    never = Strategy(name="never", summary="", version="1", choose=never_first)
    GAMES["pig"] = replace(
        pig,
        strategies=(*pig.strategies, never),
        decisions=Decisions(names=("hold",), offers={"hold": HOLD}),
    )
    match = experiment("never", f"hold:at={USUAL}", game="pig", rounds=400_000)
    rounds = scouted_rounds(match, "hold", before_the_first_hold, 2, Progress())
    policy, gains = best_policy(rounds, PIG_SHAPE)

    best, found = pig_payoff(None), pig_payoff(stops_of(policy, GOAL)[:, 0])
    never_holding = pig_payoff(np.zeros((GOAL, GOAL), bool))
    print(f"Pig: best {best:.2f}, found {found:.2f}, never {never_holding:.2f}")
    assert best > never_holding + 10
    assert best - 0.05 * (best - never_holding) < found <= best + 1e-9
    assert gains.payoff == pytest.approx(found, abs=4 * PRIZE / np.sqrt(400_000))


def offers(rounds, turns, levels, paid, seed=1):
    """Each turn brings a level by lot, and a stop pays `paid(level)` and noise. The end pays 0."""
    rng = np.random.default_rng(seed)
    level = rng.integers(1, levels, (rounds, turns))
    payoffs = paid(level) + rng.integers(-30, 31, level.shape)
    situations = (level + levels * np.arange(turns)).ravel()
    ends = np.zeros(rounds, np.int16)
    arrays = situations.astype(np.int16), payoffs.ravel().astype(np.int16), ends + turns, ends
    return Rounds(*arrays)


def test_it_finds_the_limits_of_selling_to_the_best_of_six_offers():
    """Cayley's problem: take an offer if it beats what the remaining ones are worth."""
    prices, worth, limits = 100 - 5 * np.arange(1, 20), 0.0, []
    for _ in range(6):
        limits.insert(0, int((prices > worth).sum()))
        worth = np.maximum(prices, worth).mean()
    policy, gains = best_policy(offers(200_000, 6, 20, lambda level: 100 - 5 * level), (1, 6, 20))
    assert np.abs(policy[1, 0] - limits).max() <= 1
    assert not policy[0].any()
    assert gains.payoff == pytest.approx(worth, abs=0.3)


def test_it_waits_at_low_levels_only_where_that_surely_pays():
    rounds = offers(20_000, 1, 20, lambda level: np.where((level > 4) & (level <= 12), 9, -9))
    assert best_policy(rounds, (1, 1, 20))[0].ravel().tolist() == [4, 12]


def test_pure_noise_gives_no_zigzag():
    for seed in range(5):
        (floors, limits), _ = best_policy(offers(60, 12, 30, np.zeros_like, seed), (1, 12, 30))
        assert not floors.any()
        assert (np.diff(limits[0]) > 0).sum() <= 1


def test_a_visit_counts_only_if_the_policy_reaches_it():
    arrays = [3, 1, 2], [7, 20, 50], [3], [-4]
    stops = np.array([[[True, True, False, False]]])
    gains = gains_under(Rounds(*(np.array(each, np.int16) for each in arrays)), stops)
    assert gains.visits.ravel().tolist() == [0, 1, 0, 1]
    assert gains.total.ravel().tolist() == [0, 20 + 4, 0, 7 - 20]
    assert gains.payoff == 20


def test_the_smoothest_path_is_the_best_of_all_paths():
    worth = np.random.default_rng(1).normal(size=(5, 4))

    @cache
    def total(path):
        steps = np.diff(path)
        return worth[range(5), path].sum() - 0.3 * np.where(steps > 0, 3 * steps, -steps).sum()

    assert tuple(smoothest_best(worth, 0.3)) == max(product(range(4), repeat=5), key=total)


def test_a_card_loses_nothing_of_a_policy_that_fits_on_it():
    policy = np.zeros((2, GROUPS, TURNS), np.int64)
    policy[1] = [[20], [10], [5], [5]]
    policy[1, 0, :5] = [40, 30, 30, 30, 30]
    policy[0, 1, 5:] = 3
    card, own = knock_card(policy, np.full((GROUPS, TURNS, LEVELS), 100.0), 2)
    assert np.array_equal(own, policy)
    assert card.turns == ("0", "1–2", "3 or more")
    assert card.bands == (
        ((0, 40), None, None),
        ((0, 30), (0, 10), (0, 5)),
        ((0, 20), (4, 10), (0, 5)),
    )
    assert knock_card(policy, np.full((GROUPS, TURNS, LEVELS), 100.0), 3)[0].turns == (
        "1",
        "2–5",
        "6 or later",
    )
