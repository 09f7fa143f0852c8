"""A built-in strategy as a bot. `run` starts this with the strategy, `compile` with --compile."""

import gc
import sys
import time

import numpy as np

from engine.games.dix import GAME, champion, compiled
from engine.games.dix.notation import action_name
from engine.games.dix.options import CHAMPION, GAME_BID
from engine.games.dix.positions import new_state
from engine.games.dix.rules import DECK, PASS, apply, open_deal
from engine.games.tricks import SEATS
from engine.kernel.records import NOBODY, STREAM, Record
from engine.model.parameters import pack
from engine.model.text import read_side
from engine.onze import flipped

THINKING_SECONDS = 0.05  # half of a move's time; the rest is for a busy machine
TRICKS_A_SECOND = 1_000_000  # that the solver is counted on to search: a fraction of its usual pace


class Player:
    """Follows a game from the referee's lines. Scores, trump and winners are never sent."""

    def __init__(self, strategy: str) -> None:
        side = read_side(GAME, strategy)
        self._params: Record = np.zeros(1, compiled.PARAMS)[0]
        self._params["code"] = GAME.strategy(side.strategy).code
        pack(GAME.strategy(side.strategy).parameters, side.parameters, self._params)
        self._kits = np.zeros(1, champion.KIT)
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
        deadline = time.perf_counter() + THINKING_SECONDS
        view, params, kits = self._state["seen"], self._params, self._kits
        view["seat"], view["hand"] = self._seat, self._state["hands"][self._seat]
        if params["code"] != CHAMPION:
            return compiled.choose_simply(view, params, self._stream)
        search = kits["search"]
        for _ in range(champion.prepare(view, params, kits)):
            left = max(deadline - time.perf_counter(), 0)
            search["tricks"], search["trick_limit"] = 0, 1 + int(left * TRICKS_A_SECOND)
            champion.try_world(params, self._stream, kits)
            if time.perf_counter() >= deadline:  # asked last, so that warming up loads the solver
                break
        return champion.best_action(kits)  # with no world finished, the club player's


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
