"""Klaverjassen as the rule book puts it, on card names: slow, and with no pruning."""

from functools import cache
from itertools import combinations

SEQUENCE = "789TJQKA"
DECK = [rank + suit for suit in "CDHS" for rank in SEQUENCE]
BY_SUIT = [DECK[first : first + 8] for first in range(0, 32, 8)]
TRUMPS = {"7": 0, "8": 0, "Q": 3, "K": 4, "T": 10, "A": 11, "9": 14, "J": 20}
PLAIN = {"7": 0, "8": 0, "9": 0, "J": 2, "Q": 3, "K": 4, "T": 10, "A": 11}


def strength(card, led, trump):
    ranks = TRUMPS if card[1] == trump else PLAIN
    return card[1] == trump, card[1] == led, list(ranks).index(card[0])


def winning_place(trick, trump):
    return trick.index(max(trick, key=lambda card: strength(card, trick[0][1], trump)))


def points(cards, trump):
    return sum((TRUMPS if suit == trump else PLAIN)[rank] for rank, suit in cards)


def roem(trick, trump):
    if len({card[0] for card in trick}) == 1:
        return 200 if trick[0][0] == "J" else 100
    longest = max(
        length
        for length in range(1, 5)
        for first in range(9 - length)
        for suit in "CDHS"
        if all(rank + suit in trick for rank in SEQUENCE[first : first + length])
    )
    return {3: 20, 4: 50}.get(longest, 0) + 20 * ({"K" + trump, "Q" + trump} <= set(trick))


def legal(hand, trick, trump, variant):
    if not trick:
        return set(hand)
    trumps = {card for card in hand if card[1] == trump}
    higher = {card for card in trumps if winning_place((*trick, card), trump) == len(trick)}
    plain = set(hand) - trumps
    if trick[0][1] == trump:
        return higher or trumps or plain
    if same := {card for card in hand if card[1] == trick[0][1]}:
        return same
    if variant == "rotterdam":
        return higher or trumps or plain
    if winning_place(trick, trump) == len(trick) - 2:
        return higher | plain or trumps
    return higher or plain or trumps


def wins(card, hands, seat, trick, trump, variant):
    """Whether it takes the trick, and no opponent has a legal card that beats it."""
    trick += (card,)
    return winning_place(trick, trump) == len(trick) - 1 and not any(
        winning_place((*trick, reply), trump) == len(trick)
        for steps in (1, 3)
        if len(trick) + steps <= 4
        for reply in legal(hands[(seat + steps) % 4], trick, trump, variant)
    )


@cache
def _taken(trick, trump):
    return winning_place(trick, trump), points(trick, trump), roem(trick, trump)


def after(tally, trick, leader, trump):
    """The winner, and the new tally: points, roem and tricks, each by team."""
    place, *taken = _taken(trick, trump)
    winner = (leader + place) % 4
    return winner, tuple(
        tuple(had + more * (team == winner % 2) for team, had in enumerate(row))
        for row, more in zip(tally, (*taken, 1), strict=True)
    )


NOTHING = ((0, 0),) * 3


def scores(tally, last_winner, maker):
    cards, roems, tricks = tally
    taken = [cards[team] + roems[team] + 10 * (team == last_winner % 2) for team in (0, 1)]
    makers = maker % 2
    if taken[makers] <= taken[1 - makers]:
        return [(162 + sum(roems)) * (team != makers) for team in (0, 1)]
    taken[makers] += 100 * (tricks[1 - makers] == 0)
    return taken


def played_through(cards, maker, trump):
    """Who played each card, who is next, the open trick, and the tally."""
    leader, trick, tally, players = maker, (), NOTHING, []
    for card in cards:
        players.append((leader + len(trick)) % 4)
        trick += (card,)
        if len(trick) == 4:
            (leader, tally), trick = after(tally, trick, leader, trump), ()
    return players, leader, trick, tally


def move_values(hands, cards, maker, trump, variant, bare=False):
    """Minimax after each card: team 0's score less team 1's, or its card points if bare."""

    def after_each(hands, leader, trick, tally):
        seat = (leader + len(trick)) % 4
        return {
            card: value(tuple(hand - {card} for hand in hands), leader, (*trick, card), tally)
            for card in legal(hands[seat], trick, trump, variant)
        }

    @cache
    def value(hands, leader, trick, tally):
        if len(trick) == 4:
            winner, tally = after(tally, trick, leader, trump)
            return value(hands, winner, (), tally)
        if not any(hands):
            first, second = scores(tally, leader, maker)
            return tally[0][0] + 10 * (leader % 2 == 0) if bare else first - second
        best = min if (leader + len(trick)) % 2 else max
        return best(after_each(hands, leader, trick, tally).values())

    return after_each(tuple(map(frozenset, hands)), *played_through(cards, maker, trump)[1:])


def deals(cards, sizes):
    if not sizes:
        yield ()
        return
    for hand in map(frozenset, combinations(sorted(cards), sizes[0])):
        for rest in deals(cards - hand, sizes[1:]):
            yield hand, *rest


def worlds(cards, maker, trump, variant):
    """Every deal of the unplayed cards in which each card so far was legal."""
    players = played_through(cards, maker, trump)[0]

    @cache
    def fits(seat, hand):
        own = [index for index, player in enumerate(players) if player == seat]
        return all(
            cards[index]
            in legal(
                hand | {cards[later] for later in own if later >= index},
                tuple(cards[index - index % 4 : index]),
                trump,
                variant,
            )
            for index in own
        )

    every = deals(set(DECK) - set(cards), [8 - players.count(seat) for seat in range(4)])
    return [world for world in every if all(map(fits, range(4), world))]
