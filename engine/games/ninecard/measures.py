"""What Nine Card counts beside the payoff."""

from engine.games.ninecard.options import MAX_TURNS
from engine.model.measures import Slots

SLOTS = Slots()
KNOCKED = SLOTS.add("knocked", "Rounds in which it knocked", "share")
FAILED_KNOCK = SLOTS.add("failed_knock", "Its knocks that failed", "rate")
KNOCK_TURN = SLOTS.add("knock_turn", "Table turn of its knock", "mean")
NO_KNOCK = SLOTS.add("no_knock", "Rounds without a knock", "share", per_side=False)
TURN_LIMIT = SLOTS.add(
    "turn_limit", f"Rounds cut off at {MAX_TURNS} turns", "share", per_side=False
)
KNOCK_SPREAD = SLOTS.add(
    "knock_spread",
    "Who knocked, and when",
    "share",
    buckets=MAX_TURNS + 1,
    bucket_label="Table turn",
)
# Bucket 0 is the hand as dealt.
DEADWOOD_BY_TURN = SLOTS.add(
    "deadwood_by_turn", "Deadwood", "mean", buckets=MAX_TURNS // 2 + 1, bucket_label="Own turn"
)
