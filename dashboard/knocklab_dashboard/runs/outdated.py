"""A stored answer that this Knocklab cannot work out the same way, and the way on from it."""

from typing import Any

import streamlit as st

from knocklab.games import GAMES
from knocklab.lab import asking
from knocklab.lab.question import Question
from knocklab.model.errors import InputError
from knocklab.model.planning import request_for
from knocklab.model.request import FORMS
from knocklab.questions.kinds import kind_named
from knocklab.store.entries import Entry
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.navigation.visit import Visit, go


def _asked_now(entry: Entry) -> Question[Any] | None:
    try:
        if entry.is_experiment:
            return kind_named(entry.kind)(request_for(GAMES[entry.game], entry.experiment))
        request = FORMS[entry.kind].model.model_validate_json(entry.specification)
        return kind_named(entry.kind)(request)
    except InputError:
        return None


def offer_anew(visit: Visit, game: str) -> None:
    widgets.link("Ask something new", visit.place, game=game if game in GAMES else None)


def say_why(entry: Entry) -> None:
    """Above such an answer."""
    if entry.game not in GAMES and (game := lab().game(entry.game)):
        mend = "To play more of it, install it or start Knocklab with --plugin and its folder."
        st.info(plain(f"{game.title} is not loaded, so this is shown as it was stored. {mend}"))
        return
    question = _asked_now(entry) if entry.game in GAMES else None
    if question is None:
        st.info("This is shown as it was stored: this Knocklab cannot work it out the same way.")
        return
    playing = (each for each in GAMES[entry.game].strategies if each.name in entry.strategies)
    files = " or ".join(dict.fromkeys(each.file.name for each in playing if each.file))
    changed = f"{files}, or a file that it reads," if files else "The game or a strategy"
    st.info(plain(f"{changed} has changed since this was worked out. These are the old numbers."))
    if st.button("Run the new version", type="primary", disabled=read_only()):
        asking.start(lab(), question)
        go(question.page, question.link)
