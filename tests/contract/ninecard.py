from engine.games.cards import members
from engine.games.ninecard.melds import deadwood

TABLES = [
    {"strategies": ["conservative", "aggressive"]},
    {"strategies": ["dynamic", "marathoner:discard=best", "random"], "rules": {"upcard": True}},
    {
        "strategies": ["random"] * 4 + ["aggressive:until=5"],
        "rules": {"hand_size": 10, "penalty": 100},
    },
    {"strategies": ["marathoner:draw=pile"] * 2, "rules": {"hand_size": 7, "knocking": False}},
    {"strategies": ["champion", "thumb"]},
    {
        "strategies": ["champion:noise=5", "thumb:knock=10", "champion:recall=off", "random"],
        "rules": {"hand_size": 10, "upcard": True, "penalty": 100},
        "deals": 4,
    },
    {"strategies": ["thumb", "champion"], "rules": {"hand_size": 7, "knocking": False}, "deals": 3},
]

POSITIONS = [{"hand": ["AS", "2S", "3S", "TH"]}]
OWN_POSITIONS = [
    {"hand": "AS 2S 3S TH 9D 9C KH 4D 6C", "top": "9H", "turn": 7, "seen": ["QD"], "taken": "5H"},
    {"hand": "AS 2S 3S TH 9D 9C KH 4D 6C 7C", "turn": 4, "knocked": True, "top": "QD"},
]

GAME_VERSION = "1"
SIGNATURES = {
    ("conservative", "1"): "3cb974a2e6",
    ("marathoner", "1"): "be57037b67",
    ("aggressive", "1"): "a2c51988ac",
    ("dynamic", "1"): "13bbb1ddc5",
    ("random", "1"): "ca03b26745",
    ("champion", "1"): "4527cdaa7e",
    ("thumb", "1"): "7546247918",
}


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
        state["hands"][other], state["deadwood"][other] = hand, deadwood(hand)
    _stock(state)[:] = unseen
    state["chance"]["state"] = rng.getrandbits(64)
    return True
