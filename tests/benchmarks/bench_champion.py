"""The champion's and thumb's strength, on a seed that neither was trained or tuned on."""

import time

from knocklab.lab.asking import ask
from knocklab.lab.lab import Lab
from knocklab.model.request import TuneRequest
from knocklab.play.executors.executor import play_chunk
from knocklab.questions.tuning.question import Tuning
from tests.benchmarks.measuring import report, scratch
from tests.support import experiment, played

SEED = 20_261
ROUNDS = 24_000
FIELD = ("dynamic", "aggressive", "marathoner")
HOUSES = (
    {"hand_size": 7},
    {"hand_size": 10},
    {"upcard": True},
    {"penalty": 25},
    {"knocking": False},
)


def figure(row):
    return f"{row['mean']:+.2f} ± {row['high'] - row['mean']:.2f}"


def show(first, second, rounds=ROUNDS, target="", **keys):
    row = played(first, second, rounds=rounds, seed=SEED, **keys).matchups.iloc[0]
    print(f"  {first} v {second} {keys or ''}: {figure(row)}{target}", flush=True)


def rate(*strategies, deals=2000):
    spec = experiment(*strategies, seed=SEED)
    started = time.process_time()
    play_chunk(spec, 0, range(deals))
    return deals * len(strategies) / (time.process_time() - started)


def closest_knock(name, rounds):
    """The sweep varies its first side, so this is the best that any knock value scores."""
    rows = played("conservative", name, x="knock=0:100:5", rounds=rounds, seed=SEED).matchups
    row = rows.loc[rows["mean"].idxmax()]
    print(f"  the best constant knock, {row['x']}, v {name}: {figure(row)}")


def best_reply():
    """The tuner starts from thumb, the strongest of the others, and from the study's best."""
    for start, free in [
        ("thumb", ("schedule", "wariness")),
        ("dynamic:discard=best", ("schedule",)),
    ]:
        request = TuneRequest(
            game="ninecard",
            strategy=start,
            against=("champion",),
            free=free,
            trials=500,
            rounds=3000,
        )
        with scratch() as folder:
            tuning = ask(Lab(folder / "tune.duckdb"), Tuning(request)).search
        show("champion", tuning.rungs[0].best[0], 2 * ROUNDS)


def run():
    show("champion", "conservative", 200_000, "; target 3.0")
    for pair in [("champion", "conservative"), ("champion", "champion")]:
        report(" v ".join(pair), (rate(*pair) for _ in range(3)), " rounds/s", "5,000", digits=0)
    for other in (*FIELD, "thumb"):
        show("champion", other)
    closest_knock("champion", ROUNDS // 3)
    for players in (3, 4, 5):
        for other in ("conservative", "dynamic", "thumb"):
            show("champion", other, ROUNDS // 2, players=players)
    for rules in HOUSES:
        show("champion", "conservative", ROUNDS // 3, rules=rules)
    show("champion:recall=off", "conservative", 2 * ROUNDS)
    show("champion:noise=10", "conservative")
    for other in ("conservative", *FIELD):
        show("thumb", other, 1_000_000)
    closest_knock("thumb", 200_000)
    for players in (3, 4):
        show("thumb", "conservative", 600_000, players=players)
    best_reply()
