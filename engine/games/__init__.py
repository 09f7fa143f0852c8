"""The only list of games."""

from engine.games import dix, klaverjas, morris, ninecard
from engine.model.errors import look_up
from engine.model.game import Game

GAMES = {
    game.name: game
    for game in [
        ninecard.GAME,
        dix.GAME,
        klaverjas.GAME,
        morris.GAME,
    ]
}


def find_game(name: str) -> Game:
    return look_up("game", name, GAMES)
