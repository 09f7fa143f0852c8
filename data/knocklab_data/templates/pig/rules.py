"""On your turn, roll a die as often as you dare. Each roll adds to the pot.

Hold, and the pot is added to your score. Roll a one, and the pot is lost and your turn is over.

The first to reach the goal wins a point from the other.
"""

from knocklab.kit import NOBODY, STREAM, Array, Integer, Record, below, inline, record

TITLE = "Pig"
IS_OPEN = True  # nothing is hidden, so advice needs no guessing
MAX_TURNS = 100

ACTIONS = ("roll", "hold")
ROLL, HOLD = range(2)

HOUSE_RULES = [Integer(name="goal", default=30, low=10, high=100, help="The score that wins.")]

VIEW = record(seat=int, goal=int, scores=(int, 2), pot=int, turns=int)  # what a player knows
STATE = record(seen=VIEW, dice=STREAM)  # all that there is to know


@inline
def start(state: Record, rules: Record, seats: int) -> None:
    """A new game. Every field of the state is 0."""
    state.seen.goal = rules.goal


@inline
def deal(state: Record, chance: Record) -> None:
    """Pig has nothing to deal. Knocklab has given the dice new numbers for this round."""


@inline
def to_act(state: Record) -> int:
    seen = state.seen
    if max(seen.scores[0], seen.scores[1]) >= seen.goal or seen.turns == MAX_TURNS:
        return NOBODY
    return int(seen.turns % 2)


@inline
def observe(state: Record, seat: int) -> Record:
    state.seen.seat = seat
    return state.seen


@inline
def legal(view: Record, actions: Array) -> int:
    """Fills the array with the legal actions, and returns how many there are."""
    actions[0], actions[1] = ROLL, HOLD
    return 2 if view.pot else 1


@inline
def apply(state: Record, action: int) -> None:
    seen, seat = state.seen, to_act(state)
    if action == ROLL:
        die = below(state.dice, 6) + 1
        seen.pot = seen.pot + die if die > 1 else 0
        if die > 1 and seen.scores[seat] + seen.pot < seen.goal:
            return
    seen.scores[seat] += seen.pot
    seen.pot = 0
    seen.turns += 1


@inline
def payoff(state: Record, seat: int) -> int:
    seen = state.seen
    return int(seen.scores[seat] >= seen.goal) - int(seen.scores[1 - seat] >= seen.goal)


@inline
def turns(state: Record) -> int:
    return int(state.seen.turns)
