"""The parts of a position as people give them, checked so that a refusal can name the fault."""

from collections.abc import Mapping, Sequence
from typing import Any

from knocklab.games.cards import SUIT_BITS, SUIT_NAMES, SUITS, Deck, plainly
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import ONE_SUIT
from knocklab.model.errors import InputError, quoted
from knocklab.model.parameters import Integer

Position = Mapping[str, Any]


def suit_set(card: int) -> int:
    return ONE_SUIT << (card & -SUIT_BITS)


SUIT_SETS = {name: suit_set(SUIT_BITS * suit) for suit, name in enumerate(SUIT_NAMES)}
SUIT_WORDS = dict(zip(SUITS.lower(), SUIT_SETS.values(), strict=True)) | SUIT_SETS


def suit_word(given: object) -> str:
    """A key of SUIT_WORDS, if this is a suit's letter, name or sign."""
    return plainly(given).lower()


def read_number(name: str, given: object, low: int, high: int) -> int:
    return int(str(Integer(name=name, default=None, low=low, high=high, help="").read(given)))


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
        raise InputError(f"Uneven hands: they hold {sizes} cards, and each is dealt {size}.")


def check_even(hands: Sequence[int], leader: int, on_table: int) -> None:
    sizes = [hand.bit_count() for hand in hands]
    if len({size + ((seat - leader) % SEATS < on_table) for seat, size in enumerate(sizes)}) > 1:
        raise InputError(
            f"Uneven hands: they hold {', '.join(map(str, sizes))} cards. All must be equally "
            "long, counting the card that a seat has put in the trick."
        )
