"""Each game's drawing and its own widgets. docs/new-game.md says what a module holds."""

import importlib
from typing import Any

from engine.model.game import Game

BOARDS = {
    "ninecard": "dashboard.games.ninecard",
    "dix": "dashboard.games.dix",
    "klaverjas": "dashboard.games.klaverjas",
    "morris": "dashboard.games.morris",
}


def board_of(game: Game) -> Any:
    return importlib.import_module(BOARDS[game.name])
