"""What a verdict draws on a heatmap: the best values, the best replies and the equilibrium.

Plotly takes a millisecond over each shape, so marks that come in hundreds share one path.
"""

from collections.abc import Iterable, Mapping, Sequence

from knocklab.analysis.best import Best
from knocklab.verdicts.axes import runs
from knocklab.verdicts.replies import Replies
from knocklab_dashboard.figures.style import GREY, Sketch, colour

MOST_NAMED_TIES = 16  # columns or points; among more, the words would overlap
PLAYER, OPPONENT = 2, 3  # their lines' colours, which the cells do not have


def squares(cells: Iterable[tuple[int, int]], across: float, up: float) -> Sketch:
    """One shape, of a rectangle that reaches so far from the middle of each cell."""
    path = "".join(
        f"M{x - across:.2f},{y - up:.2f}H{x + across:.2f}V{y + up:.2f}H{x - across:.2f}Z"
        for x, y in cells
    )
    return {"type": "path", "path": path}


def best_column(best: Best, columns: int) -> tuple[list[Sketch], list[Sketch]]:
    """Shapes and annotations."""
    line = {"color": GREY, "width": 2 if columns <= MOST_NAMED_TIES else 1}
    frame = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "line": line}
    above = {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    shapes = [{**frame, "x0": best.index - 0.5, "x1": best.index + 0.5}]
    notes = [{**above, "x": best.index, "text": "<b>best</b>", "yshift": 2}]
    if columns <= MOST_NAMED_TIES:
        return shapes, notes + [{**above, "x": it, "text": "tied", "yshift": 2} for it in best.tied]
    bar = {"type": "line", "yref": "paper", "y0": 1, "y1": 1, "line": {"color": GREY, "width": 6}}
    close = runs([best.index, *best.tied]) if best.tied else []
    return shapes + [{**bar, "x0": first - 0.5, "x1": last + 0.5} for first, last in close], notes


def frames(marks: Mapping[int, bool], rows: int) -> list[Sketch]:
    """Around some cells: a full one for True, or else a dotted one."""
    full = [
        {
            "type": "rect",
            **{"x0": x - 0.47, "x1": x + 0.47, "y0": y - 0.47, "y1": y + 0.47},
            "line": {"color": "#777", "width": 3, "dash": "solid"},
        }
        for x, y in (divmod(cell, rows) for cell, is_full in marks.items() if is_full)
    ]
    tied = [divmod(cell, rows) for cell, is_full in marks.items() if not is_full]
    dotted = squares(tied, 0.47, 0.47) | {"line": {"color": "#777", "width": 1.5, "dash": "dot"}}
    return full + [dotted] * bool(tied)


def _reply(bests: Sequence[Best], name: str, hue: int, axes: str, is_bold: bool) -> list[Sketch]:
    """A line over a band. `axes`: that of the replies, and that of what they answer."""
    places, close = list(range(len(bests))), [(best.index, *best.tied) for best in bests]
    edge = [*map(min, close), *map(max, reversed(close))]
    shared = {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}
    band = dict(zip(axes, (edge, places + places[::-1]), strict=True))
    line = dict(zip(axes, ([best.index for best in bests], places), strict=True))
    fill = {"fill": "toself", "fillcolor": colour(hue, 0.3 if is_bold else 0.17)}
    # Under numbers it is a highlighter's stroke, which cannot pass for a minus sign.
    look = {"color": colour(hue, 1 if is_bold else 0.45), "width": 3 if is_bold else 6}
    look["dash"] = "9px,3px" if is_bold and hue == OPPONENT else "solid"
    return [
        shared | band | fill | {"line": {"width": 0}, "showlegend": False},
        shared | line | {"name": name, "line": look},
    ]


def reply_lines(replies: Replies, *, is_bold: bool) -> list[Sketch]:
    """Traces. Lines that run under numbers are not bold."""
    lines = _reply(replies.player, "Player's best reply", PLAYER, "xy", is_bold)
    if replies.opponent:
        name = "Everybody alike" if replies.are_several else "Opponent's best reply"
        lines += _reply(replies.opponent, name, OPPONENT, "yx", is_bold)
    return lines


def equilibrium(replies: Replies) -> list[Sketch]:
    """A frame in the colour of the text: around its cell, or dotted around where it may be."""
    if replies.area is None:
        return []
    (left, right), (bottom, top) = replies.area
    frame = {"x0": left - 0.5, "x1": right + 0.5, "y0": bottom - 0.5, "y1": top + 0.5}
    line = {"width": 2, "dash": "solid" if replies.is_sure else "2px,2px"}
    name = "Equilibrium" if replies.is_sure else "Possible equilibrium"
    return [{"type": "rect", **frame, "line": line, "name": name, "showlegend": True}]
