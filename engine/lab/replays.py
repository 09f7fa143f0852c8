"""Which deals are worth a look, and a round as a row of positions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import pandas as pd

from engine.model.experiment import Experiment

if TYPE_CHECKING:
    from engine.play.table import Table


def swing_names(kept: pd.DataFrame, unit: str, most: int) -> dict[int, str]:
    """Deals by what the first strategy made of them over all seats, so that luck cancels."""
    totals = kept.groupby("deal")["payoff"].sum()
    largest = totals.iloc[totals.abs().to_numpy().argsort(kind="stable")[::-1][:most]]
    deals = zip(largest.index.tolist(), largest.tolist(), strict=True)
    return {deal: f"Deal {deal}: {total:+} {unit}" for deal, total in deals}


def swings_caption(kept: pd.DataFrame) -> str:
    return (
        f"Of the first {kept['deal'].nunique():,} deals, those that the strategies played most "
        "differently: the first strategy's payoff, summed over its seats."
    )


Recording: TypeAlias = tuple["Table", ...]  # before each move, and after the last


def record(experiment: Experiment, matchup: int, deal: int, rotation: int, round: int) -> Recording:
    """A game that ends before that round gives its last."""
    from engine.play.table import Table  # browsing a store needs no compiler

    table = Table(experiment, matchup, deal, rotation)
    while True:
        steps = [table.copy()]
        while table.seat is not None:
            table.play()
            steps.append(table.copy())
        if table.round == round or table.game_over:
            return tuple(steps)
        table.next_round()


def parting_step(recordings: Sequence[Recording]) -> int | None:
    """The step that shows the first decision on which the seatings differ."""
    all_moves = zip(*(recording[-1].moves for recording in recordings), strict=False)
    return next((step for step, moves in enumerate(all_moves, 1) if len(set(moves)) > 1), None)
