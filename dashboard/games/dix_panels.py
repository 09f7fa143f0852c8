"""What lies under a Dix replay: beliefs, exact values, points, and how far beliefs hold."""

import pandas as pd
import streamlit as st

from dashboard.games import cards, dix_figures, tricks
from dashboard.games.dix_calibration import calibration
from dashboard.parts.charts import show
from dashboard.parts.visit import Visit
from engine.games.dix.notation import View, beliefs, worlds
from engine.games.dix.options import ALL_POINTS, BID_STEP
from engine.games.dix.rules import DECK, points_needed
from engine.games.dix.values import card_values, ending_of
from engine.games.tricks import SEATS
from engine.play.table import Table, whole_state

CALIBRATION_DEALS = 60

_calibration = st.cache_data(max_entries=16, show_spinner="Playing deals")(calibration)
_card_values = st.cache_data(max_entries=256, show_spinner="Solving")(card_values)


def _name(seat: int) -> str:
    return f"Seat {seat + 1}"


def _beliefs(table: Table, seat: int, key: str) -> None:
    state = whole_state(table)
    if not (chances := beliefs(state, seat, {})):
        st.caption("No card is hidden any more.")
        return
    order = tricks.in_order(chances, DECK.ranks)
    frame = pd.DataFrame({cards.spoken(card): chances[card] for card in order}).drop(seat)
    others = {other: table.view(other).hand for other in frame.index}
    holders = {cards.spoken(card): _name(other) for other, hand in others.items() for card in hand}
    show(dix_figures.belief_map(frame.rename(_name), holders), f"{key}-beliefs")
    st.caption(
        f"Deals of the unseen cards that fit what it knows: {worlds(state, seat):,}. The shade "
        "also weighs the bids, the trump and low play. A dot marks the real holder."
    )


def _values(table: Table, key: str) -> None:
    if table.seat is None or table.view().bidding:
        st.caption("They show while the cards are played.")
        return
    view: View = table.view()
    team, declares = view.seat % 2, view.seat % 2 == (view.declarer or 0) % 2
    finals = {}
    for card, value in _card_values(ending_of(whole_state(table))).items():
        first_team = view.points[0] + value
        finals[DECK.name(card)] = ALL_POINTS - first_team if team else first_team
    needed = points_needed(view.contract)
    needed = needed if declares else ALL_POINTS - needed + BID_STEP
    values = {cards.spoken(card): finals[card] for card in tricks.in_order(finals, DECK.ranks)}
    show(dix_figures.value_bars(values, needed), f"{key}-values")
    st.caption(
        f"For {_name(view.seat).lower()}, with all hands open and best play. "
        f"{needed} {'makes' if declares else 'defeats'} the contract."
    )


def extras(table: Table, visit: Visit) -> dict[str, object]:
    key, first = visit.key("extras"), visit.integer("seen", end=SEATS)
    with st.container(border=True):
        st.markdown("**Who holds what?**")
        seat = st.radio("Whose belief", range(SEATS), first, _name, f"{key}-seat", horizontal=True)
        _beliefs(table, seat, key)
    grid = st.grid(2, min_column_width=340)
    with grid.card("The exact value of each card"):
        _values(table, key)
    with grid.card("Points by trick"):
        show(dix_figures.points_by_trick(table.view(0).points_by_trick), f"{key}-points")
    fold = st.expander("Are the beliefs right?", key=f"{key}-calibration", on_change="rerun")
    if fold.open:
        with fold:
            rows = _calibration(sorted(table.strategies[:2]), CALIBRATION_DEALS)
            show(dix_figures.calibration_plot(rows), f"{key}-calibration-plot")
            st.caption(
                f"Belief against truth over {CALIBRATION_DEALS} deals between these strategies, "
                "with 95% intervals. Sound beliefs lie on the diagonal."
            )
    return {"seen": seat or None}
