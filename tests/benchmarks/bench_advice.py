"""Whether advice is calibrated, and how well a player does who follows it."""

import numpy as np
from scipy.optimize import minimize_scalar

import knocklab
from knocklab.games.morris.search import adviser
from knocklab.games.morris.search.alphabeta import DECIDED
from knocklab.games.morris.search.analysis import best_turn
from knocklab.play.table.stepping import whole_state


def _rated_games(deals):
    """For each game of the champion against itself: its ratings, and the results that followed."""
    for deal in deals:
        table, rated = knocklab.table("morris", "champion", "champion", deal=deal), []
        while (seat := table.seat) is not None:
            if len(table.moves) % 5 == deal % 5 and len(table.moves) < 60:
                rated.append((best_turn(whole_state(table)["seen"], 6, 0)[1], seat))
            table.play()
        pairs = [(value, table.payoffs[seat]) for value, seat in rated if abs(value) < DECIDED]
        yield np.array(pairs).reshape(-1, 2)


def morris_scale(games=600):
    played = list(_rated_games(range(games)))

    def scale(some):
        ratings, results = np.concatenate(some).T

        def misses(scale):
            return ((adviser.MOST * np.tanh(ratings / scale) - results) ** 2).sum()

        return minimize_scalar(misses, bounds=(20, 2000)).x

    fitted, fresh = played[: games // 2], np.concatenate(played[games // 2 :])
    lots = np.random.default_rng(1)
    again = [
        scale([fitted[n] for n in lots.integers(len(fitted), size=len(fitted))]) for _ in range(200)
    ]
    print(f"  Morris: a scale of {scale(fitted):.0f} {np.quantile(again, [0.025, 0.975]).round()}")
    for low, high in ((25, 75), (75, 150), (150, 300), (300, 600), (600, DECIDED)):
        ratings, results = fresh[(low <= abs(fresh[:, 0])) & (abs(fresh[:, 0]) < high)].T
        said = np.mean([adviser.expected(abs(rating)) for rating in ratings])
        came = (results * np.sign(ratings)).mean()
        print(f"    rated {low} to {high}: said {said:.2f}, came to {came:.2f} ({len(results)})")
