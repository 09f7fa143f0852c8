"""What advice assumes of the players, and how hard it thinks."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from knocklab.lab.planning import planned
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.limits import MAX_SAMPLES
from knocklab.model.parameters import Values
from knocklab.model.request import Request
from knocklab.model.text import strategies_in
from knocklab.play.table.advice import knows_totals
from knocklab.play.table.snapshot import PERSON, Snapshot
from knocklab.verdicts.words import listed
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import pickers, widgets
from knocklab_dashboard.games import board_of
from knocklab_dashboard.navigation.visit import Visit

KEYS = ("mine", "theirs", "samples")  # of a link


@dataclass(frozen=True)
class Assumptions:
    experiment: Experiment  # its first side plays on for whoever has to act
    samples: int
    insists: bool  # on all those samples, however long they take
    text: str


def _own_side(game: Game, now: Snapshot | None, seat: int) -> str:
    """A partner's play is known. A person's own is not."""
    is_known = now and now.sides and (game.seats_per_side > 1 or now.strategies[seat] != PERSON)
    return now.sides[seat].text if now and is_known else game.showcase.continuation


def pick_assumptions(visit: Visit, game: Game, now: Snapshot | None = None, seat: int = 0) -> None:
    """With `now`, the usual assumption is whoever sits at that table."""
    samples = visit.field("samples", game.showcase.samples)
    if game.adviser:
        widgets.count("Effort", samples, MAX_SAMPLES, 2, help="More looks further ahead.")
        return
    usual = game.showcase.sound_strategy
    theirs = visit.field("theirs", "" if now else usual)
    if now:
        as_seated = theirs.part(
            "seated", lambda text: "off" if text else "on", lambda _, on: usual * (on != "on"), "on"
        )
        widgets.switch("The opposition plays as seated", as_seated)
    with st.container():
        if theirs.get():
            pickers.pick_strategy(game, "The opposition plays", theirs)
    pickers.pick_strategy(game, "You play on as", visit.field("mine", _own_side(game, now, seat)))
    widgets.count("Playouts", samples, MAX_SAMPLES, 2)


def _text(game: Game, experiment: Experiment, seated: Sequence[str]) -> str:
    if game.adviser:
        return ""
    names = lab().names(game.name).of_all([*(side.label for side in experiment.sides), *seated])
    (mine, *theirs), seated = names[: len(experiment.sides)], names[len(experiment.sides) :]
    instead = f", and not {listed(seated)} as seated," if seated and theirs != seated else ""
    own = "your side plays" if game.seats_per_side > 1 else "you play"
    in_python = any(each.python for side in experiment.sides for each in strategies_in(game, side))
    forgets = " A strategy in Python starts each playout with no memory of the round." * in_python
    later = " Later rounds are taken to be between equals." * experiment.whole_games
    return (
        f"This assumes that the opposition plays {listed(list(dict.fromkeys(theirs)))}{instead} "
        f"and that {own} on as {mine}.{forgets}{later} {board_of(game).guessing}"
    )


def assumed(
    visit: Visit,
    game: Game,
    players: int,
    rules: Values,
    now: Snapshot | None = None,
    seat: int = 0,
) -> Assumptions:
    """For advice to this seat. It plays for the game where the totals are known."""
    if now:
        whole_games = now.experiment.whole_games
    else:
        whole_games = knows_totals(game, {key: visit.text(key) for key in game.total_keys})
    seated = [now.sides[(seat + steps) % players] for steps in range(1, players)] if now else []
    named = visit.text("theirs") or ("" if seated else game.showcase.sound_strategy)
    theirs = [named] * (players - 1) if named else [side.text for side in seated]
    mine = visit.text("mine") or _own_side(game, now, seat)
    with visit.blaming():
        length = {"games": 1} if whole_games else {}
        request = Request.of(game=game.name, strategies=[mine, *theirs], rules=rules, **length)
        experiment = planned(request)
    samples = max(visit.integer("samples", game.showcase.samples, MAX_SAMPLES + 1), 2)
    text = _text(game, experiment, [side.label for side in seated])
    return Assumptions(experiment, samples, "samples" in visit.query, text)


def at_table(visit: Visit, now: Snapshot, seat: int) -> Assumptions:
    return assumed(visit, now.game, now.experiment.rotations, now.experiment.rules, now, seat)
