from engine.games.cards import members
from engine.games.klaverjas.deck import demoted
from tests.contract.dix import shuffle_hidden

__all__ = ["shuffle_hidden"]  # `lacks` means the same in both games

TABLES = [
    {"strategies": ["rules", "random"]},
    {
        "strategies": ["signals:bluff=0.5,trust=0.5", "signals:kripke=on"],
        "rules": {"variant": "amsterdam", "trump": "random"},
    },
    {"strategies": ["champion:samples=21,depth=2", "signals:kripke=solve"], "deals": 3},
    {"strategies": ["oracle:budget=20", "champion:samples=4,budget=1"], "deals": 2},
]

GAME_VERSION = "1"
SIGNATURES = {}


def material(state):
    held = [*state["hands"].tolist(), int(state["seen"]["gone"])]
    return sorted(card for cards in held for card in members(demoted(cards)))
