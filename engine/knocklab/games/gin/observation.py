"""Gin rummy for learners: the parts of an observation, and the actions in their order."""

import math

from knocklab.games.gin.rules import KNOCK_WITH
from knocklab.games.gin.showdown import OUTCOMES
from knocklab.games.rummy.actions import MAX_TURNS, PASS, WORDS
from knocklab.games.rummy.melds import ALL_CARDS, DECK
from knocklab.games.rummy.observation import BONUS, CARDS, POINTS, fill_shared, shared_parts
from knocklab.kit import NOBODY, Array, Record, inline, kernel, record, set_of
from knocklab.model.observation import FLAG, Observation, number, place_in

ACTIONS = (*DECK.actions, *WORDS, PASS, *(KNOCK_WITH + card for card in DECK.actions))
PARTS = record(
    **shared_parts(2),
    passed=(CARDS, 2),
    barred=CARDS,
    knock_discard=CARDS,
    swapped=CARDS,
    offering=FLAG,
    habits=(number(0, math.inf), (2, 3)),  # knocks, gins and waits
    layoffs=FLAG,
    gin_bonus=BONUS,
    undercut_bonus=BONUS,
    # The finished turns, with the latest first.
    last_was_mine=FLAG,
    turn_discards=(number(0, 52), MAX_TURNS - 1),  # the card's place in `hand`, from 1
    turn_takes=(FLAG, MAX_TURNS - 1),
    # After a knock.
    shown=(CARDS, 5),  # the knocker's runs, sets and loose cards; the defender's hand and lay-offs
    defender_deadwood=POINTS,
    outcome=set_of(dict(enumerate(OUTCOMES))),
    knocker_score=number(-200, 200),
)


@inline
def _fill_showdown(showdown: Record, parts: Record) -> None:
    shown = parts.shown
    shown[0], shown[1], shown[2] = showdown.runs, showdown.sets, showdown.loose
    shown[3], shown[4] = showdown.defender, showdown.laid_off
    parts.defender_deadwood, parts.knocker_score = showdown.defender_deadwood, showdown.score
    parts.outcome = 1 << showdown.outcome


@kernel
def fill(views: Array, found: Array) -> None:
    for row in range(len(views)):
        view, parts = views[row], found[row]
        fill_shared(view, parts)
        for step in range(2):
            habits, counts = view.habits[view.seat ^ step], parts.habits[step]
            counts[0], counts[1], counts[2] = habits.knocks, habits.gins, habits.waits
            parts.passed[step] = view.passed[view.seat ^ step]
        parts.deadwood, parts.knock_discard = view.deadwood, view.knock_discard
        parts.barred, parts.swapped, parts.offering = view.barred, view.swapped, view.offering
        parts.gin_bonus, parts.undercut_bonus = view.gin_bonus, view.undercut_bonus
        parts.layoffs = view.layoffs
        for back in range(view.table_turn - 1):
            turn = view.turns[view.table_turn - 2 - back]
            parts.turn_discards[back] = place_in(ALL_CARDS, 1 << int(turn.discard)) + 1
            parts.turn_takes[back] = turn.took
            if back == 0:
                parts.last_was_mine = turn.seat == view.seat
        if view.knocker != NOBODY:  # or the showdown is that of an earlier round
            _fill_showdown(view.showdown, parts)


OBSERVATION = Observation(PARTS, fill)
