"""Pig in words."""

from dataclasses import dataclass

from engine.model.errors import look_up
from engine.model.parameters import Integer

ACTIONS = ("roll", "hold")
POT = Integer(name="pot", default=0, low=0, high=29, help="At stake in this turn.")


@dataclass(frozen=True)
class View:
    seat: int
    scores: tuple[int, ...]
    pot: int


def action_name(action):
    return ACTIONS[action]


def read_action(text):
    return look_up("action", text, {name: code for code, name in enumerate(ACTIONS)})


def readable_view(view):
    return View(int(view["seat"]), tuple(map(int, view["scores"])), int(view["pot"]))


def analyze(position):
    return {"gain_of_a_roll": (20 - POT.read(position.get("pot", 0))) / 6}
