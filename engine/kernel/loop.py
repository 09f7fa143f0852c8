"""The one play loop, for bulk simulation and for a table played step by step.

A game is a module with these names (docs/new-game.md has the details):

    STATE, VIEW, RULES, PARAMS, MEMORY            record types
    start(state, rules, seats)                    a new game
    deal(state, chance)                           its next round
    to_act(state) -> seat                         NOBODY once the round is over
    observe(state, seat) -> view                  may lie inside the state: nothing is copied
    legal(view, actions) -> count
    apply(state, action)
    payoff(state, seat), turns(state)             the round's outcome
    game_over(state), won_game(state, seat)
    choose(view, params, memory, stream, kit)     the built-in strategies
    choose_openly(state, view, params, stream, kit)    the oracles, if there are any
    measure_move(state, seat, sheet), measure_round(state, sheet)
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from engine.kernel.copying import copy_record
from engine.kernel.jit import inline, kernel
from engine.kernel.records import (
    FIRST_SEAT_PAYOFF,
    GAME_WON,
    IN_ROUND,
    MAX_PAYOFF,
    NEW_GAME,
    NEW_ROUND,
    NOBODY,
    OWN_CHOICE,
    PAYOFF,
    PAYOFF_ZERO,
    ROUND_OVER,
    SEAT_PAYOFF,
    SLOTS,
    TURNS,
    UNANSWERED,
    WON,
    Array,
    Record,
)
from engine.kernel.sheet import close_group, note, note_for_table
from engine.kernel.streams import CHANCE, fork, restart

Loop = Callable[[Array, Array, Array, Array, Any], int]


@inline
def _take_seats(table: Record, sheet: Record) -> None:
    """Rotation r puts the first side at seat r. Partners sit `sides` seats apart."""
    side = table.sides - table.rotation
    for seat in range(table.seats):
        if side == table.sides:
            side = 0
        table.side_at[seat] = side
        sheet.first_cell[seat] = side * SLOTS
        copy_record(table.memory[seat], table.blank_memory)
        side += 1


@inline
def _shuffle(table: Record) -> None:
    table.key = fork(fork(fork(0, table.seed), table.deal), table.round)
    restart(table.chance, fork(table.key, CHANCE))


@inline
def _restart_streams(table: Record) -> None:
    """Streams belong to seats and ignore the rotation, so that swapping sides mirrors a result."""
    for seat in range(table.seats):
        restart(table.streams[seat], fork(table.key, seat + 1))


@inline
def _note_payoff(sheet: Record, seat: int, payoff: int) -> None:
    note(sheet, seat, PAYOFF_ZERO + min(max(payoff, -MAX_PAYOFF), MAX_PAYOFF), payoff)
    note(sheet, seat, PAYOFF, payoff)
    note(sheet, seat, SEAT_PAYOFF + seat, payoff)
    note(sheet, seat, WON, int(payoff > 0))


@cache
def bind(game: Any) -> Loop:
    """The loop for one game. It closes over the module alone, which Numba's cache can key on."""
    has_oracles = hasattr(game, "choose_openly")

    def play(tables: Array, sheets: Array, kept: Array, worlds: Array, kit: Any) -> int:
        """Play on to the last deal or a pause, or return the outside seat that has to act.

        With `worlds`, deal n is state n of them, played out once after the table's opening action.
        """
        table, sheet = tables[0], sheets[0]
        state = table.state
        while table.deal < table.end_deal:
            if table.stage == NEW_GAME:
                _take_seats(table, sheet)
                game.start(state, table.rules, table.seats)
                table.round = 0
            if table.stage <= NEW_ROUND:
                if table.rotation > table.first_rotation and not table.whole_games:
                    copy_record(state, table.dealt)
                else:
                    _shuffle(table)
                    if len(worlds):
                        copy_record(state, worlds[table.deal])
                        table.answer = table.opening
                    else:
                        game.deal(state, table.chance)
                    copy_record(table.dealt, state)
                _restart_streams(table)
                table.stage = IN_ROUND

            while True:
                seat = game.to_act(state)
                if seat == NOBODY:
                    break
                side = table.side_at[np.uint64(seat)]
                view = game.observe(state, seat)
                action = OWN_CHOICE
                if table.answer != UNANSWERED:
                    action, table.answer = table.answer, UNANSWERED
                elif table.outside >> side & 1:
                    copy_record(table.asked, view)
                    table.asked_seat = seat
                    return int(seat)
                if action == OWN_CHOICE:
                    params, stream = table.params[side], table.streams[np.uint64(seat)]
                    if has_oracles and table.oracles >> side & 1:
                        action = game.choose_openly(state, view, params, stream, kit)
                    else:
                        action = game.choose(view, params, table.memory[seat], stream, kit)
                game.apply(state, action)
                game.measure_move(state, seat, sheet)
                table.last_action = action

            if table.pause_after_round and table.stage == IN_ROUND:
                table.stage = ROUND_OVER
                return NOBODY

            turns = game.turns(state)
            for seat in range(table.sides):
                _note_payoff(sheet, seat, game.payoff(state, seat))
            note_for_table(sheet, TURNS, turns)
            note_for_table(sheet, FIRST_SEAT_PAYOFF, game.payoff(state, 0))
            game.measure_round(state, sheet)
            row = (table.deal - table.first_deal) * table.sides + table.rotation
            if row < len(kept):
                kept[row].payoff += game.payoff(state, table.rotation)
                kept[row].turns += turns

            if table.whole_games:
                if not game.game_over(state):
                    table.round += 1
                    table.stage = NEW_ROUND
                    continue
                for seat in range(table.sides):
                    note(sheet, seat, GAME_WON, int(game.won_game(state, seat)))
            table.stage = NEW_GAME
            if len(worlds):
                table.deal += 1
                continue
            table.rotation += 1
            if table.rotation == table.sides:
                close_group(sheet, table.deal, table.sides)
                table.rotation = table.first_rotation = 0
                table.deal += 1
        return NOBODY

    # Machine code is linked by name, and two games loaded from the cache must not share one.
    play.__qualname__ = f"play_{game.__name__.replace('.', '_')}"
    return kernel(play)
