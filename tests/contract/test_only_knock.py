"""A parameter that is declared to reach only the knock must give, in one pass, the true sums."""

from dataclasses import replace

import pytest

from knocklab.games import GAMES
from knocklab.lab.lab import Lab
from knocklab.model.parameters import Choice, IntegerList, Switch
from knocklab.play import passes
from tests.support import experiment

DECLARED = [
    (name, strategy.name, parameter.name)
    for name, game in GAMES.items()
    for strategy in game.strategies
    for parameter in strategy.parameters
    if parameter.only_knock
]


def values_of(parameter):
    if isinstance(parameter, Choice):
        return parameter.options
    if isinstance(parameter, Switch):
        return "on", "off"
    low, high = int(parameter.low), int(parameter.high)
    steps = sorted({low + (high - low) * tenths // 10 for tenths in (0, 1, 3, 5, 10)})
    return [f"{it}/{it // 2}" for it in steps] if isinstance(parameter, IntegerList) else steps


def agrees(monkeypatch, game, name, parameter):
    """Against itself and against chance, which shows a knock that draws random numbers."""
    [declared] = (it for it in GAMES[game].strategy(name).parameters if it.name == parameter)
    axis = f"{parameter}={','.join(map(str, values_of(declared)))}"
    rounds = 12 if name == "champion" else 200
    monkeypatch.setattr(passes, "FEWEST", 2)
    for second, y in [(name, axis), ("random", None)]:
        spec = experiment(name, second, game=game, x=axis, y=y, rounds=rounds)
        together = Lab(threads=1).try_out(spec)
        assert len(together.lacking) == len(spec.matchups)
        for cell in range(len(spec.matchups)):
            alone = Lab(threads=1).try_out(spec.cell(cell))
            if (alone.blocks[0] != together.blocks[cell]).any():
                return False
            if alone.matchups["turns"][0] != together.matchups["turns"][cell]:
                return False
    return True


@pytest.mark.parametrize(("game", "name", "parameter"), DECLARED)
def test_a_declared_parameter_reaches_only_the_knock(monkeypatch, game, name, parameter):
    assert agrees(monkeypatch, game, name, parameter)


@pytest.mark.parametrize("parameter", ["draw", "until"])
def test_a_false_declaration_is_found(monkeypatch, plug_in, parameter):
    true = GAMES["ninecard"].strategy("aggressive")
    claimed = (replace(it, only_knock=it.name == parameter) for it in true.parameters)
    plug_in("ninecard", replace(true, name="false", parameters=tuple(claimed)))
    assert not agrees(monkeypatch, "ninecard", "false", parameter)
