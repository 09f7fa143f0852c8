"""What a page starts from: a stored experiment, a link's specification, or its own default."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import pandas as pd
import streamlit as st

from dashboard.parts.context import lab
from dashboard.parts.controls import choose, current_game
from dashboard.parts.places import PLACE_OF_KIND
from dashboard.parts.visit import Visit, broken_link, go
from engine.games import find_game
from engine.lab.lab import planned, replayable
from engine.lab.links import query_of, request_in
from engine.lab.result import Result
from engine.model.errors import InputError, quoted
from engine.model.experiment import Experiment
from engine.model.game import Game
from engine.model.request import Request

MOST_LISTED = 200


@dataclass(frozen=True)
class Opening:
    experiment: Experiment
    request: Request | None  # for the controls; None if this Knocklab cannot play it
    stored: bool = False

    @property
    def game(self) -> Game:
        return find_game(self.experiment.game)


def opening(visit: Visit, default: Callable[[Game], Request]) -> Opening:
    """Worked out once a visit."""
    key = visit.key("opening")
    if key not in st.session_state:
        st.session_state[key] = _open(visit, default)
    found: Opening = st.session_state[key]
    return found


def _open(visit: Visit, default: Callable[[Game], Request]) -> Opening:
    id = visit.text("id")
    stored = lab().find(id, brief=True) if id else None
    if stored and replayable(stored.experiment) is None:
        return Opening(stored.experiment, None, stored=True)
    try:
        request = request_in(visit.query)
        linked = planned(request) if request else None
    except InputError as error:
        raise broken_link(error) from None
    # Where the specification and the id disagree, the address was edited by hand.
    if stored and (linked is None or linked.id == stored.id):
        return Opening(stored.experiment, replayable(stored.experiment), stored=True)
    if id and linked is None:
        raise InputError(
            f"This store has no experiment {quoted(id)}. It was deleted, or the link is from "
            "another Knocklab: ask for the portable link."
        )
    if id and linked and linked.id != id and not stored:
        st.session_state[visit.key("outdated")] = linked.id
    experiment = linked or planned(default(current_game(visit)))
    return Opening(
        experiment, replayable(experiment), lab().find(experiment.id, brief=True) is not None
    )


def redirect_unless(kind: str, visit: Visit, start: Opening) -> None:
    """A link to an experiment of another kind opens on the page that can show it."""
    if start.experiment.kind != kind:
        go(PLACE_OF_KIND[start.experiment.kind], visit.query, invited=False)


def show_frozen(start: Opening) -> Experiment:
    """In place of the controls, for a result that cannot be played again as it was."""
    st.info("This result is shown as it was stored: this Knocklab cannot play it the same way.")
    return start.experiment


def publish(visit: Visit, experiment: Experiment, **view: object) -> None:
    """The address bar holds the portable link, which works on any Knocklab."""
    request = replayable(experiment)
    visit.publish(query_of(request) if request else {}, id=experiment.id, **view)


def linked_matchup(visit: Visit, start: Opening) -> tuple[Experiment, int]:
    return start.experiment, visit.integer("matchup", end=len(start.experiment.matchups))


def matchup_request(
    request: Request | None, experiment: Experiment, matchup: int
) -> Request | None:
    """One matchup of an experiment as a match of its own, on the same deals."""
    return request and request.but(
        strategies=experiment.matchups[matchup].labels,
        x=None,
        y=None,
        together=False,
        tournament=False,
    )


def open_matchup(result: Result, matchup: int) -> NoReturn:
    experiment = result.experiment
    request = matchup_request(replayable(experiment), experiment, matchup)
    if result.created is None and request is not None:
        go("compare", query_of(request))
    go("compare", id=result.id, matchup=matchup)


def pick_stored(visit: Visit, game: Game) -> None:
    """Reopens the page on a stored experiment, or on none."""
    id = visit.text("id") or ""
    names = {id: "The one shown", "": "None: play now"} | stored_names(
        lab().listing(game.name, MOST_LISTED)
    )
    picked = choose("Stored experiment", names, id, visit.key("stored"), format_func=names.get)
    if picked != id:
        go(visit.place, {"id": [picked]} if picked else {"game": [game.name]})


def stored_names(listing: pd.DataFrame) -> dict[str, str]:
    rows = listing[["id", "title", "description"]].to_numpy()
    return {id: f"{title or description} · {id[:6]}" for id, title, description in rows}
