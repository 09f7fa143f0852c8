"""Sets, runs and deadwood of a hand. Three empty bits above each king keep runs in their suit.

`high_aces` is the aces that may also end a run above the king: ACES, or none. Such an ace is
*raised* to the first of the empty bits.
"""

from knocklab.kit import Deck, count, highest, inline, kernel
from knocklab.kit.cards import EVERY_SUIT

DECK = Deck("A23456789TJQK")
ALL_CARDS = DECK.all
ONE_SUIT = 0x1FFF
TEN_POINTERS = 0x1E00 * EVERY_SUIT
ACES = EVERY_SUIT
ABOVE_KING = 13

# The cards whose point value has bit 0, 1, 2 or 3 set. A raised ace still counts 1.
_ONES, _TWOS, _FOURS, _EIGHTS = (
    sum(1 << rank for rank in range(14) if min(rank % 13 + 1, 10) >> bit & 1) * EVERY_SUIT
    for bit in range(4)
)


@inline
def points(cards: int) -> int:
    return (
        count(cards & _ONES)
        + 2 * count(cards & _TWOS)
        + 4 * count(cards & _FOURS)
        + 8 * count(cards & _EIGHTS)
    )


@inline
def _with_aces_above(cards: int, high_aces: int) -> int:
    return cards | (cards & high_aces) << ABOVE_KING


@inline
def lowered(cards: int) -> int:
    """With raised aces back in their place."""
    return (cards | cards >> ABOVE_KING & ACES) & ALL_CARDS


@inline
def _in_sequence(cards: int) -> int:
    starts = cards & cards >> 1 & cards >> 2
    return starts | starts << 1 | starts << 2


@inline
def in_runs(cards: int, high_aces: int = 0) -> int:
    if high_aces:
        return lowered(_in_sequence(_with_aces_above(cards, high_aces)))
    return _in_sequence(cards)


@inline
def in_sets(cards: int) -> int:
    # Fold the four suits to two: `both` and `either` of clubs and hearts, of diamonds and spades.
    both, either = cards & cards >> 32, cards | cards >> 32
    ranks = (both & either >> 16 | both >> 16 & either) & ONE_SUIT
    return cards & ranks * EVERY_SUIT


@inline
def in_melds(cards: int, high_aces: int = 0) -> int:
    """Cards in some set or run, whether or not those can all be laid at once."""
    return in_runs(cards, high_aces) | in_sets(cards)


@inline
def ranks_of(cards: int) -> int:
    cards |= cards >> 32
    return (cards | cards >> 16) & ONE_SUIT


@inline
def of_highest_rank(cards: int) -> int:
    return cards & EVERY_SUIT << highest(ranks_of(cards) | 1)


@inline
def dearest(cards: int) -> int:
    """One card of the highest rank, as a set, or none out of none."""
    cards = of_highest_rank(cards)
    return cards & -cards


@inline
def of_most_points(cards: int) -> int:
    # A ten-pointer, if there is one, is also of the highest rank: no branch is needed.
    return cards & TEN_POINTERS | of_highest_rank(cards)


@inline
def _of_paired_ranks(cards: int) -> int:
    both, either = cards & cards >> 32, cards | cards >> 32
    return ((both | both >> 16 | either & either >> 16) & ONE_SUIT) * EVERY_SUIT


@inline
def neighbours(cards: int, high_aces: int = 0) -> int:
    """The cards next to these in their suit."""
    if high_aces:
        cards = _with_aces_above(cards, high_aces)
        return lowered(cards << 1 | cards >> 1)
    return (cards << 1 | cards >> 1) & ALL_CARDS


@inline
def with_company(cards: int, high_aces: int = 0) -> int:
    """Cards that have a rank mate or a neighbour in their suit."""
    return cards & (_of_paired_ranks(cards) | neighbours(cards, high_aces))


@inline
def outs(cards: int, high_aces: int = 0) -> int:
    """The other cards that would lie in a set or run with these."""
    wide = _with_aces_above(cards, high_aces)
    above, below = wide << 1, wide >> 1
    in_a_run = above & wide << 2 | above & below | below & wide >> 2
    in_a_run |= in_a_run >> ABOVE_KING & high_aces
    return (_of_paired_ranks(cards) | in_a_run) & ALL_CARDS & ~cards


@kernel
def best_runs(hand: int) -> int:
    """The cards to lay in runs, for the least deadwood once the rest has formed its sets."""
    contested = _in_sequence(hand) & in_sets(hand)
    least, best = points(hand) + 1, 0
    for_sets = contested
    while True:
        runs = _in_sequence(hand & ~for_sets)
        rest = hand & ~runs
        left = points(rest & ~in_sets(rest))
        if left < least:
            least, best = left, runs
        if not for_sets:
            return best
        for_sets = (for_sets - 1) & contested


@inline
def _unmelded(hand: int) -> int:
    runs, sets = _in_sequence(hand), in_sets(hand)
    if runs & sets:
        runs = best_runs(hand)
        sets = in_sets(hand & ~runs)
    return hand & ~(runs | sets)


@inline
def _raisable(hand: int, high_aces: int) -> int:
    """The aces that have their king and queen."""
    return hand & high_aces & hand >> ABOVE_KING - 1 & hand >> ABOVE_KING - 2


@kernel
def raised(hand: int, high_aces: int) -> int:
    """The hand with those aces raised that serve best above their king."""
    able = _raisable(hand, high_aces)
    least, best, aces = points(hand) + 1, hand, 0
    while True:
        trial = hand ^ aces | aces << ABOVE_KING
        left = points(_unmelded(trial))
        if left < least:
            least, best = left, trial
        if aces == able:
            return best
        aces = (aces - able) & able  # subsets come first, so no ace is raised in vain


@inline
def loose_cards(hand: int, high_aces: int = 0) -> int:
    """What is left once the best melds are laid."""
    if high_aces and _raisable(hand, high_aces):
        hand = raised(hand, high_aces)
    return _unmelded(hand)


@inline
def deadwood(hand: int, high_aces: int = 0) -> int:
    return points(loose_cards(hand, high_aces))


@kernel
def _try_every_discard(hand: int, allowed: int, high_aces: int) -> tuple[int, int]:
    least, best = points(hand), 0
    while allowed:
        card = allowed & -allowed
        allowed ^= card
        left = deadwood(hand ^ card, high_aces)
        if left < least:
            least, best = left, 0
        if left == least:
            best |= card
    return best, least


@inline
def weigh_discards(hand: int, allowed: int, high_aces: int = 0) -> tuple[int, int]:
    """Those of the allowed discards that leave the least deadwood, and that deadwood."""
    runs, sets = _in_sequence(hand), in_sets(hand)
    loose = hand & ~(runs | sets)
    if runs & sets or not loose & allowed or _raisable(hand, high_aces):
        return _try_every_discard(hand, allowed, high_aces)
    best = of_most_points(loose & allowed)
    return best, points(loose ^ best & -best)


@inline
def best_discards(hand: int, allowed: int, high_aces: int = 0) -> int:
    return weigh_discards(hand, allowed, high_aces)[0]


@inline
def least_deadwood(hand: int, allowed: int, high_aces: int = 0) -> int:
    """After the best of the allowed discards."""
    return weigh_discards(hand, allowed, high_aces)[1]
