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
    "theory": ("Game theory", "grid_view"),
    "experiments": ("Experiments", "folder_open"),
    "sql": ("SQL", "database"),
    "tune": ("Tune", "tune"),
    "study": ("Study", "fact_check"),
    "play": ("Play", "playing_cards"),
    "advisor": ("Advisor", "lightbulb"),
}

# The menu. A page that is in no group stands in the bar itself.
GROUPS = {
    "Research": ("tournament", "tune", "study", "theory"),
    "At the table": ("replay", "play", "advisor"),
    "Stored": ("experiments", "sql"),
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


def navigation() -> dict[str, list[Any]]:
    menu: dict[str, list[Any]] = {group: [] for group in ("", *GROUPS)}
    for name in PLACES:
        menu[next((group for group in GROUPS if name in GROUPS[group]), "")].append(page(name))
    return menu
