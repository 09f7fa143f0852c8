"""The `random` strategy."""

from knocklab.games.klaverjas.deck import action_of
from knocklab.games.klaverjas.rules import NAME_TRUMP, legal_cards
from knocklab.kit import Record, Strategy, any_of, below, inline


@inline
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    if view.trump:
        return action_of(any_of(stream, legal_cards(view)))
    return NAME_TRUMP + below(stream, 4)


STRATEGY = Strategy(
    name="random", summary="Any trump or legal card.", version="1", choose=choose, telling=False
)
