"""What a first visit is told."""

import streamlit as st

from knocklab.model.request import FORMS
from knocklab.questions.kinds import kind_named
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls.widgets import anchor
from knocklab_dashboard.navigation.visit import invitation

QUESTIONS = {
    "When should I knock?": "knock",
    "Does knocking early pay?": "compare",
    "Can I beat the computer?": "play",
}
LONGEST_NAME = 50


def _stored() -> dict[str, str]:
    """The latest answers, for a Knocklab that can work out no others."""
    latest = lab().several(list(lab().latest(len(QUESTIONS), list(FORMS))))
    links = {
        lab().name_of(each)[:LONGEST_NAME]: invitation(kind_named(each.kind).page, id=each.id)
        for each in latest
    }
    return links | {"Everything that is stored": invitation("experiments")}


def welcome() -> None:
    links = _stored() if read_only() else {text: invitation(it) for text, it in QUESTIONS.items()}
    st.html(
        '<div class="welcome"><p><b>Knocklab</b> plays a card game a million times, to show which '
        "way of playing wins and how sure that is.</p><p>"
        f"{'This one shows stored answers:' if read_only() else 'Change anything, or ask:'} "
        f"{' '.join(map(anchor, links, links.values()))}</p></div>"
    )
