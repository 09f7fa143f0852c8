"""The parts of a position as people give them, checked so that a refusal can name the fault."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.games.tricks.trick import ONE_SUIT
from knocklab.games.tricks.worlds import draw, tally
from knocklab.kit import STREAM, SUIT_BITS, Deck, InputError, Integer, Record
from knocklab.kit.cards import SUIT_NAMES, SUITS, plainly
from knocklab.model.errors import look_up, quoted
from knocklab.model.positions import Position


def suit_set(card: int) -> int:
    return ONE_SUIT << (card & -SUIT_BITS)


SUIT_SETS = {name: suit_set(SUIT_BITS * suit) for suit, name in enumerate(SUIT_NAMES)}
SUIT_WORDS = dict(zip(SUITS.lower(), SUIT_SETS.values(), strict=True)) | SUIT_SETS
_SEAT_WORDS = {
    word.lower(): seat
    for seat, name in enumerate(SEAT_NAMES)
    for word in (name, name[0], str(seat))
}


def suit_word(given: object) -> str:
    """A key of SUIT_WORDS, if this is a suit's letter, name or sign."""
    return plainly(given).lower()


def read_number(name: str, given: object, low: int, high: int) -> int:
    return int(str(Integer(name=name, default=None, low=low, high=high, help="").read(given)))


def read_seat(given: object) -> int:
    return look_up("seat", str(given), _SEAT_WORDS)


def read_items(name: str, given: object) -> Sequence[Any]:
    if isinstance(given, str):
        return given.replace(",", " ").split()
    if not isinstance(given, list | tuple):
        raise InputError(f"{name} must be a list, not {quoted(given)}.")
    return given


def read_in_order(deck: Deck, position: Position, key: str) -> list[int]:
    texts = read_items(key, position.get(key, ()))
    deck.cards(texts)
    return [deck.card(text) for text in texts]


def read_trick(deck: Deck, position: Position) -> list[int]:
    trick = read_in_order(deck, position, "trick")
    if len(trick) >= SEATS:
        raise InputError(f"The trick so far holds at most three cards, not {len(trick)}.")
    return trick


def read_hands(deck: Deck, position: Position, on_table: Sequence[int] = ()) -> list[int]:
    given = position.get("hands")
    if not isinstance(given, list | tuple) or len(given) != SEATS:
        raise InputError("hands must be a list of four hands, for seats 0 to 3.")
    hands = [read_items("A hand", hand) for hand in given]
    deck.cards([*(card for hand in hands for card in hand), *map(deck.name, on_table)])
    return [deck.cards(hand) for hand in hands]


def check_dealt(hands: Sequence[int], size: int) -> None:
    if any(hand.bit_count() != size for hand in hands):
        sizes = ", ".join(str(hand.bit_count()) for hand in hands)
        raise InputError(f"Uneven hands: they hold {sizes} cards, but each player is dealt {size}.")


def read_open_hands(deck: Deck, position: Position, leader: int) -> tuple[list[int], list[int]]:
    """Four hands as they are now, and the trick on the table."""
    trick = read_trick(deck, position)
    hands = read_hands(deck, position, trick)
    sizes = [hand.bit_count() for hand in hands]
    if len({size + ((seat - leader) % SEATS < len(trick)) for seat, size in enumerate(sizes)}) > 1:
        raise InputError(
            f"Uneven hands: they hold {', '.join(map(str, sizes))} cards. All must be equally "
            "long, counting the card that a seat has put in the trick."
        )
    return hands, trick


def read_beside(deck: Deck, position: Position, key: str, hand: int) -> list[int]:
    """Cards that were played, in order. None may be in this hand too."""
    cards = read_in_order(deck, position, key)
    deck.cards([*deck.names(hand), *map(deck.name, cards)])
    return cards


def revoke(deck: Deck, seat: int, card: int, due: int) -> InputError:
    """`due`: the cards that the seat should have played in place of this one."""
    return InputError(
        f"Revoke: {SEAT_NAMES[seat]} plays {deck.name(card)} but holds {deck.names(due)[0]}, which "
        "the rules require instead."
    )


def check_play(deck: Deck, seat: int, card: int, hand: int, legal: int) -> None:
    if not hand >> card & 1:
        raise InputError(
            f"It is {SEAT_NAMES[seat]}'s turn, but {SEAT_NAMES[seat]} does not hold "
            f"{deck.name(card)}."
        )
    if not legal >> card & 1:
        raise revoke(deck, seat, card, legal)


def check_held(state: Record, seat: int, hand: int, dealt: int, played: int) -> None:
    """That a hand has as many cards as its seat has left, after so many cards of the deal."""
    size = dealt - state["seen"]["players"][:played].tolist().count(seat)
    if hand.bit_count() != size:
        raise InputError(
            f"Uneven hands: {SEAT_NAMES[seat]} must hold {size} cards by now, not "
            f"{hand.bit_count()}."
        )


def deal_unseen(state: Record, belief: Record) -> None:
    """Give the other seats any hands that fit."""
    if not tally(belief):
        raise InputError(
            "Revoke: no deal of the unseen cards makes all these plays legal. Check the played "
            "cards and their order."
        )
    draw(belief, np.zeros(1, STREAM)[0], state["hands"])
