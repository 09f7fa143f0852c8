"""The functions for training an agent. docs/environments.md shows them at work."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from knocklab.games import find_game
from knocklab.lab.planning import planned
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.observation import Layout
from knocklab.model.request import Request
from knocklab.user_strategies.loading import up_to_date

if TYPE_CHECKING:
    from knocklab.environments.turn_based import TurnBasedEnv
    from knocklab.environments.vector import TablesEnv

__all__ = ["env", "layout", "vector_env"]


def _require(package: str) -> None:
    if find_spec(package) is None:
        raise InputError(
            f"This environment needs {package}. In Knocklab's folder, install it with: "
            'pip install ".[env]"'
        )


def _table(game: str, sides: Sequence[str], rules: Mapping[str, Any] | None) -> Experiment:
    up_to_date(game, sides)
    return planned(Request.of(game=game, strategies=tuple(sides), rules=rules))


def _sides(game: str, players: int | None) -> int:
    found = find_game(game)
    allowed = [sides * found.seats_per_side for sides in found.sides]
    if players is not None and players not in allowed:
        span = f"{allowed[0]} to " * (len(allowed) > 1) + str(allowed[-1])
        raise InputError(f"{found.title} is for {span} players, not {players!r}.")
    return found.sides[allowed.index(players or allowed[0])]


def layout(game: str) -> Layout:
    """The named parts of a game's observation, and the names of its actions by number."""
    return find_game(game).layout


def env(
    game: str, *, players: int | None = None, rules: Mapping[str, Any] | None = None
) -> "TurnBasedEnv":
    """A PettingZoo AEC environment, with an agent in every seat. An episode is a round."""
    _require("pettingzoo")
    from knocklab.environments.turn_based import TurnBasedEnv

    unused = find_game(game).strategies[0].name
    return TurnBasedEnv(_table(game, [unused] * _sides(game, players), rules))


def vector_env(
    game: str,
    *,
    opponent: str | Sequence[str] | None = None,
    size: int = 256,
    seat: int | None = None,
    partner: str | None = None,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
) -> "TablesEnv":
    """A Gymnasium vector environment of `size` tables, with the agent in one seat of each.

    `opponent` plays the other seats, or is a list of strategies in the order of play after the
    agent. Without a `seat`, the agent moves on by one seat with each deal.
    """
    _require("gymnasium")
    from knocklab.environments.vector import TablesEnv

    found, others = find_game(game), _sides(game, players) - 1
    opponent = opponent or found.showcase.assumed_strategy
    opponents = [opponent] * others if isinstance(opponent, str) else list(opponent)
    if players and len(opponents) != others:
        raise InputError(f"With {players} players, a list of opponents needs {others} strategies.")
    if partner and found.seats_per_side == 1:
        raise InputError(f"{found.title} has no partners.")
    return TablesEnv(_table(game, [partner or opponents[0], *opponents], rules), size, seat)
