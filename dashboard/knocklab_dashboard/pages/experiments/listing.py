"""One entry for each answer, with its parts and its shorter runs folded under it."""

import html
from collections.abc import Hashable
from operator import methodcaller
from threading import Lock
from typing import Any

import pandas as pd
import streamlit as st
from cachetools import LRUCache

from knocklab.lab.house_rules import NamedRules
from knocklab.lab.question import Inquiry
from knocklab.model.request import FORMS
from knocklab.model.text import typed_pairs
from knocklab.questions.kinds import kind_named, opened_together
from knocklab.solver import strategy as solved
from knocklab.store.entries import REPORT
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.notes_editor import has_draft
from knocklab_dashboard.display.text import entry
from knocklab_dashboard.navigation.visit import Visit, invitation

LONGEST_NAME = 120
KINDS = {kind: kind.capitalize() for kind in FORMS} | {
    "sweep": "Heatmap",
    "curves": "Score per turn",
    "solving": "Knock card",
    "review": "Played game",
    REPORT: "Report",
}

_sentences: LRUCache[Hashable, str] = LRUCache(1000)
_remembering = Lock()


def folded(rows: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """The entries among these rows, and by id what lies under each.

    A part that somebody asked for is an entry too, and so is a shorter run with a title of its own.
    """
    wholes = rows[rows["parts"].map(len) > 0]
    under = {
        id: list(dict.fromkeys(it)) for id, it in zip(wholes["id"], wholes["parts"], strict=True)
    }
    rows = rows[rows["own"] | ~rows["id"].isin({id for each in under.values() for id in each})]
    runs = rows[(rows["family"] != "") & rows.duplicated("family", keep=False)]
    runs = runs.sort_values("rounds", ascending=False, kind="stable")
    longest = runs.groupby("family")[["id", "title"]].transform("first")
    is_twin = (runs["id"] != longest["id"]) & runs["title"].where(
        runs["title"] != "", longest["title"]
    ).eq(longest["title"])
    under |= {str(id): list(it) for id, it in runs["id"][is_twin].groupby(longest["id"])}
    return rows.drop(runs.index[is_twin]), under


def _said(rows: pd.DataFrame) -> dict[str, str]:
    """Each one's sentence. That of finished experiments is worked out once."""
    keys = {
        it["id"]: (lab().database.path, it["id"], it["created"]) for it in rows.to_dict("records")
    }
    with _remembering:
        said = {id: _sentences[key] for id, key in keys.items() if key in _sentences}
    if missing := [id for id in keys if id not in said]:
        for found in opened_together(lab(), missing):
            said[found.id] = found.sentence
            may_change = (
                found.is_unchecked
                or issubclass(found.kind, Inquiry)
                or found.entry.kind == REPORT
                or solved.NAME in found.entry.strategies
            )
            if found.status == "done" and not may_change:
                with _remembering:
                    _sentences[keys[found.id]] = said[found.id]
    return said


def _rules(row: dict[Hashable, Any]) -> list[str]:
    game, changed = lab().game(row["game"]), typed_pairs(row["rules"] or "")
    return [NamedRules(lab().documents, game).told(changed)] if game and changed else []


def _fold(row: dict[Hashable, Any], below: pd.DataFrame) -> str:
    items = (
        f"<li>{html.escape(it['name'][:LONGEST_NAME])} · "
        f"{html.escape(''.join(f'{rule} · ' for rule in _rules(it)))}{it['rounds']:,} rounds "
        f"{widgets.anchor('Open', invitation(kind_named(it['kind']).page, id=it['id']))}"
        f"{widgets.anchor('Details', invitation('experiments', pick=it['id']))}</li>"
        for it in below.assign(name=lab().names_of(below)).to_dict("records")
    )
    what = ("part" if len(row["parts"]) else "shorter run") + "s" * (len(below) > 1)
    return f"<details><summary>{len(below)} {what}</summary><ul>{''.join(items)}</ul></details>"


def show_list(
    visit: Visit,
    rows: pd.DataFrame,
    under: dict[str, list[str]],
    stored: pd.DataFrame,
    is_full: bool,
) -> None:
    """`is_full`: no more can be ticked."""
    said, picked = _said(rows), visit.fields("pick")
    for row in rows.assign(name=lab().names_of(rows)).to_dict("records"):
        id, ids = row["id"], under.get(row["id"], [])
        below = stored[stored["id"].isin(ids)].sort_values("id", key=methodcaller("map", ids.index))
        game = lab().game(row["game"])
        where = [game.title if game else "played elsewhere"] * bool(row["game"])
        facts = [KINDS[row["kind"]], *where, *_rules(row)]
        if game and pd.notna(row["players"]):
            facts.append(f"{row['players'] * game.seats_per_side:.0f} players")
        if row["rounds"] and where:
            facts.append(f"{row['rounds']:,} {'rounds' if game else 'games'}")
        facts += [f"{row['created']:%Y-%m-%d %H:%M}", id]
        badges = [*row["tags"], *([] if row["status"] == "done" else [row["status"]])]
        badges += ["unsaved notes"] * has_draft(id)
        with st.container(horizontal=True, wrap=False):
            widgets.tick(
                f"Pick {id}",
                widgets.member(picked, id),
                label_visibility="collapsed",
                disabled=is_full and id not in picked.get(),
            )
            name, fold = row["name"], _fold(row, below) if len(below) else ""
            entry(name, " · ".join(facts), badges, said.get(id, ""), fold)
            widgets.link("Open", kind_named(row["kind"]).page, id=id)
