"""A contest match: whole games, each played again with the seats swapped."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from knocklab.analysis import intervals
from knocklab.games.dix import GAME
from knocklab.games.tricks import SEATS
from knocklab.model.experiment import Experiment
from knocklab.model.planning import plan
from knocklab.model.request import Request
from knocklab.onze import flipped
from knocklab.onze.external_bot import Bot, ExternalPlayer
from knocklab.play.table.stepping import Table

Entrant = Bot | str  # a folder, or a built-in strategy


def _as_bid(reply: str) -> str:
    try:
        return str(int(reply) or "pass")
    except ValueError:
        return ""


def _play_deal(table: Table, outsiders: Mapping[int, ExternalPlayer]) -> None:
    def announce(line: str) -> None:
        for outsider in outsiders.values():
            outsider.tell(line)

    for seat, outsider in outsiders.items():
        outsider.tell(" ".join(["hand", *map(flipped, table.view(seat).hand)]))
    while table.seat is not None:
        legal, action = table.legal(), None
        bidding = "pass" in legal
        if asked := outsiders.get(table.seat):
            question, read = ("bid ?", _as_bid) if bidding else ("card ?", flipped)
            # The first legal action is Onze's stand-in too: a pass, or the first card by suit.
            action = asked.ask(question, legal, read) or legal[0]
        seat, action = table.play(action)
        if not bidding:
            announce(f"card {seat} {flipped(action)}")
            continue
        announce(f"bid {seat} {action.replace('pass', '0')}")
        view = table.view()
        if not view.bidding and not any(bid for _, bid in view.bids):
            announce(f"bid {view.declarer} {view.contract}")


def _play_game(experiment: Experiment, entrants: Sequence[Entrant], game: int, swap: int) -> int:
    """The first entrant's final total, less the other's."""
    table, margin = Table(experiment, 0, game, swap), 0
    with ExitStack() as stack:
        outsiders = {}
        for seat in range(SEATS):
            if isinstance(entrant := entrants[(seat + swap) % 2], Bot):
                outsiders[seat] = entrant.sit(seat)
                stack.callback(outsiders[seat].dismiss)
        while True:
            _play_deal(table, outsiders)
            margin += table.payoffs[swap]
            if table.game_over:
                return margin
            table.next_round()


@dataclass(frozen=True)
class Match:
    """From the first entrant's side."""

    margins: tuple[tuple[int, ...], ...]  # by pair of games

    @property
    def won(self) -> int:
        return int((np.array(self.margins) > 0).sum())

    @property
    def lost(self) -> int:
        return int((np.array(self.margins) < 0).sum())

    @property
    def point_difference(self) -> int:
        return int(np.sum(self.margins))

    @property
    def win_rate(self) -> intervals.Estimate:
        wins = (np.array(self.margins) > 0).sum(axis=1).astype(float)
        games = np.full_like(wins, 2)
        sums = (games, wins, games * games, games * wins, wins * wins)
        return intervals.rate(intervals.Sums(*(each.sum() for each in sums)))


def plan_match(entrants: Sequence[Entrant], games: int, seed: int | None) -> Experiment:
    """A bot's seats are planned as `lowest`, which is never asked."""
    names = ["lowest" if isinstance(entrant, Bot) else entrant for entrant in entrants]
    return plan(GAME, Request.of(game=GAME.name, strategies=names, games=games, seed=seed))


def play_match(experiment: Experiment, entrants: Sequence[Entrant]) -> Match:
    return Match(
        tuple(
            tuple(_play_game(experiment, entrants, game, swap) for swap in range(2))
            for game in range(experiment.deals)
        )
    )
