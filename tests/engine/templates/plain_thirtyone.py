"""Thirty-One with lists of cards and no tricks. It is told which cards the stock gives."""

from fractions import Fraction

PIPS = {"A": 11, "K": 10, "Q": 10, "J": 10, "T": 10} | {str(n): n for n in range(2, 10)}
PACK = {rank + suit for rank in PIPS for suit in "CDHS"}


def worth(hand, three_of_a_kind=False):
    if three_of_a_kind and len({rank for rank, _ in hand}) == 1:
        return Fraction(61, 2)
    return max(sum(PIPS[rank] for rank, suit in hand if suit == each) for each in "CDHS")


class Round:
    def __init__(self, hands, upcard, three_of_a_kind):
        self.hands, self.pile = [list(hand) for hand in hands], [upcard]
        self.stock = PACK - {card for hand in hands for card in hand} - {upcard}
        self.three_of_a_kind = three_of_a_kind
        self.knocker = self.from_pile = self.last_turns = None
        self.turns = 0

    def worth(self, hand):
        return worth(hand, self.three_of_a_kind)

    @property
    def ending(self):
        if any(len(hand) == 4 for hand in self.hands):
            return None
        if 31 in map(self.worth, self.hands):
            return "31" if self.turns else "dealt 31"
        if self.last_turns == 0:
            return "knock"
        return "stock" if not self.stock else "200 turns" if self.turns == 200 else None

    @property
    def seat(self):
        return None if self.ending else self.turns % len(self.hands)

    def legal(self):
        if len(hand := self.hands[self.seat]) == 4:
            return set(hand) - {self.from_pile}
        return {"stock", "pile", "knock"} if self.knocker is None else {"stock", "pile"}

    def play(self, action, drawn=None):
        assert action in self.legal()
        hand = self.hands[self.seat]
        if action == "stock":
            self.stock.remove(drawn)
            hand.append(drawn)
        elif action == "pile":
            self.from_pile = self.pile.pop()
            hand.append(self.from_pile)
        elif action == "knock":
            self.knocker, self.last_turns = self.seat, len(self.hands) - 1
            self.turns += 1
        else:
            hand.remove(action)
            self.pile.append(action)
            self.from_pile = None
            self.turns += 1
            if self.knocker is not None:
                self.last_turns -= 1

    def lives(self):
        worths = list(map(self.worth, self.hands))
        if 31 in worths:
            return [int(each != 31) for each in worths]
        lost = [int(each == min(worths)) for each in worths]
        if self.knocker is not None and lost[self.knocker]:
            lost[self.knocker] = 2 if sum(lost) == 1 else 0
        return lost

    def payoffs(self):
        lost = self.lives()
        return tuple(sum(lost) - own - own * (len(lost) - 1) for own in lost)

    def greedy(self, knock):
        """The actions that such a player may take."""
        hand = self.hands[self.seat]
        if len(hand) == 4:
            left = {card: self.worth(set(hand) - {card}) for card in self.legal()}
            return {card for card in left if left[card] == max(left.values())}
        if self.knocker is None and self.worth(hand) >= knock:
            return {"knock"}
        swaps = (self.worth({*hand, self.pile[-1]} - {card}) for card in hand)
        return {"pile" if max(swaps) > self.worth(hand) else "stock"}
