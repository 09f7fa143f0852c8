"""Pig in words."""

from dataclasses import dataclass

from knocklab.kernel.records import Record
from knocklab.model.errors import look_up
from knocklab.model.parameters import Integer
from knocklab.model.positions import Analysis, Position
from knocklab.model.views import SeatView

ACTIONS = ("roll", "hold")
POT = Integer(name="pot", default=0, low=0, high=29, help="At stake in this turn.")


@dataclass(frozen=True)
class View(SeatView):
    scores: tuple[int, ...]
    pot: int
    turns: int


def action_name(action: int) -> str:
    return ACTIONS[action]


def read_action(text: str) -> int:
    return look_up("action", text, {name: code for code, name in enumerate(ACTIONS)})


def readable_view(view: Record) -> View:
    return View(
        int(view["seat"]), tuple(map(int, view["scores"])), int(view["pot"]), int(view["turns"])
    )


def _gain(position: Position) -> dict[str, float]:
    return {"gain_of_a_roll": (20 - int(str(POT.read(position.get("pot", 0))))) / 6}


def analyze(position: Position) -> dict[str, float]:
    return Analysis("A roll", _gain, ("pot",)).answer(position)
