"""The games and their strategies as plain rows."""

from typing import Any

from knocklab.games import GAMES, find_game
from knocklab.lab.kept_formulas import kept
from knocklab.lab.lab import Lab
from knocklab.model.facts import facts_of, has_facts
from knocklab.model.game import Game
from knocklab.model.text import examples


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


def fact_rows(game: Game) -> list[dict[str, Any]]:
    if not has_facts(game):
        return []
    every = " ".join(question.name for question in facts_of(game).QUESTIONS)
    return [
        {"name": f.name, "in": " ".join(f.only) or every, "of_action": f.of_action, "help": f.help}
        for f in facts_of(game).FACTS
    ]


def formula_rows(lab: Lab, game: Game) -> list[dict[str, Any]]:
    """Those that a store keeps, and then the examples."""
    shipped = {name: formula.text for name, formula in examples(game).items()}
    own = kept(lab, game)
    texts = own | {name: text for name, text in shipped.items() if name not in own}
    return [{"name": name, "kept": name in own, "text": text} for name, text in texts.items()]
