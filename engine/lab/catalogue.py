"""The games and their strategies as plain rows."""

from typing import Any

from engine.games import GAMES, find_game
from engine.model.game import Game


def games_named(name: str | None) -> list[Game]:
    return list(GAMES.values()) if name is None else [find_game(name)]


def strategy_rows(game: str | None) -> list[dict[str, Any]]:
    return [
        {
            "game": each.name,
            "name": strategy.name,
            "summary": strategy.summary,
            "version": strategy.version,
            "oracle": strategy.oracle,
            "parameters": [
                {"name": p.name, "default": p.default, "takes": p.allowed, "help": p.help}
                for p in strategy.parameters
            ],
        }
        for each in games_named(game)
        for strategy in each.strategies
    ]
