"""Beside a Dix table: beliefs and how far they hold, exact values, and the points so far."""

from functools import partial

import streamlit as st

from knocklab.games.dix.house_rules import ALL_POINTS, BID_STEP
from knocklab.games.dix.notation import View, beliefs, worlds
from knocklab.games.dix.rules import DECK, points_needed
from knocklab.games.dix.solver.values import card_values, ending_of
from knocklab.games.tricks import SEAT_NAMES
from knocklab.kit import Snapshot, spoken
from knocklab.kit.board import Panel
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.charts import show
from knocklab_dashboard.display.text import compiling, say
from knocklab_dashboard.figures.panel import Panel as Chart
from knocklab_dashboard.games.dix import figures
from knocklab_dashboard.games.dix.calibration import Calibration
from knocklab_dashboard.games.tricks import drawing
from knocklab_dashboard.games.tricks.holders import Holders, pick_observer
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.table.thinking import attend

CALIBRATION_DEALS, CALIBRATION_SECONDS = 60, 15.0
FEWEST_DEALS = 10  # for an interval that means something

_card_values = st.cache_data(max_entries=256, show_spinner="Solving")(card_values)


def _show_calibration(work: Calibration) -> None:
    if (deals := work.deals) < FEWEST_DEALS:
        return
    caption = (
        f"Belief against truth over {deals} deals between these strategies, with 95% intervals. "
        "Sound beliefs lie on the diagonal."
    )
    drawn = figures.calibration_plot(work.rows(deals))
    show(Chart("Are the beliefs right?", caption, drawn), "truth")
    st.caption(caption)


def _beliefs(now: Snapshot, viewer: int | None) -> None:
    seat = pick_observer(viewer)
    with st.container(), compiling():
        chances, count = beliefs(now.state, seat, {}), worlds(now.state, seat)
    ordered = {card: chances[card] for card in drawing.in_order(chances, DECK.ranks)}
    Holders(now, seat, ordered).show(open_handed=viewer is None)
    field = widgets.member(current().fields("open"), "calibration")
    if (fold := widgets.fold("Are the beliefs right?", field, type="compact")).open:
        with fold:
            strategies = tuple(sorted(side.text for side in now.sides[:2]))
            work = partial(Calibration, strategies, CALIBRATION_DEALS)
            attend(strategies, work, CALIBRATION_SECONDS, _show_calibration)
            st.caption(
                f"Deals of the unseen cards that fit what {SEAT_NAMES[seat]} knows now: "
                f"{count:,}. The beliefs weigh them by the bids, the trump and low play."
            )


def _exact_values(now: Snapshot, seat: int) -> None:
    view: View = now.views[seat]
    team, declares = seat % 2, seat % 2 == (view.declarer or 0) % 2
    finals = {}
    for card, value in _card_values(ending_of(now.state)).items():
        first_team = view.points[0] + value
        finals[DECK.name(card)] = ALL_POINTS - first_team if team else first_team
    needed = points_needed(view.contract)
    needed = needed if declares else ALL_POINTS - needed + BID_STEP
    sentence = (
        f"With all hands open and best play, {drawing.team(now, seat)} end with "
        f"{max(finals.values())}. They need {needed} to {'make' if declares else 'defeat'} the bid."
    )
    values = {spoken(card): finals[card] for card in drawing.in_order(finals, DECK.ranks)}
    say(sentence)
    show(Chart("Each card's exact value", sentence, figures.value_bars(values, needed)), "values")


def _values(now: Snapshot, viewer: int | None) -> None:
    if now.seat is None or now.views[0].bidding:
        say("Each card's exact value shows while the cards are played.")
    else:
        _exact_values(now, now.seat)
    teams = [drawing.team(now, team) for team in range(2)]
    lines = figures.points_by_trick(now.views[0].points_by_trick, teams)
    show(Chart("Points by trick", "What each team has taken.", lines), "points-by-trick")


PANELS = (Panel("beliefs", "Beliefs", _beliefs), Panel("values", "Values", _values, peeks=True))
