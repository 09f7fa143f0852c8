"""What klaverjassen counts beside the payoff."""

from engine.games.klaverjas.options import TRICKS
from engine.model.measures import Slots

SLOTS = Slots()
NAT = SLOTS.add("nat", "Nat, as makers", "rate")
PIT = SLOTS.add("pit", "Pit, as makers", "rate")
ROEM = SLOTS.add("roem", "Roem taken", "mean")
POINTS_BY_TRICK = SLOTS.add(
    "points_by_trick", "Points and roem taken", "mean", buckets=TRICKS + 1, bucket_label="Trick"
)
