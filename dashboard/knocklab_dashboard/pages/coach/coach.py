"""What a player's stored games show: the leaks, drills to mend them, and each game's review."""

import streamlit as st

from knocklab.lab import asking
from knocklab.lab.links import request_in
from knocklab.model.game import Game
from knocklab.model.request import ReviewRequest
from knocklab.questions.review.answer import Reviewed
from knocklab.questions.review.leaks import Leaks
from knocklab.questions.review.question import Reviewing
from knocklab.verdicts.words import counted
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import settings, widgets
from knocklab_dashboard.display.text import lead, plain, say
from knocklab_dashboard.navigation.visit import Field, current, go
from knocklab_dashboard.pages.coach.drills import show_drills
from knocklab_dashboard.pages.coach.games import show_games
from knocklab_dashboard.pages.coach.leaks import show_leaks
from knocklab_dashboard.pages.coach.one_game import draw, introduce
from knocklab_dashboard.runs import activity
from knocklab_dashboard.runs.own_games import stored_games, usual_player
from knocklab_dashboard.runs.waiting import answer, show_as_stored, start
from knocklab_dashboard.table import layout

VIEWS = {"leaks": "Your leaks", "drills": "Drills", "games": "Games"}


def pick_player(stored: list[Reviewed], game: Game) -> str:
    """With several names, the link always holds one: whoever played last may change."""
    names = {it.played.player: it.played.player or "No name" for it in stored}
    with_games = [it.played.player for it in stored if it.game is game] or list(names)
    if (usual := usual_player(stored)) not in with_games:
        usual = next(iter(with_games), usual)
    player = usual if (linked := visit.text("player")) is None else linked
    if len(names := names | {player: player or "No name"}) > 1:
        visit.amend(player=player)
        field = Field(visit, "player", lambda: player, lambda it: visit.amend(player=it), player)
        widgets.choose("Player", field.then(lambda: visit.amend(drill=None, answer=None)), names)
        st.session_state["player"] = player
    return player


def catch_up(games: list[Reviewed]) -> None:
    """Reviews that a restart broke off go on, one at a time. One that was cancelled stays so."""
    due = [(it, asking.job_for(lab(), it.id)) for it in games if not it.entry.done]
    for cause in {str(job.error) for _, job in due if job and job.error}:
        st.warning(plain(f"A game could not be reviewed. {cause}"))
    if job := next((job for _, job in due if job and job.running), None):
        activity.watch(job)
    elif question := next((it.question for it, job in due if not job and it.question), None):
        start(question)


def invite(leaks: Leaks) -> None:
    with st.container(key="coach-view"):
        say(
            "Your games are stored as you play, and every decision is judged. From those the coach "
            f"names your leaks, and gives you drills to mend them. {leaks.take_backs}"
        )
        if st.button(f"Play {leaks.game.title}", type="primary", disabled=read_only()):
            go("play", game=leaks.game.name)


def show_player() -> None:
    stored = stored_games()
    named = (it for it in stored if visit.text("player") in (None, it.played.player))
    if "game" not in visit.query and (last := next(named, None)):
        visit.amend(game=last.game.name)
    game = settings.current_game(visit)
    with st.sidebar:
        settings.pick_game(visit, game)
        player = pick_player(stored, game)
    own = [it for it in stored if it.played.player == player]
    games = [it for it in own if it.game is game]
    with st.container(key="notices"):
        if not read_only():
            catch_up(games)
        if earlier := sum(it.game is not game for it in own if it.entry.game == game.name):
            st.info(
                plain(f"{game.title} has been edited since {counted(earlier, 'game')} of yours. ")
                + "Those are under Games, and do not count towards your leaks."
            )
    heading = layout.heading("Coach")
    view = "leaks"
    if own:
        field = visit.field("view", view)
        view = widgets.toggle_between("Show", field, VIEWS, label_visibility="collapsed")
    leaks = Leaks(game, [(it.begun.date(), it.review) for it in games])
    if view == "games":
        show_games(heading, own)
    elif not leaks.rounds:
        with heading:
            lead(f"Play {game.title}, and the coach finds what costs you the most.")
        invite(leaks)
    elif view == "drills":
        show_drills(visit, heading, games, leaks)
    else:
        show_leaks(visit, heading, leaks, player)


def show_game() -> None:
    st.title("Coach", anchor=False)
    st.html(layout.STYLE)
    if visit.frozen:
        show_as_stored(visit, visit.frozen, draw)
        return
    with visit.blaming():
        question = Reviewing(request_in(ReviewRequest, visit.query))
    with st.sidebar:
        whose = {"game": [question.game.name], "player": [question.request.player]}
        widgets.link("All games", "coach", whose, view="games")
        widgets.link("Your leaks", "coach", whose)
    answer(visit, question, draw, label="Review it", introduce=lambda: introduce(question))


visit = current()
if visit.frozen or "s" in visit.query:
    show_game()
else:
    show_player()
