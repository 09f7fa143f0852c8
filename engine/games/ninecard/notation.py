"""Nine Card in words: actions, views and the answers of `knocklab analyze`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.games.cards import EVERY_SUIT, members
from engine.games.ninecard.melds import DECK, best_runs, deadwood, in_sets, ranks_of
from engine.games.ninecard.positions import read_position
from engine.games.ninecard.rules import DRAW_PILE, DRAW_STOCK, KNOCK
from engine.kernel.records import NOBODY, Record
from engine.model.errors import InputError

__all__ = ["action_name", "analyze", "read_action", "read_position", "readable_view"]

MAX_HAND = 11  # ten cards and a draw
_WORDS = {DRAW_STOCK: "stock", DRAW_PILE: "pile", KNOCK: "knock"}

Cards = tuple[str, ...]


def action_name(action: int) -> str:
    """`stock`, `pile`, `knock`, or the card to discard."""
    return _WORDS.get(action) or DECK.name(action)


def read_action(text: str) -> int:
    words = {word: action for action, word in _WORDS.items()}
    return words.get(text.strip().lower()) or DECK.card(text)


def arrange(hand: int) -> tuple[tuple[Cards, ...], Cards]:
    """The melds that leave the least deadwood, and the loose cards from low to high."""
    runs = best_runs(hand)
    sets = in_sets(hand & ~runs)
    melds = [sets & EVERY_SUIT << rank for rank in members(ranks_of(sets))]
    for first in members(runs & ~(runs << 1)):
        melds.append(runs & ~(runs + (1 << first)))  # the carry runs through one run
    loose = sorted(DECK.names(hand & ~runs & ~sets), key=lambda card: DECK.ranks.index(card[0]))
    return tuple(DECK.names(meld) for meld in melds), tuple(loose)


@dataclass(frozen=True)
class View:
    """What one player knows."""

    seat: int
    hand: Cards
    melds: tuple[Cards, ...]
    loose: Cards
    deadwood: int  # of the hand as it is, a drawn card included
    must_discard: bool
    top: str | None
    pile: Cards  # in no order
    taken: tuple[Cards, ...]  # by seat: cards taken from the pile and still held
    stock_left: int
    table_turn: int
    own_turn: int
    knocker: int | None
    totals: tuple[int, ...]  # by seat, before this round


def readable_view(view: Record) -> View:
    hand, players = int(view["hand"]), int(view["players"])
    melds, loose = arrange(hand)
    return View(
        seat=int(view["seat"]),
        hand=DECK.names(hand),
        melds=melds,
        loose=loose,
        deadwood=deadwood(hand),
        must_discard=bool(view["has_drawn"]),
        top=next(iter(DECK.names(int(view["top"]))), None),
        pile=DECK.names(int(view["pile"])),
        taken=tuple(DECK.names(cards) for cards in view["taken"][:players].tolist()),
        stock_left=int(view["stock_left"]),
        table_turn=int(view["table_turn"]),
        own_turn=int(view["own_turn"]),
        knocker=None if view["knocker"] == NOBODY else int(view["knocker"]),
        totals=tuple(view["totals"][:players].tolist()),
    )


def analyze(position: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(position.get("hand"), list | tuple | str):
        raise InputError('A Nine Card position needs a hand, like {"hand": ["AS", "2S", "TH"]}.')
    hand = DECK.cards(position["hand"])
    if not 1 <= hand.bit_count() <= MAX_HAND:
        raise InputError(f"A hand holds 1 to {MAX_HAND} cards, not {hand.bit_count()}.")
    melds, loose = arrange(hand)
    return {"deadwood": deadwood(hand), "melds": list(map(list, melds)), "loose": list(loose)}
