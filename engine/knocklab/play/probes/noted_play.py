"""Plays a match's deals under one of the kernel's watchers, and hands over its notes."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from knocklab.kernel import watchers
from knocklab.kernel.addresses import address_of
from knocklab.kernel.interface import Choose
from knocklab.kernel.records import NOBODY, STREAM, UNANSWERED, Array
from knocklab.kernel.scouting_pass import bind_scouting_pass
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.text import strategy_of
from knocklab.play.executors.executor import Halt
from knocklab.play.progress import Progress
from knocklab.play.simulation import Simulation, check_playable, plays_python

PIECES = 24  # of a run, for its threads and its progress
Summary = TypeVar("Summary")


@dataclass(frozen=True)
class Watcher:
    choose: Choose
    note: np.dtype[Any]
    first_only: bool = False
    stand_in: int = 0  # the side that plays for the first in a branch
    decision: int = 0
    stop: int = 0
    is_stored: bool = True  # what it finds, so the versions must cover the files that were read


def scout(game: Game, offer: str, situation: watchers.OF_VIEW) -> Watcher:
    decisions = game.decisions
    return Watcher(
        watchers.bind_scout(game.rules, decisions.at, situation),
        watchers.SCOUTED,
        first_only=True,
        decision=decisions.names.index(offer),
        stop=decisions.offers[offer],
    )


def witness(game: Game) -> Watcher:
    choose = watchers.bind_witness(game.rules, game.decisions.at, game.decisions.decline)
    return Watcher(choose, watchers.witnessed_record(game.rules), is_stored=False)


def onlooker(game: Game) -> Watcher:
    choose, note = watchers.bind_onlooker(game.rules), watchers.looked_at_record(game.rules)
    return Watcher(choose, note, first_only=True, is_stored=False)


def critic(game: Game) -> Watcher:
    decisions = game.decisions
    hand = game.starting_hand.of if game.starting_hand else watchers.seat_of
    held = game.contrast.held if game.contrast else watchers.seat_of
    choose = watchers.bind_critic(game.rules, decisions.at, decisions.decline, hand, held)
    return Watcher(choose, watchers.COMPARED, stand_in=1)


class Watched(Simulation):
    """A note's `row` is its round's place in `kept`."""

    def __init__(self, match: Experiment, deals: range, watcher: Watcher) -> None:
        sides = match.sides
        super().__init__(match, sides, deals, len(deals))
        self.deals, rules, self._is_stored = deals, self.game.rules, watcher.is_stored
        self._books = books = np.zeros(1, watchers.notebook_record(rules, watcher.note))
        books["decision"], books["stop"] = watcher.decision, watcher.stop

        def reading(choose: Choose, tables: Array) -> tuple[int, int, int, int]:
            address = address_of(choose, rules.VIEW, self._tables.dtype, STREAM, tables.dtype)
            return address, self._tables.ctypes.data, tables.ctypes.data, 0

        players, seated = books["players"][0], self.table["players"]
        for index, side in enumerate(sides):
            is_inlined = not seated[index]["choose"]
            players[index] = self._players.player(side) if is_inlined else seated[index]
        books["branch"]["players"] = players
        books["branch"]["players"][0, 0] = players[watcher.stand_in]
        books["play_out"] = reading(watchers.bind_play_out(rules), books["branch"])
        seated[: 1 if watcher.first_only else len(sides)] = reading(watcher.choose, books)

    def pages(self) -> Iterator[Array]:
        """Plays, and gives the notes each time that the notebook is full."""
        book, table = self._books[0], self.table
        while table["deal"] < table["end_deal"]:
            table["stepwise"], book["written"] = False, 0
            self.advance()
            if self._is_stored:
                self.check_files()
            yield book["notes"][: book["written"]].copy()
        if self.halted:
            raise CancelledError


class ScoutedOnce(Watched):
    """For a `solved` scout among its like: one pass over each deal, whose rows come mixed."""

    def __init__(self, match: Experiment, deals: range, watcher: Watcher) -> None:
        super().__init__(match, deals, watcher)
        _, self._books["players"][0, 1] = self._players.variant(match.sides[1])
        base = match.sides[0].base or strategy_of(self.game, match.sides[0]).base
        assert base is not None
        self._books["branch"]["players"] = self._players.player(base)

    def advance(self, answer: int = UNANSWERED) -> int:
        game = self.game
        assert game.knock is not None
        play = bind_scouting_pass(game.rules, game.decisions.at, game.knock.situation)
        play(self._tables, self._books, self.kept)
        return NOBODY


def watch(
    experiment: Experiment,
    watcher: Watcher,
    summarize: Callable[[Watched], Summary],
    threads: int,
    progress: Progress,
    *,
    deals: range | None = None,
    played_by: type[Watched] = Watched,
) -> list[Summary]:
    """A summary of each piece of the deals, in their order. Cancel raises CancelledError."""
    check_playable(experiment)
    deals = range(experiment.deals) if deals is None else deals
    size, halt = max(-(-len(deals) // PIECES), 1), Halt()

    def play(start: int) -> Summary:
        watched = played_by(experiment, range(start, min(start + size, deals.stop)), watcher)
        halt.watch(watched)
        if progress.stage != "playing":
            progress.begin(0, len(deals))
        summary = summarize(watched)
        progress.done += len(watched.deals)
        return summary

    progress.stage = "compiling"
    pool = ThreadPoolExecutor(1 if plays_python(experiment) else threads, "knocklab")
    try:
        summaries = []
        for piece in [pool.submit(play, start) for start in deals[::size]]:
            while not progress.cancelled and wait([piece], 0.1).not_done:
                pass
            if progress.cancelled:
                raise CancelledError
            summaries.append(piece.result())
        return summaries
    finally:
        halt()
        pool.shutdown(wait=False, cancel_futures=True)
