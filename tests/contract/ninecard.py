from knocklab.games.rummy.melds import deadwood
from knocklab.kit.cards import members

TABLES = [
    {"strategies": ["conservative", "aggressive"]},
    {"strategies": ["dynamic", "marathoner:discard=best", "random"], "rules": {"upcard": True}},
    {
        "strategies": ["random"] * 4 + ["aggressive:until=5"],
        "rules": {"hand_size": 10, "penalty": 100},
    },
    {"strategies": ["marathoner:draw=pile"] * 2, "rules": {"hand_size": 7, "knocking": False}},
    {"strategies": ["champion", "thumb"]},
    {"strategies": ["watchful", "thumb", "watchful:caution=9"], "deals": 4},
    {"strategies": ["solved", "solved:shift=5,wait0=9"]},
    {
        "strategies": ["champion:noise=5", "thumb:knock=10", "champion:recall=off", "random"],
        "rules": {"hand_size": 10, "upcard": True, "penalty": 100},
        "deals": 4,
    },
    {"strategies": ["thumb", "champion"], "rules": {"hand_size": 7, "knocking": False}, "deals": 3},
    {
        "strategies": ["champion", "thumb", "random", "aggressive:knock=60"],
        "rules": {"aces": "both", "last_turn": False, "bonus": 25, "limit": 10},
        "deals": 4,
    },
]

POSITIONS = [{"hand": ["AS", "2S", "3S", "TH"]}]
DERIVED = "declined has_drawn high_aces barred"

OWN_POSITIONS = [
    {"hand": "AS 2S 3S TH 9D 9C KH 4D 6C", "top": "9H", "turn": 7, "seen": ["QD"], "taken": "5H"},
    {"hand": "AS 2S 3S TH 9D 9C KH 4D 6C 7C", "turn": 4, "knocked": True, "top": "QD"},
]


def _stock(state):
    return state["stock"][: state["seen"]["stock_left"]]


def material(state):
    held = [*state["hands"][: state["seen"]["players"]].tolist(), int(state["seen"]["pile"])]
    return sorted([card for cards in held for card in members(cards)] + _stock(state).tolist())


def shuffle_hidden(state, seat, rng):
    seen = state["seen"]
    others = [other for other in range(seen["players"]) if other != seat]
    secret = {
        other: members(int(state["hands"][other] & ~seen["taken"][other])) for other in others
    }
    unseen = [card for cards in secret.values() for card in cards] + _stock(state).tolist()
    rng.shuffle(unseen)
    for other, cards in secret.items():
        hand = int(seen["taken"][other]) | sum(1 << unseen.pop() for _ in cards)
        state["hands"][other], state["deadwood"][other] = hand, deadwood(hand, seen["high_aces"])
    _stock(state)[:] = unseen
    state["chance"]["state"] = rng.getrandbits(64)
    return True
