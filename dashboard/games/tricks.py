"""A table for four who play tricks, drawn from one seat's side."""

import html
from collections.abc import Collection, Mapping, Sequence

from dashboard.games import cards
from engine.games.tricks import SEATS

SUIT_ORDER = "SHCD"  # colours alternate
SIDE_ROW = 5  # cards in a row of the hands at the left and the right

STYLE = """<style>
.compass { display: grid; grid-template: "far far far" "left trick right" "near near near"
  / minmax(0, 1fr) auto minmax(0, 1fr); gap: .7rem .4rem; place-items: center; text-align: center; }
.compass .fan { justify-content: center; }
.compass .side .fan { zoom: .68; margin-bottom: 5px; }
.trick { grid-area: trick; display: grid; place-items: center; gap: 6px; zoom: .85;
  grid-template: "left far right" "left near right"; }
</style>"""
PLACES = ("near", "left", "far", "right")


def in_order(hand: Collection[str], ranks: str) -> list[str]:
    return sorted(hand, key=lambda card: (SUIT_ORDER.index(card[1]), -ranks.index(card[0])))


def hand(seat: int, viewer: int, shown: Sequence[str], backs: int) -> str:
    """Face up or face down; in short rows at the sides of the table."""
    if (seat - viewer) % 2 == 0:
        return cards.fan(shown, backs=backs)
    return "".join(
        cards.fan(shown[first : first + SIDE_ROW], backs=min(max(backs - first, 0), SIDE_ROW))
        for first in range(0, len(shown) + backs, SIDE_ROW)
    )


def compass(viewer: int, seats: Sequence[str], trick: Mapping[int, str], winner: int | None) -> str:
    """The four drawn seats around the cards that they have put in the trick."""
    around, middle = [], []
    for steps, place in enumerate(PLACES):
        seat = (viewer + steps) % SEATS
        card = cards.face(trick[seat], marked=seat == winner) if seat in trick else cards.NO_CARD
        middle.append(f'<div style="grid-area:{place}">{card}</div>')
        around.append(
            f'<div class="{"side" * (steps % 2)}" style="grid-area:{place}">{seats[seat]}</div>'
        )
    played = f'<div class="trick">{"".join(middle)}</div>'
    return f'{STYLE}<div class="compass">{"".join(around)}{played}</div>'


def headline(*facts: str) -> str:
    return f'<div style="text-align:center">{html.escape(" · ".join(facts))}</div>'
