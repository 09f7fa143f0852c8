"""Nine Card for learners: the parts of an observation, and the actions in their order."""

from knocklab.games.ninecard.facts import deadwood
from knocklab.games.rummy.actions import WORDS
from knocklab.games.rummy.melds import DECK
from knocklab.games.rummy.observation import BONUS, POINTS, fill_shared, shared_parts
from knocklab.kit import MAX_SEATS, Array, kernel, record
from knocklab.model.observation import FLAG, Observation, number

ACTIONS = (*DECK.actions, *WORDS)
PARTS = record(
    **shared_parts(MAX_SEATS),
    deadwood_before_draw=POINTS,
    players=number(2, MAX_SEATS),
    last_turn=FLAG,
    high_aces=FLAG,
    gin_bonus=BONUS,
    penalty=BONUS,
)


@kernel
def fill(views: Array, found: Array) -> None:
    for row in range(len(views)):
        view, parts = views[row], found[row]
        fill_shared(view, parts)
        parts.deadwood, parts.deadwood_before_draw = deadwood(view), view.deadwood
        parts.players, parts.last_turn = view.players, view.last_turn
        parts.high_aces, parts.gin_bonus = view.high_aces != 0, view.bonus
        parts.penalty = view.penalty


OBSERVATION = Observation(PARTS, fill)
