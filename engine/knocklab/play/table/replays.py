"""Which deals are worth a look, and a round as a row of positions."""

from collections.abc import Sequence

import pandas as pd

from knocklab.model.experiment import Experiment
from knocklab.play.table.snapshot import Snapshot
from knocklab.play.table.stepping import Table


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


def record(experiment: Experiment, matchup: int, deal: int, rotation: int, round: int) -> Snapshot:
    """The end of that round, whose `story` has every step. A shorter game gives its last."""
    table = Table(experiment, matchup, deal, rotation)
    while True:
        now = Snapshot.of(table)
        while table.seat is not None:
            table.play()
            now = Snapshot.of(table, now)
        if table.round == round or table.game_over:
            return now
        table.next_round()


def parting_step(ends: Sequence[Snapshot]) -> int | None:
    """The step that shows the first decision on which the seatings differ."""
    all_moves = zip(*(table.moves[table.dealt_moves :] for table in ends), strict=False)
    return next((step for step, moves in enumerate(all_moves, 1) if len(set(moves)) > 1), None)
