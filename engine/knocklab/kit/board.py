"""What the table needs of a game's `BOARD`. See docs/kit.md.

A *viewer* is the seat whose hand alone is shown, or None to lay every card open.
A *spot* is a thing to click: an element of the drawing with `data-spot`, or a button below it.
"""

import html
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from knocklab.kit.card_words import with_suits
from knocklab.model.views import HouseRules, Move

if TYPE_CHECKING:
    from knocklab.play.table.snapshot import Snapshot as Snapshot
else:
    Snapshot = Any  # the table builds on the kit

Position = Mapping[str, str]  # as typed in the Advisor, by field


@dataclass(frozen=True)
class Turn:
    """How a person takes each legal action."""

    prompt: str
    buttons: Mapping[str, str] = field(default_factory=dict)  # spots that are not drawn: labels
    # The spots to click for an action, in order. Without an entry, the spot of its own name.
    clicks: Mapping[str, Sequence[str]] = field(default_factory=dict)
    prompts: Sequence[str] = ()  # after the first click, the second, and so on

    def spots(self, action: str) -> Sequence[str]:
        return self.clicks.get(action, [action])


class Remark(NamedTuple):
    """What the story adds to a move."""

    text: str
    landmark: str = ""  # one of the board's `landmarks`, which Replay can jump to


@dataclass(frozen=True)
class Guide:
    """How to play."""

    steps: Sequence[str]
    words: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Field:
    """A part of a typed position: a list of words, which clicks can add and take away."""

    key: str
    label: str
    example: str
    help: str = ""
    drawn: bool = False  # its words are the palette's spots, each of which lies in one field only
    buttons: Mapping[str, str] = field(default_factory=dict)  # words that buttons add: labels
    single: bool = False  # a new word replaces the old
    options: Mapping[str, str] = field(default_factory=dict)  # to choose from a list: labels
    switch: bool = False  # on or off


@dataclass(frozen=True)
class Form:
    """The Advisor's. An engine's refusal names a field as `key`, and the page shows its label."""

    fields: Sequence[Field]
    palette: str  # HTML with a spot for every card or point. The table marks them by field
    spelling: Callable[[str], str]  # a typed word as its spot
    palette_is_board: bool = False  # so the position needs no second picture


@dataclass(frozen=True)
class Panel:
    """A tab beside the board. `show` gets the moment and the viewer."""

    key: str
    title: str
    show: Callable[[Snapshot, int | None], None]
    peeks: bool = False  # at hidden cards, so Play does not offer it


def label(now: Snapshot, seat: int, *facts: str) -> str:
    """HTML: a seat's name with these facts. The table puts whoever sits there in its place."""
    remarks = html.escape("".join(f" · {fact}" for fact in facts if fact))
    return f'<b data-seat="{seat}">{html.escape(now.game.seat_name(seat))}</b>{remarks}'


def _all_buttons(now: Snapshot) -> Turn:
    return Turn("Your turn.", {it: with_suits(it[:1].upper() + it[1:]) for it in now.legal})


@dataclass(frozen=True, kw_only=True)
class Board:
    draw: Callable[[Snapshot, int | None], str]  # HTML
    describe: Callable[[Move], str] = lambda move: f"chooses {with_suits(move.action)}"
    guide: Callable[[HouseRules], Guide] | None = None  # without it, the docstring of the rules
    name: Callable[[Snapshot, str], str] = lambda now, action: with_suits(action)  # as advice
    style: str = ""  # CSS
    turn: Callable[[Snapshot], Turn] = _all_buttons
    remarks: Callable[[Snapshot, int | None], Sequence[Remark]] = lambda now, viewer: ()
    landmarks: Sequence[str] = ()  # like "signal"
    # The button that ends a pause, if a person must see this moment before the others play on.
    pause: Callable[[Snapshot], str | None] = lambda now: None
    outcome: Callable[[Snapshot], str] = lambda now: ""  # how a finished round came to its score
    keeps_score: bool = True  # False where a game is only won, drawn or lost
    guessing: str = ""  # how advice guesses at the hidden cards
    panels: Sequence[Panel] = ()
    form: Form | None = None
    first_deal: int = 0  # that Replay opens with
