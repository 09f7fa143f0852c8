from knocklab.kit.cards import members

TABLES = [
    {"strategies": ["rules", "random"]},
    {"strategies": ["highest", "lowest"], "rules": {"target": 200}},
    {"strategies": ["champion:samples=3,depth=3", "rules:daring=10"], "deals": 4},
    {"strategies": ["oracle", "champion:samples=1,depth=0,voids=off"], "deals": 1},
]

SLOW = "champion:samples=1000,depth=10"

DERIVED = "called calls callers passed bidders cards players gone lacks led best"

OWN_POSITIONS = [
    {"hand": "5C 7C 9C JC KC 5D 7D 9H JS AS", "seat": 3, "bids": [[0, 0], [1, 55], [2, "pass"]]}
]
POSITIONS = [
    *OWN_POSITIONS,
    {"hands": ["JC TH", "7H QH", "QC 6D", "5D QD"], "trump": "D", "leader": 3},
    {"hands": [["JC"], ["7H", "QH"], "QC 6D", "5D"], "trump": "D", "leader": 3, "trick": "QD TH"},
    {"hands": ["JC TH", "7H QH", "QC 6D", "5D QD"], "model": "simple", "leader": 0},
]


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
