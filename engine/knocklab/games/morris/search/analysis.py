"""What the search can tell a person about a position."""

from typing import NamedTuple

from knocklab.games.morris.board import BOARD, SIZE
from knocklab.games.morris.endgames.tables import endgame_tables
from knocklab.games.morris.moves import PLACING_TURNS
from knocklab.games.morris.positions import legal_turns
from knocklab.games.morris.rules import GOING, MOVER_LOST, apply, set_up
from knocklab.games.morris.search.alphabeta import (
    DECIDED,
    MOST_SLOTS,
    UNSETTLED,
    WIN,
    Desk,
    new_desk,
    prepare,
    search,
)
from knocklab.games.morris.search.evaluation import TUNED_WEIGHTS, Weights, weight_parameters
from knocklab.games.morris.words import action_name
from knocklab.kit import Record
from knocklab.model.parameters import packed

MOST_UNPRUNED_NODES = 20_000_000


def prepared(
    view: Record, weights: Weights = TUNED_WEIGHTS, table_men: int = 0, slots: int = MOST_SLOTS
) -> Desk:
    desk = new_desk(endgame_tables(table_men), slots)
    prepare(desk, view, packed(weight_parameters(weights), {})[0], table_men)
    return desk


def _most_men(view: Record) -> int:
    return max(int(view["own"]).bit_count(), int(view["other"]).bit_count())


def is_solved(view: Record, table_men: int) -> bool:
    return bool(view["flying"] and view["played"] >= PLACING_TURNS and _most_men(view) <= table_men)


def prepared_for(view: Record, depth: int, table_men: int) -> Desk:
    """Tables that no line this deep can get to need not be built."""
    placed, captures = view["played"] + depth >= PLACING_TURNS, (depth + 1) // 2
    in_reach = view["flying"] and placed and _most_men(view) - captures <= table_men
    return prepared(view, table_men=table_men if in_reach else 0)


def search_each(desk: Desk, turns: list[int], depth: int) -> dict[str, int]:
    """Each turn's value for the mover, the best first."""
    root, values = desk.searches[0]["frames"][0], {}
    for turn in turns:
        root["turns"][0], root["listed"] = turn, 1
        values[action_name(turn)] = search(desk, depth)
    return dict(sorted(values.items(), key=lambda item: (-item[1], item[0])))


def turn_values(view: Record, depth: int, table_men: int) -> dict[str, int]:
    return search_each(prepared_for(view, depth, table_men), legal_turns(view), depth)


def best_turn(view: Record, depth: int, table_men: int) -> tuple[int, int]:
    """With its value, in a game that is not over."""
    desk = prepared_for(view, depth, table_men)
    value = search(desk, depth)
    return int(desk.searches[0]["frames"][0]["best_turn"]), value


def best_line(state: Record, first: int, depth: int, table_men: int) -> list[str]:
    """Best play after a first turn: as deep as the search looks, or to a forced end."""
    state, line = state.copy(), [first]
    apply(state, first)
    while state["seen"]["ending"] == GOING:
        left = depth - len(line)
        turn, value = best_turn(state["seen"], max(left, 1), table_men)
        if left < 1 and not (is_solved(state["seen"], table_men) and value):
            break
        line.append(turn)
        apply(state, turn)
    return list(map(action_name, line))


def values_so_far(view: Record, depth: int) -> dict[int, int]:
    """White's value after each turn of the game, every position taken on its own."""
    earlier, values = view.copy(), {}
    for played in range(view["known_from"], view["played"] + 1):
        if played < view["played"]:
            key = int(view["history"][played])
            set_up(earlier, key & BOARD, key >> SIZE & BOARD, played)
        seen = earlier if played < view["played"] else view
        if seen["ending"] == GOING:
            value = search(prepared(seen, slots=0), depth)
        else:
            value = -WIN if seen["ending"] == MOVER_LOST else 0
        values[played] = -value if played % 2 else value
    return values


def verdict(value: int, solved: bool) -> str | None:
    """`win in 3` counts the winner's turns. None: the value is only an evaluation."""
    if abs(value) < DECIDED:
        return "draw" if solved else None
    return f"{'win' if value > 0 else 'loss'} in {(WIN - abs(value) + 1) // 2}"


def in_words(value: int, solved: bool) -> str:
    return verdict(value, solved) or f"rated {value:+}"


class Effort(NamedTuple):
    depth: int
    unpruned: int | None  # None: more than MOST_UNPRUNED_NODES
    pruned: int
    with_transpositions: int


def efforts(view: Record, deepest: int) -> list[Effort]:
    """The nodes that three searches visit to find one and the same value."""

    def nodes(depth: int, slots: int, prunes: bool) -> int | None:
        desk = prepared(view, slots=slots)
        job = desk.searches[0]
        if not prunes:
            job["prunes"], job["budget"] = False, MOST_UNPRUNED_NODES
        return None if search(desk, depth) == UNSETTLED else int(job["nodes"])

    rows: list[Effort] = []
    for depth in range(1, deepest + 1):
        unpruned = nodes(depth, 0, False) if not rows or rows[-1].unpruned else None
        pruned, remembering = (nodes(depth, slots, True) or 0 for slots in (0, MOST_SLOTS))
        rows.append(Effort(depth, unpruned, pruned, remembering))
    return rows
