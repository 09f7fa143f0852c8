"""The only list of games."""

from importlib import import_module

from knocklab.model.errors import look_up
from knocklab.model.game import Game

FOLDERS = [
    "ninecard",
    "gin",
    "dix",
    "klaverjas",
    "morris",
]
GAMES: dict[str, Game] = {name: import_module(f"{__name__}.{name}").GAME for name in FOLDERS}


def find_game(name: str) -> Game:
    return look_up("game", name, GAMES)
