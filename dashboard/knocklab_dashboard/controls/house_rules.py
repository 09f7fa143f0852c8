"""Names for a table's house rules. A link holds the rules themselves, so it opens anywhere."""

from functools import partial

import streamlit as st

from knocklab.lab import house_rules
from knocklab.lab.house_rules import MAX_NAME_LENGTH, NamedRules, changed_rules
from knocklab.model.errors import InputError, KnocklabError
from knocklab.model.game import Game
from knocklab.model.parameters import Values
from knocklab.model.text import read_pairs
from knocklab.verdicts.names import rules_in_words
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.confirming import confirm
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.navigation.visit import Field

STANDARD, UNNAMED = "  ", " "  # no name is blank
Rules = Field[list[str]]


def _chosen() -> dict[str, str]:
    """By game: the name last picked or saved in this tab, which a page opens with."""
    chosen: dict[str, str] = st.session_state.setdefault("named-rules", {})
    return chosen


def chosen(game: str) -> str | None:
    return _chosen().get(game)


def rules_told(game: Game, rules: Values) -> str:
    """By the name that they have here, or else one by one."""
    return _named(game).told(changed_rules(game, rules), chosen(game.name))


def _named(game: Game) -> NamedRules:
    return NamedRules(lab().documents, game)


def _name_of(game: Game, rules: Rules) -> str:
    try:
        changed = changed_rules(game, read_pairs(rules.get()))
    except InputError:
        return UNNAMED
    return _named(game).name_of(changed, chosen(game.name)) or (UNNAMED if changed else STANDARD)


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
            options = {STANDARD: house_rules.STANDARD} | {name: name for name in named}
            options |= {UNNAMED: "Changed, and not named"} if now == UNNAMED else {}
            widgets.choose("Named rules", Field(visit, "named", lambda: now, put, now), options)


def name_rules(game: Game, rules: Rules) -> None:
    """Below the controls of the single rules."""
    visit, named, now = rules.visit, _named(game), _name_of(game, rules)
    key = visit.key("rules-name")

    def save(name: str) -> None:
        _chosen()[game.name] = name = named.save(name, read_pairs(rules.get()))
        visit.memory["rules-kept"] = name

    def submit() -> None:
        try:
            name = named.checked_name(st.session_state[key], read_pairs(rules.get()))
            if (taken := named.in_use(name)) and taken != now:
                visit.memory["rules-taken"] = name, taken
            else:
                save(name)
        except KnocklabError as error:
            visit.memory["rules-refused"] = str(error)

    def kept(name: str) -> str:
        told = ", ".join(rules_in_words(game, named.all()[name]))
        return f"“{name}” stands for {told}, for every visitor."

    if name := visit.memory.pop("rules-kept", None):
        st.session_state[key] = ""
        st.toast(plain(f"Every page now offers “{name}” under Named rules."))
    if read_only():
        return
    with st.form(f"{key}-form", border=False):
        st.text_input(  # not in the link: a name to save under
            "Name these rules",
            key=key,
            max_chars=MAX_NAME_LENGTH,
            placeholder="Sundays at home",
            help="Every page then offers them.",
        )
        st.form_submit_button("Keep the rules", on_click=submit)
    if refusal := visit.memory.pop("rules-refused", None):
        st.error(plain(refusal))
    if asked := visit.memory.pop("rules-taken", None):
        confirm("Replace the named rules?", kept(asked[1]), "Replace them", partial(save, asked[0]))
    if now.strip() and st.button(plain(f"Forget the name “{now}”"), type="tertiary"):
        consequence = f"{kept(now)} The rules stay set on this page."
        confirm("Forget the name?", consequence, "Forget it", partial(named.delete, now))
