"""Advice in words. `name` gives an action as a player would say it."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

import pandas as pd

from knocklab.model.advice import Judgement, rival_of
from knocklab.verdicts import words


def worth(row: Judgement) -> str:
    return row.verdict or words.signed(row.mean, row.low, row.high)


def lost(row: Judgement) -> str:
    return words.amount(row.loss, row.loss_low, row.loss_high)


def _value(row: Judgement, unit: str) -> str:
    if row.verdict:
        return row.verdict
    points = f"{worth(row)} {unit}"
    return f"{words.percent(*row.win)} to win the game, and {points}" if row.win else points


def sentence(rows: Sequence[Judgement], name: Callable[[str], str], unit: str) -> str:
    best = rows[0]
    value, close = _value(best, unit), [f"“{name(row.action)}”" for row in rows if row.close]
    if len(close) == 1:
        return f"The best play is {close[0]}: {value}."
    if best.low == best.high:
        return f"Equally good are {words.listed(close, 4)}: {value}."
    first = value if best.verdict or best.win else f"worth {value}"
    return f"Too close to call: {words.listed(close, 4)}. The first is {first}."


def why(rows: Sequence[Judgement], name: Callable[[str], str]) -> str:
    if (rival := rival_of(rows)) is None:
        return ""
    reason = re.sub(r"^it\b", lambda _: f"“{words.capital(name(rows[0].action))}”", rival.reason)
    return f"Why not “{name(rival.action)}”? {words.capital(reason)}."


def _behind(row: Judgement) -> str:
    chance = row.win_loss and words.amount(*row.win_loss.times(100)) + "%"
    return (chance or lost(row)) + ", too close to call" * row.close


def table(rows: Sequence[Judgement], name: Callable[[str], str], unit: str) -> pd.DataFrame:
    if rows[0].verdict:
        alike = groupby(rows, lambda row: row.verdict)
        lines = [(value, ", ".join(name(row.action) for row in group)) for value, group in alike]
        return pd.DataFrame(lines, columns=["Value", "Plays"])
    wins = [words.percent(*row.win) for row in rows if row.win]
    return pd.DataFrame(
        {
            "Play": [name(row.action) for row in rows],
            **({"Chance to win": wins} if wins else {}),
            f"Ahead by ({unit})": list(map(worth, rows)),
            "Behind the best": ["", *map(_behind, rows[1:])],
        }
    )
