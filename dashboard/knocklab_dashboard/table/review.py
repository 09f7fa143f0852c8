"""A person's decisions of one round, judged by the game's best adviser."""

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from knocklab.model.advice import Adviser, Judgement
from knocklab.model.study import Figure, average
from knocklab.play.table.human_game import Decision
from knocklab.verdicts import words
from knocklab.verdicts.advice import lost
from knocklab_dashboard.display.text import plain, say
from knocklab_dashboard.games import board_of
from knocklab_dashboard.table.assumptions import Assumptions
from knocklab_dashboard.table.thinking import consult

SECONDS_A_DECISION = 2.0


class Grade(NamedTuple):
    text: str
    is_mistake: bool = False


def _proved(row: Judgement) -> float | None:
    return row.mean if row.low == row.high else None


def grade(played: Judgement, best: Judgement, better: str, unit: str) -> Grade:
    """`better` names the best action. A mistake surely costs something."""
    if not played.verdict:
        if played.close:
            return Grade("Best." if played == best else "As good as any, for all that can be told.")
        return Grade(f"Loses {lost(played)} {unit}. Better: {better}.", True)
    if played.close:
        return Grade(f"{'Best' if played.verdict == best.verdict else 'Good'}: {played.verdict}.")
    values = f"{played.verdict}, where {better} is {best.verdict}."
    mine, top = _proved(played), _proved(best)
    if mine is None and top != 1:
        return Grade(f"Looks weaker: {values}")
    if mine == top:
        return Grade(f"{'Wins more slowly' if top == 1 else 'Loses sooner'}: {values}")
    if mine == 0 and top is None:
        return Grade(f"Settles for a draw: {values}")
    return Grade(f"{'Misses a win' if top == 1 else 'Loses the game'}: {values}", True)


def _summary(played: Sequence[Judgement], mistakes: int, unit: str) -> str:
    text = f"Mistakes: {mistakes or 'none'} in {len(played)} decision{'s' * (len(played) > 1)}."
    if played[0].verdict:
        return f"{text} A mistake misses a forced win or allows one."
    losses = [Figure(row.loss, row.loss_low, row.loss_high) for row in played]
    if not any(loss.value for loss in losses):
        return text
    total = words.amount(*average(losses).times(len(losses)))
    return f"{text} Together, your decisions lost {total} {unit}."


def show_review(
    decisions: Sequence[Decision], assumed: Assumptions, address_of: Callable[[int], str]
) -> None:
    """`address_of` gives the link to a step in Replay."""
    choices = [each for each in decisions if len(each.before.legal) > 1]
    if not choices:
        say("You had no choice to make in this round.")
        return
    game = choices[0].before.game

    def draw(advisers: Sequence[Adviser]) -> None:
        items, judged, mistakes = [], [], 0
        for (before, action), adviser in zip(choices, advisers, strict=True):
            if rows := adviser.judgements():
                name = partial(board_of(game).name, before)
                judged.append(next(row for row in rows if row.action == action))
                text, is_mistake = grade(judged[-1], rows[0], name(rows[0].action), game.unit)
                mistakes += is_mistake
                link = f'<a class="go" href="{html.escape(address_of(before.step))}">'
                items.append(
                    f'<li class="{"mistake" * is_mistake}">{link}{html.escape(name(action))}</a> '
                    f"{html.escape(text)}</li>"
                )
        if judged:
            say(_summary(judged, mistakes, game.unit))
            st.html(f'<ol class="story review">{"".join(items)}</ol>')
            st.caption(plain(f"Each play opens in Replay. {assumed.text}"))

    consult([each.before for each in choices], assumed, SECONDS_A_DECISION, draw)
