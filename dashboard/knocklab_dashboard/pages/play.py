"""Play a whole game against any strategies, with hints and a review."""

import secrets
from urllib.parse import parse_qs, urlencode

import streamlit as st

from knocklab.lab.links import Query, query_of
from knocklab.lab.planning import planned
from knocklab.model.request import Request
from knocklab.play.table.human_game import HumanGame, actions_in, actions_text
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.strategy_fields import seat_field
from knocklab_dashboard.display.text import compiling, say, warn_if_untrained
from knocklab_dashboard.games import board_of
from knocklab_dashboard.navigation.visit import Visit, current, invitation, with_keys
from knocklab_dashboard.runs.sharing import copy_link
from knocklab_dashboard.table import assumptions, layout, sheet
from knocklab_dashboard.table.board import Panel
from knocklab_dashboard.table.playing import HINT, NEW_GAME, NEXT_ROUND, show_table
from knocklab_dashboard.table.review import show_review

NEW_DEALS = 10**9
SETTING = ("game", "players", "rule", "seat", "s")  # the keys that a game under way depends on


def pick_setting() -> None:
    settings.pick_game(visit, game)
    players = settings.pick_players(game, visit.field("players", game.sides[0]))
    settings.pick_rules(visit, game)
    places = {str(seat): game.seat_name(seat) for seat in range(players * game.seats_per_side)}
    widgets.toggle_between("Your seat", visit.field("seat", 0), places)
    sides = visit.fields("s", [game.showcase.assumed_strategy])
    labels = ["Your partner", *(f"Opponent {number}" for number in range(1, players))]
    if players == 2:
        labels[1] = "Opponent" if game.seats_per_side == 1 else "Opponents"
    with st.container():
        for side in range(game.seats_per_side == 1, players):
            with st.container(border=True):
                pickers.pick_strategy(game, labels[side], seat_field(sides, side))


def setting_in_force() -> Query:
    """A game under way keeps the setting that it began with: the link holds that as `begun`."""
    asked = urlencode({key: visit.query[key] for key in SETTING if key in visit.query}, doseq=True)
    begun = visit.text("begun") or visit.memory.get("setting", asked)
    visit.memory["setting"] = begun = begun if visit.text("moves") else asked
    visit.amend(begun=None if begun == asked else begun)
    return parse_qs(begun)


def request_for(setting: Visit) -> Request:
    """The first side is the person's own: a partner, where the game has one."""
    players = int(setting.option("players", list(map(str, game.sides))))
    sides = setting.fields("s", [game.showcase.assumed_strategy])
    company = [seat_field(sides, side).get() for side in range(players)]
    length = {"games": 1} if game.whole_game else {}
    rules = settings.rules_in(setting, game)
    with setting.blaming():
        return Request.of(game=game.name, strategies=company, rules=rules, **length)


def resumed() -> HumanGame:
    """The game that the link describes. The last redraw's goes on, if it leads there."""
    experiment, actions = planned(request), actions_in(visit.text("moves") or "")
    key, human_game = visit.memory.get("game", (None, None))
    if (
        key != (experiment.id, deal, seat)
        or human_game.actions != actions[: len(human_game.actions)]
    ):
        human_game = HumanGame(experiment, deal, seat)
    visit.memory.pop("game", None)  # a redraw that overtakes this one must not share it
    human_game.go_on(actions[len(human_game.actions) :], visit.integer("round"))
    visit.memory["game"] = (experiment.id, deal, seat), human_game
    found: HumanGame = human_game
    return found


def new_game() -> None:
    visit.change(
        deal=secrets.randbelow(NEW_DEALS), moves=None, round=None, reviewed=None, begun=None
    )


def act(action: str) -> None:
    if action == NEW_GAME:
        new_game()
    elif action == NEXT_ROUND:
        visit.change(round=now.round + 1)
    else:
        visit.change(moves=actions_text([*actions_in(visit.text("moves") or ""), action]))


def ask_about_the_change() -> None:
    def undo() -> None:
        visit.change(**{key: setting.get(key) for key in SETTING}, begun=None)

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        say("This game goes on as it began. Your changes are for the next.")
        st.button("Start that now", on_click=new_game)
        st.button("Undo the changes", on_click=undo)


def in_replay(round: int) -> Query:
    played = {"deal": deal, "round": round or None, "seat": seat, "moves": visit.text("moves")}
    return with_keys(query_of(request), **played)


def review(now: Snapshot, viewer: int | None) -> None:
    if not (finished := len(now.scores)):
        say("When the round is over, each of your decisions is judged here.")
        return
    round = finished - 1
    if finished > 1:
        rounds = {str(number): f"Round {number + 1}" for number in range(finished)}
        field = visit.field("reviewed", round)
        round = int(widgets.choose("Round", field, rounds, label_visibility="collapsed"))
    show_review(
        human_game.decisions(round),
        assumptions.at_table(visit, now, seat),
        lambda step: invitation("replay", in_replay(round), step=step, panel="advice"),
    )


visit = current()
game = settings.current_game(visit)
board = board_of(game)
if visit.query.keys() <= {"game"}:
    visit.amend(rule=list(game.showcase.play_rules))
with st.sidebar:
    pick_setting()
heading = layout.heading("Play")
lab().database.check_writable()
deal = visit.integer("deal", secrets.randbelow(NEW_DEALS))
visit.amend(deal=deal)
with heading:  # a game that breaks down still offers a new one
    headline, replay_link = st.container(), st.container(width="content")
    st.button("New game", icon=":material/refresh:", on_click=new_game)
setting = setting_in_force()
begun = Visit("play", setting, visit.as_linked)
seat, request = begun.integer("seat"), request_for(begun)
with st.container(), visit.blaming(), compiling():
    human_game = resumed()
now = human_game.now
with st.sidebar:
    in_use = bool(visit.query.keys() & set(assumptions.KEYS))
    if (drawer := widgets.drawer("What hints assume", visit.field("hints"), in_use)).open:
        with drawer:
            assumptions.pick_assumptions(visit, game, now, seat)

with headline:
    your_turn = f"Round {now.round + 1}: your turn." if game.whole_game else "Your turn."
    layout.lead_with_setting(sheet.result(now) if now.seat is None else your_turn, now)
with replay_link:
    if now.scores:
        last = len(now.scores) - 1
        label = f"Replay round {last + 1}" if game.whole_game else "Replay this game"
        widgets.link(label, "replay", in_replay(last))
with heading:
    copy_link(visit)
left, right = layout.columns()
with left:
    at = f"{now.experiment.id} {deal} {seat} {now.round} {visit.text('moves')}"
    shown = show_table(human_game, at, act)
with right:
    with st.container():
        if "begun" in visit.query:
            ask_about_the_change()
        warn_if_untrained(now.experiment)
    own = HINT, Panel("review", "Review", review)
    seen = (panel for panel in board.panels if not panel.peeks)
    layout.show_panels(visit, [layout.GUIDE, layout.STORY, *own, *seen], shown, seat)
