"""*Add to a report*, under every chart and table. runs/adding.py takes the click.

It is plain HTML, since a widget for each would slow every redraw.
"""

import html
from collections.abc import Callable
from dataclasses import dataclass, replace
from zlib import crc32

import pandas as pd

from knocklab_dashboard.context import read_only
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.navigation.visit import Topic, current

LABEL = "Add to a report"
Picture = Callable[[], str]  # gives HTML with its own styles


@dataclass(frozen=True)
class Offer:
    shows: Panel | pd.DataFrame | Picture
    topic: Topic
    title: str = ""
    caption: str = ""
    index: bool = False  # whether a table shows its own


def speak(**changes: object) -> None:
    """What the charts and tables from here on are about: the fields of `Topic`."""
    visit = current()
    visit.topic = replace(visit.topic, **changes)  # type: ignore[arg-type]


def offered(
    key: str,
    shows: Panel | pd.DataFrame | Picture,
    title: str = "",
    caption: str = "",
    *,
    index: bool = False,
) -> str:
    """The button's HTML. `key` tells it from all the others on the page."""
    if read_only():
        return ""
    visit, name = current(), str(crc32(key.encode()))
    visit.offers[name] = Offer(shows, visit.topic, title, caption, index)
    label = html.escape(f"{LABEL}: {title}" if title else LABEL)
    return f'<button class="add" data-offer="{name}" aria-label="{label}"></button>'
