from knocklab.games.morris.moves import PLACING_TURNS

TABLES = [
    {"strategies": ["greedy", "random"], "deals": 6},
    {
        "strategies": ["minimax:depth=2", "greedy:close=avoid,block=off"],
        "rules": {"flying": False, "repetition": False, "opening": 0},
        "deals": 4,
    },
    {
        "strategies": ["champion:nodes=300", "minimax:depth=3,mobility=-5"],
        "rules": {"opening": 11},
        "deals": 4,
    },
]

SLOW = "champion:nodes=10000000,tables=0"

DERIVED = "own other played ending known_from recurring_from visits"

OWN_POSITIONS = [
    {"white": ["a1", "d1", "g4"], "black": "c5 e3 f6 b2", "to_move": "white"},
    {"white": "a1", "black": [], "white_in_hand": 8, "black_in_hand": 9, "turns": ["d2"]},
]
POSITIONS = [*OWN_POSITIONS, {"turns": ["d2", "d6", "b2"], "depth": 2, "tables": 0, "perft": 1}]


def material(state):
    """Men leave the board for good, so what holds is that none appears from nowhere."""
    seen = state["seen"]
    own, other, played = (int(seen[name]) for name in ("own", "other", "played"))
    placed = min(played, PLACING_TURNS)
    white, black = (other, own) if played % 2 else (own, other)
    return {
        "shared points": own & other,
        "off the board": (own | other) >> 24,
        "unplaced white": max(white.bit_count() - (placed + 1) // 2, 0),
        "unplaced black": max(black.bit_count() - placed // 2, 0),
    }


def shuffle_hidden(state, seat, rng):
    return False
