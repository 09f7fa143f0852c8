"""Advice on one position: its sentence and its table."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from knocklab.model.advice import Adviser
from knocklab.play.table.snapshot import Snapshot
from knocklab.verdicts.advice import sentence, table, why
from knocklab_dashboard.display import text
from knocklab_dashboard.display.offers import speak
from knocklab_dashboard.display.text import plain, say
from knocklab_dashboard.games import board_of
from knocklab_dashboard.table import component
from knocklab_dashboard.table.assumptions import Assumptions
from knocklab_dashboard.table.thinking import consult

USUAL_SECONDS = 5.0


def answering(now: Snapshot, action: str) -> Any:
    """Marks the action on the table. Gives a frame for its words, which a phone keeps in sight."""
    frame = st.container(key="advice-words", gap="xsmall")
    frame.html(
        f"<div hidden>{component.marks(now, board_of(now.game).turn(now).spots(action))}</div>"
    )
    return frame


def show_advice(now: Snapshot, assumed: Assumptions, write: Callable[[str], None] = say) -> None:
    """`write` shows the sentence."""

    def draw(adviser: Adviser) -> None:
        if rows := adviser.judgements():
            told = rows, partial(board_of(now.game).name, now), now.game.unit
            with answering(now, rows[0].action):
                write(said := sentence(*told))
                speak(sentence=said)
                if reason := why(*told[:2]):
                    say(reason)
            basis = f"By {adviser.basis}. {assumed.text}"
            text.table(table(*told), "Advice", basis, kind="advice")
            st.caption(plain(basis))

    consult(now, assumed, USUAL_SECONDS, draw)
