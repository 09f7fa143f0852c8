"""Nine Card in words: actions, views and the answers of `knocklab analyze`."""

from dataclasses import dataclass
from typing import Any

from knocklab.games.ninecard.house_rules import ACE_RULE
from knocklab.games.rummy.actions import WORDS
from knocklab.games.rummy.melds import ACES, DECK, deadwood
from knocklab.games.rummy.notation import RummyView, analyze_hand, shared_fields
from knocklab.kit import InputError, Record
from knocklab.model.positions import Analysis, Position


def action_name(action: int) -> str:
    """`stock`, `pile`, `knock`, or the card to discard."""
    return WORDS.get(action) or DECK.name(action)


def read_action(text: str) -> int:
    words = {word: action for action, word in WORDS.items()}
    return words.get(text.strip().lower()) or DECK.card(text)


@dataclass(frozen=True)
class View(RummyView):
    """What one player knows."""


def readable_view(view: Record) -> View:
    seen = dict(zip(view.dtype.names, view.item(), strict=True))  # far quicker than field by field
    return View(deadwood=deadwood(seen["hand"], seen["high_aces"]), **shared_fields(seen))


def _arrange(position: Position) -> dict[str, Any]:
    aces = ACE_RULE.read(position.get("aces", ACE_RULE.default))
    return analyze_hand(DECK.cards(position["hand"]), ACES if aces == "both" else 0)


def analyze(position: Position) -> dict[str, Any]:
    if not isinstance(position.get("hand"), list | tuple | str):
        raise InputError('A Nine Card position needs a hand, like {"hand": ["AS", "2S", "TH"]}.')
    return Analysis("Arranging a hand", _arrange, ("hand",), (ACE_RULE.name,)).answer(position)
