"""Negamax with alpha-beta pruning, on a stack of its own: Numba cannot cache a recursive function.

A value is for the side to move. A game that it wins n plies from the root is worth WIN - n.
Pruning, ordering and the transposition table save nodes and never change the root's value.
"""

from typing import NamedTuple

import numpy as np

from knocklab.games.morris.board import SIZE
from knocklab.games.morris.endgames.index import DRAWN, is_win, look_up
from knocklab.games.morris.house_rules import MAX_TURNS
from knocklab.games.morris.moves import (
    MOST_LEGAL,
    PLACING_TURNS,
    after,
    has_lost,
    list_turns,
    takes,
)
from knocklab.games.morris.rules import NO_TURN, earlier_occurrences, hashed, position_key
from knocklab.games.morris.search.evaluation import Weights, evaluate
from knocklab.kit import Array, Record, below, count, inline, kernel, record

WIN = 30_000
DECIDED = WIN - MAX_TURNS  # no evaluation comes near it
INFINITY = WIN + 1
UNSETTLED = WIN + 2
NO_BUDGET = 2**62
MAX_DEPTH = 40
MOST_SLOTS = 2**18

FRAME = record(
    own=np.int64,
    other=np.int64,
    alpha=np.int64,
    beta=np.int64,
    best=np.int64,
    best_turn=np.int64,
    killer=np.int64,  # the turn that last refuted a line at this ply
    tried=np.int64,
    listed=np.int64,
    turns=(np.int16, MOST_LEGAL),
)

SEARCH = record(
    **dict.fromkeys(Weights._fields, np.int64),
    played=np.int64,  # at the root
    flying=np.bool_,
    prunes=np.bool_,
    table_men=np.int64,
    slots=np.int64,  # of the transposition table, which may have none
    budget=np.int64,
    nodes=np.int64,  # turns made, so every position below the root, each time it is reached
    drawing=(np.int64, MAX_TURNS),  # keys of the positions that the game has seen twice
    drawing_count=np.int64,
    frames=(FRAME, MAX_DEPTH),
)

# The true value, searched to the root's `depth`, lies from `low` to `high`.
TRANSPOSITION = record(key=np.int64, low=np.int16, high=np.int16, turn=np.int16, depth=np.int16)


class Desk(NamedTuple):
    """What one search works on. A record taken from it lives only as long as the desk."""

    searches: Array  # one SEARCH
    transpositions: Array
    endgames: Array


@kernel
def new_desk(endgames: Array, slots: int) -> Desk:
    return Desk(np.empty(1, SEARCH), np.empty(slots, TRANSPOSITION), endgames)


@inline
def slots_for(budget: int) -> int:
    """Most nodes are leaves, which are not stored."""
    return min(budget // 3, MOST_SLOTS)


@kernel
def prepare(desk: Desk, view: Record, weights: Record, table_men: int) -> None:
    """Put this position and all its turns at the root."""
    job = desk.searches[0]
    job.men, job.mills = weights.men, weights.mills
    job.open_mills, job.mobility = weights.open_mills, weights.mobility
    job.played, job.flying = view.played, view.flying
    job.prunes, job.budget, job.nodes, job.slots = True, NO_BUDGET, 0, len(desk.transpositions)
    job.table_men = table_men if view.flying else 0
    job.drawing_count = 0
    for played in range(view.recurring_from, view.played + 1):
        if view.repetition and earlier_occurrences(view, played):
            job.drawing[job.drawing_count] = view.history[played]
            job.drawing_count += 1
    for slot in range(job.slots):
        desk.transpositions[slot].key = 0
    for ply in range(MAX_DEPTH):
        job.frames[ply].killer = NO_TURN
    root = job.frames[0]
    root.own, root.other = view.own, view.other
    root.listed = list_turns(view.own, view.other, view.played, view.flying, root.turns)


@inline
def in_tables(job: Record, own: int, other: int, played: int) -> bool:
    return bool(max(count(own), count(other)) <= job.table_men and played >= PLACING_TURNS)


@inline
def table_value(job: Record, endgames: Array, own: int, other: int, ply: int) -> int:
    byte = look_up(endgames, own, other)
    end = ply + byte - 1
    if byte == DRAWN or job.played + end > MAX_TURNS:
        return 0
    return WIN - end if is_win(byte) else end - WIN


@inline
def _is_drawn(job: Record, own: int, other: int, played: int) -> bool:
    drawn = played == MAX_TURNS
    index = job.drawing_count
    while index and not drawn:
        index -= 1
        drawn = job.drawing[index] == position_key(own, other, played)
    return drawn


@inline
def promote(frame: Record, turn: int) -> None:
    """Try this turn first, if it is legal here."""
    for index in range(frame.listed):
        if frame.turns[index] == turn:
            while index:
                frame.turns[index] = frame.turns[index - 1]
                index -= 1
            frame.turns[0] = turn
            return


@inline
def shuffle(root: Record, stream: Record) -> None:
    """So that a player picks at random among equally good turns."""
    for index in range(1, root.listed):
        other = below(stream, index + 1)
        root.turns[index], root.turns[other] = root.turns[other], root.turns[index]


@inline
def _key(own: int, other: int, ply: int) -> int:
    """With the ply in it, an entry is exact about distances and about the turn limit."""
    return own | other << SIZE | ply << 2 * SIZE


@inline
def _store(entry: Record, frame: Record, key: int, depth: int) -> None:
    entry.key, entry.depth, entry.turn = key, depth, frame.best_turn
    entry.low = frame.best if frame.best > frame.alpha else -INFINITY
    entry.high = frame.best if frame.best < frame.beta else INFINITY


@inline
def _recall(entry: Record, alpha: int, beta: int) -> int:
    if entry.low >= beta or entry.low == entry.high:
        return int(np.int64(entry.low))
    return int(np.int64(entry.high)) if entry.high <= alpha else UNSETTLED


@inline
def _open(job: Record, frame: Record, own: int, other: int, played: int, hint: int) -> None:
    """The order: the best turn of a shallower search, captures, the killer, the rest."""
    frame.own, frame.other, frame.best, frame.tried = own, other, -INFINITY, 0
    frame.listed = list_turns(own, other, played, job.flying, frame.turns)
    if takes(frame.killer) or not takes(frame.turns[0]):
        promote(frame, frame.killer)
    if hint != NO_TURN:
        promote(frame, hint)


@kernel
def search(desk: Desk, depth: int) -> int:
    """The best value among the root's listed turns, or UNSETTLED if the budget runs out.

    Either way the root's `best_turn` is the first best of those that were searched in full.
    """
    job, transpositions, endgames = desk.searches[0], desk.transpositions, desk.endgames
    ply, frame = 0, job.frames[0]
    frame.alpha, frame.beta, frame.best, frame.tried = -INFINITY, INFINITY, -INFINITY, 0
    frame.best_turn = frame.turns[0]
    while True:
        if frame.tried < frame.listed and (frame.best < frame.beta or not job.prunes):
            if job.nodes >= job.budget:
                return UNSETTLED
            job.nodes += 1
            own, other = after(frame.own, frame.other, frame.turns[np.uint64(frame.tried)])
            played = job.played + ply + 1
            if has_lost(own, other, played, job.flying):
                value = ply + 1 - WIN
            elif _is_drawn(job, own, other, played):
                value = 0
            elif in_tables(job, own, other, played):
                value = table_value(job, endgames, own, other, ply + 1)
            elif ply + 1 == depth:
                value = evaluate(own, other, played, job.flying, job)
            else:
                alpha, beta = -frame.beta, -max(frame.alpha, frame.best)
                value, hint = UNSETTLED, NO_TURN
                if job.slots:
                    key = _key(own, other, ply + 1)
                    entry = transpositions[hashed(key) * job.slots >> 24]
                    if entry.key == key:
                        hint = entry.turn
                        value = _recall(entry, alpha, beta) if entry.depth == depth else UNSETTLED
                if value == UNSETTLED:
                    ply += 1
                    frame = job.frames[np.uint64(ply)]
                    frame.alpha, frame.beta = alpha, beta
                    _open(job, frame, own, other, played, hint)
                    continue
        else:
            value = frame.best
            if ply == 0:
                return int(value)
            if value >= frame.beta:
                frame.killer = frame.best_turn
            if job.slots:
                key = _key(frame.own, frame.other, ply)
                _store(transpositions[hashed(key) * job.slots >> 24], frame, key, depth)
            ply -= 1
            frame = job.frames[np.uint64(ply)]
        if -value > frame.best:
            frame.best, frame.best_turn = -value, frame.turns[np.uint64(frame.tried)]
        frame.tried += 1
