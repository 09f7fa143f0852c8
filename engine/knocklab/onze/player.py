"""A built-in strategy as a bot. `run` starts this with the strategy, `compile` with --compile."""

import gc
import sys

import numpy as np

from knocklab.games.dix import GAME
from knocklab.games.dix.house_rules import GAME_BID
from knocklab.games.dix.notation import action_name
from knocklab.games.dix.positions import new_state
from knocklab.games.dix.rules import DECK, PASS, apply, open_deal
from knocklab.games.dix.strategies import champion
from knocklab.games.tricks import SEATS
from knocklab.kernel.records import NOBODY, STREAM, Record
from knocklab.model.parameters import packed
from knocklab.model.text import read_side
from knocklab.onze import flipped
from knocklab.onze.clock import choose_in_time


class Player:
    """Follows a game from the referee's lines. Scores, trump and winners are never sent."""

    def __init__(self, strategy: str) -> None:
        side = read_side(GAME, strategy)
        self._strategy = found = GAME.strategy(side.strategy)
        self._params: Record = packed(found.parameters, side.parameters)[0]
        self._tables = found.tables(side.parameters)
        self._stream: Record = np.zeros(1, STREAM)[0]
        self._sit_down(0)

    def _sit_down(self, seat: int) -> None:
        self._seat, self._state = seat, new_state()
        self._state["seen"]["deal"], self._state["seat"] = -1, NOBODY
        self._stream["state"] = seat

    def hear(self, line: str) -> str | None:
        """The reply, if the line asks for one."""
        state, seen = self._state, self._state["seen"]
        match line.split():
            case ["player", "0" | "1" | "2" | "3" as seat]:
                self._sit_down(int(seat))
            case ["hand", *cards]:
                open_deal(state)
                state["hands"][self._seat] = DECK.cards(map(flipped, cards))
            case ["bid", "?"]:
                return str(self._choose() - PASS) if seen["bidding"] else "0"
            case ["card", "?"]:
                return flipped(action_name(self._choose())) if state["hands"].any() else ""
            # The forced 50 is announced too, but the third pass has already settled that.
            case ["bid", _, bid] if seen["bidding"] and 0 <= int(bid) <= GAME_BID:
                apply(state, PASS + int(bid))
            case ["card", _, card] if state["seat"] != NOBODY and not seen["bidding"]:
                apply(state, DECK.card(flipped(card)))
        return None

    def _choose(self) -> int:
        view, choose = self._state["seen"], self._strategy.choose
        view["seat"], view["hand"] = self._seat, self._state["hands"][self._seat]
        params, tables = self._params, self._tables
        if tables is not None and choose is champion.choose:  # the others need no clock
            return choose_in_time(view, params, self._stream, tables)
        assert callable(choose)
        return choose(view, params, self._stream, None if tables is None else tables[0])


def warmed_up(strategy: str) -> Player:
    """One choice loads all the machine code that a game needs."""
    player = Player(strategy)
    passes = (f"bid {seat} 0" for seat in range(SEATS - 1))
    for line in ("player 3", "hand C5 C7 C9 CJ CK D5 D7 H9 SJ SA", *passes, "card ?"):
        player.hear(line)
    return player


def main(strategy: str, *flags: str) -> None:
    player = warmed_up(strategy)
    if "--compile" in flags:
        return
    gc.freeze()  # a full collection over Numba's objects takes longer than a move may
    for line in sys.stdin:
        if line.strip() == "end":
            return
        try:
            reply = player.hear(line)
        except ValueError as error:
            print(f"Ignored {line.strip()!r}: {error}", file=sys.stderr)
            continue
        if reply is not None:
            print(reply, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
