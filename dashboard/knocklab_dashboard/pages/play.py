"""Play a whole game against any strategies, with hints and a review."""

import secrets
from urllib.parse import parse_qs, urlencode

import streamlit as st

from knocklab.kit.board import Panel
from knocklab.lab.links import Query
from knocklab.lab.planning import planned
from knocklab.model.limits import MAX_PLAYER_LENGTH
from knocklab.model.request import DEFAULT_SEED, Request
from knocklab.play.table.human_game import HumanGame, actions_in, actions_text
from knocklab.play.table.snapshot import Snapshot
from knocklab.questions.review.question import Reviewing, table_link
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.strategy_fields import seat_field
from knocklab_dashboard.display.text import compiling, plain, say, warn_if_untrained
from knocklab_dashboard.games import board_of
from knocklab_dashboard.navigation.visit import Visit, current
from knocklab_dashboard.runs import own_games
from knocklab_dashboard.runs.sharing import copy_link
from knocklab_dashboard.table import assumptions, layout, sheet
from knocklab_dashboard.table.playing import HINT, NEW_GAME, NEXT_ROUND, show_table
from knocklab_dashboard.table.review import show_review

NEW_DEALS = 10**9
# The keys that a game under way depends on.
SETTING = ("game", "players", "rule", "seat", "s", "seed", "player")


def remember_name() -> None:
    st.session_state["player"] = visit.text("player") or ""


def pick_setting() -> None:
    settings.pick_game(visit, game)
    name = visit.field("player").then(remember_name)
    help = "Coach keeps your games under it."
    if widgets.text("Your name", name, max_chars=MAX_PLAYER_LENGTH, help=help):
        remember_name()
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
    rules, seed = settings.rules_in(setting, game), setting.integer("seed", DEFAULT_SEED)
    with setting.blaming():
        return Request.of(game=game.name, strategies=company, rules=rules, seed=seed, **length)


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
        visit.memory["moved"] = True


def ask_about_the_change() -> None:
    def undo() -> None:
        visit.change(**{key: setting.get(key) for key in SETTING}, begun=None)

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        say("This game goes on as it began. Your changes are for the next.")
        st.button("Start that now", on_click=new_game)
        st.button("Undo the changes", on_click=undo)


def played() -> Reviewing:
    keys = {"deal": deal, "seat": seat, "player": begun.text("player")}
    with visit.blaming():
        return Reviewing.at_table(request, **keys, moves=actions_text(human_game.actions))


def keep_game() -> None:
    """After the table has been sent, so that no click waits for the store."""
    if not (visit.memory.pop("moved", False) and human_game.actions):
        return
    if (stored := own_games.went_otherwise(question := played())) is None:
        own_games.keep(question, len(human_game.now.scores))
        return
    visit.memory["moved"] = True
    with notices.container(horizontal=True, vertical_alignment="center", border=True):
        say("A stored game of this deal went another way, so these moves are not stored.")
        widgets.link("Go to that game", "play", stored)
        st.button("Store these in its place", on_click=own_games.claim, args=(question.id,))


def store_as_mine() -> None:
    visit.memory["moved"] = True


def review(now: Snapshot, viewer: int | None) -> None:
    show_review(visit, played(), human_game, store_as_mine)


def take_a_seat() -> None:
    """For a link with no moves. With nothing asked for, an unfinished game goes on."""
    games, is_blank = own_games.stored_games(), visit.query.keys() <= {"game"}
    player = visit.text("player") or own_games.usual_player(games)
    visit.amend(player=player or None)
    if is_blank and (link := own_games.unfinished(games, game.name, player)):
        visit.query = link
        visit.memory.pop("blank", None)
        st.toast(plain("This game was left unfinished" + f" by {player}" * bool(player) + "."))
    elif is_blank:
        visit.amend(rule=list(game.showcase.play_rules))


visit = current()
game = settings.current_game(visit)
board = board_of(game)
# Once this tab knows a name, a deal without one comes from its own history.
if "deal" not in visit.query or not ("moves" in visit.query or "player" in st.session_state):
    take_a_seat()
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
        question = played()
        to_the_end = table_link(question.request, question.request.moves)
        widgets.link(label, "replay", to_the_end, round=last or None)
with heading:
    copy_link(visit)
left, right = layout.columns()
with left:
    at = f"{now.experiment.id} {deal} {seat} {now.round} {visit.text('moves')}"
    shown = show_table(human_game, at, act)
with right:
    with (notices := st.container()):
        if "begun" in visit.query:
            ask_about_the_change()
        warn_if_untrained(now.experiment)
    if visit.text("panel") == "review":  # which looks for the game in the store
        keep_game()
    own = HINT, Panel("review", "Review", review)
    seen = (panel for panel in board.panels if not panel.peeks)
    layout.show_panels(visit, [layout.GUIDE, layout.STORY, *own, *seen], shown, seat)
visit.show_address()
if visit.text("panel") != "review":
    keep_game()
