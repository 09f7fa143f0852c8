"""The boxes in which a formula is written. It lies in the strategy's text, right or wrong."""

import html
import re
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Any

import streamlit as st

from knocklab.lab import kept_formulas
from knocklab.model.errors import InputError
from knocklab.model.expressions import SYNTAX, FormulaError
from knocklab.model.facts import facts_of
from knocklab.model.formula import Formula, toml_table, written
from knocklab.model.game import Game
from knocklab.model.text import read_side, strategy_named
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.confirming import confirm
from knocklab_dashboard.controls.formula_preview import show_preview
from knocklab_dashboard.display.text import compiling, plain
from knocklab_dashboard.navigation.visit import Field

NEW_NAME = "my_formula"
STYLE = f"<style>{(files(__package__) / 'formula.css').read_text('utf-8')}</style>"


def make_room() -> None:
    """Pickers stand in the sidebar, and their formulas need the width of the page."""
    st.session_state["bench"] = st.container(key="formula-bench")


def draft(head: str) -> dict[str, Any] | None:
    """The keys of a formula's text, whatever slips they hold."""
    try:
        return dict(toml_table(f"formula = {head}")["formula"]) if head.startswith("{") else None
    except InputError:
        return None


def name_of(head: str) -> str:
    return str((draft(head) or {}).get("name", "formula")).strip().lower()


def _key_field(head: Field[str], key: str) -> Field[str]:
    def put(text: str, value: str) -> str:
        keys = (draft(text) or {}) | {key: value}
        if key not in ("name", "parameters"):
            keys.pop("summary", None)  # it told of another formula
        return written({name: each for name, each in keys.items() if each or name == "name"})

    return head.part(key, lambda text: str((draft(text) or {}).get(key, "")), put, "")


def _parameter_lines(text: str) -> str:
    given = (draft(text) or {}).get("parameters", "")
    if not isinstance(given, dict) or not all(isinstance(each, dict) for each in given.values()):
        return str(given)
    return "\n".join(
        f"{name} = {it.get('default')} from {it.get('low')} to {it.get('high')}"
        + (f"  # {it['help']}" if it.get("help") else "")
        for name, it in given.items()
    )


def _parameters_field(head: Field[str]) -> Field[str]:
    typed = _key_field(head, "parameters")
    return Field(head.visit, typed.name, lambda: _parameter_lines(head.get()), typed.put, "")


def _show_facts(game: Game) -> None:
    facts, rows = facts_of(game), []
    names = [question.name for question in facts.QUESTIONS]
    for fact in facts.FACTS:
        if suited := [name for name in names if fact.suits(name)]:
            only = "" if suited == names else f" <i>({', '.join(suited)})</i>"
            rows.append(f"<dt>{fact.name}</dt><dd>{html.escape(fact.help)}{only}</dd>")
    st.html(
        f'<div class="facts" tabindex="0" role="region" aria-label="Facts"><b>Facts</b> '
        f"to name, with {html.escape(SYNTAX)}.<dl>{''.join(rows)}</dl></div>"
    )


def _mark_slip(slip: FormulaError, text: str, parameters: Field[str]) -> None:
    before, marked, after = text[: slip.start], text[slip.start : slip.end], text[slip.end :]
    pieces = map(html.escape, (before, marked or " ", after, slip.cause))
    st.html(
        '<div class="slip" role="alert"><code>{}<mark>{}</mark>{}</code>{}</div>'.format(*pieces)
    )
    if re.fullmatch(r"[a-z]\w*", marked, re.I) and slip.cause.startswith(f"{marked.lower()}:"):
        lines = f"{parameters.get()}\n{marked.lower()} = 10 from 0 to 100".strip()
        st.button(
            plain(f"Make {marked} a parameter"),
            key=parameters.visit.key(f"{parameters.name}-add"),
            on_click=parameters.change,
            args=[lines],
        )


def _boxes(game: Game, head: Field[str], slip: InputError | None) -> None:
    parameters = _parameters_field(head)
    for question in facts_of(game).QUESTIONS:
        field = _key_field(head, question.name)
        with st.container(gap="xsmall"):
            label = f"{question.name} · {question.help}"
            widgets.text_area(label, field, height="content", placeholder="Left to the base")
            if isinstance(slip, FormulaError) and slip.question == question.name:
                _mark_slip(slip, field.get(), parameters)
    widgets.text_area(
        "Parameters · One a line. Each becomes a slider, and whole numbers step by 1.",
        parameters,
        height="content",
        placeholder="start = 37 from 0 to 100",
    )


def _as_it_stands(game: Game, side: str) -> str | None:
    """The formula's text, with its sliders' values as their defaults. None if it has a slip."""
    try:
        own = read_side(game, side)
    except InputError:
        return None
    formula = Formula.of_text(game, own.formula or "")
    sliders = {
        name: slider.model_copy(update={"default": own.parameters[name]})
        for name, slider in formula.parameters.items()
        if own.parameters[name] != slider.default
    }
    return formula.model_copy(update={"parameters": formula.parameters | sliders}).text


def _keeping(game: Game, head: Field[str], side: Field[str]) -> None:
    key, name = head.visit.key(head.name), name_of(head.get())
    stored = kept_formulas.kept(lab(), game).get(name)
    text = _as_it_stands(game, side.get())

    def keep() -> None:
        kept_formulas.keep(lab(), game, text or "")
        head.put(text or "")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.text("Name", _key_field(head, "name"), width=170)
        widgets.text(
            "Base",
            _key_field(head, "base"),
            placeholder=game.showcase.assumed_strategy,
            help="The strategy that takes the decisions without a formula.",
            width=170,
        )
        label = "Keep" if stored is None else "Kept" if stored == text else "Replace the kept one"
        unable = read_only() or text in (None, stored)
        help = "Lists it among the strategies of this store, with its sliders as they stand."
        goes = f"What is kept as {name} goes for good. Stored results keep their own copy."
        if st.button(label, key=f"{key}-keep", disabled=unable, help=help):
            if stored is None:
                keep()
                st.rerun()
            confirm("Replace the kept formula?", f"{goes}\n\n{stored}", "Replace it", keep)
        if stored and st.button("Delete the kept one", key=f"{key}-delete", disabled=read_only()):
            delete = partial(kept_formulas.delete, lab(), game, name)
            confirm("Delete the kept formula?", f"{goes}\n\n{stored}", "Delete it", delete)
        file = Formula.of_text(game, text).file(game) if text else ""
        st.download_button(
            "File",
            file,
            f"{name}.toml",
            key=f"{key}-file",
            disabled=not text,
            on_click="ignore",
            icon=":material/download:",
            help="For knocklab --strategies FILE.",
        )


def edit_formula(game: Game, label: str, head: Field[str], side: Field[str]) -> None:
    """`side` is the strategy's whole text. A link opens the boxes only to show a slip."""
    slip: InputError | None = None
    try:
        strategy_named(game, head.get())
    except InputError as error:
        slip = error
    with st.session_state["bench"]:
        drawer = widgets.drawer(
            plain(f"{label}: its formula"), head, slip is not None, icon=":material/edit:"
        )
    if not drawer.open:
        return
    with drawer:
        left, right = st.columns([3, 2])
        with left:
            _boxes(game, head, slip)
            _keeping(game, head, side)
            if slip and not isinstance(slip, FormulaError):
                st.html(f'<div class="slip" role="alert">{html.escape(str(slip))}</div>')
        with right:
            _show_facts(game)
        if slip is None:
            with compiling(), suppress(InputError):  # a value that does not fit: the page says so
                show_preview(game, read_side(game, side.get()), head)
