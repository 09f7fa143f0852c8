"""Beside a klaverjas table: one player's worlds and signals, questions, and the cards' worth."""

from collections.abc import Iterable

import numpy as np
import streamlit as st

from knocklab.games.klaverjas.deck import RANKED
from knocklab.games.klaverjas.knowledge.answers import ruled_out
from knocklab.games.klaverjas.knowledge.beliefs import Mind
from knocklab.games.klaverjas.knowledge.remarks import story
from knocklab.games.klaverjas.solver.values import card_values
from knocklab.games.klaverjas.strategies.signals.endgame import PRUNE, USUAL_PRUNE
from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.kit import Record, Snapshot, members, spoken
from knocklab.kit.board import Panel
from knocklab.verdicts.words import listed
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.charts import show
from knocklab_dashboard.display.text import compiling, entry, plain, say
from knocklab_dashboard.figures.panel import Panel as Chart
from knocklab_dashboard.games.klaverjas import figures, signals, worlds
from knocklab_dashboard.games.klaverjas.asking import show_questions
from knocklab_dashboard.games.klaverjas.order import in_order
from knocklab_dashboard.games.tricks.holders import Holders, percent, pick_observer
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.table import component


def _spoken(card: int) -> str:
    return spoken(RANKED.name(card))


def _bits(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in set(seats))


def _pick_mind(now: Snapshot, viewer: int | None) -> Mind:
    seat = pick_observer(viewer)
    field = current().fields("signallers", list(map(str, signals.signallers(now))))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Known to signal", width="content")
        names = {str(seat): name for seat, name in enumerate(SEAT_NAMES)}
        signallers = widgets.choose_several(
            "Known to signal", field, names, row=True, label_visibility="collapsed"
        )
    sensible = (seat for seat, side in enumerate(now.sides) if side.strategy != "random")
    return Mind(now.state, seat, _bits(map(int, signallers)), _bits(sensible))


def _holders(now: Snapshot, mind: Mind) -> Holders:
    chances = {RANKED.name(card): mind.chances[:, card].tolist() for card in members(mind.unseen)}
    order = in_order(chances, now.views[0].trump)
    return Holders(now, mind.seat, {card: chances[card] for card in order})


def _graph(now: Snapshot, mind: Mind, open_handed: bool) -> None:
    name, trump, picture = SEAT_NAMES[mind.seat], now.views[0].trump, st.container()
    field, help = current().field("prune", USUAL_PRUNE), plain(PRUNE.help)
    prune = widgets.slider("Drop worlds lighter than", field, 0.0, 1.0, step=0.05, help=help)
    listing, weights, sure = mind.listed(prune)
    certain = np.bitwise_and.reduce(listing.hands)
    doubted = [seat for seat in range(SEATS) if (listing.hands[:, seat] != certain[seat]).any()]
    drawn = [
        worlds.World(
            {s: tuple(in_order(RANKED.names(int(hands[s] & ~certain[s])), trump)) for s in doubted},
            share=weight / weights.sum(),
            kept=weight >= prune,
            real=open_handed and bool((hands == mind.state["hands"]).all()),
        )
        for hands, weight in zip(listing.hands, weights, strict=True)
    ]
    with picture:
        component.still(worlds.graph_html(drawn), "kripke")
    wins = f" Sure to win in those: {listed(list(map(_spoken, sure)), 8)}." if sure else ""
    real = " The bold one is the real deal." * open_handed
    st.caption(
        "A box is a world, with the cards in doubt and its weight. A line joins those that a "
        f"player cannot tell apart.{real} {name} keeps {sum(world.kept for world in drawn)}, and "
        f"drops any dashed ones.{wins}"
    )


def _worlds(now: Snapshot, viewer: int | None) -> None:
    mind = _pick_mind(now, viewer)
    name = SEAT_NAMES[mind.seat]
    with st.container(), compiling():
        counts = [Mind(state, mind.seat).worlds for state in story(mind.state)]
        change = ruled_out(mind.state, mind.seat)
    left = f"has {mind.worlds:,} possible worlds" if mind.worlds > 1 else "knows every hand"
    say(f"{name} {left}. {change}")
    component.still(worlds.falling_html(counts), "falling", worlds.STYLE)
    if 1 < mind.worlds <= worlds.MOST_DRAWN:
        _graph(now, mind, open_handed=viewer is None)
    else:
        _holders(now, mind).show(open_handed=viewer is None)


def _signals(now: Snapshot, viewer: int | None) -> None:
    mind = _pick_mind(now, viewer)
    with st.container(), compiling():
        hints = signals.hints(mind)
    for hint, thought in hints.items():
        entry(hint, thought, [])
    if not hints:
        say("No lead or discard has hinted at anything yet.")


def _sure(mind: Mind) -> None:
    sure = list(map(_spoken, mind.sure_cards()))
    cards = listed(sure, 8) if sure else "no card"
    name = SEAT_NAMES[mind.seat]
    say(sentence := f"Sure to win the trick, in all of {name}'s worlds: {cards}.")
    shares = {_spoken(card): share for card, share in mind.trick_chances().items()}
    bars = figures.card_bars(
        {card: 100 * share for card, share in shares.items()},
        "Worlds won (%)",
        [f"{percent(share)}%" for share in shares.values()],
    )
    show(Chart("Cards that win the trick", sentence, bars.update_yaxes(range=[0, 115])), "sure")


@st.cache_data(max_entries=256, show_spinner="Solving")
def _card_values(_state: Record, fields: bytes) -> dict[int, int]:
    return card_values(_state)


def _values(now: Snapshot, viewer: int | None) -> None:
    if now.seat is None or not now.views[0].trump:
        say("They show while the cards are played.")
        return
    if viewer not in (None, now.seat):  # the leader's cards are hidden
        say("This trick is over. Your cards' chances show on your turn.")
        return
    _sure(Mind(now.state, now.seat).knowledge)
    if viewer is None:
        sign, exact = -1 if now.seat % 2 else 1, _card_values(now.state, now.key)
        values = {_spoken(card): sign * value for card, value in exact.items()}
        side = f"{SEAT_NAMES[now.seat]}'s side"
        say(sentence := f"How far {side} ends ahead, with all hands open and best play.")
        texts = [f"{value:+}" for value in values.values()]
        bars = figures.card_bars(values, "Points", texts)
        show(Chart("Each card's exact value", sentence, bars), "values")


PANELS = (
    Panel("worlds", "Worlds", _worlds),
    Panel("signals", "Signals", _signals),
    Panel("ask", "Ask", show_questions),
    Panel("values", "Cards", _values),
)
