import numpy as np
import pytest
from hypothesis import given, settings

from knocklab.games.morris.endgames import tables
from knocklab.games.morris.endgames.index import SPANS
from knocklab.games.morris.endgames.tables import census, endgame_tables, read_or_build
from knocklab.games.morris.notation import analyze, state_of
from knocklab.games.morris.search.alphabeta import WIN
from knocklab.games.morris.strategies import champion
from knocklab.kernel.records import DEFER, NOBODY
from knocklab.kernel.status import listening
from knocklab.play.simulation import Simulation
from tests.engine.games.morris import plain
from tests.support import experiment


@pytest.mark.parametrize(
    ("men", "published"),
    [
        ((3, 3), (140_621, 269, 28_736, 26)),
        ((4, 3), (75_397, 681_906, 3_095, 32)),
        ((3, 4), (102_281, 658_117, 0, 33)),
        ((4, 4), (159, 3_225_409, 29, 9)),
    ],
)
def test_the_counts_equal_the_published_ones(men, published):
    assert census(endgame_tables(4), *men) == published


@given(plain.endgames(4))
def test_tables_agree_with_a_search_that_has_none(position):
    exact = analyze(position.as_json() | {"tables": 4})["value"]
    searched = analyze(position.as_json() | {"tables": 0, "depth": 3})["value"]
    assert searched == exact if abs(exact) >= WIN - 3 else abs(searched) < WIN - 3


@settings(max_examples=40)
@given(plain.endgames(3))
def test_champions_play_an_endgame_out_in_just_the_plies_that_the_tables_say(position):
    answer = analyze(position.as_json() | {"tables": 4})
    spec = experiment(*["champion:nodes=100"] * 2, game="morris")
    simulation = Simulation(spec, spec.sides, range(1))
    simulation.go_stepwise(0)
    simulation.advance()
    simulation.table["state"] = state = state_of(position.as_json())
    while simulation.advance(DEFER) != NOBODY:
        pass
    assert simulation.game.rules.payoff(simulation.table["state"], 0) == np.sign(answer["value"])
    if answer["value"]:
        plies = simulation.table["state"]["seen"]["played"] - state["seen"]["played"]
        assert plies == WIN - abs(answer["value"]) == len(answer["line"])
        assert answer["verdict"].endswith(f" in {(plies + 1) // 2}")


def test_larger_tables_than_it_asks_for_change_no_turn(monkeypatch):
    def outcomes(strategy, most):
        monkeypatch.setattr(champion, "endgame_tables", lambda _: endgame_tables(most))
        spec = experiment(strategy, "greedy", game="morris")
        simulation = Simulation(spec, spec.sides, range(300), 300)
        simulation.advance()
        return simulation.kept.tolist()

    small = "champion:nodes=100,tables=0"
    assert outcomes(small, 0) == outcomes(small, 4) != outcomes("champion:nodes=100", 4)


def test_tables_are_built_once_with_progress_and_again_if_damaged(tmp_path):
    said, expected = [], endgame_tables(4)[SPANS[3, 3]]
    with listening(said.append):
        assert np.array_equal(read_or_build(3, tmp_path), expected)
        assert np.array_equal(read_or_build(3, tmp_path), expected)
        assert said == ["Solving Morris endgames, 1 of 1: 3 men v 3"]
        [saved] = tmp_path.iterdir()
        saved.write_bytes(saved.read_bytes()[:-1] + b"\x07")
        assert np.array_equal(read_or_build(3, tmp_path), expected)
    assert len(said) == 2


def test_tables_need_no_folder(tmp_path, monkeypatch):
    expected = endgame_tables(4)[SPANS[3, 3]]
    monkeypatch.setattr(tables, "solve", lambda *_: expected)
    assert np.array_equal(read_or_build(3, tmp_path / "missing"), expected)
    assert not list(tmp_path.iterdir())
