"""Klaverjas cards and hints in a few words."""

from collections.abc import Collection, Mapping

from dashboard.games import cards, tricks
from engine.games.cards import SUIT_NAMES, SUITS
from engine.games.klaverjas.deck import DECK, RANKED, TRUMP_RANKS
from engine.games.klaverjas.remarks import Remark


def in_order(hand: Collection[str], trump: str | None) -> list[str]:
    """Trumps first."""
    trumps = [card for card in hand if card[1] == trump]
    plain = [card for card in hand if card[1] != trump]
    return tricks.in_order(trumps, TRUMP_RANKS) + tricks.in_order(plain, DECK.ranks)


def spoken(card: int) -> str:
    return cards.spoken(RANKED.name(card))


def hand_text(hand: int, trump: str | None) -> str:
    return " ".join(map(cards.spoken, in_order(RANKED.names(hand), trump)))


def note(remark: Remark, dealt: Mapping[str, int]) -> str:
    """With the seat that each card was dealt to, a false hint is called so."""
    lines = []
    if remark.voids:
        suits = (SUIT_NAMES[SUITS.index(suit)] for suit in remark.voids)
        lines.append(f"proves no {' or '.join(suits)}")
    if remark.ceiling:
        lines.append(f"{'and' if lines else 'proves'} no trump over {cards.spoken(remark.ceiling)}")
    if remark.top:
        verb = "suggests" if remark.is_lead else "signals"
        is_false = dealt and (dealt[remark.top] == remark.seat) != remark.holds_top
        claim = f"{'' if remark.holds_top else 'no '}{cards.spoken(remark.top)}"
        lines.append(f"{verb} {claim}{' (false)' if is_false else ''}")
    return "\n".join(lines)
