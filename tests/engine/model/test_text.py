import contextlib

import pytest
from hypothesis import given, strategies as st

from knocklab.games import GAMES, find_game
from knocklab.lab.planning import planned
from knocklab.model.errors import InputError
from knocklab.model.planning import request_for
from knocklab.model.text import axis_text, read_axis, read_side
from tests.support import experiment

GAME = find_game("ninecard")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("conservative", "conservative"),
        (" Aggressive : UNTIL = 5 , knock=25, ", "aggressive:knock=25,until=5"),
        ("dynamic:schedule=45 / 40/36,clock=Own", "dynamic:schedule=45/40/36,clock=own"),
    ],
)
def test_strategies_as_people_type_them(text, label):
    assert read_side(GAME, text).label == label


def test_a_knock_value_and_a_schedule_replace_each_other():
    assert (
        read_side(GAME, "dynamic:knock=20").parameters
        == read_side(GAME, "conservative:knock=20").parameters
    )
    assert "knock" not in read_side(GAME, "conservative:schedule=30/20").parameters


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("knock=0:60:20", (0, 20, 40, 60)),
        ("knock=0:50:20", (0, 20, 40)),
        ("knock=3:5", (3, 4, 5)),
        ("KNOCK = 25, 10, 25", (25, 10)),
        ("until=half,2:6:2", ("half", 2, 4, 6)),
        ("draw=stock,melds", ("stock", "melds")),
        ("schedule=40/30,20", ((40, 30), (20,))),
    ],
)
def test_axes(text, values):
    strategy = GAME.strategy("conservative")
    axis = read_axis(strategy, text)
    assert axis.values == values
    assert read_axis(strategy, axis_text(axis)) == axis


pieces = st.sampled_from(
    [*"=:,/ -.e_0159", "knock", "schedule", "until", "draw", "nan", "inf", "9" * 30]
)
garbage = st.lists(pieces | st.text(max_size=3), max_size=9).map("".join)


@given(st.sampled_from(list(GAMES.values())), st.data(), garbage)
def test_any_text_is_read_or_refused_with_a_message(game, data, text):
    strategy = data.draw(st.sampled_from(game.strategies))
    names = [parameter.name for parameter in strategy.parameters] or ["none"]
    text = data.draw(st.sampled_from([text, f"{data.draw(st.sampled_from(names))}={text}"]))
    with contextlib.suppress(InputError):
        side = read_side(game, f"{strategy.name}:{text}")
        assert read_side(game, side.label) == side
    with contextlib.suppress(InputError):
        axis = read_axis(strategy, text)
        assert read_axis(strategy, axis_text(axis)) == axis


def test_the_id_ignores_spelling_and_nothing_else():
    base = experiment("conservative", "dynamic", rounds=1000)
    assert (
        experiment("Conservative:knock=25", "dynamic", rounds=999, rules={"penalty": 0}).id
        == base.id
    )
    others = [
        experiment("dynamic", "conservative", rounds=1000),
        experiment("conservative:knock=24", "dynamic", rounds=1000),
        experiment("conservative", "dynamic", rounds=1002),
        experiment("conservative", "dynamic", games=1000),
        experiment("conservative", "dynamic", rounds=1000, seed=2),
        experiment("conservative", "dynamic", rounds=1000, rules={"upcard": "on"}),
        base.model_validate({**base.model_dump(), "game_version": "0"}),
    ]
    assert len({each.id for each in [base, *others]}) == len(others) + 1


def test_ids_stay_as_they_were_released():
    """Links and stores hold them."""
    assert experiment("conservative", "dynamic", rounds=1000).id == "b22eb6c318a4"


@pytest.mark.parametrize(
    "keys",
    [
        {"games": 7, "players": 3, "rules": {"target": 50}},
        {"x": "knock=0:60:5", "together": True, "seed": 9, "keep": 0},
        {"x": "schedule=40/30,20", "y": "draw=stock,pile", "until": 0.5},
        {"tournament": True, "until": "decided", "margin": 0.25},
    ],
)
def test_an_experiment_gives_back_its_request(keys):
    spec = experiment("conservative:discard=best", "dynamic", **keys)
    assert planned(request_for(GAME, spec)) == spec
    assert spec.model_validate_json(spec.model_dump_json()) == spec
