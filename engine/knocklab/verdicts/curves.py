"""Curves of the score after each turn: how far they are worth drawing, and what they say."""

from typing import NamedTuple

import pandas as pd

from knocklab.model.game import Game
from knocklab.play.result import Result
from knocklab.verdicts import words

FEW_LEFT = 0.01  # of the rounds; a curve ends there
FEWEST_ROUNDS = 10
STRAGGLERS = 0.25
LEVEL = 0.002  # of an axis's height
LATE_SHARE = 0.05  # of the rounds, still going


class Line(NamedTuple):
    result: Result
    matchup: int = 0
    side: int = 0


def names_of(lines: list[Line]) -> list[str]:
    return words.distinct(
        [result.experiment.matchups[matchup].labels[side] for result, matchup, side in lines]
    )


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
    row = own[own["going"] >= min(LATE_SHARE, own["going"].max())].iloc[-1]
    measure = game.measures[game.curve.measure]
    sentence = (
        f"After {measure.bucket_label.lower()} {row['turn']}, {name} averages "
        f"{words.amount(*row[['mean', 'low', 'high']])} {measure.label.lower()}"
    )
    if row["going"] == 1:
        return f"{sentence}."
    going = words.percent(*row[["going", "going_low", "going_high"]])
    sentence += f", but only in the {going} of rounds that get that far."
    if unended is not None:
        same = unended[(unended["name"] == name) & (unended["turn"] == row["turn"])]
        for figure in same[["mean", "low", "high"]].to_numpy():
            sentence += f" {game.curve.full_length_label} it is {words.amount(*figure)}."
    return sentence
