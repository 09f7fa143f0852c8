"""What a formula for Nine Men's Morris answers, and what it can name."""

from knocklab.games.morris import board, moves
from knocklab.games.morris.rules import DECISIONS
from knocklab.kit import Facts, Question, Record, count, inline
from knocklab.model.facts import COMPILED

QUESTIONS = (
    Question(
        "play",
        "Scores each legal turn, with the man that it takes. The highest is played, "
        "and ties go by lot.",
        DECISIONS,
        starter="10 * takes + blocks",
        shown=("white", "black"),
    ),
)
FACTS = Facts()


@inline
def _target(move: int) -> int:
    return 1 << (move >> 5 & 31)


@FACTS.add()
def turn(view: Record) -> int:
    """Which turn this is, counting both sides', from 1."""
    return int(view.played + 1)


@FACTS.add()
def placing(view: Record) -> int:
    """1 while you have men in hand."""
    return int(view.played < moves.PLACING_TURNS)


@FACTS.add()
def my_men(view: Record) -> int:
    """Your men, on the board and in hand."""
    return moves.men_left(view.own, view.played)


@FACTS.add()
def their_men(view: Record) -> int:
    """The opponent's men before this turn, on the board and in hand."""
    return moves.men_left(view.other, view.played + 1)


@FACTS.add()
def takes(view: Record, move: int) -> int:
    """1 if the turn closes a mill and takes a man."""
    return int(moves.takes(move))


@FACTS.add()
def blocks(view: Record, move: int) -> int:
    """1 if the man lands where the opponent would close a mill."""
    threats = moves.open_mills(view.other, view.own, view.played + 1, view.flying)
    return int(threats & _target(move) != 0)


@FACTS.add()
def lines(view: Record, move: int) -> int:
    """The neighbours of the point where the man lands: 2 at a corner, up to 4."""
    return count(board.neighbours(_target(move)))


@FACTS.add()
def wins(view: Record, move: int) -> int:
    """1 if the turn wins the game at once."""
    other, own = moves.after(view.own, view.other, move)
    return int(moves.has_lost(other, own, view.played + 1, view.flying))


@FACTS.add()
def my_mills(view: Record, move: int) -> int:
    """Your closed mills after the turn."""
    return board.count_mills(moves.after(view.own, view.other, move)[1])


@FACTS.add()
def their_mills(view: Record, move: int) -> int:
    """The opponent's closed mills after the turn."""
    return board.count_mills(moves.after(view.own, view.other, move)[0])


@FACTS.add()
def my_threats(view: Record, move: int) -> int:
    """After the turn: the points where your next move would close a mill."""
    other, own = moves.after(view.own, view.other, move)
    return count(moves.open_mills(own, other, view.played + 2, view.flying))


@FACTS.add()
def their_threats(view: Record, move: int) -> int:
    """After the turn: the points where the opponent can close a mill."""
    other, own = moves.after(view.own, view.other, move)
    return count(moves.open_mills(other, own, view.played + 1, view.flying))


@FACTS.add()
def my_room(view: Record, move: int) -> int:
    """After the turn: the empty points next to your men."""
    other, own = moves.after(view.own, view.other, move)
    return count(board.neighbours(own) & ~(own | other))


@FACTS.add()
def their_room(view: Record, move: int) -> int:
    """After the turn: the empty points next to the opponent's men."""
    other, own = moves.after(view.own, view.other, move)
    return count(board.neighbours(other) & ~(own | other))


@FACTS.add(COMPILED)
def mine(view: Record) -> int:
    """The points of your men, as bits."""
    return int(view.own)


@FACTS.add(COMPILED)
def theirs(view: Record) -> int:
    """The points of the opponent's men, as bits."""
    return int(view.other)


read = FACTS.reader()
