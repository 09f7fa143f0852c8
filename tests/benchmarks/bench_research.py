"""The study, advice, and a strategy in Python."""

import knocklab
from knocklab.lab.lab import Lab
from tests.benchmarks.measuring import report, scratch, timed
from tests.support import experiment

POSITION = {"hand": "AS 2S 3S 7C 7D 5H 4D 9C KH 8D", "turn": "7"}


def run():
    @knocklab.strategy("ninecard", decides="knock")
    def simple(view):
        return view.deadwood < 25

    def play(name, rounds):
        return rounds / timed(Lab(threads=1).try_out, experiment(name, "dynamic", rounds=rounds))

    play("simple", 10)
    rates = [(play("simple", 10_000), play("conservative", 2_000_000)) for _ in range(3)]
    report("a strategy in Python", (own for own, _ in rates), " rounds/s", "2,000", digits=0)
    report(
        "its compiled twin is faster by", (twin / own for own, twin in rates), " times", digits=0
    )

    knocklab.advise("ninecard", POSITION)
    report(
        "advice on ten discards",
        (timed(knocklab.advise, "ninecard", POSITION) for _ in range(3)),
        " s",
        "2",
    )
    with scratch() as folder:
        seconds = timed(lambda: knocklab.study("ninecard", db=folder / "study.duckdb"))
    report("the study, on an empty store", [seconds], " s", "60")
