"""The list of pages. A page's name is its path in links, so it never changes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

PAGES = Path(__file__).parent.parent / "pages"
LANDING = "heatmap"
TABS = ("sql",)  # of other pages, and so not in the menu

PLACES = {
    "heatmap": ("Heatmap", "grid_on"),
    "knock": ("When to knock", "front_hand"),
    "compare": ("Compare", "balance"),
    "turns": ("Score per turn", "show_chart"),
    "replay": ("Replay", "replay"),
    "tournament": ("Tournament", "trophy"),
    "theory": ("Game theory", "grid_view"),
    "experiments": ("Experiments", "folder_open"),
    "explore": ("Explore", "query_stats"),
    "sql": ("SQL", "database"),
    "reports": ("Reports", "article"),
    "tune": ("Tune", "tune"),
    "study": ("Study", "fact_check"),
    "play": ("Play", "playing_cards"),
    "coach": ("Coach", "school"),
    "advisor": ("Advisor", "lightbulb"),
}

# The menu. A page that is in no group stands in the bar itself.
GROUPS = {
    "Research": ("tournament", "tune", "study", "theory"),
    "At the table": ("replay", "play", "coach", "advisor"),
    "Stored": ("experiments", "explore", "reports"),
}


def address(place: str, query: Mapping[str, list[str]]) -> str:
    """Relative to any page."""
    keys = urlencode(query, doseq=True, safe=":/,=")
    return f"./{place * (place != LANDING)}{'?' * bool(keys)}{keys}"


def script_of(name: str) -> Path:
    """A page with parts of its own is a folder."""
    alone = PAGES / f"{name}.py"
    return alone if alone.exists() else PAGES / name / alone.name


def _page(name: str) -> Any:
    title, icon = PLACES[name]
    return st.Page(
        script_of(name),
        title=title,
        icon=f":material/{icon}:",
        url_path="landing" if name == LANDING else name,
        default=name == LANDING,
        visibility="hidden" if name in TABS else "visible",
    )


def navigation() -> dict[str, list[Any]]:
    menu: dict[str, list[Any]] = {group: [] for group in ("", *GROUPS)}
    for name in PLACES:
        menu[next((group for group in GROUPS if name in GROUPS[group]), "")].append(_page(name))
    # Streamlit serves the landing page at the root alone. The app sends this one's visitors there.
    menu[""].append(st.Page(lambda: None, title=LANDING, url_path=LANDING, visibility="hidden"))
    return menu
