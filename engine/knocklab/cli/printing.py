"""Answers on a terminal."""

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

from knocklab.lab.answer import Answer, Block
from knocklab.model.errors import in_lines
from knocklab.verdicts import matches

PIPE_WIDTH = 10_000  # a pipe gets one line a row
PLAIN_SIGNS = str.maketrans(
    {"★": "*", "−": "-", "→": "->", "♣": "C", "♦": "D", "♥": "H", "♠": "S", "\ufe0e": ""}
)


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)


def printable(text: object) -> str:
    """Users' text must not steer the terminal."""
    shown = in_lines(text)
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


def print_answer(
    answer: Answer,
    as_json: bool,
    after: Sequence[Block] = (),
    *,
    pairs: bool = False,
    **keys: object,
) -> None:
    """`after` follows its text, and `keys` join those of its JSON."""
    if as_json:
        print_json(answer.as_json() | keys)
        return
    print(
        printable(
            f"{answer.id}  {answer.status}  {answer.entry.game or answer.entry.kind}  {answer.name}"
        )
    )
    blocks: list[Block] = [*answer.blocks()] if answer.has_figures else [answer.sentence]
    if getattr(answer, "ranking", None):
        hint = "--pairs prints every pair's result."
        blocks.append(matches.matchup_table(answer.results[answer.id]) if pairs else hint)
    if not answer.entry.is_experiment:
        blocks.append(f"In the dashboard: /{answer.kind.page}?{answer.kind.id_key}={answer.id}")
    for index, block in enumerate(
        each for each in [*blocks, answer.command or "", *after] if len(each)
    ):
        print(end="\n" * bool(index))
        print(printable(block)) if isinstance(block, str) else print_frame(block)
