"""The experiment that a link means: a stored one, its specification, or the page's own default."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import pandas as pd
import streamlit as st

from knocklab.games import find_game
from knocklab.lab.lab import planned, replayable
from knocklab.lab.links import REQUEST_KEYS, query_of, request_in
from knocklab.model.errors import InputError, quoted
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.planning import request_for
from knocklab.model.request import Request
from knocklab.play.result import Result
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.settings import current_game
from knocklab_dashboard.navigation.places import PLACE_OF_KIND
from knocklab_dashboard.navigation.visit import Field, Visit, go, redirect

MOST_LISTED = 200

Usual = Callable[[Game], Request]


@dataclass(frozen=True)
class Opening:
    experiment: Experiment
    request: Request | None  # None if this Knocklab cannot play it
    stored: bool = False

    @property
    def game(self) -> Game:
        return find_game(self.experiment.game)


def specify(visit: Visit, request: Request) -> None:
    """Put a specification in the link, in place of the one that is there."""
    others = {key: values for key, values in visit.query.items() if key not in REQUEST_KEYS}
    visit.query = query_of(request) | others


def fill_in(visit: Visit, usual: Usual) -> Experiment | None:
    """Give the link a specification for the controls to show, unless it has one.

    Returns a stored experiment that has none, because this Knocklab cannot play it.
    """
    id = visit.text("id")
    stored = lab().find(id, brief=True) if id else None
    request = visit.request_of(stored.experiment) if stored else None
    if stored and request is None:
        return stored.experiment
    if visit.query.keys() & set(REQUEST_KEYS) - {"game"}:
        if visit.as_linked and not visit.query.keys() >= {"game", "s"}:
            asked_request(visit)  # says what is missing
    elif id and request is None:
        raise InputError(
            f"This store has no experiment {quoted(id)}. It was deleted, or the link is from "
            "another Knocklab: ask for the portable link."
        )
    else:
        specify(visit, request or usual(current_game(visit)))
    return None


def asked_request(visit: Visit) -> Request:
    """The link's specification, after `fill_in`."""
    if "s" not in visit.query and not visit.as_linked:
        raise InputError("Name the strategies that are to play.")
    with visit.blaming():
        request = request_in(visit.query)
    assert request is not None
    return request


def asked(visit: Visit, usual: Usual) -> Opening:
    """The experiment that the link specifies. Its id goes into the link, to tell when it ages."""
    id = visit.text("id")
    try:
        request = asked_request(visit)
        with visit.blaming():
            experiment = visit.plan(request)
    except InputError:
        visit.amend(id=id if visit.as_linked else None)  # a slip has no id
        raise
    named = lab().find(id, brief=True) if id else None
    if id and id != experiment.id and "matchup" in visit.query and experiment.kind == "match":
        # One matchup of a stored experiment is read from that, until something is changed.
        if named and _is_part(visit, experiment, named.experiment):
            return Opening(named.experiment, visit.request_of(named.experiment), stored=True)
        visit.amend(matchup=None)
    elif id and id != experiment.id and not named and visit.as_linked:
        visit.memory["outdated"] = experiment.id
    visit.amend(id=experiment.id)
    if visit.from_outside and experiment.id == planned(usual(find_game(request.game))).id:
        visit.from_outside = False  # the page would play this with no link at all
    stored = lab().find(experiment.id, brief=True)
    return Opening(experiment, visit.request_of(experiment), stored is not None)


def _is_part(visit: Visit, match: Experiment, whole: Experiment) -> bool:
    matchup = visit.integer("matchup", end=len(whole.matchups))
    request = matchup_request(visit.request_of(whole), whole, matchup)
    return request is not None and planned(request).id == match.id


def opening(visit: Visit, usual: Usual) -> Opening:
    """For a page with no controls for the specification."""
    frozen = fill_in(visit, usual)
    start = Opening(frozen, None, stored=True) if frozen else asked(visit, usual)
    if start.stored:
        visit.title = lab().result(start.experiment.id, brief=True).notes.title
    return start


def redirect_unless(kind: str, visit: Visit, frozen: Experiment | None) -> None:
    """A link to an experiment of another kind opens on the page that can show it."""
    linked = (
        "tournament" if "tournament" in visit.query else "sweep" if "x" in visit.query else "match"
    )
    if (linked := frozen.kind if frozen else linked) != kind and not visit.earlier:
        redirect(PLACE_OF_KIND[linked], visit)


def game_of(visit: Visit, frozen: Experiment | None) -> Game:
    return find_game(frozen.game) if frozen else current_game(visit)


def show_frozen() -> None:
    """In place of the controls, for a result that cannot be played again as it was."""
    st.info("This result is shown as it was stored: this Knocklab cannot play it the same way.")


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


def pick_stored(visit: Visit, game: Game, shown: str | None = None) -> None:
    """Reopens the page on a stored experiment, or on none."""
    id = shown or visit.text("id") or ""
    names = {id: "The one shown", "": "None: play now"} | stored_names(
        lab().listing(game.name, MOST_LISTED)
    )

    def put(picked: str) -> None:
        visit.query = {"id": [picked]} if picked else {"game": [game.name]}
        visit.from_outside = False

    widgets.choose("Stored experiment", Field(visit, "id", lambda: id, put, id), names)


def stored_names(listing: pd.DataFrame) -> dict[str, str]:
    rows = listing[["id", "title", "description"]].to_numpy()
    return {id: f"{title or description} · {id[:6]}" for id, title, description in rows}
