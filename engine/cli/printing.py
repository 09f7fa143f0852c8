"""Results on a terminal."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table

from engine.lab import words
from engine.lab.result import Result
from engine.model.parameters import as_text

PIPE_WIDTH = 10_000  # a pipe gets one line a row


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)


def printable(text: object) -> str:
    """Users' text must not steer the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in str(text))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Table(box=None, pad_edge=False)
    for name in header:
        table.add_column(printable(name), overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    width = None if sys.stdout.isatty() else PIPE_WIDTH
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


def print_result(result: Result, as_json: bool) -> None:
    if as_json:
        print_json(result.as_json())
        return
    experiment, table = result.experiment, result.matchups
    print(printable(f"{result.id}  {result.status}  {experiment.game}  {result.name}"))
    print(printable(words.answer(result)), end="\n\n")
    if experiment.x and experiment.y and not experiment.together:
        _print_grid(result)
        return
    columns = {
        "strategies": [" v ".join(labels) for labels in table["strategies"]],
        "rounds": [f"{rounds:,}" for rounds in table["rounds"]],
        "mean": map(words.signed, table["mean"], table["low"], table["high"]),
        "rounds won": map(words.percent, *(table[f"win_rate{end}"] for end in words.ENDS)),
        "turns": map(words.amount, *(table[f"turns{end}"] for end in words.ENDS)),
    }
    if experiment.whole_games:
        ends = (table[f"game_win_rate{end}"] for end in words.ENDS)
        columns["games won"] = map(words.percent, *ends)
    if "verdict" in table:
        columns["verdict"] = table["verdict"]
    print_table(list(columns), zip(*columns.values(), strict=True))


def _print_grid(result: Result) -> None:
    x, y, table = result.experiment.x, result.experiment.y, result.matchups
    assert x is not None
    assert y is not None
    unsure = ~((table["low"] > 0) | (table["high"] < 0))
    cells = [f"{mean:+.2f}{'~' * mark}" for mean, mark in zip(table["mean"], unsure, strict=True)]
    width = len(y.values)
    print_table(
        [f"x={x.parameter} \\ y={y.parameter}", *map(as_text, y.values)],
        ([as_text(v), *cells[i * width : (i + 1) * width]] for i, v in enumerate(x.values)),
    )
    widest = (table["high"] - table["mean"]).max()
    print(f"\n95% intervals are ± {widest:.2g} at most; ~ marks one that includes zero.")
