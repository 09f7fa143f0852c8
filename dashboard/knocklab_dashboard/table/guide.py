"""How to play: the steps, the words, and the house rules in force."""

import html
import inspect
from collections.abc import Mapping

import streamlit as st

from knocklab.kit.board import Guide
from knocklab.model.parameters import as_text
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.games import board_of


def _terms(terms: Mapping[str, str]) -> str:
    return "".join(
        f"<p><b>{html.escape(term)}.</b> {html.escape(text)}</p>" for term, text in terms.items()
    )


def show_guide(now: Snapshot, viewer: int | None = None) -> None:
    own, told = board_of(now.game).guide, inspect.getdoc(now.game.rules) or ""
    guide = own(now.rules) if own else Guide(told.split("\n\n") if told else ())
    steps = "".join(f"<li>{html.escape(step)}</li>" for step in guide.steps)
    rules = {}
    for rule in now.game.house_rules:
        value = now.rules[rule.name]
        changed = " (not the usual)" * (value != rule.default)
        rules[f"{rule.title}: {'none' if value is None else as_text(value)}{changed}"] = rule.help
    house = f"<h4>House rules in force</h4>{_terms(rules)}" if rules else ""
    words = f"<h4>Words</h4>{_terms(guide.words)}" if guide.words else ""
    st.html(f'<div class="guide"><ol>{steps}</ol>{words}{house}</div>')
