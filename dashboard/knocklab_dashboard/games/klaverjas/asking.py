"""Questions about knowledge: a box to type one in, and a builder that writes into it."""

import re

import streamlit as st

from knocklab.games.klaverjas.deck import DECK
from knocklab.games.klaverjas.knowledge.answers import answer
from knocklab.games.klaverjas.knowledge.questions import read_question
from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.kit import InputError, Snapshot, spoken
from knocklab.kit.card_words import SUIT_NAME
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.text import plain, say
from knocklab_dashboard.games.klaverjas.order import in_order
from knocklab_dashboard.navigation.visit import Field, current

ABOUT_OTHERS = [
    f"that {name} {verb} " for name in SEAT_NAMES for verb in ("knows", "does not know")
]
LINKS = ["who has", *(f"{link} {name} has" for name in SEAT_NAMES for link in ("that", "whether"))]
SUITS = [f"{no}{suit}" for suit in (*SUIT_NAME.values(), "trumps") for no in ("", "no ")]
THINGS = {suit: suit for suit in SUITS} | {
    f"the {card}": f"the {spoken(card)}" for card in in_order(DECK.names(DECK.all), None)
}
BUILT = re.compile(
    rf"Does (?P<knower>{'|'.join(SEAT_NAMES)}) know (?P<other>{'|'.join(ABOUT_OTHERS)}|)"
    rf"(?P<link>{'|'.join(LINKS)}) (?P<thing>{'|'.join(THINGS)})\?"
)


def _parts(text: str) -> dict[str, str] | None:
    return found.groupdict() if (found := BUILT.fullmatch(text)) else None


def _build(question: Field[str], knowers: list[str]) -> None:
    """It shows the question's parts. One that it cannot take apart gives way to the example."""
    parts = _parts(question.get()) or _parts(question.default) or {}

    def part(name: str) -> Field[str]:
        def put(_: str, value: str) -> str:
            return "Does {knower} know {other}{link} {thing}?".format(**parts | {name: value})

        return question.part(name, lambda _: parts[name], put, parts[name])

    choices = {
        "knower": ("Does", {name: f"{name} know" for name in (*knowers, parts["knower"])}),
        "other": ("About another's mind", {"": "–"} | {each: each for each in ABOUT_OTHERS}),
        "link": ("About a hand", {link: link for link in LINKS}),
        "thing": ("Suit or card", THINGS),
    }
    grid = st.grid(2, min_column_width=150)
    for name, (label, options) in choices.items():
        with grid.container():
            widgets.choose(label, part(name), options)


def show_questions(now: Snapshot, viewer: int | None) -> None:
    """In Play, only the person's own knowledge can be asked about."""
    visit, state = current(), now.state
    seat = visit.integer("seen", end=SEATS) if viewer is None else viewer
    own, left, partner = (SEAT_NAMES[(seat + steps) % SEATS] for steps in range(3))
    question = visit.field(
        "ask", f"Does {own} know that {left} knows that {partner} has no hearts?"
    )
    help = (
        "About a suit, trumps or a card, up to six levels deep: “Who has the A♠?”, or “Does West "
        "know that East does not know whether South has the A♥?”"
    )
    text = widgets.text_with_cards("Ask what a player knows", question, help=help)
    try:
        if text.strip():
            say(answer(state, read_question(text, int(state["seen"]["trump"]), seat), viewer))
    except InputError as error:
        st.warning(plain(error))
    with st.container(border=True):
        st.caption("Or build a question:")
        _build(question, list(SEAT_NAMES) if viewer is None else [own])
