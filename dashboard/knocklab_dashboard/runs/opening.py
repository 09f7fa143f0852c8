"""The answer that a link means: a stored one, its request, or the page's own default."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, cast

import streamlit as st

from knocklab.games import find_game, game_of
from knocklab.lab.links import REQUEST_KEYS, Asking, query_of, request_in
from knocklab.lab.planning import planned, replayable
from knocklab.lab.question import Question
from knocklab.lab.rereadings import latest_reading
from knocklab.model.errors import InputError, quoted
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.planning import request_for
from knocklab.model.request import Request
from knocklab.play.result import Result
from knocklab.questions.experiment import Playing
from knocklab.questions.kinds import kind_named, opened, playing, shown_as
from knocklab.store.entries import EXPERIMENT_KINDS
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.settings import current_game, pick_game
from knocklab_dashboard.navigation.visit import Field, Visit, go, redirect
from knocklab_dashboard.runs.outdated import offer_anew, say_why

MOST_LISTED = 200
ID_KEYS = ("solving", "curves", "explanation", "review", "id")

Usual = Callable[[Game], Request]


@dataclass(frozen=True)
class Opening:
    question: Question[Any]  # of one experiment
    stored: bool = False

    @property
    def experiment(self) -> Experiment:
        return self.question.experiments[0]

    @property
    def request(self) -> Request | None:
        """None if this Knocklab cannot play it."""
        return cast(Request | None, self.question.request)

    @property
    def game(self) -> Game:
        return game_of(self.experiment)


def _not_here(id: str) -> InputError:
    return InputError(
        f"This store has no answer {quoted(id)}. It was deleted, or the link is from another "
        "Knocklab: ask for the one that Copy link gives there."
    )


def open_stored(visit: Visit) -> None:
    """For a link that names an answer of several experiments: its request joins the link."""
    visit.frozen, key = None, next((key for key in ID_KEYS if visit.text(key)), "id")
    if not (id := visit.text(key)) or visit.memory.get("asked") == (key, id):
        return
    if visit.place == "turns" and visit.query.keys() == {"id"}:
        id = shown_as(lab(), id)
    if visit.place == "tournament" and (later := latest_reading(lab(), id)) != id:
        visit.query, id = {"id": [later]}, later
    if (entry := lab().find(id)) is None and "game" not in visit.query:
        raise _not_here(id)
    if entry is None or (entry.is_experiment and visit.place not in ("knock", "tune", "study")):
        return
    if (found := opened(lab(), id)).kind.page != visit.place:
        redirect(found.kind.page, visit)
    if found.question is None:
        visit.frozen = found
    elif not (link := found.question.link).keys() & visit.query.keys() - {"game"}:
        visit.amend(**{key: None} | {found.kind.id_key: found.id})
        visit.query = link | visit.query


def put_in_link(visit: Visit, question: Question[Any]) -> None:
    """Its id, to tell when the link ages. That of an experiment is there already: see `asked`."""
    if not isinstance(question, Playing):
        linked = visit.text(key := question.id_key)
        if linked not in (None, question.id) and visit.as_linked and not lab().find(linked or ""):
            visit.memory.setdefault("outdated", question.id)
        visit.amend(**{key: question.id})
        visit.memory["asked"] = key, question.id
    visit.show_address()


def specify(visit: Visit, request: Request) -> None:
    """Put a specification in the link, in place of the one that is there."""
    others = {key: values for key, values in visit.query.items() if key not in REQUEST_KEYS}
    visit.query = query_of(request) | others


def fill_in(visit: Visit, usual: Usual) -> Experiment | None:
    """Give the link a specification for the controls to show, unless it has one.

    Returns a stored experiment that has none, because this Knocklab cannot play it.
    """
    id = visit.text("id")
    stored = lab().find(id) if id else None
    request = replayable(stored.experiment) if stored else None
    if stored and request is None:
        return stored.experiment
    if visit.query.keys() & set(REQUEST_KEYS) - {"game"}:
        if visit.as_linked and not visit.query.keys() >= {"game", "s"}:
            asked_request(visit, Request)  # says what is missing
    elif id and request is None:
        raise _not_here(id)
    else:
        specify(visit, request or usual(current_game(visit)))
    return None


def asked_request(visit: Visit, model: type[Asking]) -> Asking:
    """The link's specification, after `fill_in`."""
    if "s" not in visit.query and not visit.as_linked:
        raise InputError("Name the strategies that are to play.")
    with visit.blaming():
        return request_in(model, visit.query)


def asked(visit: Visit, usual: Usual) -> Opening:
    """The experiment that the link specifies. Its id goes into the link, to tell when it ages."""
    id = visit.text("id")
    try:
        request = asked_request(visit, Request)
        with visit.blaming():
            question = kind_named(request.kind)(request)
    except InputError:
        visit.amend(id=id if visit.as_linked else None)  # a slip has no id
        raise
    [experiment], named = question.experiments, lab().find(id) if id else None
    if id and id != experiment.id and "matchup" in visit.query and experiment.kind == "match":
        # One matchup of a stored experiment is read from that, until something is changed.
        if named and _is_part(visit, experiment, named.experiment):
            return Opening(playing(named.experiment), stored=True)
        visit.amend(matchup=None)
    elif id and id != experiment.id and not named and visit.as_linked:
        visit.memory["outdated"] = experiment.id
    visit.amend(id=experiment.id)
    if visit.from_outside and experiment.id == planned(usual(find_game(request.game))).id:
        visit.from_outside = False  # the page would play this with no link at all
    return Opening(question, lab().find(experiment.id) is not None)


def _is_part(visit: Visit, match: Experiment, whole: Experiment) -> bool:
    matchup = visit.integer("matchup", end=len(whole.matchups))
    request = matchup_request(replayable(whole), whole, matchup)
    return request is not None and planned(request).id == match.id


def opening(visit: Visit, usual: Usual) -> Opening:
    """For a page with no controls for the specification."""
    frozen = fill_in(visit, usual)
    start = Opening(playing(frozen), stored=True) if frozen else asked(visit, usual)
    if start.stored:
        visit.title = lab().entry(start.experiment.id).notes.title
    return start


def redirect_unless(kind: str, visit: Visit, frozen: Experiment | None) -> None:
    """A link to an experiment of another kind opens on the page that can show it."""
    linked = (
        "tournament" if "tournament" in visit.query else "sweep" if "x" in visit.query else "match"
    )
    if (linked := frozen.kind if frozen else linked) != kind and not visit.earlier:
        redirect(kind_named(linked).page, visit)


def pick_experiment(visit: Visit, frozen: Experiment | None, pick: Callable[[Game], None]) -> Game:
    """The sidebar of a page that shows one experiment: its game, and the page's own controls."""
    with st.sidebar:
        pick_game(visit, game := game_of(frozen) if frozen else current_game(visit))
        if frozen:
            offer_anew(visit, game.name)
        else:
            pick(game)
    if frozen:
        say_why(lab().entry(frozen.id))
    return game


def linked_matchup(visit: Visit, start: Opening) -> tuple[Experiment, int]:
    return start.experiment, visit.integer("matchup", end=len(start.experiment.matchups))


def matchup_request(
    request: Request | None, experiment: Experiment, matchup: int
) -> Request | None:
    """One matchup of an experiment as a match of its own, on the same deals."""
    return request and request_for(find_game(experiment.game), experiment.cell(matchup))


def open_matchup(result: Result, matchup: int) -> NoReturn:
    experiment = result.experiment
    request = matchup_request(replayable(experiment), experiment, matchup)
    if result.created is None and request is not None:
        go("compare", query_of(request))
    go("compare", id=result.id, matchup=matchup)


def pick_stored(visit: Visit, game: Game, id: str = "", *more_kinds: str) -> None:
    """Reopens the page on a stored answer, or on none. `id` is that of the one shown."""
    stored = lab().latest(MOST_LISTED, (*EXPERIMENT_KINDS, *more_kinds), game.name)
    names = {id: "The one shown", "": "None: play now"} | stored

    def put(picked: str) -> None:
        visit.query = {"id": [picked]} if picked else {"game": [game.name]}
        visit.from_outside = False

    widgets.choose("Stored experiment", Field(visit, "id", lambda: id, put, id), names)
