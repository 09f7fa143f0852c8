"""The solver, for people: the exact value of each legal card."""

import numpy as np

from knocklab.games.dix.house_rules import ALL_POINTS
from knocklab.games.dix.positions import Ending
from knocklab.games.dix.solver.solving import new_searches, value_after
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.reading import suit_set
from knocklab.kit import NOBODY, Record


def ending_of(state: Record) -> Ending:
    seen = state["seen"]
    on_table = int(seen["played"] % SEATS)
    return Ending(
        hands=tuple(state["hands"].tolist()),
        leader=int(state["seat"] - on_table) % SEATS,
        trick=tuple(seen["cards"][seen["played"] - on_table : seen["played"]].tolist()),
        trump=int(seen["trump"]) or None,
    )


def card_values(ending: Ending) -> dict[int, int]:
    """The points that seats 0 and 2 still take after each card; in the simple model, the leader."""
    hands = np.array(ending.hands)
    for place, card in enumerate(ending.trick):
        hands[(ending.leader + place) % SEATS] |= 1 << card
    searches, values, guess = new_searches(), {}, ALL_POINTS // 2
    soloist = ending.leader if ending.simple else NOBODY
    for card in ending.legal:
        trick = (*ending.trick, card)
        trump = suit_set(trick[0]) if ending.trump is None else ending.trump
        guess = value_after(searches, hands, ending.leader, trump, soloist, np.array(trick), guess)
        values[card] = guess
    return values
