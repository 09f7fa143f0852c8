"""The games that people have played here: storing them as they grow, and finding them again."""

import streamlit as st

from knocklab.games import GAMES
from knocklab.lab import asking
from knocklab.lab.links import Query
from knocklab.model.errors import KnocklabError
from knocklab.play.table.human_game import actions_in
from knocklab.questions.review.answer import Reviewed, request_of
from knocklab.questions.review.lines import leads_to
from knocklab.questions.review.question import Reviewing, table_link
from knocklab_dashboard.context import lab
from knocklab_dashboard.display.text import plain


def stored_games() -> list[Reviewed]:
    """The latest first."""
    found = (entry for entry in lab().of_kind("review") if entry.game in GAMES)
    return [Reviewed(lab(), entry, Reviewing) for entry in found]


def usual_player(games: list[Reviewed]) -> str:
    """The name last used in this tab, or else in this store."""
    return str(st.session_state.get("player", games[0].played.player if games else ""))


def unfinished(games: list[Reviewed], game: str, player: str) -> Query | None:
    """The link of that player's latest game, if it can go on."""
    last = next((it for it in games if (it.game.name, it.played.player) == (game, player)), None)
    if last is None or last.review.ending or last.question is None:
        return None
    return table_link(last.played, last.played.moves)


def _own() -> set[str]:
    """The games that this tab has stored a move of."""
    own: set[str] = st.session_state.setdefault("own games", set())
    return own


def claim(id: str) -> None:
    _own().add(id)


def went_otherwise(question: Reviewing) -> Query | None:
    """The link of the stored game, if these moves would rewind one that was played elsewhere."""
    if question.id in _own() or (entry := lab().find(question.id)) is None:
        return None
    stored, moves = request_of(entry), question.request.moves
    if leads_to(actions_in(stored.moves), actions_in(moves)):
        return None
    return table_link(stored, stored.moves)


def keep(question: Reviewing, finished_rounds: int) -> None:
    """A store that fails must not end the game: its link still holds every move."""
    claim(question.id)
    try:
        was_judged, is_judged = question.keep(lab(), finished_rounds)
    except KnocklabError as error:
        st.toast(plain(f"This move was not stored. {error}"))
        return
    job = asking.job_for(lab(), question.id)
    if job and was_judged:
        job.wait()  # it has stored its last, and would not see this move
    if not is_judged:
        asking.start(lab(), question).is_quiet = True


def delete(id: str) -> None:
    """A review that nobody asked for must not stand in the way."""
    if job := asking.job_for(lab(), id):
        job.cancel()
        job.wait()
    lab().delete(id)
