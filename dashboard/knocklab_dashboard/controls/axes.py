"""Controls for a sweep's axes: a parameter of either strategy, a house rule, or the players."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.parameters import (
    Parameter,
    uncapital,
    usual_span,
)
from knocklab.model.planning import players_parameter
from knocklab.model.strategy import Strategy
from knocklab.model.text import read_axis_among
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.navigation.visit import Field


def usual_values(game: Game, parameter: Parameter) -> str:
    if parameter.span:
        return parameter.span
    with suppress(InputError):
        read_axis_among([parameter], "parameter", game.showcase.axis)
        return game.showcase.axis.partition("=")[2]
    return usual_span(parameter)


def _sweepable(strategy: Strategy | None) -> Sequence[Parameter]:
    return [it for it in strategy.parameters if it.name not in strategy.tabled] if strategy else []


@dataclass(frozen=True)
class Axes:
    game: Game
    mine: Strategy | None  # None while its text has a slip
    theirs: Strategy | None

    @property
    def choices(self) -> dict[str, tuple[str, Parameter]]:
        """By key: the label and the declaration."""
        found: dict[str, tuple[str, Parameter]] = {}
        for of, label, parameters in [
            ("first", "Player", _sweepable(self.mine)),
            ("second", "Opponent", _sweepable(self.theirs)),
            ("rule", "Rule", self.game.house_rules),
        ]:
            found |= {
                f"{of}.{each.name}": (f"{label}: {uncapital(each.title)}", each)
                for each in parameters
            }
        if len(self.game.sides) > 1:
            found["players"] = "Number of players", players_parameter(self.game)
        return found

    def key(self, text: str, usual: str) -> str:
        """An axis's key in full. A bare name is a parameter of the `usual` side."""
        key = text.partition("=")[0].strip().lower()
        is_full = "." in key or (key == "players" and f"{usual}.{key}" not in self.choices)
        return key if is_full else f"{usual}.{key}"

    def text(self, key: str, usual: str, values: str | None = None) -> str:
        values = usual_values(self.game, self.choices[key][1]) if values is None else values
        return f"{key.removeprefix(f'{usual}.')}={values}"

    def beside(self, taken: str) -> list[str]:
        """The keys that can go with this one: any but itself and its rival."""
        of, rival = taken.partition(".")[0], taken in self.choices and self.choices[taken][1].rival
        return [key for key in self.choices if key not in (taken, f"{of}.{rival}")]

    @property
    def own_sliders(self) -> list[str]:
        """The keys of the player's parameters, if that is a formula."""
        is_formula = self.mine and self.mine.formula
        return [key for key in self.choices if key.startswith("first.") and is_formula]

    def fitting(self, wanted: str | None, usual: str, taken: str = "") -> str | None:
        """The wanted axis if it can be had, or else one that can, of the usual side if possible."""
        key = self.key(wanted or "", usual)
        owner = {"first": self.mine, "second": self.theirs}.get(key.partition(".")[0], self.game)
        free = self.beside(taken)
        if wanted and key != taken and (key in free or owner is None):
            return wanted
        own = [each for each in free if each.startswith(f"{usual}.")]
        strategic = [each for each in free if each.startswith("first.")]
        return self.text((own or strategic or free)[0], usual) if free else None

    def pick(self, title: str, axis: Field[str], usual: str, taken: str = "") -> None:
        key = self.key(axis.get(), usual)
        labels = {each: self.choices[each][0] for each in self.beside(taken)}
        varied = axis.part("key", lambda _: key, lambda _, new: self.text(new, usual), key)
        values = axis.part(
            "values",
            lambda text: text.partition("=")[2],
            lambda text, new: f"{text.partition('=')[0]}={new}",
            "",
        )
        widgets.choose(f"Vary {title}", varied, labels if key in labels else {key: key} | labels)
        help = "A range like 0-60, or 0:60:5 for every fifth value, or a list like 45,40,30."
        widgets.text(f"Values {title}", values, help=help)
