"""Advice in words. `name` gives an action as a player would say it."""

from collections.abc import Callable, Sequence
from itertools import groupby

import pandas as pd

from knocklab.model.advice import Judgement
from knocklab.verdicts import words


def worth(row: Judgement) -> str:
    return row.verdict or words.signed(row.mean, row.low, row.high)


def lost(row: Judgement) -> str:
    return words.amount(row.loss, row.loss_low, row.loss_high)


def sentence(rows: Sequence[Judgement], name: Callable[[str], str], unit: str) -> str:
    best = rows[0]
    value = best.verdict or f"{worth(best)} {unit}"
    close = [f"“{name(row.action)}”" for row in rows if row.close]
    if len(close) == 1:
        return f"The best play is {close[0]}: {value}."
    if best.low == best.high:
        return f"Equally good are {words.listed(close, 4)}: {value}."
    first = value if best.verdict else f"worth {value}"
    return f"Too close to call: {words.listed(close, 4)}. The first is {first}."


def table(rows: Sequence[Judgement], name: Callable[[str], str], unit: str) -> pd.DataFrame:
    if rows[0].verdict:
        alike = groupby(rows, lambda row: row.verdict)
        lines = [(value, ", ".join(name(row.action) for row in group)) for value, group in alike]
        return pd.DataFrame(lines, columns=["Value", "Plays"])
    behind = [lost(row) + ", too close to call" * row.close for row in rows[1:]]
    return pd.DataFrame(
        {
            "Play": [name(row.action) for row in rows],
            f"Ahead by ({unit})": list(map(worth, rows)),
            "Behind the best": ["", *behind],
        }
    )
