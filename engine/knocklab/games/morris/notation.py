"""Morris in words: actions, views, positions and the answers of `knocklab analyze`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from knocklab.games.morris.house_rules import HOUSE_RULES
from knocklab.games.morris.moves import perft
from knocklab.games.morris.positions import (
    KEYS,
    legal_turns,
    read_number,
    read_position,
)
from knocklab.games.morris.rules import STATE
from knocklab.games.morris.search import analysis
from knocklab.games.morris.strategies.champion import TABLES
from knocklab.games.morris.strategies.minimax import DEPTH
from knocklab.games.morris.words import action_name, read_action, readable_view
from knocklab.kit import InputError, Record
from knocklab.model.positions import Analysis

__all__ = ["action_name", "analyze", "read_action", "readable_view"]

USUAL_PERFT, MAX_PERFT = 3, 12
MOST_LINES_TO_EXTEND = 20_000_000
_RULES = [rule for rule in HOUSE_RULES if rule.name != "opening"]


def _perft(view: Record, deepest: int) -> list[int]:
    counts: list[int] = []
    board = int(view["own"]), int(view["other"]), int(view["played"]), bool(view["flying"])
    for depth in range(1, deepest + 1):
        if counts and counts[-1] > MOST_LINES_TO_EXTEND:
            raise InputError(
                f"perft {depth} would extend {counts[-1]:,} lines, more than the limit of "
                f"{MOST_LINES_TO_EXTEND:,}. Ask for {depth - 1} at most."
            )
        counts.append(perft(*board, depth))
    return counts


def _searched(state: Record, depth: int, table_men: int) -> dict[str, Any]:
    values = analysis.turn_values(state["seen"], depth, table_men)
    best, value = next(iter(values.items()))
    return {
        "value": value,
        "verdict": analysis.verdict(value, analysis.is_solved(state["seen"], table_men)),
        "values": values,
        "line": analysis.best_line(state, read_action(best), depth, table_men),
    }


def state_of(position: Mapping[str, Any]) -> Record:
    state = np.zeros(1, STATE)[0]
    for rule in _RULES:
        state["seen"][rule.name] = rule.read(position.get(rule.name, rule.default))
    read_position({key: position[key] for key in KEYS if key in position}, state)
    return state


def _analyzed(position: Mapping[str, Any]) -> dict[str, Any]:
    deepest = read_number(position, "perft", USUAL_PERFT, 0, MAX_PERFT)
    depth = read_number(position, "depth", 1, DEPTH.low, DEPTH.high)
    table_men = int(str(TABLES.read(position.get("tables", TABLES.default))))
    state = state_of(position)
    view = state["seen"]
    answer: dict[str, Any] = {
        "legal": sorted(map(action_name, legal_turns(view))),
        "perft": _perft(view, deepest),
        "result": readable_view(view).result,
    }
    if answer["legal"] and position.keys() & {"depth", "tables"}:
        answer |= _searched(state, depth, table_men)
    return answer


def analyze(position: Mapping[str, Any]) -> dict[str, Any]:
    keys, rules = (*KEYS, "perft", "depth", "tables"), tuple(rule.name for rule in _RULES)
    return Analysis("A Morris position", _analyzed, keys, rules).answer(position)
