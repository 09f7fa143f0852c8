"""Practice games, and the lessons that the champion's networks are fitted to."""

import numpy as np

from knocklab.games.gin.rules import (
    RULES,
    STATE,
    apply,
    deal,
    draw_action,
    game_over,
    observe,
    start,
    won_game,
)
from knocklab.games.gin.strategies import simple, thumb
from knocklab.games.gin.strategies.champion.beliefs import LOOSE, MELDED, READER_SIZES, WANTED
from knocklab.games.gin.strategies.champion.features import INPUTS
from knocklab.games.gin.strategies.champion.network import IF_DISCARD, IF_KNOCK, IF_STOCK, OUTPUTS
from knocklab.games.gin.strategies.champion.stakes import MOST_NEEDED, needed, stake
from knocklab.games.gin.strategies.champion.strategy import LEANINGS, choose, decide, weigh
from knocklab.games.rummy.actions import DRAW_PILE, KNOCK, MAX_TURNS
from knocklab.games.rummy.melds import loose_cards, outs
from knocklab.games.rummy.stock import unseen_by
from knocklab.kernel.streams import fork, restart
from knocklab.kit import NOBODY, STREAM, Array, Record, any_of, copy_record, kernel, record
from knocklab.model.parameters import record_of

PARTNERS = ("simple", "thumb", "champion")
SIMPLE, THUMB, CHAMPION = range(3)
NOT_TAKEN = -1
MOST_ROUNDS = 30  # of one game: an untrained champion hardly scores

PLAN = record(
    rules=RULES,
    partner=np.int64,
    simple=record_of(simple.STRATEGY.parameters),
    thumb=record_of(thumb.STRATEGY.parameters),
    champion=record_of(LEANINGS),
    learner=np.int64,  # its seat
    exploring=record_of(LEANINGS),
    key=np.int64,
    won=np.bool_,
)
# Targets are NaN where nothing was learned.
LESSON = record(
    inputs=(np.float32, INPUTS),
    targets=(np.float32, OUTPUTS),
    taken=np.int32,  # the output whose move was played
    expected=np.float32,  # that output, at the time
)
SIGHTING = record(inputs=(np.float32, READER_SIZES[0]), targets=(np.float32, READER_SIZES[-1]))
DESK = record(
    state=STATE,
    trial=STATE,
    stream=STREAM,
    chance=STREAM,
    lessons=np.int64,  # written so far
    sightings=np.int64,
    wins=(np.int64, MOST_NEEDED + 1),  # rounds, by their points
    losses=(np.int64, MOST_NEEDED + 1),
)


@kernel
def _apply(state: Record, action: int) -> None:
    """One copy of the rules compiles sooner."""
    apply(state, action)


@kernel
def _play_on(state: Record, plan: Record, stream: Record, tables: Record) -> tuple[int, float]:
    """To the learner's next action and the worth of it, or to the round's end and its stake."""
    while state.seat == 1 - plan.learner:
        view = observe(state, state.seat)
        if plan.partner == CHAMPION:
            _apply(state, choose(view, plan.champion, stream, tables))
        elif plan.partner == THUMB:
            _apply(state, thumb.choose(view, plan.thumb, stream, None))
        else:
            _apply(state, simple.choose(view, plan.simple, stream, None))
    view, leanings = observe(state, plan.learner), plan.exploring
    if state.seat != NOBODY:
        return decide(view, leanings, stream, tables)
    mine, theirs = needed(view, view.seat, leanings), needed(view, 1 - view.seat, leanings)
    return NOT_TAKEN, stake(tables.learned.win_chances, mine, theirs, state.payoffs[view.seat])


@kernel
def _write(desk: Record, lessons: Array, discard: int, output: int, tables: Record) -> Record:
    view, lesson = desk.state.seen, lessons[desk.lessons]
    desk.lessons += 1
    lesson.expected, lesson.taken = weigh(view, view.hand, discard, output, tables), output
    for index in range(INPUTS):
        lesson.inputs[index] = tables.inputs[index]
    lesson.targets[:] = np.nan
    return lesson


@kernel
def _sight(desk: Record, sightings: Array, cards: int, tables: Record) -> None:
    """What the opponent's hand really was, for one of these cards."""
    view, index = desk.state.seen, any_of(desk.stream, cards)
    hand, sighting = desk.state.hands[1 - view.seat], sightings[desk.sightings]
    desk.sightings += 1
    for clue in range(READER_SIZES[0]):
        sighting.inputs[clue] = tables.beliefs.clues[index, clue]
    sighting.targets[:] = np.nan
    if cards == view.hand:
        sighting.targets[WANTED] = outs(hand) >> index & 1
    else:
        sighting.targets[LOOSE] = loose_cards(hand) >> index & 1
        sighting.targets[MELDED] = (hand ^ loose_cards(hand)) >> index & 1


@kernel
def _practise_round(
    desk: Record, plan: Record, lessons: Array, sightings: Array, tables: Record
) -> None:
    state, stream, view = desk.state, desk.stream, desk.state.seen
    action, _ = _play_on(state, plan, stream, tables)
    while state.seat != NOBODY:
        _sight(desk, sightings, view.hand if view.has_drawn else unseen_by(view), tables)
        if not view.has_drawn:
            output, discard = IF_STOCK, 0
        elif action == KNOCK:
            output, discard = IF_KNOCK, view.knock_discard
        else:
            output, discard = IF_DISCARD, 1 << action
        # The stock and a knock are tried on a copy, whichever move is played.
        if output == IF_DISCARD and view.deadwood <= view.limit:
            lesson = _write(desk, lessons, view.knock_discard, IF_KNOCK, tables)
            copy_record(desk.trial, state)
            _apply(desk.trial, KNOCK)
            lesson.taken = NOT_TAKEN
            lesson.targets[IF_KNOCK] = _play_on(desk.trial, plan, stream, tables)[1]
        lesson = _write(desk, lessons, discard, output, tables)
        if action == DRAW_PILE:
            copy_record(desk.trial, state)
            _apply(desk.trial, draw_action(view, False))
            lesson.taken = NOT_TAKEN
            lesson.targets[IF_STOCK] = _play_on(desk.trial, plan, stream, tables)[1]
        _apply(state, action)
        action, worth = _play_on(state, plan, stream, tables)
        if lesson.taken != NOT_TAKEN:
            lesson.targets[output] = worth


@kernel
def _pass_back(lessons: Array, trace: float) -> None:
    surprise = 0.0
    for row in range(len(lessons) - 1, -1, -1):
        lesson = lessons[row]
        if lesson.taken != NOT_TAKEN:
            lesson.targets[lesson.taken] += trace * surprise
            surprise = lesson.targets[lesson.taken] - lesson.expected


@kernel
def practise(
    desk: Record, plans: Array, lessons: Array, sightings: Array, trace: float, tables: Record
) -> None:
    """Play a game for each plan, while there is room for the lessons."""
    state, desk.lessons, desk.sightings = desk.state, 0, 0
    for plan in plans:
        start(state, plan.rules, 2)
        restart(desk.stream, plan.key)
        for round_number in range(MOST_ROUNDS):
            first = desk.lessons
            if first + 2 * MAX_TURNS > len(lessons):
                return
            restart(desk.chance, fork(plan.key, round_number))
            deal(state, desk.chance)
            _practise_round(desk, plan, lessons, sightings, tables)
            _pass_back(lessons[first : desk.lessons], trace)
            payoff = state.payoffs[plan.learner]
            desk.wins[min(max(payoff, 0), MOST_NEEDED)] += 1
            desk.losses[min(max(-payoff, 0), MOST_NEEDED)] += 1
            if game_over(state):
                break
        plan.won = won_game(state, plan.learner)
