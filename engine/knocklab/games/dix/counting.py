"""What a hand is worth in the auction, as club players count it."""

from knocklab.games.dix.rules import ACES, KINGS, QUEENS, TENS
from knocklab.games.tricks.trick import SUITS
from knocklab.kit import count, inline, kernel


@inline
def count_for(hand: int, trump: int) -> int:
    """The points that the hand can promise with this trump and an average partner."""
    trumps, side = hand & trump, hand & ~trump
    points = 4 + 8 * count(trumps) + 8 * count(side & ACES) + 3 * count(side & KINGS)
    points += 13 * count(trumps & ACES) + 5 * count(trumps & (KINGS | TENS))
    return points + 3 * count(trumps & QUEENS)


@kernel
def count_hand(hand: int) -> tuple[int, int]:
    """The hand's best count, and its trump for that."""
    most, best = 0, 0
    for trump in SUITS:
        if hand & trump and count_for(hand, trump) > most:
            most, best = count_for(hand, trump), trump
    return most, best
