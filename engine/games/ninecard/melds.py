"""Sets, runs and deadwood of a hand. Three empty bits above each king keep runs in their suit."""

from engine.games.cards import EVERY_SUIT, Deck
from engine.kernel.bits import count, highest
from engine.kernel.jit import inline, kernel

DECK = Deck("A23456789TJQK")
ALL_CARDS = DECK.all
ONE_SUIT = 0x1FFF
TEN_POINTERS = 0x1E00 * EVERY_SUIT

# The cards whose point value has bit 0, 1, 2 or 3 set.
_ONES, _TWOS, _FOURS, _EIGHTS = (
    sum(1 << rank for rank in range(13) if min(rank + 1, 10) >> bit & 1) * EVERY_SUIT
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
def in_runs(cards: int) -> int:
    starts = cards & cards >> 1 & cards >> 2
    return starts | starts << 1 | starts << 2


@inline
def in_sets(cards: int) -> int:
    # Fold the four suits to two: `both` and `either` of clubs and hearts, of diamonds and spades.
    both, either = cards & cards >> 32, cards | cards >> 32
    ranks = (both & either >> 16 | both >> 16 & either) & ONE_SUIT
    return cards & ranks * EVERY_SUIT


@inline
def in_melds(cards: int) -> int:
    """Cards in some set or run, whether or not those can all be laid at once."""
    return in_runs(cards) | in_sets(cards)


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
def _of_paired_ranks(cards: int) -> int:
    both, either = cards & cards >> 32, cards | cards >> 32
    return ((both | both >> 16 | either & either >> 16) & ONE_SUIT) * EVERY_SUIT


@inline
def with_company(cards: int) -> int:
    """Cards that have a rank mate or a neighbour in their suit."""
    return cards & (_of_paired_ranks(cards) | cards << 1 | cards >> 1)


@inline
def outs(cards: int) -> int:
    """The other cards that would lie in a set or run with these."""
    above, below = cards << 1, cards >> 1
    in_a_run = above & cards << 2 | above & below | below & cards >> 2
    return (_of_paired_ranks(cards) | in_a_run) & ALL_CARDS & ~cards


@kernel
def best_runs(hand: int) -> int:
    """The cards to lay in runs, for the least deadwood once the rest has formed its sets."""
    contested = in_runs(hand) & in_sets(hand)
    least, best = points(hand) + 1, 0
    for_sets = contested
    while True:
        runs = in_runs(hand & ~for_sets)
        rest = hand & ~runs
        left = points(rest & ~in_sets(rest))
        if left < least:
            least, best = left, runs
        if not for_sets:
            return best
        for_sets = (for_sets - 1) & contested


@inline
def loose_cards(hand: int) -> int:
    """What is left once the best melds are laid."""
    runs, sets = in_runs(hand), in_sets(hand)
    if runs & sets:
        runs = best_runs(hand)
        sets = in_sets(hand & ~runs)
    return hand & ~(runs | sets)


@inline
def deadwood(hand: int) -> int:
    return points(loose_cards(hand))
