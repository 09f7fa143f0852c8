"""Curves of the score after each turn: how far they are worth drawing, and what they say."""

from typing import Any, NamedTuple

import pandas as pd

from knocklab.model.game import Game
from knocklab.play.result import Result
from knocklab.verdicts import words
from knocklab.verdicts.names import names_in

FEW_LEFT = 0.01  # of the rounds; a curve ends there
FEWEST_ROUNDS = 10
STRAGGLERS = 0.25
LEVEL = 0.002  # of an axis's height
LATE_SHARE, MOST = 0.05, 0.5  # of the rounds, still going


class Line(NamedTuple):
    result: Result
    matchup: int = 0
    side: int = 0


def names_of(lines: list[Line]) -> list[str]:
    labels = [result.experiment.matchups[matchup].labels[side] for result, matchup, side in lines]
    return names_in(lines[0].result).by_seat(labels)


def worth_drawing(curves: pd.DataFrame) -> pd.DataFrame:
    """Rounds that are stuck until a turn limit would stretch the axis with a level line."""
    enough = (curves["count"] >= FEWEST_ROUNDS) | (curves["going"] == 1)
    drawn = curves[(curves["going"] >= FEW_LEFT) & enough].reset_index(drop=True)
    steps = drawn.groupby("name", sort=False)[["going", "mean"]].diff().abs()
    stuck = (steps["going"] < LEVEL) & (drawn["going"] < STRAGGLERS)
    stuck &= steps["mean"] < LEVEL * drawn["mean"].abs().max()
    kept: pd.DataFrame = drawn[drawn["turn"] <= drawn["turn"][~stuck].max()]
    return kept


def curves_of(lines: list[Line]) -> pd.DataFrame:
    parts = [
        result.curve(matchup).query(f"side == {side}").assign(name=name)
        for (result, matchup, side), name in zip(lines, names_of(lines), strict=True)
    ]
    return worth_drawing(pd.concat(parts))


def curve_verdict(game: Game, curves: pd.DataFrame, unended: pd.DataFrame | None = None) -> str:
    """The first curve at a late turn, where a mean over the survivors can mislead."""
    if curves.empty:
        return "No turn has been played here."
    name = curves["name"].iloc[0]
    own = curves[curves["name"] == name]
    measure, figure = game.curve_measure, ["mean", "low", "high"]

    def latest(share: float) -> tuple["pd.Series[Any]", str, str]:
        row = own[own["going"] >= min(share, own["going"].max())].iloc[-1]
        turn = f"{measure.bucket_label.lower().removeprefix('own ')} {row['turn']}"
        return row, turn, words.worth(row["mean"], row["low"], row["high"], measure.label.lower())

    row, turn, score = latest(LATE_SHARE)
    on = own[:0] if unended is None else unended[unended["name"] == name]
    for mean, low, high in on[on["turn"] == row["turn"]][figure].to_numpy():
        if game.curve.survivors and high < row["low"]:
            return (
                f"The curve of {name} flattens because {game.curve.survivors}. Those left after "
                f"{turn} hold {score}, against {words.amount(mean, low, high)} if all play on."
            )
    row, turn, score = latest(MOST)
    lasting = ", where play lasts that long" if row["going"] < 1 else ""
    return f"After {turn}, {name} averages {score}{lasting}."
