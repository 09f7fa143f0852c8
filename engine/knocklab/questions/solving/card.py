"""The knock card in a player's words, with an example of its use."""

from dataclasses import dataclass
from itertools import combinations, cycle

import pandas as pd

from knocklab.kit.card_words import spoken
from knocklab.solver.card import Band, Bands, Card, Flags
from knocklab.solver.terms import Terms
from knocklab.verdicts.words import listed

THIN_MARK, NEVER_MARK = "*", "–"
HELD = ("none", "one", "two or more")
POINTS = dict(zip("KQJT98765432A", (10, 10, 10, *range(10, 0, -1)), strict=True))
MOST_LOOSE = 4  # cards: six in melds leave so many in any hand of ten


def _loose_cards(deadwood: int, fewest: int) -> str:
    """So many points in cards of different ranks and suits, which therefore meld in no way."""
    for count in range(fewest, MOST_LOOSE + 1):
        for ranks in combinations(POINTS, count):
            if sum(map(POINTS.__getitem__, ranks)) == deadwood:
                return listed([spoken(rank + suit) for rank, suit in zip(ranks, cycle("HCDS"))])
    return ""


@dataclass(frozen=True)
class KnockCard:
    card: Card
    terms: Terms
    hands: tuple[str, ...]
    players: int
    setting: str
    counting: str
    proviso: str
    own_play: str

    def _levels(self, band: Band) -> list[int]:
        """Of the best and the worst hand in it."""
        return sorted(map(self.terms.level, band)) if band else [0, 0]

    def _cell(self, band: Band, is_thin: bool = False) -> str:
        if band is None:
            return NEVER_MARK
        floor, limit = self._levels(band)
        text = f"{band[0]}–{band[1]}" if floor else str(self.terms.number(limit))
        return (text if limit else self.terms.ideal) + THIN_MARK * is_thin

    @property
    def turn_heading(self) -> str:
        return self.card.turn_heading

    @property
    def held_heading(self) -> str:
        who = "your opponent" if self.players == 2 else "your opponents together"
        return f"Cards that {who} took from the discard pile and kept"

    @property
    def rule(self) -> str:
        terms = self.terms
        rule = f"Knock if your {terms.name} is this or {terms.either('less', 'more')}."
        return " ".join(filter(None, [rule, terms.meaning, self.counting, self.proviso]))

    @property
    def _by_hand(self) -> dict[str, tuple[Bands, Flags]]:
        card = self.card
        parts = zip((card.bands, *card.other_bands), (card.thin, *card.other_thin), strict=True)
        return dict(zip(self.hands, parts, strict=True))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """By kind of hand. A later one that would say nothing but gin is in `waiting`."""
        return {
            hand: pd.DataFrame(
                [
                    [turns, *map(self._cell, *row)]
                    for turns, *row in zip(self.card.turns, *part, strict=True)
                ],
                columns=[self.turn_heading, *HELD],
            )
            for hand, part in self._by_hand.items()
            if hand == self.hands[0] or any(self._levels(it)[1] for row in part[0] for it in row)
        }

    @property
    def waiting(self) -> list[str]:
        return [f"{hand}, always wait for gin." for hand in self.hands if hand not in self.tables]

    @property
    def notes(self) -> list[str]:
        cells = [
            cell for table in self.tables.values() for cell in table[list(HELD)].to_numpy().flat
        ]
        ranged = next((cell for cell in cells if "–" in cell[1:]), "").rstrip(THIN_MARK)
        ideal, better = self.terms.ideal, self.terms.either("less", "more")
        within = f"knock within that range, or with {ideal}. With {better}, wait for {ideal}."
        only = f"with any other {self.terms.name}, play on."
        if self.terms.is_rummy:
            only = "knock only with no deadwood at all."
        marks = {
            f"{ideal}: {only}": any(cell.rstrip(THIN_MARK) == ideal for cell in cells),
            f"{ranged}: {within}": ranged,
            f"{THIN_MARK} rests on few rounds.": any(THIN_MARK in cell for cell in cells),
            f"{NEVER_MARK} cannot happen.": NEVER_MARK in cells,
        }
        return [
            *filter(None, [" ".join(text for text, used in marks.items() if used)]),
            self.own_play,
        ]

    @property
    def example_row(self) -> int:
        """The middle one of those rows in which the first column allows more than the best hand."""
        rows = [row for row, (band, *_) in enumerate(self.card.bands) if self._levels(band)[1]]
        return rows[len(rows) // 2] if rows else len(self.card.bands) - 1

    @property
    def example(self) -> str:
        """Of the first column, and then of the second."""
        (band, other, _), turns = (
            self.card.bands[self.example_row],
            self.card.turns[self.example_row],
        )
        (low, high), terms = self._levels(band), self.terms
        turn = turns.split("–")[0].split()[0].replace("any", "3")
        when = f"It is turn {turn}, and nobody else has"
        if self.players == 2:
            when = f"Your opponent has had {turn} turn{'s' * (turn != '1')}, and has not"
        text = f"{when} kept a card from the discard pile."
        if not high:
            worse = "any deadwood at all" if terms.is_rummy else "any other hand"
            return f"{text} The card says {terms.ideal}, so with {worse} you play on."
        level = max(high - 2 * (high >= 8), low)  # a low limit may be the least that occurs
        number = int(terms.number(level))
        held = f"Your {terms.name} is {number}."
        if terms.is_rummy and (cards := _loose_cards(number, len(self.hands))):
            held = f"Your loose cards are {cards}: deadwood {number}."
        allowed = ", if the upcard allows it" * bool(self.proviso)
        text += f" {held} The card says {self._cell(band)}, so you knock{allowed}."
        if other and not other[0] <= number <= other[1]:
            text += f" Had they kept one, it says {self._cell(other)}, and you would play on."
        return text
