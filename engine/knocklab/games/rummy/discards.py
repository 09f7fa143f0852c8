"""One discard in place of another, as a player would say it."""

from knocklab.games.rummy.actions import DRAW_STOCK
from knocklab.games.rummy.melds import DECK, in_melds, neighbours
from knocklab.kit import SUIT_BITS, Record, inline, spoken
from knocklab.kit.cards import EVERY_SUIT
from knocklab.model.game import Contrast

PLURALS = {"A": "aces", "T": "10s", "J": "jacks", "Q": "queens", "K": "kings"}


@inline
def _held(view: Record) -> int:
    return int(view.hand)


def _role(hand: int, card: int) -> tuple[str, str, str]:
    """What a card is to its hand, and the words for keeping it and for throwing it."""
    name, others = spoken(DECK.name(card)), hand & ~(1 << card)
    if in_melds(hand, 0) >> card & 1:
        return "meld", f"keeps the {name} in its meld", f"throws the {name} out of a meld"
    if others & EVERY_SUIT << card % SUIT_BITS:
        rank = DECK.name(card)[0]
        pair = f"a pair of {PLURALS.get(rank, rank + 's')}"
        return "pair", f"keeps {pair}", f"breaks up {pair}"
    if beside := DECK.names(others & neighbours(1 << card, 0)):
        run = f"{name} {spoken(beside[0])}"
        return "neighbours", f"keeps {run} for a run", f"breaks up {run}"
    return "lone", f"keeps a lone {name}", f"throws a lone {name}"


def _told(hand: int, thrown: int, kept: int) -> tuple[str, str] | None:
    if max(thrown, kept) >= DRAW_STOCK:
        return None
    if thrown % SUIT_BITS == kept % SUIT_BITS:
        return (
            "suit",
            f"keeps the {spoken(DECK.name(kept))} and throws the {spoken(DECK.name(thrown))}",
        )
    (one, _, throws), (other, keeps, _) = _role(hand, thrown), _role(hand, kept)
    return f"{one} for {other}", f"{keeps} and {throws}"


CONTRAST = Contrast(_held, _told)
