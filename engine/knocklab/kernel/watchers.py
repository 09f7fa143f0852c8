"""Watchers: strategies that let another one play, and take notes on the way.

The loop calls a watcher like any strategy, so it sees the very rounds of a match. Its `params` are
the loop's whole table, hidden cards too, and its `tables` a notebook. Only notes come of that: the
action is always that of the watched player, which gets its usual view.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from knocklab.kernel.addresses import ask
from knocklab.kernel.copying import copy_record
from knocklab.kernel.interface import Choose, Rules
from knocklab.kernel.jit import inline, kernel_for
from knocklab.kernel.records import (
    FAILED,
    MAX_ACTIONS,
    MAX_HISTORY,
    MAX_SEATS,
    NOBODY,
    PLAYER,
    STREAM,
    Record,
    record,
)

NOTEBOOK_BYTES = 1 << 20
OF_VIEW = Callable[[Record], int]
DECLINES = Callable[[Record, int], bool]


@cache
def branch_record(rules: Rules) -> np.dtype[Any]:
    """A way that a round might have gone: one action, and then these players and streams."""
    return record(
        action=np.int64,
        players=(PLAYER, MAX_SEATS),  # by side
        streams=(STREAM, MAX_SEATS),  # by seat
        payoffs=(np.int64, MAX_SEATS),  # that came of it, by seat
        saved=rules.STATE,
    )


@cache
def notebook_record(rules: Rules, note: np.dtype[Any]) -> np.dtype[Any]:
    return record(
        players=(PLAYER, MAX_SEATS),  # the watched ones, by side
        branch=branch_record(rules),
        play_out=PLAYER,  # of that branch
        decision=np.int64,  # the one that a scout looks out for
        stop=np.int64,  # and the action that it tries there
        shadows=(STREAM, MAX_SEATS),  # by seat: for a strategy that is asked and does not play
        views=(rules.VIEW, 2),
        actions=(np.int64, MAX_ACTIONS),
        written=np.int64,
        notes=(note, NOTEBOOK_BYTES // note.itemsize),
    )


@inline
def _new_note(table: Record, book: Record) -> Record:
    """A notebook that is nearly full stops the loop before its next move."""
    book.written += 1
    if book.written >= len(book.notes) - 2:
        table.stepwise = True
    note = book.notes[book.written - 1]
    note.row = (table.deal - table.first_deal) * table.sides + table.rotation
    return note


@cache
def bind_play_out(rules: Rules) -> Choose:
    def play_out(view: Record, table: Record, stream: Record, branch: Record) -> int:
        """In the table's own state and history, where oracles and Python strategies look."""
        state, moved, action = table.state, table.moved, branch.action
        copy_record(branch.saved, state)
        seat = rules.to_act(state)
        while action != FAILED:
            table.history[table.moved % np.uint64(MAX_HISTORY)] = action * MAX_SEATS + seat
            table.moved += np.uint64(1)
            rules.apply(state, action)
            seat = rules.to_act(state)
            if seat == NOBODY:
                for each in range(table.seats):
                    branch.payoffs[each] = rules.payoff(state, each)
                break
            player = branch.players[table.side_at[seat]]
            action = ask(player, rules.observe(state, seat), branch.streams[seat])
        copy_record(state, branch.saved)
        table.moved = moved
        return int(action)

    return kernel_for(rules, play_out)


SCOUTED = record(row=np.int32, situation=np.uint16, payoff=np.int16)


@cache
def bind_scout(rules: Rules, decision: OF_VIEW, situation: OF_VIEW) -> Choose:
    """Notes what stopping would pay the first side wherever it may. It skips situations below 0."""

    def scout(view: Record, table: Record, stream: Record, book: Record) -> int:
        if decision(view) == book.decision and situation(view) >= 0:
            for seat in range(table.seats):
                book.branch.streams[seat].state = table.streams[seat].state
            book.branch.action = book.stop
            if ask(book.play_out, view, stream) == FAILED:
                return FAILED
            note = _new_note(table, book)
            note.situation, note.payoff = situation(view), book.branch.payoffs[table.rotation]
        return ask(book.players[0], view, stream)

    return kernel_for(rules, scout)


@cache
def looked_at_record(rules: Rules) -> np.dtype[Any]:
    return record(row=np.int64, state=rules.STATE)


@cache
def bind_onlooker(rules: Rules) -> Choose:
    """Notes the whole state before each move of the first side."""

    def onlooker(view: Record, table: Record, stream: Record, book: Record) -> int:
        copy_record(_new_note(table, book).state, table.state)
        return ask(book.players[0], view, stream)

    return kernel_for(rules, onlooker)


@cache
def witnessed_record(rules: Rules) -> np.dtype[Any]:
    return record(
        row=np.int64,
        round=np.int64,
        move=np.int64,  # how many came before it in the round
        side=np.int64,
        offered=np.int64,  # the decision that the move began with
        decision=np.int64,  # and the one that its action answers
        choices=np.int64,
        action=np.int64,
        last=np.bool_,
        payoffs=(np.int64, MAX_SEATS),  # by seat, after a round's last move
        seen=rules.VIEW,  # at that decision
    )


@cache
def bind_witness(rules: Rules, decision: OF_VIEW, decline: DECLINES) -> Choose:
    """Notes every move of every side."""

    def witness(view: Record, table: Record, stream: Record, book: Record) -> int:
        side = table.side_at[view.seat]
        action = ask(book.players[side], view, stream)
        if action == FAILED:
            return FAILED
        note, after = _new_note(table, book), book.branch.saved
        note.round, note.move, note.side, note.action = table.round, table.moved, side, action
        note.offered, note.choices = decision(view), rules.legal(view, book.actions)
        copy_record(note.seen, view)
        decline(note.seen, action)
        note.decision = decision(note.seen)
        copy_record(after, table.state)
        rules.apply(after, action)
        note.last = rules.to_act(after) == NOBODY
        for seat in range(table.seats if note.last else 0):
            note.payoffs[seat] = rules.payoff(after, seat)
        return action

    return kernel_for(rules, witness)


DEALT = -1  # in place of a decision: the note that opens a round, whose `action` is the hand's fact
COMPARED = record(
    row=np.int32,
    offered=np.int16,  # the decision that the move began with
    decision=np.int16,  # and the one at which the two part, or else its last
    turn=np.int32,
    held=np.int64,  # the cards in the acting hand, where a game tells of them
    action=np.int32,
    other=np.int32,  # the second side's action there
    declines=np.bool_,  # the action turns down an offer, and likewise the other
    other_declines=np.bool_,
    by_lot=np.bool_,  # they differ only because one of them drew a lot over the offer
    payoff=np.int32,  # where they differ: with the second side playing on from here
)


@inline
def seat_of(view: Record) -> int:
    return int(view.seat)


@cache
def bind_critic(
    rules: Rules, decision: OF_VIEW, decline: DECLINES, hand: OF_VIEW, held: OF_VIEW
) -> Choose:
    """Notes what the second side would do, and make of it, wherever the first has a choice."""

    def critic(view: Record, table: Record, stream: Record, book: Record) -> int:
        acting, branch = view.seat, book.branch
        if table.moved == 0:
            note = _new_note(table, book)
            note.offered = note.decision = DEALT
            note.action = 0
            for seat in range(table.seats):
                book.shadows[seat].state = table.streams[seat].state
                if table.side_at[seat] == 0:
                    note.action += hand(rules.observe(table.dealt, seat))
        side, before = table.side_at[acting], stream.state
        action = ask(book.players[side], view, stream)
        if side != 0 or action == FAILED:
            return action
        if stream.state != before:  # the same lots for both, or ties would pass for differences
            book.shadows[acting].state = before
        other = ask(book.players[1], view, book.shadows[acting])
        if other == FAILED:
            return FAILED
        if other != action:
            for seat in range(table.seats):
                own = table.streams[seat] if table.side_at[seat] else book.shadows[seat]
                branch.streams[seat].state = own.state
            branch.action = other
            if ask(book.play_out, view, stream) == FAILED:
                return FAILED
        elif rules.legal(view, book.actions) < 2:
            return action
        note, ours, theirs = _new_note(table, book), book.views[0], book.views[1]
        note.action, note.other, note.payoff = action, other, branch.payoffs[table.rotation]
        note.offered, note.turn, note.held = decision(view), rules.turns(table.state), held(view)
        copy_record(ours, view)
        copy_record(theirs, view)
        note.declines, note.other_declines = decline(ours, action), decline(theirs, other)
        note.decision, note.by_lot = note.offered, False
        if note.declines and note.other_declines:
            note.decision = decision(ours)
            if other != action and stream.state != book.shadows[acting].state:
                branch.streams[0].state = branch.streams[1].state = before
                again = ask(book.players[0], ours, branch.streams[0])
                note.by_lot = again == ask(book.players[1], theirs, branch.streams[1])
        return action

    return kernel_for(rules, critic)
