"""A round in words, a line a move."""

import html
from collections.abc import Iterable, Sequence
from functools import lru_cache

import streamlit as st

from knocklab.kit.board import Remark
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.games import board_of
from knocklab_dashboard.table.seats import addressed

DEALT = "The round begins."


@lru_cache(2048)
def _remarks(now: Snapshot, viewer: int | None) -> Sequence[Remark]:
    return board_of(now.game).remarks(now, viewer) if now.step else ()


def line(now: Snapshot, viewer: int | None) -> str:
    """The move that led to this moment."""
    if not now.step:
        return DEALT
    move = now.moves[-1]
    told = f"{now.game.seat_name(move.seat)} {board_of(now.game).describe(move)}."
    remarks = (remark.text for remark in _remarks(now, viewer) if remark.text)
    return addressed(now, " ".join([told, *remarks]))


def outcome(now: Snapshot) -> str:
    return addressed(now, board_of(now.game).outcome(now))


def lines(moments: Iterable[Snapshot], viewer: int | None) -> str:
    return " ".join(line(now, viewer) for now in moments)


def landmarks(ends: Sequence[Snapshot]) -> dict[str, list[int]]:
    """Each of the game's landmarks, with the steps at which any of these rounds has one."""
    marks = {
        (remark.landmark, now.step)
        for end in ends
        for now in end.story
        for remark in _remarks(now, None)
    }
    kinds = board_of(ends[0].game).landmarks
    return {kind: sorted(step for mark, step in marks if mark == kind) for kind in kinds}


def show_story(now: Snapshot, viewer: int | None) -> None:
    """The latest move first."""
    items = "".join(
        f'<li class="{"landmark" * any(remark.landmark for remark in _remarks(each, viewer))}">'
        f"{html.escape(line(each, viewer))}</li>"
        for each in reversed(now.story[1:])
    )
    st.html(f'<ol class="story" reversed>{items}</ol>' if items else f"<p>{DEALT}</p>")
