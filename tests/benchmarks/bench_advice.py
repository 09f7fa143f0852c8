"""Whether advice is calibrated, and how well a player does who follows it."""

import numpy as np
from scipy.optimize import minimize_scalar

import knocklab
from knocklab.analysis.best import block_mean
from knocklab.analysis.intervals import t_quantile
from knocklab.games import GAMES
from knocklab.games.morris.search import adviser
from knocklab.games.morris.search.alphabeta import DECIDED
from knocklab.games.morris.search.analysis import best_turn
from knocklab.play.table.stepping import Table, whole_state
from tests.benchmarks.measuring import scratch
from tests.engine.play.calibration import gaps, paid
from tests.support import experiment

RUMMY_FORMS = ["at the table", "in full", "remembered"]
CALIBRATED = [  # the game, who plays, when it is late, and the deals
    ("gin", ["thumb", "simple"], 12, 800),
    ("gin", ["thumb", "thumb"], 16, 600),
    ("gin", ["champion", "champion"], 16, 500),
    ("ninecard", ["thumb", "conservative"], 7, 400),
    ("ninecard", ["champion", "thumb"], 7, 400),
    ("ninecard", ["thumb", "champion"], 7, 400),
    ("ninecard", ["thumb", "champion", "aggressive"], 9, 300),
    ("dix", ["rules", "rules"], 24, 400),
    ("klaverjas", ["signals", "signals"], 16, 400),
]
FRESH = 2_000_000  # the first deal: the sampler was tuned on earlier ones


def calibration():
    for game, strategies, late, deals in CALIBRATED:
        forms = RUMMY_FORMS if GAMES[game].knock else ["in full"]
        print(f"  {game}, {' v '.join(strategies)}: advised less paid")
        for key, (gap, half, count) in gaps(game, strategies, late, deals, forms, FRESH).items():
            print(f"    {', '.join(key)}: {gap:+.1f} ± {half:.1f} ({count:.0f})", flush=True)


def _gain_over_the_champion(spec, deal):
    """Of following the advice for a round, and what the round paid.

    It is the sum of what each advised action gains over the champion's own, if the champion plays
    on (Kakade and Langford, 2002). That is far sharper than the rounds' payoffs.
    """
    table, gain = Table(spec, deal=deal, rotation=deal % 2), 0.0
    while table.seat is not None:
        advised = None
        if table.seat == deal % 2 and len(table.legal()) > 1:
            seed = 100 * deal + len(table.moves)
            advised = knocklab.advise(spec.game, table, seed=seed)["action"][0]
            if advised != (own := table.copy().play().action):
                gain += paid(spec, table, advised, seed, 500) - paid(spec, table, own, seed, 500)
        table.play(advised)
    return gain, table.payoffs[deal % 2]


def following(game, opponent, rounds):
    spec = experiment("champion", opponent, game=game)
    played = np.array([_gain_over_the_champion(spec, FRESH + deal) for deal in range(rounds)])
    (gain, payoff), errors, _, _ = block_mean(played.T)
    edge = error = 0.0
    if opponent != "champion":
        with scratch() as folder:
            match = knocklab.match(game, "champion", opponent, rounds=40_000, db=folder / "db")
        edge, error = match["mean"][0], match["stderr"][0]
    z = t_quantile(rounds - 1)
    print(
        f"  {game}, following the advice against {opponent} for {rounds} rounds: "
        f"{edge + gain:+.2f} ± {z * np.hypot(error, errors[0]):.2f} a round; the champion itself "
        f"{edge:+.2f}; those rounds paid {payoff:+.1f} ± {z * errors[1]:.1f}",
        flush=True,
    )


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


def run():
    calibration()
    for game, rounds in (("ninecard", 80), ("gin", 30)):
        for opponent in ("thumb", "champion"):
            following(game, opponent, rounds)
    morris_scale()
