"""Explains a game's words and its strategies' names, each where a page first uses it."""

import html
import re
import tomllib
from collections.abc import Collection
from importlib.resources import files

import streamlit as st

from knocklab.model.game import Game
from knocklab_dashboard.navigation.visit import current

GLOSSARY = tomllib.loads((files("knocklab_data") / "glossary.toml").read_text("utf-8"))
PLAIN_WORDS = {"rules", "random", "signals", "simple"}  # in prose these need not name a strategy


def strategies_named(game: Game, prose: str) -> set[str]:
    words = set(re.findall(r"\w+", prose.lower())) - PLAIN_WORDS
    return words & {strategy.name for strategy in game.strategies}


def explain(game: Game, *texts: str, strategies: Collection[str] = ()) -> None:
    """These strategies, and the words of these texts, unless this page has explained them."""
    meanings = {each.name: each.summary for each in game.strategies if each.name in strategies}
    explained = current().explained
    found = {name: means for name, means in meanings.items() if name not in explained}
    for text in (pending := [*texts, *found.values()]):
        for word, entry in GLOSSARY.items():
            is_new = word not in explained | found.keys()
            used = re.search(rf"\b({entry.get('found', word)})\b", text, re.IGNORECASE)
            if is_new and used and game.name in entry.get("games", [game.name]):
                found[word] = entry["means"]
                pending.append(entry["means"])
    explained.update(found)
    lines = (f"<b>{html.escape(word)}:</b> {html.escape(means)}" for word, means in found.items())
    st.html(f'<p class="glossary">{" ".join(lines)}</p>')
