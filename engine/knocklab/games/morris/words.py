"""Points, turns and views as people write them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from knocklab.games.morris.board import BOARD, POINTS, SIZE
from knocklab.games.morris.house_rules import FEWEST_MEN, MAX_TURNS
from knocklab.games.morris.moves import NOWHERE, PLACING_TURNS, pack_turn, unpack_turn
from knocklab.games.morris.rules import GOING, MOVER_LOST, NO_TURN, REPEATED
from knocklab.kit import InputError, Move, Record
from knocklab.model.errors import quoted
from knocklab.model.views import SeatView

COLOURS = ("white", "black")
_TURN = re.compile(r"(?:([a-z]\d+)[-–]?)?([a-z]\d+)(?:[x×]([a-z]\d+))?")

Points = tuple[str, ...]


def read_point(text: object) -> int:
    name = str(text).strip().lower()
    if name not in POINTS:
        raise InputError(
            f"{quoted(text)} is not a point of the board. "
            f"The points are {' '.join(sorted(POINTS))}."
        )
    return POINTS.index(name)


def point_names(men: int) -> Points:
    return tuple(sorted(name for point, name in enumerate(POINTS) if men >> point & 1))


def action_name(action: int) -> str:
    """`d2`, `d2-d3`, or with a capture `d2-d3xa1`."""
    origin, target, taken = unpack_turn(int(action))
    start = "" if origin == NOWHERE else f"{POINTS[origin]}-"
    return start + POINTS[target] + ("" if taken == NOWHERE else f"x{POINTS[taken]}")


def read_action(text: str) -> int:
    found = _TURN.fullmatch("".join(text.split()).lower())
    if not found:
        raise InputError(
            f"{quoted(text)} is not a turn. Write d2 to place, d2-d3 to move, "
            "and add the man that a mill takes, as in d2-d3xa1."
        )
    return pack_turn(*(read_point(name) if name else NOWHERE for name in found.groups()))


def turn_points(text: str) -> tuple[str | None, str | None, str | None]:
    """Where a turn's man comes from, where it goes, and the man that it takes."""
    origin, target, taken = (
        None if point == NOWHERE else POINTS[point] for point in unpack_turn(read_action(text))
    )
    return origin, target, taken


@dataclass(frozen=True)
class View(SeatView):
    """The whole game: nothing in it is hidden. Seat 0 is White."""

    white: Points
    black: Points
    white_in_hand: int
    black_in_hand: int
    to_move: str
    turns_played: int
    last_turn: str | None
    flying: bool
    # As (white, black, to_move), and oldest first: the positions that could still come back.
    recurring: tuple[tuple[Points, Points, str], ...]
    result: str | None  # in words, once the game is over

    @property
    def mine(self) -> Points:
        return self.black if self.seat else self.white

    @property
    def theirs(self) -> Points:
        return self.white if self.seat else self.black


def _result(view: Record, men_left: int) -> str | None:
    if view["ending"] == GOING:
        return None
    if view["ending"] != MOVER_LOST:
        repeated = view["ending"] == REPEATED
        return "A draw by repetition" if repeated else f"A draw after {MAX_TURNS} turns"
    loser, winner = (COLOURS[(view["played"] + n) % 2].capitalize() for n in range(2))
    return f"{winner} wins: {loser} has {'two men left' if men_left < FEWEST_MEN else 'no move'}"


@lru_cache(MAX_TURNS)
def _position(key: int) -> tuple[Points, Points, str]:
    own, other, mover = point_names(key & BOARD), point_names(key >> SIZE & BOARD), key >> 2 * SIZE
    return (other, own, COLOURS[1]) if mover else (own, other, COLOURS[0])


def opening_moves(state: Record) -> tuple[Move, ...]:
    turns = state["opening_turns"][: state["opening"]]
    return tuple(Move(played % 2, action_name(turn)) for played, turn in enumerate(turns))


def readable_view(view: Record) -> View:
    played = int(view["played"])
    mover, unplaced = played % 2, max(PLACING_TURNS - played, 0)
    own, other = point_names(int(view["own"])), point_names(int(view["other"]))
    hands = unplaced // 2, (unplaced + 1) // 2
    return View(
        seat=int(view["seat"]),
        white=other if mover else own,
        black=own if mover else other,
        white_in_hand=hands[0],
        black_in_hand=hands[1],
        to_move=COLOURS[mover],
        turns_played=played,
        last_turn=None if view["last_turn"] == NO_TURN else action_name(view["last_turn"]),
        flying=bool(view["flying"]),
        recurring=tuple(
            map(_position, view["history"][view["recurring_from"] : played + 1].tolist())
        ),
        result=_result(view, len(own) + hands[mover]),
    )
