"""What a simulation counts. A measure owns one slot of the score sheet for each of its buckets."""

from dataclasses import dataclass
from typing import Literal, get_args

from knocklab.kernel import records

# mean: the mean of the noted values. rate: the same, of values that are 0 or 1.
# share: the share of rounds in which it was noted, which is at most once a round.
Kind = Literal["mean", "rate", "share"]


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    kind: Kind
    slot: int  # of bucket 0; a kernel notes bucket b at slot + b
    buckets: range = range(1)
    bucket_label: str = ""
    per_side: bool = True  # False: a fact about the round, noted for the table


PAYOFF = Measure("payoff", "Payoff a round", "mean", records.PAYOFF)
WON = Measure("won", "Rounds won", "rate", records.WON)
TURNS = Measure("turns", "Turns a round", "mean", records.TURNS, per_side=False)
GAME_WON = Measure("game_won", "Games won", "rate", records.GAME_WON)
FIRST_SEAT_PAYOFF = Measure(
    "first_seat_payoff",
    "Payoff of the first seat",
    "mean",
    records.FIRST_SEAT_PAYOFF,
    per_side=False,
)
SEAT_PAYOFF = Measure(
    "seat_payoff", "Payoff by seat", "mean", records.SEAT_PAYOFF, range(records.MAX_SEATS), "Seat"
)
BLOCK_PAYOFF = Measure(
    "block_payoff", "Payoff by block", "mean", records.BLOCK_PAYOFF, range(records.BLOCKS), "Block"
)
PAYOFF_SPREAD = Measure(
    "payoff_spread",
    "Payoff distribution",
    "share",
    records.PAYOFF_ZERO,
    range(-records.MAX_PAYOFF, records.MAX_PAYOFF + 1),
    "Payoff",
)
COMMON = (PAYOFF, WON, TURNS, GAME_WON, FIRST_SEAT_PAYOFF, SEAT_PAYOFF, BLOCK_PAYOFF, PAYOFF_SPREAD)


class Slots:
    """Hands a game's own measures their slots. Names are stored, slots are not."""

    def __init__(self) -> None:
        self.measures: list[Measure] = []
        self._free = records.FIRST_GAME_SLOT

    def add(
        self,
        name: str,
        label: str,
        kind: Kind,
        *,
        buckets: int = 1,
        bucket_label: str = "",
        per_side: bool = True,
    ) -> int:
        if kind not in get_args(Kind):
            raise ValueError(f"a measure's kind is mean, rate or share, and not {kind!r}")
        if any(name == each.name for each in (*COMMON, *self.measures)):
            raise ValueError(f"there is a measure named {name} already")
        slot, self._free = self._free, self._free + buckets
        if self._free > records.SLOTS:
            raise ValueError(f"the score sheet has no room for {name}")
        self.measures.append(
            Measure(name, label, kind, slot, range(buckets), bucket_label, per_side)
        )
        return slot
