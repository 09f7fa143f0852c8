"""The `lowest` strategy."""

from knocklab.games.dix.rules import PASS, legal_cards
from knocklab.games.tricks.trick import lowest_ranked
from knocklab.kit import Record, Strategy, kernel


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    return PASS if view.bidding else lowest_ranked(legal_cards(view))


STRATEGY = Strategy(
    name="lowest",
    title="Lowest card",
    summary="Passes, and plays its lowest card.",
    version="1",
    choose=choose,
    telling=False,
)
