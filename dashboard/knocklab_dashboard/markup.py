"""HTML that the pages and the offline report share."""

import html
import re
from importlib.resources import files

import pandas as pd

_DISPLAY = files("knocklab_dashboard") / "display"
CHART = '<div class="chart"><div></div><aside class="slices"></aside></div>'
# It declares `showChart`, and needs `loaded`: a function that promises Plotly.
CHART_SCRIPT = "".join(
    (_DISPLAY / f"{name}.js").read_text("utf-8")
    for name in ("elements", "slices", "cell_numbers", "clicks", "chart")
)
_CSS = """
.lead { font-size: 1.3rem; line-height: 1.4; margin: 0; overflow-wrap: anywhere; }
.said { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.figures { display: flex; flex-wrap: wrap; gap: .6rem 2.2rem;
  margin: .3rem 0; padding: 0 !important; }
.figures dt { font-size: .85rem; font-weight: 400; opacity: .75; }
.figures dd { font-size: 1.25rem; font-weight: 600; margin: 0; font-variant-numeric: tabular-nums; }
.typed { margin: 0; padding: .6rem .8rem; border-radius: .5rem; background: #8881; user-select: all;
  font: .85rem/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
.numbers { overflow-x: auto; }
.numbers table { width: 100%; border-collapse: collapse; font-size: .9rem; }
.numbers th, .numbers td { padding: .5rem .4rem; border-top: 1px solid #8883; text-align: right; }
.numbers td { white-space: nowrap; font-variant-numeric: tabular-nums; }
.numbers tbody th, .numbers.rows :is(th, td) { text-align: left; }
.numbers tbody th { font-weight: 400; }
.numbers td.words { white-space: normal; text-align: left; overflow-wrap: break-word; }
.small { margin: 0; font-size: .9rem; color: color-mix(in srgb, currentColor 75%, transparent);
  overflow-wrap: anywhere; }
@media (max-width: 640px) { .numbers :is(th, td) { padding: .4rem .25rem; font-size: .85rem; }
  .numbers td.words:first-child { min-width: 42vw; } }
"""
STYLE = f"<style>{_CSS}{(_DISPLAY / 'chart.css').read_text('utf-8')}</style>"


def figures_html(values: dict[str, str]) -> str:
    items = "".join(
        f"<div><dt>{html.escape(label)}</dt><dd>{html.escape(value)}</dd></div>"
        for label, value in values.items()
    )
    return f'<dl class="figures">{items}</dl>'


def table_html(table: pd.DataFrame, *, index: bool = True) -> str:
    """Figures stay on one line, and words wrap to make room for them."""
    cells = table.to_html(border=0, escape=True, index=index)
    cells = re.sub(r"<td>(?=[^<]*[^\W\d]{3})", '<td class="words">', cells)
    return f'<div class="numbers {"" if index else "rows"}">{cells}</div>'
