"""The klaverjas table."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from dashboard.games import cards, tricks
from dashboard.games.klaverjas_panels import extras
from dashboard.games.klaverjas_words import in_order, note
from dashboard.parts.visit import Visit
from engine.games.cards import SUIT_NAMES, SUITS
from engine.games.klaverjas.notation import View
from engine.games.klaverjas.options import MATCH_DEALS, SEAT_NAMES, TRICKS
from engine.games.klaverjas.remarks import Remark, remarks
from engine.games.klaverjas.rules import is_nat
from engine.games.tricks import SEATS
from engine.play.table import Move, Table, whole_state

__all__ = ["describe", "draw", "enter_position", "extras", "pick"]

SIGNS = {name: cards.SUIT_SIGNS[suit] for name, suit in zip(SUIT_NAMES, SUITS, strict=True)}
STYLE = """<style>
.earlier summary { cursor: pointer; font-size: .9rem; }
.earlier .past { display: grid; grid-template-columns: 1rem repeat(4, minmax(0, 7rem)); gap: .3rem;
  justify-content: center; justify-items: center; text-align: center; font-size: .8rem;
  border-top: 1px solid #fff3; margin-top: .4rem; padding-top: .4rem; }
.earlier .card { zoom: .7; margin: 7px auto 2px; }
.earlier .remark { font-size: inherit; }
</style>"""


def describe(move: Move) -> str:
    if move.action in SIGNS:
        return f"names {move.action} trump"
    return f"plays {cards.spoken(move.action)}"


def _seat(table: Table, view: View, viewer: int | None) -> str:
    shown = in_order(view.hand, view.trump) if viewer in (None, view.seat) else []
    hand = tricks.hand(view.seat, viewer or 0, shown, len(view.hand) - len(shown))
    remark = f"seat {view.seat + 1} · {table.strategies[view.seat]}"
    return cards.seat(SEAT_NAMES[view.seat], remark, hand, acting=table.seat == view.seat)


def _team(seat: int) -> str:
    return f"{SEAT_NAMES[seat % 2]} and {SEAT_NAMES[seat % 2 + 2]}"


def _contract(table: Table, view: View) -> str:
    facts = [view.variant.capitalize()]
    if table.experiment.whole_games:
        facts.append(f"deal {view.deal + 1} of {MATCH_DEALS}")
    if view.trump is None:
        return tricks.headline(*facts, f"{SEAT_NAMES[view.maker]} names trump")
    facts += [f"trump {cards.SUIT_SIGNS[view.trump]}", f"{_team(view.maker)} are the makers"]
    if table.seat is None:
        home = "pit" if view.tricks[view.maker % 2] == TRICKS else "home"
        facts.append("nat" if is_nat(whole_state(table)["seen"]) else home)
    return tricks.headline(*facts)


def _score(table: Table, view: View, team: int) -> str:
    facts = [f"{_team(team)}: {view.points[team]} taken, {view.roem[team]} roem"]
    if table.seat is None:
        facts.append(f"they score {whole_state(table)['gains'][team]}")
    if view.deal:
        facts.append(f"total before this deal {view.totals[team]}")
    return tricks.headline(*facts)


def _earlier(told: Sequence[Remark], notes: Sequence[str], *, is_open: bool) -> str:
    """The tricks that have left the table, the latest first."""
    rows = []
    for first in reversed(range(0, len(told), SEATS)):
        played = (
            f"<div>{SEAT_NAMES[told[index].seat]}{cards.face(told[index].card)}"
            f"{tricks.remark(notes[index])}</div>"
            for index in range(first, first + SEATS)
        )
        rows.append(f'<div class="past"><b>{first // SEATS + 1}</b>{"".join(played)}</div>')
    if not rows:
        return ""
    shown, folded = rows[:is_open], rows[is_open:]
    title = "<summary>Earlier tricks, and what each card told</summary>"
    fold = f"<details>{title}{''.join(folded)}</details>" if folded else ""
    return f'{STYLE}<div class="earlier">{"".join(shown)}{fold}</div>'


def draw(table: Table, viewer: int | None) -> str:
    views: list[View] = [table.view(seat) for seat in range(SEATS)]
    public, told = views[0], remarks(whole_state(table))
    dealt = {card: view.seat for view in views for card in view.hand}
    dealt |= {card: seat for seat, card in public.played}
    notes = [note(each, dealt if viewer is None else {}) for each in told]
    # A finished trick stays on the table until the next lead.
    first = max(len(told) - (len(public.trick) or SEATS), 0)
    trick = dict(public.played[first:])
    return cards.felt(
        _contract(table, public),
        tricks.compass(
            viewer or 0,
            [_seat(table, view, viewer) for view in views],
            trick,
            public.winner,
            dict(zip(trick, notes[first:], strict=True)),
        ),
        f"<div>{_score(table, public, 0)}{_score(table, public, 1)}</div>",
        # A person has not seen the last trick end if the next has begun.
        _earlier(told[:first], notes, is_open=viewer is not None and bool(public.trick)),
    )


def pick(table: Table, key: str) -> str | None:
    view: View = table.view()
    if view.trump:
        st.caption("Click a card to play it.")
        return cards.pick_card(in_order(view.hand, view.trump), table.legal(), key)
    st.caption("Name trump.")
    with st.container(horizontal=True, gap="xsmall"):
        clicked = [suit for suit in SIGNS if st.button(f"{SIGNS[suit]} {suit}", f"{key}-{suit}")]
    return clicked[0] if clicked else None


def enter_position(visit: Visit) -> dict[str, Any]:
    return tricks.enter_texts(
        visit,
        hand=("Your hand", "JH 8H AS 10S 7S KD 9C", "The cards that you hold now."),
        trump=("Trump", "hearts", "Leave it empty to ask which to name."),
        cards=("Cards played so far", "AC 7C QC 8C", "In order, your own included."),
    )
