"""Advice on a page: its assumptions, its sentence and its table."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from dashboard.games import board_of
from dashboard.markup import table_html
from dashboard.parts import controls, pickers
from dashboard.parts.answers import QUICK_SECONDS, compiling, forecast
from dashboard.parts.context import lab
from dashboard.parts.text import lead, plain
from dashboard.parts.visit import Visit, broken_link
from engine.games import find_game
from engine.kernel.records import Record
from engine.lab import words
from engine.lab.lab import planned
from engine.model.errors import InputError
from engine.model.experiment import Experiment
from engine.model.game import Game
from engine.model.limits import MAX_SAMPLES
from engine.model.parameters import Value
from engine.model.request import Request
from engine.model.text import read_side
from engine.play.advice import advise
from engine.play.table import Move

USUAL_ACTIONS = 10  # to choose from


@dataclass(frozen=True)
class Assumptions:
    mine: str
    theirs: str
    samples: int

    def experiment(self, game: Game, players: int, rules: dict[str, Value]) -> Experiment:
        return planned(
            Request.of(
                game=game.name, strategies=[self.mine, self.theirs], players=players, rules=rules
            )
        )

    @property
    def text(self) -> str:
        return (
            f"This assumes that the opposition plays {self.theirs} and that you play on as "
            f"{self.mine}, over {self.samples:,} playouts of each action."
        )

    def query(self) -> dict[str, object]:
        return {"mine": self.mine, "theirs": self.theirs, "samples": self.samples}


def linked_assumptions(visit: Visit, game: Game) -> Assumptions:
    try:
        mine = read_side(game, visit.text("mine") or game.showcase.continuation).label
        theirs = read_side(game, visit.text("theirs") or game.showcase.assumed_strategy).label
    except InputError as error:
        raise broken_link(error) from None
    return Assumptions(
        mine, theirs, max(visit.integer("samples", game.showcase.samples, MAX_SAMPLES + 1), 2)
    )


def _affordable_samples(game: Game, mine: str, theirs: str) -> int:
    """The usual count, or fewer where these strategies would keep the answer waiting."""
    usual = game.showcase.samples
    request = Request.of(game=game.name, strategies=[mine, theirs], rounds=usual * USUAL_ACTIONS)
    seconds = forecast([planned(request)], here=True).seconds
    fitting = usual * min(QUICK_SECONDS / max(seconds, 1e-9), 1)
    return max((count for count in (*controls.COUNTS, usual) if count <= fitting), default=2)


def pick_assumptions(visit: Visit, game: Game, first: Assumptions) -> Assumptions:
    theirs = pickers.pick_strategy(game, "The opposition plays", first.theirs, visit.key("theirs"))
    mine = pickers.pick_strategy(game, "You play on as", first.mine, visit.key("mine"))
    same = (mine, theirs) == (first.mine, first.theirs)
    samples = first.samples if same else _affordable_samples(game, mine, theirs)
    key = visit.key(f"samples-{mine}-{theirs}")
    return Assumptions(mine, theirs, controls.pick_count("Playouts", samples, key, MAX_SAMPLES))


@st.cache_data(max_entries=500, show_spinner=False)
def _advice(
    _experiment: Experiment, _state: Record, id: str, fields: str, samples: int
) -> pd.DataFrame:
    return advise(_experiment, _state, samples, lab().cores.threads)


def advice_for(experiment: Experiment, state: Record, samples: int) -> pd.DataFrame:
    with compiling():
        return _advice(experiment, state, experiment.id, state.tobytes().hex(), samples)


def phrase(game: Game, seat: int, action: str) -> str:
    return str(board_of(game).describe(Move(seat, action)))


def show_advice(experiment: Experiment, state: Record, assumed: Assumptions) -> None:
    game = find_game(experiment.game)
    advice, seat = advice_for(experiment, state, assumed.samples), game.compiled.to_act(state)
    phrases = [phrase(game, seat, action) for action in advice["action"]]
    worth = list(map(words.signed, advice["mean"], advice["low"], advice["high"]))
    if (close := int(advice["close"].sum())) > 1:
        names = words.listed(
            [f"“{text}”" for text, near in zip(phrases, advice["close"], strict=True) if near], 4
        )
        lead(f"Too close to call: {names}. The first is worth {worth[0]} {game.unit}.")
    else:
        lead(f"The best play is “{phrases[0]}”, for {worth[0]} {game.unit}.")
    losses = list(map(words.amount, advice["loss"], advice["loss_low"], advice["loss_high"]))
    notes = ["too close to call" if near and close > 1 else "" for near in advice["close"]]
    table = {
        "A player who": phrases,
        f"Expects ({game.unit})": worth,
        "Behind the best": ["", *losses[1:]],
        "": notes,
    }
    st.html(table_html(pd.DataFrame(table), index=False))
    st.caption(plain(assumed.text))
