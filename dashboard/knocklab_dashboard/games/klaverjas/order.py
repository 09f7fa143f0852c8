"""The order in which klaverjas cards are shown."""

from collections.abc import Collection

from knocklab.games.klaverjas.deck import DECK, TRUMP_RANKS
from knocklab_dashboard.games.tricks import drawing


def in_order(hand: Collection[str], trump: str | None) -> list[str]:
    """Trumps first, and each suit from strong to weak."""
    trumps = [card for card in hand if card[1] == trump]
    plain = [card for card in hand if card[1] != trump]
    return drawing.in_order(trumps, TRUMP_RANKS) + drawing.in_order(plain, DECK.ranks)
