"""A rummy hand in words: its melds, and what a player's view holds in every knock rummy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from knocklab.games.rummy.melds import (
    DECK,
    best_runs,
    deadwood,
    in_sets,
    lowered,
    raised,
    ranks_of,
)
from knocklab.kit import NOBODY, InputError, members
from knocklab.kit.cards import EVERY_SUIT
from knocklab.model.views import SeatView

MAX_HAND = 11  # ten cards and a draw

Cards = tuple[str, ...]


def card_name(card: int) -> str | None:
    """Of a set of one card, or of none."""
    return next(iter(DECK.names(card)), None)


def by_rank(cards: int) -> Cards:
    return tuple(sorted(DECK.names(cards), key=lambda card: DECK.ranks.index(card[0])))


def melds_of(runs: int, sets: int) -> list[int]:
    melds = [sets & EVERY_SUIT << rank for rank in members(ranks_of(sets))]
    for first in members(runs & ~(runs << 1)):
        melds.append(runs & ~(runs + (1 << first)))  # the carry runs through one run
    return melds


def _meld_names(meld: int) -> Cards:
    """A raised ace comes after its king."""
    return DECK.names(meld & DECK.all) + DECK.names(lowered(meld) & ~meld)


def arrange(hand: int, high_aces: int = 0) -> tuple[tuple[Cards, ...], Cards]:
    """The melds that leave the least deadwood, and the loose cards from low to high."""
    if high_aces:
        hand = raised(hand, high_aces)
    runs = best_runs(hand)
    sets = in_sets(hand & ~runs)
    names = _meld_names if high_aces else DECK.names
    return tuple(map(names, melds_of(runs, sets))), by_rank(hand & ~runs & ~sets)


def analyze_hand(hand: int, high_aces: int = 0) -> dict[str, Any]:
    if not 1 <= hand.bit_count() <= MAX_HAND:
        raise InputError(f"A hand holds 1 to {MAX_HAND} cards, not {hand.bit_count()}.")
    melds, loose = arrange(hand, high_aces)
    return {
        "deadwood": deadwood(hand, high_aces),
        "melds": list(map(list, melds)),
        "loose": list(loose),
    }


@dataclass(frozen=True)
class RummyView(SeatView):
    hand: Cards
    melds: tuple[Cards, ...]
    loose: Cards
    deadwood: int
    must_discard: bool
    top: str | None
    pile: Cards  # in no order
    taken: tuple[Cards, ...]  # by seat: cards taken from the pile and still held
    discarded: tuple[Cards, ...]  # by seat, wherever those cards are now
    upcard: str | None  # that the deal turned
    players: int
    stock_dealt: int
    stock_left: int
    table_turn: int
    own_turn: int
    knocker: int | None
    totals: tuple[int, ...]  # by seat, before this round

    @property
    def face_up(self) -> str | None:
        """The card that shows on the pile."""
        return self.top


def shared_fields(seen: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a RummyView but the deadwood, from the fields of a VIEW."""
    hand, players = seen["hand"], seen["players"]
    melds, loose = arrange(hand, seen["high_aces"])
    return {
        "seat": seen["seat"],
        "hand": DECK.names(hand),
        "melds": melds,
        "loose": loose,
        "must_discard": seen["has_drawn"],
        "top": card_name(seen["top"]),
        "pile": DECK.names(seen["pile"]),
        "taken": tuple(map(DECK.names, seen["taken"].tolist()[:players])),
        "discarded": tuple(map(DECK.names, seen["discarded"].tolist()[:players])),
        "upcard": card_name(seen["upcard"]),
        "players": players,
        "stock_dealt": seen["stock_dealt"],
        "stock_left": seen["stock_left"],
        "table_turn": seen["table_turn"],
        "own_turn": seen["own_turn"],
        "knocker": None if seen["knocker"] == NOBODY else seen["knocker"],
        "totals": tuple(seen["totals"].tolist()[:players]),
    }
