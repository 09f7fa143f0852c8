from tests.contract.ninecard import material, shuffle_hidden as shuffle_unseen

__all__ = ["material"]

TABLES = [
    {"strategies": ["simple", "simple:knock=0"], "deals": 6},
    {
        "strategies": ["random", "simple:knock=30"],
        "rules": {"limit": 30, "hand_size": 7, "layoffs": False},
    },
    {"strategies": ["champion", "thumb"], "deals": 6},
    {"strategies": ["solved", "solved:shift=-2,wait0=4"], "deals": 4},
    {
        "strategies": ["thumb:speculate=on,cheap=3", "champion:noise=20,score=off"],
        "rules": {"oklahoma": True, "hand_size": 8, "gin_bonus": 100, "target": 1000},
        "deals": 6,
    },
    {"strategies": ["thumb", "champion"], "rules": {"knocking": False}, "deals": 3},
]

POSITIONS = [
    {"hand": ["AS", "2S", "3S", "TH"]},
    {
        "melds": [["4C", "5C", "6C"], ["KS", "KC", "KD"], ["6S", "6D", "6H"]],
        "loose": ["AH"],
        "defender": ["2C", "3C", "3S", "4H", "4S", "5H", "KH", "AC", "AD", "AS"],
    },
]
DERIVED = "declined has_drawn high_aces turns"

OWN_POSITIONS = [
    {"hand": "AS 2S 3S TH 9D 9C KH 4D 6C 7C", "top": "9H", "turn": 7, "taken": "5H"},
    {"hand": "AS 2S 3S 9H 9D 9C KH 4D 5C 6C 7C", "took": "9H", "discarded": "QD", "my_total": 90},
]


def shuffle_hidden(state, seat, rng):
    shuffle_unseen(state, seat, rng)
    for index, turn in enumerate(state["seen"]["turns"][: state["seen"]["table_turn"] - 1]):
        if turn["seat"] != seat and not turn["took"]:
            state["drawn"][index] = rng.randrange(13)
    return True
