"""Each game's `BOARD`, in a module or a folder of its name, or in its own board.py."""

import importlib

from knocklab.kit import Board
from knocklab.model.game import Game
from knocklab.plugins.parts import board_in


def board_of(game: Game) -> Board:
    if game.is_plugin:
        return board_in(game.package)
    board: Board = importlib.import_module(f"{__name__}.{game.name}").BOARD
    return board
