"""The one component behind Play, Replay and the Advisor. Its other half is in JavaScript."""

from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import streamlit as st

from knocklab.kit.board import Board, Form, Turn
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.display.terms import marked
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.table.seats import moment_id

KEY, HEARD = "game-table", "game-table-heard"
_TABLE, _MODES, _CSS = (
    files(__package__).joinpath(name).read_text("utf-8")
    for name in ("table.js", "modes.js", "table.css")
)
_JS = _TABLE + _MODES


class Pause(NamedTuple):
    """A moment that shows briefly, on the way to the person's turn."""

    html: str
    says: str


def _mount(key: str, receive: Callable[[Any], None] | None, **data: Any) -> None:
    """A new visit gets a new table, which waits for no answer to a click of the old one."""
    key = current().key(key)

    def on_sent() -> None:
        if receive and (sent := st.session_state[key].get("sent")):
            st.session_state[HEARD] = sent["serial"]
            receive(sent["value"])

    data["html"] = marked(data["html"])
    # Declared at each use, since the registry is the runtime's and a module outlives that in tests.
    table = st.components.v2.component("game_table", js=_JS, css=_CSS, isolate_styles=False)
    table(key=key, data=data | {"heard": st.session_state.get(HEARD, 0)}, on_sent_change=on_sent)


def still(html: str, key: str, style: str = "") -> None:
    """A picture. Unlike `st.html`, it may hold SVG."""
    _mount(f"{KEY}-{key}", None, mode="still", html=html, style=style)


def alone(board: Board, html: str) -> str:
    """A drawing with all the styles that it needs outside the dashboard."""
    return f'<style>{_CSS}{board.style}</style><div class="game-table">{html}</div>'


def marks(now: Snapshot, spots: Sequence[str]) -> str:
    """HTML that stars these spots, and numbers them if there are several.

    It is a style sheet, because advice sharpens without a redraw of the table. It passes over a
    table that has gone on to another moment.
    """
    other = f'[data-moment]:not([data-moment="{moment_id(now)}"])'
    rules = (
        f".game-table[aria-busy=false]:not(:has({other})) "
        f':is([data-spot="{spot}"], [data-piece="{spot}"]) '
        f'{{ --hint: "★{number if len(spots) > 1 else ""}"; }}'
        for number, spot in enumerate(spots, 1)
    )
    return f"<style>{''.join(rules)}</style>"


def playing(
    board: Board,
    html: str,
    says: str,
    *,
    at: str,
    pauses: Sequence[Pause],
    turn: Turn,
    actions: Sequence[str],
    act: Callable[[str], None],
) -> None:
    """`at` names the position, so that a click on an earlier one does nothing."""

    def receive(sent: Mapping[str, str]) -> None:
        if sent["at"] == at and sent["action"] in actions:
            act(sent["action"])

    _mount(
        f"{KEY}-play",
        receive,
        mode="play",
        style=board.style,
        html=html,
        says=says,
        at=at,
        pauses=[{"html": marked(pause.html), "says": pause.says} for pause in pauses],
        prompts=[turn.prompt, *turn.prompts],
        buttons=list(turn.buttons.items()),
        clicks={action: turn.spots(action) for action in actions},
    )


def stepping(
    board: Board,
    html: str,
    says: str,
    *,
    step: int,
    last: int,
    jumps: Mapping[str, Sequence[int]],
    go: Callable[[int], None],
) -> None:
    """A jump is a button that goes to the next of its steps, and from the last to the first."""
    steps = {"step": step, "last": last, "jumps": list(jumps.items())}
    _mount(f"{KEY}-steps", go, mode="steps", style=board.style, html=html, says=says, **steps)


def building(
    board: Board,
    form: Form,
    words: Mapping[str, Sequence[str]],
    change: Callable[[Mapping[str, Sequence[str]]], None],
) -> None:
    fields = [
        {
            "key": field.key,
            "label": field.label,
            "drawn": field.drawn,
            "single": field.single,
            "buttons": list(field.buttons.items()),
        }
        for field in form.fields
        if field.key in words
    ]
    drawing = {"style": board.style, "html": form.palette}
    _mount(f"{KEY}-build", change, mode="build", **drawing, fields=fields, words=words)
