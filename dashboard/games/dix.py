"""The Dix table."""

from typing import Any

import streamlit as st

from dashboard.games import cards, tricks
from dashboard.games.dix_panels import extras
from dashboard.parts.visit import Visit
from engine.games.dix.notation import View
from engine.games.dix.rules import DECK, points_needed
from engine.games.tricks import SEATS
from engine.play.table import Move, Table

__all__ = ["describe", "draw", "enter_position", "extras", "pick"]


def describe(move: Move) -> str:
    if move.action == "pass":
        return "passes"
    return (
        f"bids {move.action}" if move.action.isdecimal() else f"plays {cards.spoken(move.action)}"
    )


def _seat(table: Table, view: View, viewer: int | None) -> str:
    remarks = [table.strategies[view.seat]]
    if calls := [str(bid or "pass") for seat, bid in view.bids if seat == view.seat]:
        remarks.append(", ".join(calls))
    shown = tricks.in_order(view.hand, DECK.ranks) if viewer in (None, view.seat) else []
    hand = tricks.hand(view.seat, viewer or 0, shown, len(view.hand) - len(shown))
    name = f"Seat {view.seat + 1}"
    return cards.seat(name, " · ".join(remarks), hand, acting=table.seat == view.seat)


def _contract(table: Table, view: View) -> list[str]:
    if view.declarer is None:
        return ["Nobody has bid yet"]
    facts = [f"Seat {view.declarer + 1} {'bids' if view.bidding else 'declares'} {view.contract}"]
    if not view.bidding:
        trump = view.trump and cards.SUIT_SIGNS[view.trump]
        facts.append(f"trump {trump}" if trump else "the lead names trump")
    if table.seat is None:
        made = view.points[view.declarer % 2] >= points_needed(view.contract)
        facts.append("made" if made else "failed")
    return facts


def _score(table: Table, view: View, team: int) -> str:
    facts = [f"Seats {team + 1} and {team + 3}: {view.points[team]} taken"]
    if any(view.totals):
        facts.append(f"total before this deal {view.totals[team]}")
    if table.seat is None:
        facts.append(f"{table.payoffs[team]:+} against the others")
    return tricks.headline(*facts)


def draw(table: Table, viewer: int | None) -> str:
    views: list[View] = [table.view(seat) for seat in range(SEATS)]
    public = views[0]
    # A finished trick stays on the table until the next lead.
    trick = dict(public.played[-(len(public.trick) or SEATS) :])
    seats = [_seat(table, view, viewer) for view in views]
    return cards.felt(
        tricks.headline(*_contract(table, public)),
        tricks.compass(viewer or 0, seats, trick, public.winner),
        f"<div>{_score(table, public, 0)}{_score(table, public, 1)}</div>",
    )


def pick(table: Table, key: str) -> str | None:
    view: View = table.view()
    legal = table.legal()
    if not view.bidding:
        st.caption("Click a card to play it." if view.trump else "Your first card names trump.")
        return cards.pick_card(tricks.in_order(view.hand, DECK.ranks), legal, key)
    with st.container(horizontal=True, gap="xsmall"):
        clicked = [call for call in legal if st.button(call.capitalize(), f"{key}-{call}")]
    return clicked[0] if clicked else None


def enter_position(visit: Visit) -> dict[str, Any]:
    return tricks.enter_texts(
        visit,
        hand=("Your hand", "AS KS 9S 6S 5S AH 7H TD 8D JC", "The cards that you hold now."),
        bids=("Bids so far", "50 pass", "In order, from the first bidder."),
        cards=("Cards played so far", "", "In order, your own included."),
        totals_before=("Totals", "0 0", "The first bidder's team, then the other."),
    )
