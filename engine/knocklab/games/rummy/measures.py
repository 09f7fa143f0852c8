"""The measures that every knock rummy has. Each function adds one to a game's slots."""

from knocklab.games.rummy.actions import MAX_TURNS
from knocklab.kit import Slots


def knock_turn(slots: Slots) -> int:
    return slots.add("knock_turn", "Table turn of its knock", "mean")


def turn_limit(slots: Slots) -> int:
    return slots.add("turn_limit", f"Rounds cut off at {MAX_TURNS} turns", "share", per_side=False)


def knock_spread(slots: Slots) -> int:
    label, buckets = "Who knocked, and when", MAX_TURNS + 1
    return slots.add("knock_spread", label, "share", buckets=buckets, bucket_label="Table turn")


def deadwood_by_turn(slots: Slots) -> int:
    """Bucket 0 is the hand as dealt."""
    buckets = MAX_TURNS // 2 + 1
    return slots.add(
        "deadwood_by_turn", "Deadwood", "mean", buckets=buckets, bucket_label="Own turn"
    )
