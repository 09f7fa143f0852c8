"""Who beats whom in a trick, and small ways to pick from a set of cards."""

from knocklab.games.tricks import SEATS
from knocklab.kit import SUIT_BITS, highest, inline, lowest
from knocklab.kit.cards import EVERY_SUIT

ONE_SUIT = 0x7FFF  # the top bit stays clear: it is the sign in spades, and a gap between suits
SUITS = tuple(ONE_SUIT << SUIT_BITS * suit for suit in range(4))


@inline
def seat_after(seat: int, steps: int) -> int:
    return (seat + steps) & (SEATS - 1)


@inline
def suit_of(card: int) -> int:
    return ONE_SUIT << (card & -SUIT_BITS)


@inline
def from_up(card: int) -> int:
    """The card and the higher ones of its suit."""
    return suit_of(card) & -(1 << card)


@inline
def beating(card: int, trump: int) -> int:
    """The cards that take a trick from this one."""
    suit = suit_of(card)
    return suit & -(2 << card) | trump & ~suit


@inline
def following(hand: int, led: int) -> int:
    """The cards of the suit led, or else all."""
    return hand & led or hand


@inline
def strongest(cards: int, best: int, trump: int) -> int:
    """The card that holds the trick once the best of these has met `best`."""
    better = cards & beating(best, trump)
    return highest(better & trump or better) if better else best


@inline
def ranks_of(cards: int) -> int:
    cards |= cards >> 32
    return (cards | cards >> 16) & ONE_SUIT


@inline
def lowest_ranked(cards: int) -> int:
    return lowest(cards & EVERY_SUIT << lowest(ranks_of(cards)))


@inline
def highest_ranked(cards: int) -> int:
    return lowest(cards & EVERY_SUIT << highest(ranks_of(cards)))
