"""Where a formula of yes or no says yes."""

import numpy as np

from knocklab.kernel.records import Array
from knocklab.model.facts import Chart
from knocklab_dashboard.figures.style import Sketch, colour, inert, layout

DASHES = ("solid", "dash", "dot")


def yes_or_no(chart: Chart, cases: dict[str, Array], answers: tuple[str, str]) -> Sketch:
    """The first case is shaded. With more, each has a line at its last yes along y."""
    first, x, y = next(iter(cases.values())), list(chart.x), list(chart.y)
    across, up = map(inert, chart.titles)
    past = chart.y.step / 2
    shading = {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": first.astype(int).tolist(),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, "rgba(128,128,128,0.08)"], [1, colour(0, 0.45)]],
        "showscale": False,
        "xgap": 1,
        "text": np.array(answers)[first.astype(int)].tolist(),
        "hovertemplate": f"{across} %{{x}}, {up.lower()} %{{y}}: %{{text}}<extra></extra>",
    }
    lines = [
        {
            "type": "scatter",
            "name": inert(label),
            "x": x,
            "y": [
                y[np.flatnonzero(column)[-1]] + past if column.any() else None for column in yes.T
            ],
            "mode": "lines",
            "line": {"shape": "hvh", "color": colour(index), "dash": DASHES[index % len(DASHES)]},
            "hoverinfo": "skip",
        }
        for index, (label, yes) in enumerate(cases.items())
        if len(cases) > 1
    ]
    return {"data": [shading, *lines], "layout": layout(*chart.titles, height=200)}
