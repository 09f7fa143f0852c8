"""Reads a position and the turns played from it, and names what is wrong with either."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from knocklab.games.morris.board import POINTS, neighbours
from knocklab.games.morris.house_rules import FEWEST_MEN, MEN
from knocklab.games.morris.moves import (
    MOST_LEGAL,
    NOWHERE,
    PLACING_TURNS,
    goes_anywhere,
    unpack_turn,
)
from knocklab.games.morris.rules import apply, legal, set_up
from knocklab.games.morris.words import (
    COLOURS,
    action_name,
    point_names,
    read_action,
    read_point,
    readable_view,
)
from knocklab.kit import InputError, Integer, Record
from knocklab.model.errors import look_up, quoted
from knocklab.model.positions import check_advice_keys

BOARD_KEYS = ("white", "black", "white_in_hand", "black_in_hand", "to_move")
KEYS = (*BOARD_KEYS, "turns")
EXAMPLE = '{"white": ["a1"], "black": [], "white_in_hand": 8, "black_in_hand": 9}'


def _items(position: Mapping[str, Any], key: str, example: str) -> list[object]:
    given = position.get(key, [])
    if isinstance(given, str):
        return list(given.replace(",", " ").split())
    if not isinstance(given, list | tuple):
        raise InputError(f"{key} cannot be {quoted(given)}: it takes a list, like {example}.")
    return list(given)


def _men(position: Mapping[str, Any], colour: str) -> int:
    men = 0
    for point in map(read_point, _items(position, colour, '["a1", "d2"]')):
        if men >> point & 1:
            raise InputError(f"{colour.capitalize()} has {POINTS[point]} twice. Keep one.")
        men |= 1 << point
    return men


def read_number(position: Mapping[str, Any], key: str, default: int, low: int, high: int) -> int:
    number = Integer(name=key, default=default, low=low, high=high, help="")
    return int(str(number.read(position.get(key, default))))


def _turns_played(hands: list[int], mover: int) -> int:
    """The fewest that can have led here."""
    if hands == [0, 0]:
        return PLACING_TURNS + mover
    if hands[1] - hands[0] != mover:
        due = "one more than White" if mover else "as many as White"
        raise InputError(
            f"White has {hands[0]} in hand and Black {hands[1]}, but White places first: with "
            f"{COLOURS[mover].capitalize()} to move, Black must hold {due}."
        )
    return PLACING_TURNS - sum(hands)


def _read_board(position: Mapping[str, Any]) -> tuple[int, int, int]:
    if not all(colour in position for colour in COLOURS):
        raise InputError(f"A Morris position needs white and black, like {EXAMPLE}.")
    men = [_men(position, colour) for colour in COLOURS]
    if shared := point_names(men[0] & men[1]):
        raise InputError(f"White and Black both stand on {shared[0]}. A point holds one man.")
    hands = [read_number(position, f"{colour}_in_hand", 0, 0, MEN) for colour in COLOURS]
    to_move = position.get("to_move", COLOURS[hands[1] > hands[0]])
    mover = look_up("side to move", to_move, {name: seat for seat, name in enumerate(COLOURS)})
    for seat, colour in enumerate(COLOURS):
        total = men[seat].bit_count() + hands[seat]
        has = f"{colour.capitalize()} has {men[seat].bit_count()} on the board"
        has += f" and {hands[seat]} in hand"
        if total > MEN:
            raise InputError(f"{has}, but a side has only {MEN} men.")
        if total < FEWEST_MEN - (seat == mover):
            raise InputError(
                f"{has}, so the game would have ended earlier. Check `{colour}_in_hand`."
            )
    played = _turns_played(hands, mover)
    for seat, colour in enumerate(COLOURS):
        lost, placed = MEN - men[seat].bit_count() - hands[seat], MEN - hands[1 - seat]
        if lost > max(placed - 2, 0):  # a first mill takes three men, and a turn takes one
            raise InputError(
                f"{colour.capitalize()} has lost {lost} of {MEN} men, more than the other side "
                f"can have taken in {placed} turns. Check `{colour}_in_hand`."
            )
    return men[mover], men[1 - mover], played


def legal_turns(view: Record) -> list[int]:
    turns = np.empty(MOST_LEGAL, np.int64)
    return list(turns[: legal(view, turns)].tolist())


def why_illegal(view: Record, turn: int) -> str:
    """Why a turn is not among the legal ones."""
    seen = readable_view(view)
    own, other, mover = int(view["own"]), int(view["other"]), seen.to_move.capitalize()
    origin, target, taken = unpack_turn(turn)
    if seen.result:
        return f"the game is over. {seen.result}"
    if seen.turns_played < PLACING_TURNS:
        if origin != NOWHERE:
            return f"{mover} must first place the men in hand"
    elif origin == NOWHERE:
        return f"{mover} has no man left to place"
    elif not own >> origin & 1:
        return f"{mover} has no man on {POINTS[origin]}"
    if (own | other) >> target & 1:
        return f"{POINTS[target]} is occupied"
    if not (
        goes_anywhere(own, seen.turns_played, seen.flying) or neighbours(1 << origin) >> target & 1
    ):
        return f"{POINTS[target]} is not next to {POINTS[origin]}, and {mover} may not fly"
    same_move = [each for each in legal_turns(view) if unpack_turn(each)[:2] == (origin, target)]
    if taken == NOWHERE:
        return f"it closes a mill, so it must take a man, as in {action_name(same_move[0])}"
    if unpack_turn(same_move[0])[2] == NOWHERE:
        return "it closes no mill, so it takes no man"
    if not other >> taken & 1:
        return f"no enemy man stands on {POINTS[taken]}"
    return f"{POINTS[taken]} is in a mill, and safe while other men are not"


def read_position(position: Mapping[str, Any], state: Record) -> None:
    """Under the state's house rules. `turns` go on from the board, or from the start."""
    check_advice_keys(position, KEYS)
    from_start = "turns" in position and not position.keys() & set(BOARD_KEYS)
    view = state["seen"]
    set_up(view, *((0, 0, 0) if from_start else _read_board(position)))
    for number, text in enumerate(_items(position, "turns", '["d2", "d6"]'), 1):
        turn = read_action(str(text))
        if turn not in legal_turns(view):
            raise InputError(
                f"Turn {number}, {action_name(turn)}, is not legal: {why_illegal(view, turn)}."
            )
        apply(state, turn)
