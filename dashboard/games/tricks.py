"""A table for four who play tricks, drawn from one seat's side."""

import html
from collections.abc import Collection, Mapping, Sequence

import streamlit as st

from dashboard.games import cards
from dashboard.parts.visit import Visit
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
.trick .card { margin: auto; }
.remark { font-size: .85rem; line-height: 1.15; white-space: pre-line; color: #ffe9a3;
  margin-top: 3px; }
.trick .remark { max-width: 4.6rem; }
@media (max-width: 480px) { .compass .side .fan { zoom: .5; } .trick { zoom: .75; } }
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


def remark(text: str) -> str:
    """To go under a card."""
    return f'<div class="remark">{html.escape(text)}</div>' if text else ""


def compass(
    viewer: int,
    seats: Sequence[str],
    trick: Mapping[int, str],
    winner: int | None,
    remarks: Mapping[int, str] | None = None,
) -> str:
    """The four drawn seats around the cards that they have put in the trick."""
    around, middle = [], []
    for steps, place in enumerate(PLACES):
        seat = (viewer + steps) % SEATS
        card = cards.face(trick[seat], marked=seat == winner) if seat in trick else cards.NO_CARD
        card += remark((remarks or {}).get(seat, ""))
        middle.append(f'<div style="grid-area:{place}">{card}</div>')
        around.append(
            f'<div class="{"side" * (steps % 2)}" style="grid-area:{place}">{seats[seat]}</div>'
        )
    played = f'<div class="trick">{"".join(middle)}</div>'
    return f'{STYLE}<div class="compass">{"".join(around)}{played}</div>'


def headline(*facts: str) -> str:
    return f'<div style="text-align:center">{html.escape(" · ".join(facts))}</div>'


def enter_texts(visit: Visit, **fields: tuple[str, str, str]) -> dict[str, str]:
    """A position with a `hand`. Each field has its label, an example and its help."""
    linked = visit.text("hand") is not None
    position = {
        name: st.text_input(
            label, (visit.text(name) or "") if linked else usual, key=visit.key(name), help=help
        )
        for name, (label, usual, help) in fields.items()
    }
    return {name: text for name, text in position.items() if text.strip()}
