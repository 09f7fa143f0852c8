"""What Dix counts beside the payoff."""

from engine.games.dix.options import GAME_BID
from engine.games.tricks import MAX_HAND
from engine.model.measures import Slots

SLOTS = Slots()
DECLARED = SLOTS.add("declared", "Deals in which it declared", "share")
MADE = SLOTS.add("made", "Its contracts that were made", "rate")
CONTRACT = SLOTS.add("contract", "Its contract", "mean")
CONTRACT_SPREAD = SLOTS.add(
    "contract_spread",
    "Who declared, and how high",
    "share",
    buckets=GAME_BID + 1,
    bucket_label="Bid",
)
MADE_BY_BID = SLOTS.add(
    "made_by_bid", "Contracts made", "rate", buckets=GAME_BID + 1, bucket_label="Bid"
)
POINTS_BY_TRICK = SLOTS.add(
    "points_by_trick", "Points taken", "mean", buckets=MAX_HAND + 1, bucket_label="Trick"
)
