"""Practice rounds, and the lessons that the champion's network is fitted to."""

import numpy as np

from knocklab.games.ninecard.rules import (
    DRAW_STOCK,
    KNOCK,
    RULES,
    STATE,
    apply,
    deal,
    observe,
    start,
)
from knocklab.games.ninecard.strategies import presets
from knocklab.games.ninecard.strategies.champion.network import (
    IF_DISCARD,
    IF_KNOCK,
    IF_STOCK,
    INPUTS,
    OUTPUTS,
    POINT,
)
from knocklab.games.ninecard.strategies.champion.strategy import (
    LEANINGS,
    choose,
    pick_discard,
    pick_move,
    weigh_discard,
    weigh_turn,
)
from knocklab.games.rummy.actions import MAX_TURNS
from knocklab.games.rummy.stock import unseen_by
from knocklab.kernel.streams import fork, restart
from knocklab.kit import MAX_SEATS, NOBODY, STREAM, Array, Record, kernel, lowest, record
from knocklab.model.parameters import record_of

NOT_TAKEN = -1

PARTNER = record(
    is_champion=np.bool_, leanings=record_of(LEANINGS), preset=record_of(presets.PARAMETERS)
)
ROUND = record(
    rules=RULES,
    players=np.int64,
    partners=(PARTNER, MAX_SEATS),
    learner=np.int64,  # its leanings explore
    sober=record_of(LEANINGS),  # the champion without noise
    key=np.int64,
)
LESSON = record(
    inputs=(np.int32, INPUTS),
    targets=(np.float32, len(OUTPUTS)),  # in points an opponent; NaN where nothing was learned
    taken=np.int32,  # the output whose move was played
    expected=np.float32,  # that output, at the time
)
DESK = record(state=STATE, trial=STATE, stream=STREAM)


@kernel
def _play_on(state: Record, plan: Record, stream: Record, tables: Record) -> None:
    """To the learner's next decision that needs the network, or to the end of the round."""
    while state.seat != NOBODY and (state.seat != plan.learner or state.seen.knocker != NOBODY):
        view, partner = observe(state, state.seat), plan.partners[state.seat]
        if partner.is_champion:
            action = choose(view, partner.leanings, stream, tables)
        else:
            action = presets.choose(view, partner.preset, stream, None)
        apply(state, action)


@kernel
def _apply(state: Record, action: int) -> Record:
    """Returns the view of the seat that acted. One copy of the rules compiles sooner."""
    seat = state.seat
    apply(state, action)
    return observe(state, seat)


@kernel
def _write(lesson: Record, tables: Record) -> None:
    for index in range(INPUTS):
        lesson.inputs[index] = tables.inputs[index]
    for output in range(len(lesson.targets)):
        lesson.targets[output] = np.nan
    lesson.taken = NOT_TAKEN


@kernel
def _score(state: Record, seat: int) -> float:
    return float(state.payoffs[seat] / (state.seen.players - 1))


@kernel
def _practise_round(desk: Record, plan: Record, lessons: Array, tables: Record) -> int:
    state, stream, learner = desk.state, desk.stream, plan.learner
    exploring = plan.partners[learner].leanings
    start(state, plan.rules, plan.players)
    restart(stream, fork(plan.key, 0))
    deal(state, stream)
    restart(stream, fork(plan.key, 1))
    written = 0
    _play_on(state, plan, stream, tables)
    while state.seat != NOBODY:
        knock, stock, pile = weigh_turn(observe(state, learner), plan.sober, stream, tables)
        if written:
            lessons[written - 1].targets[IF_DISCARD] = max(knock, stock, pile) / POINT
        lesson = lessons[written]
        written += 1
        _write(lesson, tables)

        # Both a knock and the stock are tried on a copy, whichever is then played.
        if plan.rules.knocking:
            desk.trial = state
            _apply(desk.trial, KNOCK)
            _play_on(desk.trial, plan, stream, tables)
            lesson.targets[IF_KNOCK] = _score(desk.trial, learner)
        desk.trial = state
        view = _apply(desk.trial, DRAW_STOCK)
        lesson.targets[IF_STOCK] = pick_discard(view, plan.sober, stream, tables)[1] / POINT

        move = pick_move(knock, stock, pile, exploring, stream)
        if move == KNOCK:
            lesson.taken, lesson.expected = IF_KNOCK, knock / POINT
            return written
        if move == DRAW_STOCK:
            lesson.taken, lesson.expected = IF_STOCK, stock / POINT
        view = _apply(state, move)
        card = pick_discard(view, exploring, stream, tables)[0]
        expected = weigh_discard(view, view.hand, card, unseen_by(view), tables)
        lesson = lessons[written]
        written += 1
        _write(lesson, tables)
        lesson.taken, lesson.expected = IF_DISCARD, expected / POINT
        _apply(state, lowest(card))
        _play_on(state, plan, stream, tables)
    if written:
        lessons[written - 1].targets[IF_DISCARD] = _score(state, learner)
    return written


@kernel
def practise(desk: Record, plans: Array, lessons: Array, trace: float, tables: Record) -> int:
    """Play rounds while there is room for their lessons, and return how many were written."""
    written = 0
    for index in range(len(plans)):
        if written + MAX_TURNS > len(lessons):
            break
        first = written
        written += _practise_round(desk, plans[index], lessons[first:], tables)
        surprise = 0.0
        for row in range(written - 1, first - 1, -1):
            lesson = lessons[row]
            if lesson.taken != NOT_TAKEN:
                lesson.targets[lesson.taken] += trace * surprise
                surprise = lesson.targets[lesson.taken] - lesson.expected
    return written
