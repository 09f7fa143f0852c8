"""What klaverjassen counts beside the payoff."""

from knocklab.games.klaverjas.house_rules import TRICKS
from knocklab.games.klaverjas.rules import is_nat, taken
from knocklab.games.tricks import SEATS
from knocklab.kit import Record, Slots, inline, note

SLOTS = Slots()
NAT = SLOTS.add("nat", "Nat, as makers", "rate")
PIT = SLOTS.add("pit", "Pit, as makers", "rate")
ROEM = SLOTS.add("roem", "Roem taken", "mean")
POINTS_BY_TRICK = SLOTS.add(
    "points_by_trick", "Points and roem taken", "mean", buckets=TRICKS + 1, bucket_label="Trick"
)


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    seen = state.seen
    if seen.played % SEATS == 0 and seen.played:
        for team in range(2):
            note(sheet, team, POINTS_BY_TRICK + seen.played // SEATS, taken(seen, team))


@inline
def measure_round(state: Record, sheet: Record) -> None:
    seen = state.seen
    note(sheet, seen.maker, NAT, int(is_nat(seen)))
    note(sheet, seen.maker, PIT, int(seen.tricks[seen.maker & 1] == TRICKS))
    for team in range(2):
        note(sheet, team, ROEM, seen.roem[team])
