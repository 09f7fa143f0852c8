"""Names for a table's house rules. A link holds the rules themselves, so it opens anywhere."""

import streamlit as st

from knocklab.lab.house_rules import MAX_NAME_LENGTH, NamedRules, changed_rules, training_gaps
from knocklab.model.errors import InputError, KnocklabError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.parameters import as_text
from knocklab.model.text import read_pairs
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.navigation.visit import Field

STANDARD, UNNAMED = "  ", " "  # no name is blank
Rules = Field[list[str]]


def _chosen() -> dict[str, str]:
    """By game: the name last picked or saved in this tab, which a page opens with."""
    chosen: dict[str, str] = st.session_state.setdefault("named-rules", {})
    return chosen


def _named(game: Game) -> NamedRules:
    return NamedRules(lab().documents, game)


def _name_of(game: Game, rules: Rules) -> str:
    try:
        changed = changed_rules(game, read_pairs(rules.get()))
    except InputError:
        return UNNAMED
    texts = {rule: as_text(value) for rule, value in changed.items()}
    names = [name for name, kept in _named(game).all().items() if kept == texts]
    if _chosen().get(game.name) in names:
        return _chosen()[game.name]
    return names[0] if names else UNNAMED if texts else STANDARD


def pick_named(game: Game, rules: Rules) -> None:
    named, visit = _named(game).all(), rules.visit

    def put(name: str) -> None:
        if name != UNNAMED:
            _chosen()[game.name] = name
            rules.put([f"{rule}={text}" for rule, text in named.get(name, {}).items()])

    if visit.memory.pop("blank", False) and _chosen().get(game.name) in named:
        put(_chosen()[game.name])
        st.rerun()
    with st.container():  # the drawer below keeps its place
        if named:
            now = _name_of(game, rules)
            options = {STANDARD: "Standard rules"} | {name: name for name in named}
            options |= {UNNAMED: "Changed, and not named"} if now == UNNAMED else {}
            widgets.choose("Named rules", Field(visit, "named", lambda: now, put, now), options)


def name_rules(game: Game, rules: Rules) -> None:
    """Below the controls of the single rules."""
    visit, named, now = rules.visit, _named(game), _name_of(game, rules)
    key = visit.key("rules-name")

    def save() -> None:
        try:
            name = named.save(st.session_state[key], read_pairs(rules.get()))
        except KnocklabError as error:
            visit.memory["rules-refused"] = str(error)
        else:
            _chosen()[game.name], st.session_state[key] = name, ""
            st.toast(plain(f"Every page now offers “{name}” under Named rules."))

    if read_only():
        return
    with st.form(f"{key}-form", border=False):
        st.text_input(  # not in the link: a name to save under
            "Name these rules",
            key=key,
            max_chars=MAX_NAME_LENGTH,
            placeholder="Sundays at home",
            help="Every page then offers them. A name that is in use gets these rules instead.",
        )
        st.form_submit_button("Keep the rules", on_click=save)
    if refusal := visit.memory.pop("rules-refused", None):
        st.error(plain(refusal))
    if now.strip():
        label, help = plain(f"Forget the name “{now}”"), "The rules stay set on this page."
        st.button(label, type="tertiary", help=help, on_click=named.delete, args=(now,))


def warn_if_untrained(*experiments: Experiment) -> None:
    if sentence := training_gaps(*experiments):
        st.info(plain(sentence))
