"""The tables that a check plays at: players, house rules and strategies."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from knocklab.lab.links import command_line
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.parameters import Choice, Integer, IntegerList, Parameter, Real, Value, as_text
from knocklab.model.planning import plan
from knocklab.model.request import Request
from knocklab.model.strategy import Strategy
from knocklab.plugins.faults import Place


@dataclass(frozen=True)
class Setting:
    game: Game
    strategies: Sequence[str]  # by seat
    rules: Mapping[str, object] = field(default_factory=dict)

    @cached_property
    def experiment(self) -> Experiment:
        size = {"games" if self.game.whole_game else "rounds": 100}
        keys = {"game": self.game.name, "strategies": self.strategies, "rules": self.rules, **size}
        return plan(self.game, Request.of(**keys))

    @property
    def _rules(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.rules.items()]

    def described(self, deal: int) -> str:
        return ", ".join([" v ".join(self.strategies), *self._rules, f"deal {deal}"])

    def command(self, folder: str, deal: int) -> str:
        flags = [("--strategy", it) for it in self.strategies]
        flags += (("--rule", it) for it in self._rules)
        words = ["knocklab", "check", folder, "--plain", "--deal", str(deal)]
        return command_line(*words, *(word for pair in flags for word in pair))


def other_values(parameter: Parameter) -> list[Value]:
    """Of a number: the ends, the middle and the named cases."""
    values: list[Value] = [False, True]
    if isinstance(parameter, Choice):
        values = [*parameter.options]
    elif isinstance(parameter, Integer):
        values = [parameter.low, (parameter.low + parameter.high) // 2, parameter.high]
        values += parameter.words
    elif isinstance(parameter, Real):
        values = [parameter.low, (parameter.low + parameter.high) / 2, parameter.high]
    elif isinstance(parameter, IntegerList):
        values = [(parameter.low,), (parameter.high, parameter.low)]
    return [it for it in dict.fromkeys(values) if it != parameter.default]


def own_strategies(game: Game) -> list[Strategy]:
    return [it for it in game.strategies if Place.of(it.choose).package == game.package][1:]


def _tables(game: Game, players: int) -> Iterator[list[str]]:
    yield ["random"] * players
    for each in own_strategies(game):
        yield [each.name] * players
        yield [each.name, *["random"] * (players - 1)]


def settings_of(
    game: Game, strategies: Sequence[str] = (), rules: Mapping[str, object] | None = None
) -> list[Setting]:
    """One thing varies at a time, but for the house rules at the smallest and the largest table."""
    if strategies:
        return [Setting(game, strategies, rules or {})]
    found = [Setting(game, it, rules or {}) for size in game.sides for it in _tables(game, size)]
    for rule in () if rules else game.house_rules:
        for value in map(as_text, other_values(rule)):
            for size in sorted({game.sides[0], game.sides[-1]}):
                found += (Setting(game, it, {rule.name: value}) for it in _tables(game, size))
    for each in own_strategies(game):
        for parameter in each.parameters:
            texts = (
                f"{each.name}:{parameter.name}={as_text(it)}" for it in other_values(parameter)
            )
            found += (Setting(game, [it] * game.sides[0], rules or {}) for it in texts)
    return found
