"""A scout's notes from one pass over each deal, where a match plays it once for each seat.

The opponents draw and discard like the scout, and knock at least wherever it does. So all rotations
play the same cards. A seat's knock ends every rotation but the one that has the scout in that seat.
"""

from collections.abc import Callable
from functools import cache

from knocklab.kernel.addresses import ask
from knocklab.kernel.interface import Rules
from knocklab.kernel.jit import kernel_for
from knocklab.kernel.loop import restart_streams, shuffle
from knocklab.kernel.records import MAX_HISTORY, NOBODY, Array
from knocklab.kernel.watchers import OF_VIEW


@cache
def bind_scouting_pass(
    game: Rules, decision: OF_VIEW, situation: OF_VIEW
) -> Callable[[Array, Array, Array], None]:
    def scouting_pass(tables: Array, books: Array, kept: Array) -> None:
        """Until the notebook is full.

        Its players are the scout and the opponents' knock. The branch's player is their common
        base, which is quicker to ask wherever no knock is on offer.
        """
        table, book = tables[0], books[0]
        state, branch, seats = table.state, book.branch, table.seats
        branch.action = book.stop
        while table.deal < table.end_deal and book.written < len(book.notes) - MAX_HISTORY:
            game.start(state, table.rules, seats)
            shuffle(table)
            game.deal(state, table.chance)
            restart_streams(table)
            row = (table.deal - table.first_deal) * seats
            playing = (1 << seats) - 1  # the rotations that go on, by the scout's seat
            while playing:
                seat = game.to_act(state)
                if seat == NOBODY:
                    for each in range(seats):
                        if playing >> each & 1:
                            kept[row + each].payoff = game.payoff(state, each)
                    break
                view, stream = game.observe(state, seat), table.streams[seat]
                player = branch.players[0]
                if decision(view) == book.decision:
                    player = book.players[0]
                    noted = situation(view) if playing >> seat & 1 else -1
                    ended = playing & ~(1 << seat)
                    if ended and ask(book.players[1], view, stream) != book.stop:
                        ended = 0
                    if ended or noted >= 0:
                        for each in range(seats):
                            branch.streams[each].state = table.streams[each].state
                        ask(book.play_out, view, stream)
                    if noted >= 0:
                        note, book.written = book.notes[book.written], book.written + 1
                        note.row, note.situation = row + seat, noted
                        note.payoff = branch.payoffs[seat]
                    for each in range(seats if ended else 0):
                        if ended >> each & 1:
                            kept[row + each].payoff = branch.payoffs[each]
                    playing ^= ended
                if playing:
                    game.apply(state, ask(player, view, stream))
            table.deal += 1

    return kernel_for(game, scouting_pass)
