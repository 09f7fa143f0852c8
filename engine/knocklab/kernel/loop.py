"""The one play loop, for bulk simulation and for a table played step by step."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from knocklab.kernel.addresses import ask
from knocklab.kernel.copying import copy_record
from knocklab.kernel.interface import Choose, Measuring, Rules
from knocklab.kernel.jit import inline, kernel_for
from knocklab.kernel.records import (
    DEFER,
    FAILED,
    FIRST_SEAT_PAYOFF,
    GAME_WON,
    IN_ROUND,
    MAX_HISTORY,
    MAX_PAYOFF,
    MAX_SEATS,
    NEW_GAME,
    NEW_ROUND,
    NOBODY,
    PAYOFF,
    PAYOFF_ZERO,
    PLAYER,
    ROUND_OVER,
    SEAT_PAYOFF,
    SLOTS,
    STREAM,
    TURNS,
    UNANSWERED,
    WON,
    Array,
    Record,
    record,
)
from knocklab.kernel.sheet import close_group, note, note_for_table
from knocklab.kernel.streams import CHANCE, fork, restart

Loop = Callable[[Array, Array, Array, Array], int]


@cache  # Numba recognises a type that it has seen far sooner than an equal one
def table_record(game: Rules, inlined_params: np.dtype[Any]) -> np.dtype[Any]:
    """All that the loop knows of one matchup in progress."""
    return record(
        state=game.STATE,
        dealt=game.STATE,  # as the first rotation found it
        rules=game.RULES,
        players=(PLAYER, MAX_SEATS),  # by side; empty for one that the inlined strategy plays
        inlined_params=(inlined_params, MAX_SEATS),
        streams=(STREAM, MAX_SEATS),  # by seat
        chance=STREAM,
        key=np.int64,  # of this round's streams
        game_key=np.int64,  # of its game's first round
        side_at=(np.uint8, MAX_SEATS),
        seed=np.int64,
        sides=np.int64,
        seats=np.int64,
        whole_games=np.bool_,
        stepwise=np.bool_,  # stop before every move and after every round
        first_deal=np.int64,
        end_deal=np.int64,
        deal=np.int64,
        first_rotation=np.int64,  # above 0 when one round is replayed alone
        rotation=np.int64,
        round=np.int64,
        stage=np.int64,
        answer=np.int64,  # for the seat that the loop has stopped for
        opening=np.int64,  # the first action in each of some imagined worlds
        asked=np.int64,  # while a user's code thinks: whose it is, and a count of its calls
        moved=np.uint64,
        history=(np.int32, MAX_HISTORY),  # of the round: action * MAX_SEATS + seat
    )


@inline
def _take_seats(table: Record, sheet: Record) -> None:
    """Rotation r puts the first side at seat r. Partners sit `sides` seats apart."""
    side = table.sides - table.rotation
    for seat in range(table.seats):
        if side == table.sides:
            side = 0
        table.side_at[seat] = side
        sheet.first_cell[seat] = side * SLOTS
        side += 1


@inline
def shuffle(table: Record) -> None:
    table.key = fork(fork(fork(0, table.seed), table.deal), table.round)
    if table.round == 0:
        table.game_key = table.key
    restart(table.chance, fork(table.key, CHANCE))


@inline
def restart_streams(table: Record) -> None:
    """Streams belong to seats and ignore the rotation, so that swapping sides mirrors a result."""
    for seat in range(table.seats):
        restart(table.streams[seat], fork(table.key, seat + 1))


@inline
def _note_payoff(sheet: Record, seat: int, payoff: int) -> None:
    note(sheet, seat, PAYOFF_ZERO + min(max(payoff, -MAX_PAYOFF), MAX_PAYOFF), payoff)
    note(sheet, seat, PAYOFF, payoff)
    note(sheet, seat, SEAT_PAYOFF + seat, payoff)
    note(sheet, seat, WON, int(payoff > 0))


@inline
def _trust_move(table: Record, seat: int, view: Record, action: int) -> None:
    pass


@inline
def _trust_round(table: Record) -> None:
    pass


def guards_of(game: Rules) -> tuple[Callable[..., None], Callable[..., None]]:
    """For before each move and after each round. Only a user's game pays for them."""
    return getattr(game, "guard_move", _trust_move), getattr(game, "guard_round", _trust_round)


@cache
def bind(game: Rules, measuring: Measuring, inlined: Choose) -> Loop:
    """The loop for one game. It calls every strategy but the `inlined` one by its address."""
    guard_move, guard_round = guards_of(game)

    def run_loop(tables: Array, sheets: Array, kept: Array, worlds: Array) -> int:
        """Play on to the last deal or a pause, or return the seat that it has stopped for.

        With `worlds`, each deal is one of those states, which is played out in its place, once,
        after the table's opening action.
        """
        table, sheet = tables[0], sheets[0]
        state = table.state
        # Otherwise the inlined strategy plays alone, and nobody asks for a move or the history.
        attended = table.stepwise or len(worlds) > 0
        for index in range(table.sides):
            attended |= table.players[index].choose != 0
        while table.deal < table.end_deal:
            if table.stage == NEW_GAME:
                _take_seats(table, sheet)
                game.start(state, table.rules, table.seats)
                table.round = 0
            if table.stage <= NEW_ROUND:
                if table.rotation > table.first_rotation and not table.whole_games:
                    copy_record(state, table.dealt)
                else:
                    shuffle(table)
                    if len(worlds):
                        copy_record(state, worlds[table.deal - table.first_deal])
                        table.answer = table.opening
                    else:
                        game.deal(state, table.chance)
                    copy_record(table.dealt, state)
                restart_streams(table)
                table.stage, table.moved = IN_ROUND, 0

            while True:
                seat = game.to_act(state)
                if seat == NOBODY:
                    break
                side = table.side_at[np.uint64(seat)]
                view = game.observe(state, seat)
                action = DEFER
                stream = table.streams[np.uint64(seat)]
                if attended:
                    if table.answer != UNANSWERED:
                        action, table.answer = table.answer, UNANSWERED
                    elif table.stepwise:
                        return int(seat)
                    if action == DEFER and table.players[side].choose:
                        action = ask(table.players[side], view, stream)
                        if action == FAILED:
                            return int(seat)
                if action == DEFER:
                    action = inlined(view, table.inlined_params[side], stream, None)
                guard_move(table, seat, view, action)
                if attended:
                    table.history[table.moved % np.uint64(MAX_HISTORY)] = action * MAX_SEATS + seat
                    table.moved += np.uint64(1)
                game.apply(state, action)
                measuring.measure_move(state, seat, sheet)

            guard_round(table)
            if table.stepwise and table.stage == IN_ROUND:
                table.stage = ROUND_OVER
                return NOBODY

            turns = game.turns(state)
            for seat in range(table.sides):
                _note_payoff(sheet, seat, game.payoff(state, seat))
            note_for_table(sheet, TURNS, turns)
            note_for_table(sheet, FIRST_SEAT_PAYOFF, game.payoff(state, 0))
            measuring.measure_round(state, sheet)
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
                copy_record(worlds[table.deal - table.first_deal], state)
                table.deal += 1
                continue
            table.rotation += 1
            if table.rotation == table.sides:
                close_group(sheet, table.deal, table.sides)
                table.rotation = table.first_rotation = 0
                table.deal += 1
        return NOBODY

    return kernel_for(game, run_loop)
