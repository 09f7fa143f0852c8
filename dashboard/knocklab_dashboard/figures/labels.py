"""Names lines where they run, so that a chart needs no legend."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from knocklab.analysis.intervals import Floats
from knocklab_dashboard.figures.style import inert

LETTER, LINE = 0.021, 0.07  # of a chart's width on a phone, and of its height
LONGEST, MOST_LINES = 32, 6  # beyond these a legend does better


class Line(NamedTuple):
    name: str
    x: Floats
    y: Floats
    colour: str


def fit(lines: Sequence[Line]) -> bool:
    return len(lines) <= MOST_LINES and all(len(line.name) <= LONGEST for line in lines)


def _inside(points: Floats, box: Floats) -> int:
    return int(((points >= box[0]) & (points <= box[1])).all(axis=1).sum())


def line_labels(lines: Sequence[Line], ranges: Sequence[Sequence[float]]) -> list[dict[str, Any]]:
    """Annotations. Each touches its line with a corner, where it covers least and stands apart."""
    low, high = np.array(ranges, float).T
    corners = [(np.column_stack([line.x, line.y]) - low) / (high - low) for line in lines]
    paths = [np.vstack([it, *np.linspace(it[:-1], it[1:], 8)]) for it in corners]
    taken, found = list[Floats](), []
    for index, line in enumerate(lines):
        others = np.vstack([*paths[:index], *paths[index + 1 :], [[9, 9]]])
        options = []
        for at, right, up in product(range(len(line.x)), (1, -1), (1, -1)):
            near = corners[index][at] + [0.01 * right, 0.01 * up]
            box = np.sort(
                [near, near + np.array([LETTER * len(line.name) * right, LINE * up])], axis=0
            )
            cost = sum(_inside(path, box) for path in paths) + 200 * (
                box.min() < 0 or box.max() > 1
            )
            cost += 100 * sum(((box[0] < it[1]) & (it[0] < box[1])).all() for it in taken)
            apart = np.linalg.norm(others - corners[index][at], axis=1).min()
            options.append((cost - 150 * min(apart, 0.15), at, right, up, box))
        _, at, right, up, box = min(options, key=lambda option: option[0])
        taken.append(box)
        found.append(
            {
                **{"x": float(line.x[at]), "y": float(line.y[at]), "showarrow": False},
                **{"xanchor": "left" if right > 0 else "right", "xshift": 3 * right},
                **{"yanchor": "bottom" if up > 0 else "top", "yshift": 2 * up},
                **{"text": f"<b>{inert(line.name)}</b>", "font": {"color": line.colour}},
            }
        )
    return found
