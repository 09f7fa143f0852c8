"""The Nine Men's Morris table."""

import html
from typing import Any

import streamlit as st

from dashboard.games.morris_board import STYLE, board_html, clickable
from dashboard.games.morris_panels import extras, turn_values
from dashboard.parts.visit import Visit
from engine.games.morris.options import FEWEST_MEN, MEN
from engine.games.morris.words import COLOURS, View, turn_points
from engine.play.table import Move, Table

__all__ = ["describe", "draw", "enter_position", "extras", "pick"]


def describe(move: Move) -> str:
    origin, target, taken = turn_points(move.action)
    phrase = f"moves {origin} to {target}" if origin else f"places a man on {target}"
    return f"{phrase} and takes {taken}" if taken else phrase


def _side(table: Table, view: View, seat: int) -> str:
    colour, men = COLOURS[seat], (view.white, view.black)[seat]
    in_hand = (view.white_in_hand, view.black_in_hand)[seat]
    remarks = [table.strategies[seat], f"{len(men)} on the board"]
    if in_hand:
        remarks.append(f"{in_hand} in hand")
    elif view.flying and len(men) == FEWEST_MEN:
        remarks.append("flying")
    return (
        f'<div class="morris-side{" acting" * (table.seat == seat)}"><i class="{colour}"></i>'
        f"<b>{colour.capitalize()}</b> {html.escape(' · '.join(remarks))}</div>"
    )


def draw(table: Table, viewer: int | None) -> str:
    view: View = table.view(0)
    status = view.result or f"Turn {view.turns_played + 1}"
    if view.turns_played and not table.moves:
        status += ", after a random opening"
    return (
        f"{STYLE}{_side(table, view, 0)}{_side(table, view, 1)}"
        f'<div class="morris-side">{status}.</div>'
        f'<div class="morris-picture">{board_html(view)}</div>'
    )


def _prompt(placing: bool, clicked: int) -> str:
    if clicked == 2 - placing:
        return "A mill! Click the man to take, or your own to go back."
    if placing:
        return "Click a point to place a man."
    return "Click where it goes, or another man." if clicked else "Click the man to move."


def pick(table: Table, key: str) -> str | None:
    """A turn takes up to three clicks: the man, its new point, and the man that it takes."""
    view: View = table.view()
    turns = {tuple(filter(None, turn_points(turn))): turn for turn in table.legal()}
    memory = f"{key}-clicks"
    position, clicks = st.session_state.get(memory, (view, ()))
    clicks = clicks if position == view else ()
    if clicks in turns:
        del st.session_state[memory]
        return turns[clicks]

    def following(start: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
        size = len(start)
        return {path[size]: path[: size + 1] for path in turns if path[:size] == start}

    placing = bool(view.white_in_hand or view.black_in_hand)
    leads_to = following(()) if not placing and len(clicks) == 1 else {}
    leads_to |= following(clicks) | dict.fromkeys(clicks[-1:], ())

    def click(point: str) -> None:
        st.session_state[memory] = view, leads_to.get(point, clicks)

    path = (*[None] * placing, *clicks, None, None)
    st.caption(_prompt(placing, len(clicks)))
    clickable(board_html(view, (path[0], path[1])), leads_to, click, key)
    fold = st.expander("What each turn is worth", key="morris-values", on_change="rerun")
    if fold.open:
        with fold:
            turn_values(table, "morris-values")
    return None


def enter_position(visit: Visit) -> dict[str, Any]:
    usual = {
        "white": "a1 d1 d2 b4",
        "black": "d6 f4 g7 e5",
        "white_in_hand": "5",
        "black_in_hand": "5",
        "to_move": "white",
    }
    labels = {
        "white": "White's men",
        "black": "Black's men",
        "white_in_hand": f"White in hand, 0 to {MEN}",
        "black_in_hand": f"Black in hand, 0 to {MEN}",
        "to_move": "To move: white or black",
    }
    linked = any(map(visit.text, usual))
    position = {
        name: st.text_input(
            label, (visit.text(name) or "") if linked else usual[name], key=visit.key(name)
        )
        for name, label in labels.items()
    }
    return {name: text for name, text in position.items() if text.strip() or name in COLOURS}
