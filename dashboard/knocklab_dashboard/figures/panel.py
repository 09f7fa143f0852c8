"""A figure with its title and what its intervals mean, which go with it wherever it is taken."""

import re
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

from knocklab_dashboard.figures.style import CONFIG, Figure, Sketch, inert

LINE, TITLE_LINE = 120, 85  # characters, in a picture of WIDTH
WIDTH, USUAL_HEIGHT, LINE_HEIGHT = 900, 450, 18  # pixels


@dataclass(frozen=True)
class Panel:
    title: str
    caption: str
    drawing: Figure | Sketch
    finding: str = ""  # what the figure shows beyond the answer's headline

    @cached_property
    def figure(self) -> Figure:
        return go.Figure(self.drawing) if isinstance(self.drawing, dict) else self.drawing

    def heading(self, layout: dict[str, Any]) -> dict[str, Any]:
        """What its layout needs to stand alone."""
        lines = textwrap.wrap(f"{self.finding} {self.caption}".strip(), LINE)
        room = LINE_HEIGHT * (len(lines) + 2)
        margin = layout.get("margin", {})
        title = {
            "text": inert(textwrap.shorten(self.title, TITLE_LINE, placeholder="…")),
            "subtitle": {"text": "<br>".join(map(inert, lines)), "font": {"size": 12}},
            "font": {"size": 16},
            **{"x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top"},
            "pad": {"t": 12, "l": 12},
        }
        needs = layout.get("meta", {})
        return {
            "title": title,
            "width": max(WIDTH, needs.get("least_width", 0)),
            "height": max(layout.get("height", USUAL_HEIGHT), needs.get("whole_height", 0)) + room,
            "margin": margin | {"t": margin.get("t", 0) + room},
        }

    @property
    def sketch(self) -> Sketch:
        return self.drawing if isinstance(self.drawing, dict) else self.drawing.to_dict()

    @property
    def for_browser(self) -> dict[str, Any]:
        """What display/chart.js draws it from."""
        sketch = self.sketch
        return {
            "figure": to_json_plotly(sketch),
            "height": sketch["layout"].get("height", USUAL_HEIGHT),
            "sliced": "slices" in sketch["layout"].get("meta", {}),
            "name": "-".join(re.findall(r"\w+", self.title.lower())[:10]),
            "heading": self.heading(sketch["layout"]),
            "config": CONFIG,
        }

    @property
    def titled(self) -> Figure:
        heading = self.heading(self.figure.layout.to_plotly_json())
        return self.figure.update_layout(heading, template="plotly_white")
