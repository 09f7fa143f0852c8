"""What Morris counts beside the payoff."""

from engine.games.morris.options import MAX_TURNS
from engine.model.measures import Slots

SLOTS = Slots()
WINS = SLOTS.add("wins", "Wins", "rate")
DRAWS = SLOTS.add("draws", "Draws", "rate")
LOSSES = SLOTS.add("losses", "Losses", "rate")
WON_BY_BLOCKING = SLOTS.add("won_by_blocking", "Wins by leaving no move", "share")
REPEATED = SLOTS.add("repeated", "Draws by repetition", "share", per_side=False)
TURN_LIMIT = SLOTS.add("turn_limit", f"Draws at {MAX_TURNS} turns", "share", per_side=False)
MEN_TAKEN = SLOTS.add("men_taken", "Men taken", "mean")
# Men in hand count too.
LEAD_BY_TURN = SLOTS.add(
    "lead_by_turn", "Men ahead", "mean", buckets=MAX_TURNS // 2 + 1, bucket_label="Own turn"
)
