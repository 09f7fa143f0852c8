"""The actions of a knock rummy, and the decisions that they answer."""

# An action below these discards that card.
DRAW_STOCK, DRAW_PILE, KNOCK, PASS = 64, 65, 66, 67
WORDS = {DRAW_STOCK: "stock", DRAW_PILE: "pile", KNOCK: "knock"}

DECISIONS = ("knock", "draw", "discard")
TO_KNOCK, TO_DRAW, TO_DISCARD = range(3)

MAX_TURNS = 200  # two players who always take the pile would never finish
