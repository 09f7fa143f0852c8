"""Controls for a sweep's axes: a parameter of either strategy, a house rule, or the players."""

from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.parameters import Choice, Integer, IntegerList, Parameter, Real, as_text
from knocklab.model.planning import players_parameter
from knocklab.model.strategy import Strategy
from knocklab.model.text import read_axis_among
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.navigation.visit import Field

STEPS = 10


def _usual_values(game: Game, parameter: Parameter) -> str:
    with suppress(InputError):
        read_axis_among([parameter], "parameter", game.showcase.axis)
        return game.showcase.axis.partition("=")[2]
    match parameter:
        case Integer(low=low, high=high, default=int(default)) if high - low > 10 * max(
            default, STEPS
        ):
            high = max(5 * default, low + 5 * STEPS)
            return f"{low}:{high}:{(high - low + 1) // STEPS}"
        case Integer(low=low, high=high):
            return f"{low}:{high}:{max((high - low + 1) // STEPS, 1)}"
        case Real(low=low, high=high):
            return f"{low:g}:{high:g}:{(high - low) / STEPS:g}"
        case Choice(options=options):
            return ",".join(options)
        case IntegerList(default=default, low=low):
            return as_text(default or low)
    return "off,on"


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
            ("first", "Player's", self.mine.parameters if self.mine else ()),
            ("second", "Opponent's", self.theirs.parameters if self.theirs else ()),
            ("rule", "House rule", self.game.house_rules),
        ]:
            found |= {f"{of}.{each.name}": (f"{label} {each.name}", each) for each in parameters}
        if len(self.game.sides) > 1:
            found["players"] = "Number of players", players_parameter(self.game)
        return found

    def key(self, text: str, usual: str) -> str:
        """An axis's key in full. A bare name is a parameter of the `usual` side."""
        key = text.partition("=")[0].strip().lower()
        is_full = "." in key or (key == "players" and f"{usual}.{key}" not in self.choices)
        return key if is_full else f"{usual}.{key}"

    def text(self, key: str, usual: str, values: str | None = None) -> str:
        values = _usual_values(self.game, self.choices[key][1]) if values is None else values
        return f"{key.removeprefix(f'{usual}.')}={values}"

    def fitting(self, wanted: str | None, usual: str, taken: str = "") -> str | None:
        """The wanted axis if it can be had, or else one that can, of the usual side if possible."""
        key = self.key(wanted or "", usual)
        owner = {"first": self.mine, "second": self.theirs}.get(key.partition(".")[0], self.game)
        if wanted and key != taken and (key in self.choices or owner is None):
            return wanted
        free = sorted(self.choices.keys() - {taken}, key=list(self.choices).index)
        own = [each for each in free if each.startswith(f"{usual}.")]
        strategic = [each for each in free if each.startswith("first.")]
        return self.text((own or strategic or free)[0], usual) if free else None

    def pick(self, title: str, axis: Field[str], usual: str, taken: str = "") -> None:
        key = self.key(axis.get(), usual)
        labels = {each: label for each, (label, _) in self.choices.items() if each != taken}
        varied = axis.part("key", lambda _: key, lambda _, new: self.text(new, usual), key)
        values = axis.part(
            "values",
            lambda text: text.partition("=")[2],
            lambda text, new: f"{text.partition('=')[0]}={new}",
            "",
        )
        with st.container(gap="xsmall"):
            widgets.choose(
                f"Vary {title}", varied, labels if key in labels else {key: key} | labels
            )
            widgets.text(
                f"Values {title}",
                values,
                help="START:END:STEP with the end included, or a list like A,B,C.",
            )
