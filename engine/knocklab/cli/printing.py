"""Results on a terminal."""

import json
import math
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

import pandas as pd
from rich.console import Console
from rich.table import Table

from knocklab.lab.house_rules import training_gaps
from knocklab.lab.lab import replayable
from knocklab.lab.links import command_of
from knocklab.model.parameters import as_text
from knocklab.play.result import Result
from knocklab.questions import experiment as summary
from knocklab.verdicts import words

PIPE_WIDTH = 10_000  # a pipe gets one line a row
PLAIN_SIGNS = str.maketrans({"★": "*", "−": "-", "→": "->", "♣": "C", "♦": "D", "♥": "H", "♠": "S"})


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)


def printable(text: object) -> str:
    """Users' text must not steer the terminal."""
    shown = "".join(char if char.isprintable() or char == "\n" else " " for char in str(text))
    is_unicode = (sys.stdout.encoding or "utf").lower().startswith("utf")
    return shown if is_unicode else shown.translate(PLAIN_SIGNS)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Table(box=None, pad_edge=False)
    for name in header:
        table.add_column(printable(name), overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    width = None if sys.stdout.isatty() else PIPE_WIDTH
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


def jsonable(value: object) -> object:
    """Any SQL value, as JSON can hold it."""
    if isinstance(value, dict):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(jsonable, value))
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat()
    return value if isinstance(value, str | int | None) else str(value)


def print_frame(table: pd.DataFrame) -> None:
    print_table(list(table.columns), table.itertuples(index=False))


def print_result(result: Result, as_json: bool, *, pairs: bool = False, **keys: object) -> None:
    """`keys` join those of the JSON."""
    if as_json:
        print_json(summary.as_json(result) | keys)
        return
    experiment = result.experiment
    print(printable(f"{result.id}  {result.status}  {experiment.game}  {result.name}"))
    print(printable(f"{summary.summary(result)} {training_gaps(experiment)}".strip()), end="\n\n")
    if experiment.x and experiment.y and not experiment.together:
        _print_grid(result)
    elif experiment.is_round_robin:
        _print_tournament(result, pairs)
    else:
        print_frame(words.matchup_table(result))
    if request := replayable(experiment):
        print(f"\n{printable(command_of(request))}")


def _print_tournament(result: Result, pairs: bool) -> None:
    from knocklab.verdicts.ranking import is_rankable, ranking_of

    if is_rankable(result):
        ranking = ranking_of(result)
        print_frame(ranking.readable)
        print(printable("\n".join(["★ tied for best", *ranking.method, *ranking.cycle_sentences])))
        print("" if pairs else "--pairs prints every pair's result.")
    if pairs or not is_rankable(result):
        print_frame(words.matchup_table(result))


def _print_grid(result: Result) -> None:
    x, y, table = result.experiment.x, result.experiment.y, result.matchups
    assert x is not None
    assert y is not None
    unsure = ~((table["low"] > 0) | (table["high"] < 0))
    cells = [f"{mean:+.2f}{'~' * mark}" for mean, mark in zip(table["mean"], unsure, strict=True)]
    width = len(y.values)
    print_table(
        [f"x={x.key} \\ y={y.key}", *map(as_text, y.values)],
        ([as_text(v), *cells[i * width : (i + 1) * width]] for i, v in enumerate(x.values)),
    )
    widest = (table["high"] - table["mean"]).max()
    print(f"\n95% intervals are ± {widest:.2g} at most; ~ marks one that includes zero.")
