"""Against figures from outside this project."""

import numpy as np
import pandas as pd
import pytest

import knocklab
from tests.support import check_cases, played, shared


def test_deadwood_cases(cli):
    check_cases(cli, "ninecard", "ninecard/deadwood.jsonl")


def test_matchups_of_the_independent_model():
    for case in pd.read_csv(shared("cases/ninecard/matchups.csv")).itertuples():
        ours = played(case.first, case.second, rounds=1_000_000).matchups.iloc[0]
        assert abs(ours["mean"] - case.mean) < 4 * np.hypot(ours["stderr"], case.stderr), case
        assert ours["turns"] == pytest.approx(case.turns, abs=0.04), case


def _strategy(row):
    if row.knock_strategy.startswith("Dynamic"):
        return "dynamic"
    preset = {
        "Pile if Completes": "conservative:",
        "No Pile": "conservative:draw=stock,",
        "Half Length Near Runs and Sets Draw From Pile": "aggressive:",
        "Turn 4 Near Runs and Sets Draw From Pile": "aggressive:until=5,",
    }[row.draw_strategy]
    return f"{preset}knock={row.knock_strategy.removeprefix('Knock at ')}"


@pytest.mark.exhaustive
def test_the_studys_simulations_scatter_around_ours_as_chance_would():
    rows = pd.read_csv(shared("study/results.csv"))
    z_scores = []
    for _, simulation in rows[~rows["notes"].str.startswith("TESTING")].groupby("sim_id"):
        first, second = simulation.sort_values("player_number").itertuples()
        ours = played(_strategy(first), _strategy(second), rounds=40_000)
        payoff = ours.measure("payoff").iloc[0]
        # The study did not pair its deals, so its error is that of single rounds.
        error = np.hypot(payoff["deviation"] / np.sqrt(first.rounds), payoff["stderr"])
        z_scores.append((first.avg_win - payoff["mean"]) / error)
    assert len(z_scores) == 246
    assert abs(np.mean(z_scores)) < 0.3
    assert 0.85 < np.std(z_scores) < 1.15


@pytest.mark.parametrize(
    ("strategy", "first_turn", "expected"),
    [
        ("conservative", 0, [52.49, 45.8, 40.2, 36.2, 32.9, 30.3, 28.1, 26.4, 24.9, 23.6]),
        ("marathoner", 6, [18.5, 15.3, 12.7, 10.8]),
    ],
)
def test_curves_of_the_independent_model(strategy, first_turn, expected):
    curve = played(strategy, strategy, rounds=1_000_000).curve().query("side == 0")
    assert curve["mean"][first_turn:][: len(expected)].tolist() == pytest.approx(expected, abs=0.15)


def test_the_learned_knock_beats_its_teacher():
    stored = knocklab.match("ninecard", "conservative", "conservative", rounds=400_000)
    learned = knocklab.learn(stored)
    assert learned == "dynamic:schedule=46/40/36/33/30/28/26/25/24"  # the model's curve, rounded
    assert knocklab.match("ninecard", learned, "conservative", seed=2)["low"][0] > 0.2
