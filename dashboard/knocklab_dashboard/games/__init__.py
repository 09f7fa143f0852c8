"""Each game's `BOARD`, in a module or a folder of its name. See docs/new-game.md."""

import importlib

from knocklab.model.game import Game
from knocklab_dashboard.table.board import Board


def board_of(game: Game) -> Board:
    board: Board = importlib.import_module(f"{__name__}.{game.name}").BOARD
    return board
