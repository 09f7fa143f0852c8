from engine.games.cards import members

TABLES = [
    {"strategies": ["rules", "random"]},
    {"strategies": ["highest", "lowest"], "rules": {"target": 200}},
    {"strategies": ["champion:samples=3,depth=3", "rules:daring=10"], "deals": 4},
    {"strategies": ["oracle", "champion:samples=1,depth=0,voids=off"], "deals": 1},
]

GAME_VERSION = "1"
SIGNATURES = {
    ("random", "1"): "db9ec220ac",
    ("highest", "1"): "7468377768",
    ("lowest", "1"): "44d475ba9a",
    ("rules", "1"): "1e4b463b93",
    ("oracle", "1"): "83541efabc",
    ("champion", "1"): "79d9d33f83",
}


def material(state):
    held = [*state["hands"].tolist(), int(state["seen"]["gone"])]
    return sorted(card for cards in held for card in members(cards))


def shuffle_hidden(state, seat, rng):
    """Swaps cards between the other hands, wherever no void forbids it."""
    hands, lacks = state["hands"].tolist(), state["seen"]["lacks"].tolist()
    others = [other for other in range(4) if other != seat and hands[other]]
    for _ in range(30 if len(others) > 1 else 0):
        one, other = rng.sample(others, 2)
        given, taken = (1 << rng.choice(members(hands[each])) for each in (one, other))
        if not (given & lacks[other] or taken & lacks[one]):
            hands[one] ^= given | taken
            hands[other] ^= given | taken
    state["hands"] = hands
    return len(others) > 1
