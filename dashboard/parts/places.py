"""The list of pages. A page's name is its path in links, so it never changes."""

from pathlib import Path
from typing import Any

import streamlit as st

PAGES = Path(__file__).parent.parent / "pages"
LANDING = "heatmap"

PLACES = {
    "heatmap": ("Heatmap", "grid_on"),
    "compare": ("Compare", "balance"),
    "turns": ("Score per turn", "show_chart"),
    "replay": ("Replay", "replay"),
    "tournament": ("Tournament", "trophy"),
    "experiments": ("Experiments", "folder_open"),
    "sql": ("SQL", "database"),
}

# Where an experiment of each kind opens.
PLACE_OF_KIND = {"sweep": "heatmap", "match": "compare", "tournament": "tournament"}


def page(name: str) -> Any:
    title, icon = PLACES[name]
    return st.Page(
        PAGES / f"{name}.py",
        title=title,
        icon=f":material/{icon}:",
        url_path=name,
        default=name == LANDING,
    )
