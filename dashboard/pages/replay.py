"""One deal, a decision at a time, with its seatings side by side."""

import streamlit as st

from dashboard.games import board_of
from dashboard.parts import controls
from dashboard.parts.answers import compiling, held_back, kept_rounds, offer, warn_if_outdated
from dashboard.parts.context import read_only
from dashboard.parts.opening import linked_matchup, opening, pick_stored, publish
from dashboard.parts.sharing import copy_link
from dashboard.parts.text import lead, say
from dashboard.parts.visit import arrive, go
from engine.lab.replays import Recording, parting_step, record, swing_names, swings_caption
from engine.model.errors import InputError
from engine.model.experiment import Experiment
from engine.model.game import Game
from engine.model.limits import MAX_SEED
from engine.model.request import Request

SWINGS = 20
LAYOUTS = {"both": "Side by side", "one": "One seating"}


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.pair)


@st.cache_resource(max_entries=32, show_spinner=False)
def recorded(_experiment: Experiment, specification: str, *where: int) -> Recording:
    return record(_experiment, *where)


def pick_deal() -> int:
    key = visit.key("deal")
    st.session_state.setdefault(key, visit.integer("deal"))
    kept = kept_rounds(experiment, matchup)
    if kept is not None and len(kept):
        names = swing_names(kept, game.unit, SWINGS)
        swing = visit.key(f"swing-{matchup}")
        st.selectbox(
            "Biggest swings",
            names,
            None,
            names.__getitem__,
            swing,
            help=swings_caption(kept),
            on_change=lambda: st.session_state.update({key: st.session_state[swing] or 0}),
        )
    return int(st.number_input("Deal", 0, MAX_SEED, key=key, help="Any deal, stored or not."))


def pick_step(last: int, parting: int | None, key: str) -> int:
    linked = visit.integer("step") if deal == visit.integer("deal") else 0
    now = st.session_state.setdefault(key, min(linked, last))

    def jump(label: str, icon: str, step: int | None) -> None:
        st.button(
            label,
            icon=f":material/{icon}:",
            on_click=st.session_state.update,
            args=({key: step},),
            disabled=step is None or step == now or not 0 <= step <= last,
        )

    with st.container(horizontal=True):
        jump("Start", "first_page", 0)
        jump("Back", "chevron_left", now - 1)
        jump("Next", "chevron_right", now + 1)
        jump("End", "last_page", last)
        jump("First difference", "call_split", parting)
    return int(st.slider("Step", 0, max(last, 1), key=key, label_visibility="collapsed"))


def sentence(recordings: dict[int, Recording], parting: int | None) -> str:
    first = experiment.matchups[matchup].labels[0]
    scores = [
        f"{each[-1].payoffs[seat]:+} from seat {seat + 1}" for seat, each in recordings.items()
    ]
    text = f"On deal {deal}, {first} scores {' and '.join(scores)}."
    if len(recordings) == 1:
        return text
    return f"{text} " + (
        f"The seatings part at step {parting}." if parting else "Both play out alike."
    )


def show(recording: Recording, step: int) -> dict[str, object]:
    """Returns the state of the game's own panels, for the link."""
    table = recording[min(step, len(recording) - 1)]
    board = board_of(game)
    story = "The round is dealt."
    if table.moves:
        move = table.moves[-1]
        story = f"Seat {move.seat + 1} ({table.strategies[move.seat]}) {board.describe(move)}."
    say(story + (" The round is over." if table.seat is None else ""))
    st.html(board.draw(table, None))
    return board.extras(table, visit) if hasattr(board, "extras") and not side_by_side else {}


visit = arrive("replay")
start = opening(visit, usual)
game, (experiment, matchup) = start.game, linked_matchup(visit, start)
with st.sidebar:
    controls.pick_game(visit, game)
    pick_stored(visit, game)
    matchup = controls.pick_matchup(experiment, matchup, visit.key("matchup"))
    if st.button("Change the strategies", icon=":material/tune:"):
        go("compare", visit.published or visit.query)
    deal = pick_deal()
    round = 0
    if experiment.whole_games:
        round = (
            st.number_input(
                "Round of the game", 1, None, visit.integer("round") + 1, key=visit.key("round")
            )
            - 1
        )
    layout = controls.toggle_between(
        "Show", LAYOUTS, visit.option("show", list(LAYOUTS)), visit.key("show")
    )
    side_by_side = layout == "both"
    rotation = visit.integer("rotation", end=experiment.rotations)
    if not side_by_side or experiment.rotations > 2:
        seats = {str(seat): str(seat + 1) for seat in range(experiment.rotations)}
        rotation = int(
            controls.toggle_between(
                "The first strategy's seat", seats, str(rotation), visit.key("seat")
            )
        )

st.title("Replay", anchor=False)
view: dict[str, object] = {
    "matchup": matchup or None,
    "deal": deal,
    "round": round or None,
    "rotation": rotation or None,
    "show": None if side_by_side else layout,
}
warn_if_outdated(visit, experiment)
if read_only() and not start.stored:
    raise InputError("This Knocklab is read-only, so it replays stored experiments only. Pick one.")
if held_back(visit, [experiment]) and not start.stored:
    publish(visit, experiment, **view, step=visit.integer("step") or None)
    offer(visit, "This store does not have the link's experiment. Replaying plays one deal of it.")
else:
    rotations = sorted({rotation, (rotation + side_by_side) % experiment.rotations})
    with compiling():
        specification = experiment.model_dump_json()
        recordings = {
            r: recorded(experiment, specification, matchup, deal, r, round) for r in rotations
        }
    parting = parting_step(list(recordings.values()))
    heading = st.container(horizontal=True, vertical_alignment="center")
    last = max(len(recording) for recording in recordings.values()) - 1
    step = pick_step(last, parting, visit.key(f"step-{matchup}-{deal}-{round}-{last}"))
    with heading:
        lead(sentence(recordings, parting))
    grid = st.grid(len(recordings), min_column_width=360)
    for rotation, recording in recordings.items():
        with grid.container():
            if recording[0].round < round:
                st.caption(f"This game ends with round {recording[0].round + 1}.")
            view |= show(recording, step)
            has_more = side_by_side and hasattr(board_of(game), "extras")
            if has_more and st.button("Analyse this seating", visit.key(f"analyse-{rotation}")):
                go("replay", visit.published, show="one", rotation=rotation)
    publish(visit, experiment, **view, step=step or None)
    with heading:
        copy_link(visit, short=start.stored)
