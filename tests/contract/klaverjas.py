from knocklab.games.klaverjas.deck import demoted
from knocklab.kit.cards import members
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

SLOW = "champion:samples=5000,depth=8,budget=10000"

DERIVED = "amsterdam drawn cards players discards gone led best duties"

OWN_POSITIONS = [
    {"hand": "JH 8H AS TS 7S KD 9C", "trump": "H", "cards": ["AC", "7C", "QC", "8C"], "leader": 0},
    {"hand": "JH 8H AS TS 7S KD 9C AC"},
]
POSITIONS = [
    {**OWN_POSITIONS[0], "seat": "south", "ask": "South knows West knows East has no trumps"},
    {**OWN_POSITIONS[0], "cards": "TC 7C QC 8C", "signallers": [1, "north"]},
    {"variant": "amsterdam", "trump": "S", "trick": ["7H", "JS"], "hand": ["QC", "QS"]},
    {"trump": "D", "trick": ["KD", "QD", "TC", "TD"]},
    {"hands": [["JC"], ["7H", "QH"], "QC 8D", "7D"], "trump": "D", "leader": 3, "trick": "QD TH"},
    {
        "hands": [[rank + suit for rank in "789TJQKA"] for suit in "CDHS"],
        "trump": "C",
        "cards": [rank + suit for rank in "789TJQ" for suit in "CDHS"],
    },
]


def material(state):
    held = [*state["hands"].tolist(), int(state["seen"]["gone"])]
    return sorted(card for cards in held for card in members(demoted(cards)))
