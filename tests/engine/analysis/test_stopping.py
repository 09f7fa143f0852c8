import numpy as np

from knocklab.analysis import intervals, stopping
from knocklab.analysis.intervals import Sums
from knocklab.play.executors.executor import play_chunk
from tests.support import ROOT, experiment, played, sums


def test_false_verdicts_among_equals_stay_under_five_percent_however_long_one_looks():
    """Real payoffs of deals, shifted to a mean of zero. A fixed interval fails the same test."""
    spec = experiment("conservative", "conservative:knock=20", keep=200_000)
    by_deal = play_chunk(spec, 0, range(100_000)).kept["payoff"].reshape(-1, 2).sum(axis=1)
    rng, looks = np.random.default_rng(1), [stopping.next_look(0)]
    while looks[-1] < 50_000:
        looks.append(stopping.next_look(looks[-1]))
    deals, wrong, naive = np.array(looks, float), 0, 0
    for _ in range(600):
        totals = rng.choice(by_deal, looks[-1]) - by_deal.mean()
        total, squares = (np.cumsum(values)[np.array(looks) - 1] for values in (totals, totals**2))
        at_looks = Sums(2 * deals, total, 4 * deals, 2 * total, squares)
        verdicts = set(stopping.verdicts(stopping.running_mean(at_looks, 20.0), margin=1e-9))
        wrong += bool(verdicts & {"better", "worse"})
        naive += bool({"better", "worse"} & set(stopping.verdicts(intervals.mean(at_looks), 1e-9)))
    assert wrong <= 0.05 * 600 < naive


def test_verdicts_of_real_matchups():
    table = played(
        "conservative", "conservative", x="knock=25", y="knock=0,24,25", until="decided", margin=0.3
    ).matchups
    assert table["verdict"].tolist() == ["better", "equal", "equal"]
    assert played("aggressive", "dynamic", until="decided").matchups["verdict"][0] == "worse"
    capped = played(
        "conservative", "conservative:knock=24", until="decided", margin=0.001, rounds=500
    )
    assert capped.matchups[["verdict", "rounds"]].to_numpy().tolist() == [["undecided", 500]]


def test_until_a_precision_stops_at_the_first_look_that_reaches_it_on_any_threads():
    one, two = (played("dynamic", "conservative", until=0.1, threads=n) for n in (1, 2))
    assert sums(one) == sums(two)
    row = one.matchups.iloc[0]
    assert 0.09 < row["high"] - row["mean"] <= 0.1


def test_the_manual_has_the_true_widths_of_the_confidence_sequence():
    lines = (ROOT / "docs/statistics.md").read_text("utf-8").splitlines()
    deals, times = (
        [float(cell.replace(",", "")) for cell in line.split("|")[2:-1]]
        for line in lines
        if line.startswith(("| Deals |", "| Times as wide |"))
    )
    count = np.array(deals)
    unit = Sums(count, 0 * count, count, 0 * count, count)
    widths = stopping.running_mean(unit, 0.0).high / intervals.mean(unit).high
    assert widths.round(2).tolist() == times
