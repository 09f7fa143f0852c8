"""What a game may lack, in the words of a refusal and of `knocklab check`."""

from typing import NamedTuple


class Lack(NamedTuple):
    what: str
    purpose: str
    part: str  # that the game's author declares
    file: str


WITH_PARAMETER = "a strategy with a parameter"

NO_CURVE = Lack("has no score for each turn", "draw its curve", "CURVE", "measures.py")
NO_FACTS = Lack("has no formulas", "write formulas", "FACTS and QUESTIONS", "facts.py")
NO_KNOCK = Lack("has no knock to solve", "solve the knock", "KNOCK", "knock.py")
NO_GUESS = Lack(
    "cannot guess what a player does not see",
    "give advice",
    "imagine(state, seat, stream)",
    "advice.py",
)
NO_POSITIONS = Lack(
    "reads no typed positions", "get advice on one", "read_position(position, state)", "advice.py"
)
NO_ANALYSIS = Lack("has no analysis", "analyze positions", "analyze(position)", "advice.py")
NO_FORM = Lack("has no form for a position", "enter one", "a `form` in BOARD", "board.py")
