"""Dix's card play as the rules put it, on card names: slow, and with no pruning."""

from functools import cache

RANKS = "56789TJQKA"
DECK = [rank + suit for suit in "CDHS" for rank in RANKS]


def points(cards):
    return sum({"A": 10, "T": 10, "5": 5}.get(card[0], 0) for card in cards)


def legal(hand, trick):
    return [card for card in hand if trick and card[1] == trick[0][1]] or list(hand)


def winning_place(trick, trump):
    return trick.index(
        max(trick, key=lambda c: (c[1] == trump, c[1] == trick[0][1], RANKS.index(c[0])))
    )


def move_values(hands, trump, leader, trick=(), simple=False):
    """Minimax: the points of seats 0 and 2, or of the simple model's leader, after each card."""
    allies = {leader} if simple else {0, 2}

    def after_each(hands, leader, trick):
        seat = (leader + len(trick)) % 4
        return {
            card: value(tuple(hand - {card} for hand in hands), leader, (*trick, card))
            for card in legal(hands[seat], trick)
        }

    @cache
    def value(hands, leader, trick):
        if len(trick) == 4:
            winner = (leader + winning_place(trick, trump)) % 4
            rest = value(hands, leader if simple else winner, ())
            return points(trick) * (winner in allies) + rest
        best = max if (leader + len(trick)) % 4 in allies else min
        return best(after_each(hands, leader, trick).values(), default=0)

    return after_each(tuple(map(frozenset, hands)), leader, tuple(trick))
