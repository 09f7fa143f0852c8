"""Who holds the cards that one seat cannot see: as numbers, and what stands out among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import streamlit as st

from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.kit import Snapshot, spoken
from knocklab.kit.card_words import SUIT_NAME
from knocklab.verdicts.words import listed
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.text import say
from knocklab_dashboard.figures.style import colour
from knocklab_dashboard.navigation.visit import current

NOTABLE = 0.1  # above the chance that hand sizes alone would give
MOST_NAMED = 3
SURE = 1 - 1e-9


def pick_observer(viewer: int | None) -> int:
    """In Play there is no choice."""
    if viewer is not None:
        return viewer
    seats = {str(seat): f"{name}'s view" for seat, name in enumerate(SEAT_NAMES)}
    field = current().field("seen", 0)
    return int(widgets.toggle_between("Seen from", field, seats, label_visibility="collapsed"))


def percent(chance: float) -> int:
    """Only knowledge gives 0 or 100."""
    return 100 if chance > SURE else min(max(round(100 * chance), chance > 0), 99)


@dataclass(frozen=True)
class Holders:
    now: Snapshot
    seat: int
    chances: Mapping[str, Sequence[float]]  # by unseen card, in the order to show, and by seat

    @property
    def others(self) -> list[int]:
        return [(self.seat + steps) % SEATS for steps in range(1, SEATS)]

    def _lift(self, card: str, holder: int) -> float:
        return self.chances[card][holder] - len(self.now.views[holder].hand) / len(self.chances)

    def _suits(self) -> dict[str, list[str]]:
        return {suit: list(cards) for suit, cards in groupby(self.chances, lambda card: card[1])}

    def _known(self, holder: int) -> str:
        has = [spoken(card) for card, chance in self.chances.items() if chance[holder] > SURE]
        voids = [
            SUIT_NAME[suit]
            for suit, cards in self._suits().items()
            if self.now.views[holder].hand and not any(self.chances[c][holder] for c in cards)
        ]
        facts = [f"the {listed(has, 5)}"] * bool(has) + [f"no {' or '.join(voids)}"] * bool(voids)
        return f"{SEAT_NAMES[holder]} has {' and '.join(facts)}" if facts else ""

    def sentence(self) -> str:
        name, parts = SEAT_NAMES[self.seat], []
        if known := list(filter(None, map(self._known, self.others))):
            parts.append(f"{name} knows that {'; '.join(known)}.")
        guesses = [
            (card, holder)
            for card, chance in self.chances.items()
            for holder in self.others
            if chance[holder] <= SURE and self._lift(card, holder) >= NOTABLE
        ]
        guesses.sort(key=lambda guess: -percent(self.chances[guess[0]][guess[1]]))
        if likely := [
            f"the {spoken(card)} with {SEAT_NAMES[holder]} ({percent(self.chances[card][holder])}%)"
            for card, holder in guesses[:MOST_NAMED]
        ]:
            parts.append(f"{name}'s best guesses: {listed(likely)}.")
        return " ".join(parts) or f"To {name}, no card stands out yet."

    def _cell(self, card: str, holder: int, open_handed: bool) -> str:
        chance, lift = percent(self.chances[card][holder]), self._lift(card, holder)
        if not chance:
            return '<td class="impossible">✕</td>'
        shade = colour(0 if lift > 0 else 1, round(min(1.6 * abs(lift), 0.7), 2))
        real = "real" * (open_handed and card in self.now.views[holder].hand)
        return (
            f'<td class="{real}" style="background:{shade}">{"✓" if chance == 100 else chance}</td>'
        )

    def show(self, *, open_handed: bool) -> None:
        """A table a suit: a column for each card, and a row for each other seat."""
        if not self.chances:
            say("No card is hidden any more.")
            return
        tables = []
        for cards in self._suits().values():
            head = "".join(f"<th>{spoken(card)}</th>" for card in cards)
            rows = "".join(
                f"<tr><th>{SEAT_NAMES[holder]}</th>"
                f"{''.join(self._cell(card, holder, open_handed) for card in cards)}</tr>"
                for holder in self.others
            )
            tables.append(f"<table><thead><tr><td></td>{head}</tr></thead>{rows}</table>")
        say(self.sentence())
        st.html(f'<div class="holders">{"".join(tables)}</div>')
        st.caption(
            "Chances in percent: blue is above an even share, orange below. ✓ known, ✕ impossible."
            + " A frame marks the real holder." * open_handed
        )
