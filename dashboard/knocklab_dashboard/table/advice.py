"""Advice on one position: its sentence and its table."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

import pandas as pd
import streamlit as st

from knocklab.model.advice import Adviser, Judgement
from knocklab.play.table.snapshot import Snapshot
from knocklab.verdicts import words
from knocklab_dashboard.display.terms import marked
from knocklab_dashboard.display.text import plain, say
from knocklab_dashboard.games import board_of
from knocklab_dashboard.markup import table_html
from knocklab_dashboard.table.assumptions import Assumptions
from knocklab_dashboard.table.thinking import consult

USUAL_SECONDS = 5.0


def worth(row: Judgement) -> str:
    return row.verdict or words.signed(row.mean, row.low, row.high)


def lost(row: Judgement) -> str:
    return words.amount(row.loss, row.loss_low, row.loss_high)


def _sentence(now: Snapshot, rows: Sequence[Judgement]) -> str:
    name, best = partial(board_of(now.game).name, now), rows[0]
    value = best.verdict or f"{worth(best)} {now.game.unit}"
    close = [f"“{name(row.action)}”" for row in rows if row.close]
    if len(close) == 1:
        return f"The best play is {close[0]}: {value}."
    if best.low == best.high:
        return f"Equally good are {words.listed(close, 4)}: {value}."
    first = value if best.verdict else f"worth {value}"
    return f"Too close to call: {words.listed(close, 4)}. The first is {first}."


def _table(now: Snapshot, rows: Sequence[Judgement]) -> pd.DataFrame:
    name = partial(board_of(now.game).name, now)
    if rows[0].verdict:
        alike = groupby(rows, lambda row: row.verdict)
        lines = [(value, ", ".join(name(row.action) for row in group)) for value, group in alike]
        return pd.DataFrame(lines, columns=["Value", "Plays"])
    behind = [lost(row) + ", too close to call" * row.close for row in rows[1:]]
    return pd.DataFrame(
        {
            "Play": [name(row.action) for row in rows],
            f"Ahead by ({now.game.unit})": list(map(worth, rows)),
            "Behind the best": ["", *behind],
        }
    )


def show_advice(now: Snapshot, assumed: Assumptions, write: Callable[[str], None] = say) -> None:
    """`write` shows the sentence."""

    def draw(advisers: Sequence[Adviser]) -> None:
        if rows := advisers[0].judgements():
            write(_sentence(now, rows))
            st.html(
                marked(f'<div class="advice">{table_html(_table(now, rows), index=False)}</div>')
            )
            st.caption(plain(f"By {advisers[0].basis}. {assumed.text}"))

    consult([now], assumed, USUAL_SECONDS, draw)
