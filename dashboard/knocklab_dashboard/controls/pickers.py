"""Controls for a strategy, generated from its declaration."""

from collections.abc import Collection, Mapping
from functools import partial

import streamlit as st

from knocklab.lab import kept_formulas
from knocklab.model.facts import facts_of, has_facts
from knocklab.model.formula import written
from knocklab.model.game import Game
from knocklab.model.parameters import Parameter
from knocklab.model.strategy import Strategy
from knocklab.model.text import Typed, examples
from knocklab.verdicts.names import Names
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import formula_editor, widgets
from knocklab_dashboard.controls.strategy_fields import (
    declared,
    head_field,
    rival_field,
    seat_field,
    value_field,
)
from knocklab_dashboard.display.text import small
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
    in_use = bool((others - set(strategy.tabled)) & Typed.of(side.get()).given.keys())
    drawer = widgets.drawer("More parameters", side, in_use, type="compact")
    if drawer.open:
        with drawer:
            for each in shown:
                if each.rival:
                    pair = {
                        it.name: it.title
                        for it in strategy.parameters
                        if it.name in (each.name, each.rival)
                    }
                    widgets.toggle_between("Set by", rival_field(side, strategy, each), pair)
                if each.name in others:
                    widgets.parameter(each, value_field(side, strategy, each))


def on_offer(game: Game) -> dict[str, str]:
    """The strategies to pick from: each one's name, by its text."""
    names, formulas = Names(game), dict[str, tuple[str, str]]()
    offered = {s.formula or s.name: names.of(s.name) for s in game.strategies if not s.tabled}
    offered |= {each.text: each.name for each in lab().solved_knocks(game.name) if game.knock}
    for name, formula in (examples(game) if has_facts(game) else {}).items():
        formulas[name] = formula.text, f"{names.of(name)} (example formula)"
    for name, text in kept_formulas.kept(lab(), game).items():
        formulas[name] = text, f"{name} (kept formula)"
    loaded = {each.name for each in game.strategies}
    return offered | dict(each for name, each in formulas.items() if name not in loaded)


def _text_of(game: Game, typed: str) -> str:
    """What is typed may be a name as the pages give it."""
    named = {name.lower(): text for text, name in on_offer(game).items()}
    return named.get((typed := typed.strip()).lower()) or Names(game).text_named(typed) or typed


def choose_text(game: Game, label: str, field: Field[str], options: Mapping[str, str]) -> None:
    """From a list of strategies, into which any other's text can be pasted."""
    if (text := field.get()) not in options:
        options = {**options, text: lab().names(game.name).of(text)}
    help = "Pick one, or type a name or paste a strategy's text and press Enter."
    read = field.spelled(str, partial(_text_of, game))
    widgets.choose(label, read, options, accept_new_options=True, help=help)


def _new_formula(game: Game) -> str:
    question = facts_of(game).QUESTIONS[0]
    return written({"name": formula_editor.NEW_NAME, question.name: question.starter})


def _pick_name(game: Game, label: str, side: Field[str], formula: Field[str]) -> None:
    """A formula that was written here stays in the list while another strategy is tried."""
    offered, head, typed = on_offer(game), formula.get(), Typed.of(side.get())
    drafts = st.session_state.setdefault(f"drafts-{game.name}", {})
    knocks = lab().solved_knocks(game.name) if (key := Names(game).table_key(side.get())) else []
    same = [it.text for it in knocks if it.key == key]
    same += [
        it for it in offered if it in (head, head.lower()) and not (typed.decides or typed.base)
    ]
    shown = next(iter(same), side.get())
    if head not in offered and formula_editor.draft(head) is not None:
        drafts[side.name], shown = head, DRAFT
    if side.name in drafts:
        offered[DRAFT] = f"{formula_editor.name_of(drafts[side.name])} (your draft)"
    elif has_facts(game):
        offered[DRAFT] = "Write a formula…"

    def put(_: str, new: str) -> str:
        widgets.open_drawer(formula)
        return new if new != DRAFT else drafts.get(side.name) or _new_formula(game)

    choose_text(game, label, side.part("name", lambda _: shown, put, shown), offered)


def pick_strategy(game: Game, label: str, side: Field[str], swept: Collection[str] = ()) -> str:
    """A strategy's text, not yet checked. The parameters in `swept` need no control."""
    head, strategy = head_field(game, side), declared(game, side.get())
    _pick_name(game, label, side, head)
    with st.container():
        if strategy:
            small(Names(game).summary(Typed.of(side.get()).head))
            _pick_parameters(side, strategy, swept)
    if formula_editor.draft(head.get()) is not None and has_facts(game):
        formula_editor.edit_formula(game, label, head, side)
    return side.get()


def pick_strategies(game: Game, sides: Field[list[str]], count: int) -> None:
    with st.container():  # what follows keeps its place when the count changes
        for index in range(count):
            with widgets.main_control(index == 0):
                pick_strategy(game, f"Strategy {index + 1}", seat_field(sides, index))


def _shared(game: Game, sides: Field[list[str]], lines: list[int]) -> Field[str]:
    """The formula that these lines have in common."""
    first, *others = (head_field(game, seat_field(sides, line)) for line in lines)
    for other in others:
        first = first.then(partial(lambda one, twin: twin.put(one.get()), first, other))
    return first


def pick_field(
    game: Game, label: str, sides: Field[list[str]], *, is_main: bool = False
) -> list[str]:
    """Many strategies, as text. A line each, so that one can be there twice."""
    offered, heads = on_offer(game), [Typed.of(text).head for text in sides.get()]
    names = lab().names(game.name)
    formulas: dict[str, str] = {}  # a line holds only the name of a formula
    for head in (it for it in (*heads, *offered) if formula_editor.draft(it) is not None):
        formulas.setdefault(formula_editor.name_of(head), head)

    def with_head(text: str, heads: Mapping[str, str]) -> str:
        head = Typed.of(text).head
        return text.replace(head, heads.get(head, heads.get(head.lower(), head)), 1)

    def line_of(text: str, name: str) -> str:
        """Its name, if that can be typed too or stands for a table of digits."""
        is_listed = text in offered and not text.startswith("{")
        if is_listed or names.text_named(name) or names.table_key(text):
            return name
        return with_head(text, {head: short for short, head in formulas.items()})

    def lines_of(texts: list[str]) -> list[str]:
        return list(map(line_of, texts, names.of_all(texts)))

    def put(texts: list[str], text: str) -> list[str]:
        same = dict(zip(lines_of(texts), texts, strict=True))
        lines = filter(None, map(str.strip, text.splitlines()))
        return [same.get(line) or _text_of(game, with_head(line, formulas)) for line in lines]

    widgets.text_area(
        label,
        sides.part("lines", lambda texts: "\n".join(lines_of(texts)), put, ""),
        height="content",
        help="One a line: a name, or any strategy's text, like name:key=value,key=value.",
    )
    with widgets.main_control(is_main):
        added = sides.part("add", lambda _: "", lambda texts, new: [*texts, new], "")
        choose_text(game, "Add a strategy", added, {"": "Pick one…"} | offered)
    if has_facts(game):
        new, key = _new_formula(game), sides.visit.key(f"{sides.name}-formula")
        written_in = head_field(game, seat_field(sides, len(heads)))
        add = sides.then(lambda: widgets.open_drawer(written_in)).change
        more = [*sides.get(), new]
        st.button("Write a formula", key=key, on_click=add, args=[more], disabled=new in heads)
        for head in dict.fromkeys(h for h in heads if formula_editor.draft(h) is not None):
            lines = [line for line, each in enumerate(heads) if each == head]
            side = seat_field(sides, lines[0])
            formula_editor.edit_formula(
                game, f"Line {lines[0] + 1}", _shared(game, sides, lines), side
            )
    return sides.get()
