"""The Nine Card table."""

from typing import Any

import streamlit as st

from dashboard.games import cards
from dashboard.parts.visit import Visit
from engine.games.ninecard.notation import View
from engine.play.table import Move, Table

PHRASES = {"stock": "draws from the stock", "pile": "takes the pile", "knock": "knocks"}


def describe(move: Move) -> str:
    return PHRASES.get(move.action) or f"discards {cards.spoken(move.action)}"


def _hand(table: Table, view: View, shown: bool) -> str:
    remarks = [table.strategies[view.seat]]
    if shown:
        drawn = (
            set(view.hand) - set(table.earlier_view(view.seat).hand) if view.must_discard else ()
        )
        groups = [cards.fan(group, drawn) for group in (*view.melds, view.loose)]
        remarks.append(f"deadwood {view.deadwood}")
    else:
        known = view.taken[view.seat]
        groups = [cards.fan(known, backs=len(view.hand) - len(known))]
    if view.knocker == view.seat:
        remarks.append("has knocked")
    if any(view.totals):
        remarks.append(f"total {view.totals[view.seat]}")
    if table.seat is None:
        remarks.append(f"scores {table.payoffs[view.seat]:+}")
    name, acting = f"Seat {view.seat + 1}", table.seat == view.seat
    return cards.seat(name, " · ".join(remarks), cards.row(*groups), acting=acting)


def draw(table: Table, viewer: int | None) -> str:
    views: list[View] = [table.view(seat) for seat in range(len(table.strategies))]
    open_handed = viewer is None or table.seat is None
    hands = [_hand(table, view, open_handed or view.seat == viewer) for view in views]
    public, near = views[0], hands.pop(viewer or 0)
    middle = cards.row(
        cards.BACK if public.stock_left else cards.NO_CARD,
        cards.label(f"Stock: {public.stock_left}"),
        cards.face(public.top) if public.top else cards.NO_CARD,
        cards.label(f"Pile: {len(public.pile)}"),
        cards.label(f"Table turn {public.table_turn}"),
    )
    return cards.felt(*hands, middle, near)


def pick(table: Table, key: str) -> str | None:
    view: View = table.view()
    legal = table.legal()
    if view.must_discard:
        st.caption("Click a card to discard it.")
        return cards.pick_card([*sum(view.melds, ()), *view.loose], legal, key)
    labels = {
        "stock": "Draw from the stock",
        "pile": f"Take {cards.spoken(view.top) if view.top else 'the pile'}",
        "knock": f"Knock with {view.deadwood}",
    }
    with st.container(horizontal=True):
        clicked = [
            a
            for a, text in labels.items()
            if st.button(text, f"{key}-{a}", disabled=a not in legal)
        ]
    return clicked[0] if clicked else None


def enter_position(visit: Visit) -> dict[str, Any]:
    fields = {
        "hand": ("Your hand", "AS 2S 3S 7C 7D 7H 4D 9C KH", "One more card asks what to discard."),
        "top": ("Top of the pile", "5D", None),
        "turn": ("Table turn", "5", "Everybody's turns, counted from 1."),
        "seen": ("Other cards in the pile", "", None),
        "taken": ("Cards that the next player took", "", None),
    }
    linked = visit.text("hand") is not None
    position = {
        name: st.text_input(
            label, (visit.text(name) or "") if linked else usual, key=visit.key(name), help=help
        )
        for name, (label, usual, help) in fields.items()
    }
    if st.toggle(
        "The previous player has knocked", visit.text("knocked") == "on", visit.key("knocked")
    ):
        position["knocked"] = "on"
    return {name: text for name, text in position.items() if text.strip()}
