"""The Morris board in HTML, with a spot on every point."""

from importlib.resources import files

from knocklab.games.morris.board import POINTS, ROWS
from knocklab.games.morris.words import View, turn_points

STYLE = files(__package__).joinpath("morris.css").read_text("utf-8")
FILES = "abcdefg"
MARGIN, STEP = 11, 13  # percent of the board's width
MEN_COLOURS = {"white": "#fffdf6", "black": "#1d1c20"}


def _centre(point: str) -> tuple[float, float]:
    return MARGIN + STEP * FILES.index(point[0]), MARGIN + STEP * (7 - int(point[1]))


def _at(x: float, y: float) -> str:
    return f"left:{x:g}%;top:{y:g}%"


def _lines() -> str:
    parts = []
    for first, middle, last in ([_centre(POINTS[point]) for point in row] for row in ROWS):
        size = f"width:{abs(last[0] - first[0])}%;height:{abs(last[1] - first[1])}%"
        parts.append(f'<div class="line" style="{_at(*middle)};{size}"></div>')
    for index, file in enumerate(FILES):
        along = MARGIN + STEP * index
        parts.append(f'<span style="{_at(along, 97)}">{file}</span>')
        parts.append(f'<span style="{_at(3, along)}">{7 - index}</span>')
    return "".join(parts)


def _point(point: str, man: str = "", mark: str = "") -> str:
    name = f"{point}, {man}" if man else point
    return (
        f'<button class="{man or "empty"} {mark}" data-spot="{point}" aria-label="{name}" '
        f'style="{_at(*_centre(point))}">{"×" * (mark == "taken")}</button>'
    )


def _board(points: str, mover: str) -> str:
    return f'<div class="morris-board" style="--mover:{MEN_COLOURS[mover]}">{_LINES}{points}</div>'


_LINES = _lines()
EMPTY_BOARD = _board("".join(map(_point, sorted(POINTS))), "white")


def board_html(view: View) -> str:
    """It marks the last turn."""
    men = dict.fromkeys(view.white, "white") | dict.fromkeys(view.black, "black")
    last = turn_points(view.last_turn) if view.last_turn else ()
    marks = dict(zip(last, ("left", "arrived", "taken"), strict=False))
    points = (_point(point, men.get(point, ""), marks.get(point, "")) for point in sorted(POINTS))
    return _board("".join(points), view.to_move)
