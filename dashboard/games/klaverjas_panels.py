"""What lies under a klaverjas replay: the Knowledge view, and exact values."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.games import klaverjas_figures, klaverjas_knowledge
from dashboard.games.klaverjas_words import hand_text, spoken
from dashboard.markup import table_html
from dashboard.parts.answers import compiling
from dashboard.parts.charts import show
from dashboard.parts.text import entry, lead, plain, say
from dashboard.parts.visit import Visit
from engine.games import find_game
from engine.games.klaverjas.beliefs import Mind
from engine.games.klaverjas.kripke import Model
from engine.games.klaverjas.listing import Listing
from engine.games.klaverjas.options import PRUNE, SEAT_NAMES, USUAL_PRUNE
from engine.games.klaverjas.questions import EXAMPLE, ask, read_question
from engine.games.klaverjas.remarks import story
from engine.games.klaverjas.values import card_values
from engine.games.tricks import SEATS
from engine.kernel.records import Record
from engine.lab.words import listed
from engine.model.errors import InputError
from engine.model.text import read_side
from engine.play.table import Table, whole_state

MOST_DRAWN = 30  # worlds in a graph


def _pick_mind(table: Table, first: int, key: str) -> Mind:
    sides = [read_side(find_game(table.experiment.game), label) for label in table.strategies]
    with st.container(horizontal=True, gap="medium"):
        seat = st.radio(
            "Seen from", range(SEATS), first, SEAT_NAMES.__getitem__, f"{key}-seat", horizontal=True
        )
        signallers = st.pills(
            "Known to signal",
            range(SEATS),
            selection_mode="multi",
            default=[seat for seat, side in enumerate(sides) if side.parameters.get("send")],
            format_func=SEAT_NAMES.__getitem__,
            key=f"{key}-signallers-{table.strategies}",
        )
    sensible = [seat for seat, side in enumerate(sides) if side.strategy != "random"]
    return Mind(whole_state(table), seat, *(sum(1 << s for s in x) for x in (signallers, sensible)))


def _pick_question(first: str, key: str) -> str:
    return st.text_input(
        "Ask what a player knows",
        first,
        max_chars=300,
        key=f"{key}-question",
        help="About a suit, trumps or a card, up to six levels deep: "
        "“Does West know that East does not know that South has the AH?”",
    )


def _answer(state: Record, text: str) -> None:
    try:
        question = read_question(text, int(state["seen"]["trump"]))
    except InputError as error:
        st.warning(plain(error))
        return
    found = ask(state, question)
    say(
        f"{'Yes' if found.answer else 'No'}. What it would have to know is true in "
        f"{found.true_in:,} of {SEAT_NAMES[question.seat]}'s {found.worlds:,} "
        f"world{'s' * (found.worlds > 1)}."
    )


@st.cache_data(max_entries=2000, show_spinner=False)
def _count(model: Model) -> int:
    return model.count()


def _counts(mind: Mind, key: str) -> None:
    states = story(mind.state)
    counts = {
        f"{SEAT_NAMES[mind.seat]}'s": [Mind(state, mind.seat).worlds for state in states],
        "For all four": [_count(Model.of(state["seen"])) for state in states],
    }
    show(klaverjas_figures.falling_worlds(counts), f"{key}-counts")


def _sure(mind: Mind, key: str) -> None:
    if not (chances := mind.knowledge.trick_chances()):
        st.caption("They show while the cards are played.")
        return
    sure = list(map(spoken, mind.sure_cards()))
    cards = listed(sure, 8) if sure else "No card"
    say(f"{cards} will win in every world that {SEAT_NAMES[mind.seat]} holds possible.")
    shares = {spoken(card): 100 * share for card, share in chances.items()}
    texts = [
        f"{share:.0f}%" if share % 100 == 0 else f"{np.clip(share, 1, 99):.0f}%"
        for share in shares.values()
    ]
    bars = klaverjas_figures.card_bars(shares, "Worlds in which it wins (%)", texts)
    show(bars.update_yaxes(range=[0, 108]), f"{key}-sure")


def _graph(mind: Mind, trump: str | None, key: str) -> None:
    name = SEAT_NAMES[mind.seat]
    if mind.worlds > MOST_DRAWN:
        st.caption(f"It is drawn once {name} has {MOST_DRAWN} worlds or fewer.")
        return
    prune = st.slider(
        "Drop worlds lighter than",
        0.0,
        1.0,
        USUAL_PRUNE,
        0.05,
        key=f"{key}-prune",
        help=PRUNE.help,
    )
    listing, weights, sure = mind.listed(prune)
    if is_whole := _count(Model.of(mind.view)) <= MOST_DRAWN:
        others = Listing.of(Model.of(mind.view)).hands
        others = others[others[:, mind.seat] != mind.view["hand"]]
        listing = Listing(np.concatenate([listing.hands, others]))
        weights = np.concatenate([weights, np.zeros(len(others))])
    hands = pd.DataFrame(listing.hands, columns=SEAT_NAMES).map(hand_text, trump=trump)
    kept = (weights >= prune) & (weights > 0)
    worlds = pd.DataFrame(
        {
            "text": [
                "<br>".join(f"{s}: {h}" for s, h in row.items()) for _, row in hands.iterrows()
            ],
            "weight": weights,
            "kept": kept,
            "real": (listing.hands == mind.state["hands"]).all(axis=1),
        }
    )
    wins = f" Sure to win in those: {listed(list(map(spoken, sure)), 8)}." if sure else ""
    say(f"{name} keeps {kept.sum()} of its {mind.worlds} worlds.{wins}")
    relations = {s: listing.relation(s) for s in range(SEATS) if is_whole or s != mind.seat}
    grid = st.grid(2, min_column_width=320)
    with grid.container():
        show(klaverjas_figures.world_graph(worlds, relations), f"{key}-graph")
    with grid.container(height=420, border=False):
        hands.insert(0, "", range(1, len(hands) + 1))
        hands["Weight"] = [f"{weight:.0%}" for weight in weights / weights.sum()]
        st.html(table_html(hands, index=False))
    scope = "This is the whole model" if is_whole else f"These worlds all look alike to {name}"
    st.caption(
        f"{scope}. A player cannot tell apart the worlds along its line. The star is the real "
        f"deal. Size is weight, and an open mark is a world that {name} drops or rules out."
    )


@st.cache_data(max_entries=256, show_spinner="Solving")
def _card_values(_state: Record, fields: bytes) -> dict[int, int]:
    return card_values(_state)


def _values(table: Table, state: Record, key: str) -> None:
    if table.seat is None or not state["seen"]["trump"]:
        st.caption("They show while the cards are played.")
        return
    sign = -1 if table.seat % 2 else 1
    values = {spoken(c): sign * value for c, value in _card_values(state, state.tobytes()).items()}
    texts = [f"{value:+}" for value in values.values()]
    show(klaverjas_figures.card_bars(values, "Score difference (points)", texts), f"{key}-values")
    st.caption(f"For {SEAT_NAMES[table.seat]}, with all hands open and best play.")


def extras(table: Table, visit: Visit) -> dict[str, object]:
    key, first = visit.key("extras"), visit.integer("seen", end=SEATS)
    st.subheader("Knowledge", anchor=False)
    mind, trump = _pick_mind(table, first, key), table.view(0).trump
    name = SEAT_NAMES[mind.seat]
    with compiling():
        worlds, hints = mind.worlds, klaverjas_knowledge.hints(mind)
    lead(f"{name} knows every hand." if worlds == 1 else f"{name} has {worlds:,} possible worlds.")
    if mind.unseen:
        st.html(klaverjas_knowledge.whereabouts(mind, trump))
        st.caption(klaverjas_knowledge.LEGEND)
    with st.container(border=True):
        question = _pick_question(visit.text("ask") or EXAMPLE, key)
        _answer(mind.state, question)
    grid = st.grid(2, min_column_width=340)
    with grid.card("Leads and signals, two levels deep"):
        for hint, thought in hints.items():
            entry(hint, thought, [])
        if not hints:
            st.caption("No card has hinted at anything yet.")
    with grid.card("Worlds through the deal"):
        _counts(mind, key)
    with grid.card("Cards that win the trick"):
        _sure(replace(mind, seat=table.seat or 0), key)
    with grid.card("The exact value of each card"):
        _values(table, mind.state, key)
    with st.container(border=True):
        st.markdown("**The Kripke model**")
        _graph(mind, trump, key)
    return {"seen": mind.seat or None, "ask": None if question == EXAMPLE else question}
