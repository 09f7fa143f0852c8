"""The knock card in a player's words, with an example of its use."""

from dataclasses import dataclass
from itertools import combinations, cycle

import pandas as pd

from knocklab.games.rummy.solver.card import Band, Bands, Card, Flags
from knocklab.kit.card_words import spoken
from knocklab.verdicts.words import listed

GIN, THIN_MARK, NEVER_MARK = "gin", "*", "–"
HELD = ("none", "one", "two or more")
POINTS = dict(zip("KQJT98765432A", (10, 10, 10, *range(10, 0, -1)), strict=True))
MOST_LOOSE = 4  # cards: six in melds leave so many in any hand of ten


def _cell(band: Band, is_thin: bool) -> str:
    if band is None:
        return NEVER_MARK
    low, high = band
    text = GIN if not high else f"{low}–{high}" if low else str(high)
    return text + THIN_MARK * is_thin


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
    hands: tuple[str, ...]
    players: int
    setting: str
    counting: str
    proviso: str
    own_play: str

    @property
    def turn_heading(self) -> str:
        return self.card.turn_heading

    @property
    def held_heading(self) -> str:
        who = "your opponent" if self.players == 2 else "your opponents together"
        return f"Cards that {who} took from the discard pile and kept"

    @property
    def rule(self) -> str:
        deadwood = "Deadwood is the points of your loose cards: those in no set or run."
        rule = ["Knock if your deadwood is this or less.", deadwood, self.counting, self.proviso]
        return " ".join(filter(None, rule))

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
                    [turns, *map(_cell, *row)]
                    for turns, *row in zip(self.card.turns, *part, strict=True)
                ],
                columns=[self.turn_heading, *HELD],
            )
            for hand, part in self._by_hand.items()
            if hand == self.hands[0] or any(band and band[1] for row in part[0] for band in row)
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
        marks = {
            f"{GIN}: knock only with no deadwood at all.": any(GIN in cell for cell in cells),
            f"{ranged}: knock within that range, or with gin. With less, wait for gin.": ranged,
            f"{THIN_MARK} rests on few rounds.": any(THIN_MARK in cell for cell in cells),
            f"{NEVER_MARK} cannot happen.": NEVER_MARK in cells,
        }
        return [
            *filter(None, [" ".join(text for text, used in marks.items() if used)]),
            self.own_play,
        ]

    @property
    def example_row(self) -> int:
        """The middle one of those rows in which the first column allows more than gin."""
        rows = [row for row, (band, *_) in enumerate(self.card.bands) if band and band[1]]
        return rows[len(rows) // 2] if rows else len(self.card.bands) - 1

    @property
    def example(self) -> str:
        """Of the first column, and then of the second."""
        (band, other, _), turns = (
            self.card.bands[self.example_row],
            self.card.turns[self.example_row],
        )
        low, high = band or (0, 0)
        turn = turns.split("–")[0].split()[0].replace("any", "3")
        when = f"It is turn {turn}, and nobody else has"
        if self.players == 2:
            when = f"Your opponent has had {turn} turn{'s' * (turn != '1')}, and has not"
        text = f"{when} kept a card from the discard pile."
        if not high:
            return f"{text} The card says gin, so with any deadwood at all you play on."
        deadwood = max(high - 2 * (high >= 8), low)  # a low limit may be the least that occurs
        cards = _loose_cards(deadwood, len(self.hands))
        held = (
            f"Your loose cards are {cards}: deadwood {deadwood}."
            if cards
            else f"Your deadwood is {deadwood}."
        )
        allowed = ", if the upcard allows it" * bool(self.proviso)
        text += f" {held} The card says {_cell(band, False)}, so you knock{allowed}."
        if other and not other[0] <= deadwood <= other[1]:
            text += f" Had they kept one, it says {_cell(other, False)}, and you would play on."
        return text
