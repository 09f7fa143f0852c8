"""What Dix counts beside the payoff."""

from knocklab.games.dix.house_rules import GAME_BID
from knocklab.games.dix.rules import points_needed
from knocklab.games.tricks import MAX_HAND, SEATS
from knocklab.kit import Record, Slots, inline, note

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


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    seen = state.seen
    if not seen.bidding and seen.played % SEATS == 0:
        for team in range(2):
            note(sheet, team, POINTS_BY_TRICK + seen.played // SEATS, seen.points[team])


@inline
def measure_round(state: Record, sheet: Record) -> None:
    seen = state.seen
    made = int(seen.points[seen.declarer & 1] >= points_needed(seen.contract))
    note(sheet, seen.declarer, DECLARED, 1)
    note(sheet, seen.declarer, MADE, made)
    note(sheet, seen.declarer, CONTRACT, seen.contract)
    note(sheet, seen.declarer, CONTRACT_SPREAD + seen.contract, 1)
    note(sheet, seen.declarer, MADE_BY_BID + seen.contract, made)
