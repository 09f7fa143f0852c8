"""An environment, a strategy's view and the table of decisions give the same observation."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import knocklab
from knocklab.exchange import decisions
from knocklab.games import find_game
from tests.learning import loaded, with_templates

RULES = {"gin": {"limit": 30, "hand_size": 7}}  # so that random play declines some knocks


def by_the_array(observation, legal):
    """An action that any change in the observation is likely to change."""
    return sorted(legal)[int(observation @ np.arange(len(observation))) % len(legal)]


@with_templates
def test_all_three_agree(game):
    knocklab.strategy(loaded(game), name="learner")(
        lambda view, legal: by_the_array(view.observation, legal)
    )
    rules, sides = RULES.get(game), find_game(game).sides[0]
    match = knocklab.match(game, *["learner"] * sides, rounds=4 * sides, seed=3, rules=rules)
    rows, env = knocklab.decisions(match, observations=True), knocklab.env(game, rules=rules)
    assert rows["declined"].notna().any() == bool(find_game(game).decisions.offers)
    assert rows.drop(columns=["legal", "observation"]).equals(knocklab.decisions(match))
    for deal, moves in rows[rows["rotation"] == 0].groupby("deal"):
        env.reset(seed=None if deal else 3)
        for row in moves.itertuples():
            seen = env.last()[0]
            assert np.array_equal(seen["observation"], row.observation)
            assert np.array_equal(seen["action_mask"], env.layout.mask(row.legal))
            assert row.action == by_the_array(seen["observation"], row.legal.split(","))
            env.step(env.layout.numbers[row.action])
        assert all(env.terminations.values())


@pytest.mark.parametrize(
    ("game", "later", "base"),
    [("ninecard", "draw", "marathoner"), ("gin", "discard", "simple:knock=0")],
)
def test_a_declined_knock_leaves_the_observation_as_it_was(game, later, base):
    views = []
    knocklab.strategy(game, name="later", decides=later, base=base)(
        lambda view, legal: views.append((view, legal))
    )
    table, declined = knocklab.table(game, "later", "later", rules={"limit": 30}), 0
    while table.seat is not None:
        before, offered = table.view().observation, "knock" in table.legal()
        views.clear()
        table.play()
        for view, legal in views:
            declined += offered and "knock" not in legal
            assert np.array_equal(pickle.loads(pickle.dumps(view)).observation, before)
    assert declined


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_files_hold_the_same_rows(form, cli, tmp_path, monkeypatch):
    match = knocklab.match("gin", "simple", "thumb", rounds=6)
    whole, out = knocklab.decisions(match, observations=True), tmp_path / f"rows.{form}"
    monkeypatch.setattr(decisions, "BATCH_ROWS", 1000)
    ran = cli(f"decisions {match['id'][0]} --observations --json --out", out)
    assert ran.json["rows"] == len(whole)
    rows = pd.read_parquet(out) if form == "parquet" else pd.read_csv(out)
    arrays = rows["observation"] if form == "parquet" else rows["observation"].map(json.loads)
    assert np.array_equal(np.stack(arrays), np.stack(whole["observation"]))
    assert rows["legal"].tolist() == whole["legal"].tolist()


def test_observations_lower_the_limit_on_rows_in_memory(monkeypatch):
    match = knocklab.match("ninecard", "conservative", "thumb", rounds=20)
    monkeypatch.setattr(decisions, "MAX_DECISION_ROWS", len(knocklab.decisions(match)))
    with pytest.raises(knocklab.InputError, match="more than the limit"):
        knocklab.decisions(match, observations=True)
