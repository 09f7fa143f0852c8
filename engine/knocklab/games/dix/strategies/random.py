"""The `random` strategy."""

from knocklab.games.dix.house_rules import BID_STEP, GAME_BID
from knocklab.games.dix.rules import PASS, least_bid, legal_cards
from knocklab.kit import Record, Strategy, any_of, below, inline


@inline
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    if not view.bidding:
        return any_of(stream, legal_cards(view))
    bids = (GAME_BID - least_bid(view)) // BID_STEP + 1
    pick = below(stream, bids + 1)
    return PASS + least_bid(view) + pick * BID_STEP if pick < bids else PASS


STRATEGY = Strategy(
    name="random",
    summary="Any legal bid or card, uniformly.",
    version="1",
    choose=choose,
    telling=False,
)
