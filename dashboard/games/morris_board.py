"""The Morris board in HTML and CSS: as a picture, and with a button on every point."""

from collections.abc import Callable, Collection

import streamlit as st

from engine.games.morris.board import POINTS, ROWS
from engine.games.morris.words import View, turn_points

FILES = "abcdefg"
MARGIN, STEP = 11, 13  # percent of the board's width

STYLE = """<style>
.morris-board { position: relative; width: 100%; max-width: 27rem; aspect-ratio: 1;
  background: #dcb878; border-radius: .8rem; color: #4a3315; font-size: .75rem; }
.morris-board > * { position: absolute; transform: translate(-50%, -50%); box-sizing: border-box; }
.morris-board .line { background: #4a3315; min-width: 2px; min-height: 2px; }
.morris-board .point { width: 2.6%; height: 2.6%; border-radius: 50%; background: #4a3315; }
.morris-board :is(.white, .black, .left) { width: 9%; height: 9%; border-radius: 50%; }
.morris-board .white, .morris-side .white { background: #fffdf6; border: 1px solid #0008; }
.morris-board .black, .morris-side .black { background: #1d1c20; border: 1px solid #fff8; }
.morris-board .left { border: 2px dashed #1463a0; }
.morris-board .arrived { outline: 3px solid #1463a0; }
.morris-board .taken { color: #b3200e; font-size: 1.9rem; font-weight: 700; line-height: 1; }
.morris-side { margin: .3rem 0; font-size: .9rem; overflow-wrap: anywhere; }
.morris-side i { display: inline-block; width: .9em; height: .9em; border-radius: 50%;
  margin-right: .35em; vertical-align: -.1em; }
.morris-side.acting b { background: #ffd966; color: #222; border-radius: .3rem; padding: 0 .35rem; }
</style>"""

# While there is a board to click, it stands in for the picture.
_BUTTON_STYLE = """
body:has([class*=st-key-morris-buttons]) .morris-picture { display: none; }
[class*=st-key-morris-buttons] { position: relative; max-width: 27rem; gap: 0; }
[class*=st-key-morris-point] { position: absolute; width: 11%; aspect-ratio: 1;
  transform: translate(-50%, -50%); }
[class*=st-key-morris-point] :is(div, button) { width: 100%; height: 100%; min-height: 0; }
[class*=st-key-morris-point] button:is(:enabled, :disabled) { padding: 0; border-radius: 50%;
  background: none; border: 0; color: transparent; }
[class*=st-key-morris-point] button:enabled { border: 3px solid #087a4b; }
[class*=st-key-morris-point] button:enabled:is(:hover, :focus-visible) { background: #087a4b66;
  border-color: #087a4b; color: transparent; }
"""


def _centre(point: str) -> tuple[float, float]:
    return MARGIN + STEP * FILES.index(point[0]), MARGIN + STEP * (7 - int(point[1]))


def _at(x: float, y: float) -> str:
    return f"left:{x:g}%;top:{y:g}%"


def _mark(kind: str, point: str, text: str = "") -> str:
    return f'<div class="{kind}" title="{point}" style="{_at(*_centre(point))}">{text}</div>'


def _empty_board() -> str:
    parts = []
    for first, middle, last in ([_centre(POINTS[point]) for point in row] for row in ROWS):
        size = f"width:{abs(last[0] - first[0])}%;height:{abs(last[1] - first[1])}%"
        parts.append(f'<div class="line" style="{_at(*middle)};{size}"></div>')
    for index, file in enumerate(FILES):
        along = MARGIN + STEP * index
        parts.append(f'<span style="{_at(along, 97)}">{file}</span>')
        parts.append(f'<span style="{_at(3, along)}">{7 - index}</span>')
    return "".join(parts + [_mark("point", point) for point in POINTS])


_EMPTY_BOARD = _empty_board()


def board_html(view: View, begun: tuple[str | None, str | None] = (None, None)) -> str:
    """It marks the last turn, or the origin and target of a turn that is `begun`."""
    men = dict.fromkeys(view.white, "white") | dict.fromkeys(view.black, "black")
    origin, target, taken = turn_points(view.last_turn) if view.last_turn else (None,) * 3
    if any(begun):
        origin, target, taken = *begun, None
        if target:
            men = {point: men[point] for point in men if point != origin} | {target: view.to_move}
        else:
            origin, target = None, origin
    parts = [_mark(f"{side}{' arrived' * (point == target)}", point) for point, side in men.items()]
    parts += [_mark("left", origin)] if origin else []
    parts += [_mark("taken", taken, "×")] if taken else []
    spoken = f"White: {' '.join(view.white) or 'none'}. Black: {' '.join(view.black) or 'none'}."
    return (
        f'<div class="morris-board" role="img" aria-label="{spoken}">'
        f"{_EMPTY_BOARD}{''.join(parts)}</div>"
    )


def clickable(board: str, live: Collection[str], click: Callable[[str], None], key: str) -> None:
    places = "".join(
        f"[class*=st-key-morris-point-{point}] {{ {_at(*_centre(point))} }}" for point in POINTS
    )
    with st.container(key=f"morris-buttons-{key}"):
        st.html(f"{STYLE}<style>{_BUTTON_STYLE}{places}</style>{board}")
        for point in sorted(POINTS):
            name = f"morris-point-{point}-{key}"
            st.button(point, name, on_click=click, args=(point,), disabled=point not in live)
