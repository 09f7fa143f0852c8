"""Controls for a strategy, generated from its declaration."""

from collections.abc import Collection, Mapping
from functools import partial

import streamlit as st

from knocklab.lab import kept_formulas
from knocklab.model.facts import facts_of, has_facts
from knocklab.model.formula import written
from knocklab.model.game import Game
from knocklab.model.parameters import Parameter, by_name
from knocklab.model.strategy import Strategy
from knocklab.model.text import examples
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import formula_editor, widgets
from knocklab_dashboard.controls.strategy_fields import (
    Typed,
    declared,
    head_field,
    rival_field,
    seat_field,
    value_field,
)
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.navigation.visit import Field

DRAFT = "{}"  # among the names in a list of strategies


def _in_force(strategy: Strategy, text: str) -> list[Parameter]:
    """Of two rivals, the one that is given or else has a default."""
    given = Typed.of(text).given
    return [
        each
        for each in strategy.parameters
        if each.name in given or (each.rival not in given and each.default is not None)
    ]


def _pick_parameters(side: Field[str], strategy: Strategy, swept: Collection[str]) -> None:
    """A formula's parameters, or else the first, stand in sight and the others are folded away."""
    shown = [
        each
        for each in _in_force(strategy, side.get())
        if each.name not in swept and each.rival not in swept
    ]
    in_sight = strategy.parameters if strategy.formula else strategy.parameters[:1]
    leading = {name for each in in_sight for name in (each.name, each.rival)}
    with st.container():
        for each in shown:
            if each.name in leading:
                widgets.parameter(each, value_field(side, strategy, each))
    if not (others := {each.name for each in shown} - leading):
        return
    in_use = bool(others & Typed.of(side.get()).given.keys())
    drawer = widgets.drawer("More parameters", side, in_use, type="compact")
    if drawer.open:
        with drawer:
            for each in shown:
                if each.rival:
                    pair = [n for n in by_name(strategy.parameters) if n in (each.name, each.rival)]
                    widgets.toggle_between("Set by", rival_field(side, strategy, each), pair)
                if each.name in others:
                    widgets.parameter(each, value_field(side, strategy, each))


def _on_offer(game: Game) -> dict[str, tuple[str, str]]:
    """By name: each strategy's label and text."""
    shipped = examples(game) if has_facts(game) else {}
    offered = {s.name: (s.name, s.formula or s.name) for s in game.strategies}
    kept = {
        name: (f"{name} (kept formula)", text)
        for name, text in kept_formulas.kept(lab(), game).items()
    }
    offered |= {name: each for name, each in kept.items() if name not in offered}
    return offered | {
        name: (f"{name} (example formula)", formula.text)
        for name, formula in shipped.items()
        if name not in offered
    }


def _new_formula(game: Game) -> str:
    question = facts_of(game).QUESTIONS[0]
    return written({"name": formula_editor.NEW_NAME, question.name: question.starter})


def _pick_name(game: Game, label: str, side: Field[str], formula: Field[str]) -> None:
    """A formula that was written here stays in the list while another strategy is tried."""
    offered, head = _on_offer(game), formula.get()
    drafts = st.session_state.setdefault(f"drafts-{game.name}", {})
    name = next(
        (name for name, (_, text) in offered.items() if text == head.lower() or text == head), None
    )
    if name is None and formula_editor.draft(head) is not None:
        drafts[side.name], name = head, DRAFT
    if side.name in drafts:
        offered[DRAFT] = (
            f"{formula_editor.name_of(drafts[side.name])} (your draft)",
            drafts[side.name],
        )
    elif has_facts(game):
        offered[DRAFT] = "Write a formula…", _new_formula(game)
    if name is None:
        offered[name := side.get()] = side.get(), side.get()
    picked = side.part("name", lambda _: name, lambda _, new: offered[new][1], name)
    picked = picked.then(lambda: widgets.open_drawer(formula))
    widgets.choose(label, picked, {key: shown for key, (shown, _) in offered.items()})


def pick_strategy(game: Game, label: str, side: Field[str], swept: Collection[str] = ()) -> str:
    """A strategy's text, not yet checked. The parameters in `swept` need no control."""
    head, strategy = head_field(game, side), declared(game, side.get())
    _pick_name(game, label, side, head)
    with st.container():
        if strategy:
            _, decides, _, base = Typed.of(side.get())
            others = (
                f" It takes {decides or 'its decisions'}, and {base[1:]} the rest." if base else ""
            )
            st.caption(plain(strategy.summary + others))
            _pick_parameters(side, strategy, swept)
    if formula_editor.draft(head.get()) is not None and has_facts(game):
        formula_editor.edit_formula(game, label, head, side.get())
    return side.get()


def pick_strategies(game: Game, sides: Field[list[str]], count: int) -> None:
    with st.container():  # what follows keeps its place when the count changes
        for index in range(count):
            with st.container(border=True):
                pick_strategy(game, f"Strategy {index + 1}", seat_field(sides, index))


def _shared(game: Game, sides: Field[list[str]], lines: list[int]) -> Field[str]:
    """The formula that these lines have in common."""
    first, *others = (head_field(game, seat_field(sides, line)) for line in lines)
    for other in others:
        first = first.then(partial(lambda one, twin: twin.put(one.get()), first, other))
    return first


def pick_field(game: Game, label: str, sides: Field[list[str]]) -> list[str]:
    """Many strategies, as text. A line each, so that one can be there twice."""
    offered = {name: text for name, (_, text) in _on_offer(game).items()}
    heads = [Typed.of(text).head for text in sides.get()]
    formulas: dict[str, str] = {}  # a line holds only the name of a formula
    for head in (each for each in heads if formula_editor.draft(each) is not None):
        formulas.setdefault(formula_editor.name_of(head), head)

    def with_head(text: str, heads: Mapping[str, str]) -> str:
        head = Typed.of(text).head
        return text.replace(head, heads.get(head, heads.get(head.lower(), head)), 1)

    def get(texts: list[str]) -> str:
        return "\n".join(
            with_head(text, {h: name for name, h in formulas.items()}) for text in texts
        )

    def put(_: list[str], text: str) -> list[str]:
        lines = filter(None, map(str.strip, text.splitlines()))
        return [with_head(line, offered | formulas) for line in lines]

    widgets.text_area(
        label,
        sides.part("lines", get, put, ""),
        height="content",
        help="One a line: a name, or name:key=value,key=value.",
    )
    st.caption(plain(f"Names: {', '.join(offered)}."))
    if has_facts(game):
        new, key = _new_formula(game), sides.visit.key(f"{sides.name}-formula")
        added = head_field(game, seat_field(sides, len(heads)))
        add = sides.then(lambda: widgets.open_drawer(added)).change
        more = [*sides.get(), new]
        st.button("Write a formula", key=key, on_click=add, args=[more], disabled=new in heads)
        for head in dict.fromkeys(h for h in heads if formula_editor.draft(h) is not None):
            lines = [line for line, each in enumerate(heads) if each == head]
            text = sides.get()[lines[0]]
            formula_editor.edit_formula(
                game, f"Line {lines[0] + 1}", _shared(game, sides, lines), text
            )
    return sides.get()
