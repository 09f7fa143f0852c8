"""The formulas that people have named and kept in a store. A result holds its own copy."""

from functools import cache, partial

from knocklab.games import find_game
from knocklab.lab.lab import Lab
from knocklab.lab.links import STRATEGY_KEYS, Asking, with_formulas
from knocklab.model.game import Game
from knocklab.model.text import strategy_named

KIND = "formula"


def kept(lab: Lab, game: Game) -> dict[str, str]:
    """Their texts by name, the last saved first."""
    found = lab.documents.list(KIND).values()
    return {each["name"]: each["text"] for each in found if each["game"] == game.name}


def keep(lab: Lab, game: Game, text: str) -> None:
    """In place of one of the same name."""
    strategy = strategy_named(game, text)
    body = {"game": game.name, "name": strategy.name, "text": strategy.formula}
    lab.documents.put(KIND, f"{game.name}/{strategy.name}", body)


def delete(lab: Lab, game: Game, name: str) -> None:
    lab.documents.delete(KIND, f"{game.name}/{name}")


def spelled_out(lab: Lab, request: Asking) -> Asking:
    """With the texts of the store's formulas in place of their names. A loaded name goes first."""
    if not (given := request.model_dump(include=set(STRATEGY_KEYS), exclude_none=True)):
        return request
    game = find_game(request.game)
    loaded, formulas = {each.name for each in game.strategies}, cache(partial(kept, lab, game))

    def spelled(text: str) -> str:
        return with_formulas(game, text, lambda it: None if it in loaded else formulas().get(it))

    return request.but(
        **{k: spelled(v) if isinstance(v, str) else list(map(spelled, v)) for k, v in given.items()}
    )
