"""The `highest` strategy."""

from knocklab.games.dix.rules import PASS, legal_cards
from knocklab.games.tricks.trick import highest_ranked
from knocklab.kit import Record, Strategy, kernel


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    return PASS if view.bidding else highest_ranked(legal_cards(view))


STRATEGY = Strategy(
    name="highest",
    title="Highest card",
    summary="Passes, and plays its highest card.",
    version="1",
    choose=choose,
    telling=False,
)
