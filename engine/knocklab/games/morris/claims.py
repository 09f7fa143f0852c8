"""What a course essay says of Nine Men's Morris."""

import math
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from knocklab.model.study import Claim, Figure, Study, least, most

PUBLISHED = tomllib.loads((files("knocklab_data") / "studies/morris.toml").read_text("utf-8"))
DEPTHS = range(1, 5)
MILL, NO_MILL = range(2)
PERCENT_WON = "percent of the games won"

RUNS: dict[str, dict[str, Any]] = {
    "depths": {"strategies": ["minimax", "random"], "x": "depth=1:4:1", "rounds": 10_000},
    "mills": {
        "strategies": ["greedy:block=off", "greedy:close=avoid,block=off"],
        "rounds": 10_000,
    },
}

_SHARE = PUBLISHED["wins"] / PUBLISHED["games"]
_WON = Figure.with_stderr(_SHARE, math.sqrt(_SHARE * (1 - _SHARE) / PUBLISHED["games"])).times(100)
_PRINTED = [list(map(Figure.exact, row)) for row in PUBLISHED["matrix"]]

Matrix = Sequence[Sequence[Figure]]


def _won(result: Any, depth: int) -> Figure:
    return Figure.of(result.matchups.set_index("x").loc[depth], "win_rate").times(100)


def _at_depth(depth: int) -> Claim:
    return Claim(
        key=f"depth-{depth}",
        text=f"Minimax wins 70% against random play, taken as a search of depth {depth}.",
        quantity=PERCENT_WON,
        published=_WON,
        runs=("depths",),
        ours=lambda result: _won(result, depth),
    )


def _measured(result: Any) -> Matrix:
    """Over both colours, so that equal players cancel as they do in the essay."""
    edge, even = Figure.of(result.matchups.iloc[0]), Figure.exact(0)
    return [[even, edge], [edge.times(-1), even]]


def _gain_from_milling(matrix: Matrix) -> Figure:
    return least(map(Figure.minus, matrix[MILL], matrix[NO_MILL]))


def _gain_from_changing(matrix: Matrix) -> Figure:
    """When White mills and Black does not."""
    now = matrix[MILL][NO_MILL]
    return most([matrix[NO_MILL][NO_MILL].minus(now), now.minus(matrix[MILL][MILL])])


def _of_the_matrix(
    key: str, text: str, quantity: str, figure: Any, between: tuple[float, float]
) -> tuple[Claim, Claim]:
    common: dict[str, Any] = {"quantity": quantity, "published": None, "between": between}
    return (
        Claim(
            key=f"{key}-printed",
            text=f"In the essay's own matrix, {text}.",
            ours=lambda: figure(_PRINTED),
            **common,
        ),
        Claim(
            key=f"{key}-played",
            text=f"In play, {text}.",
            runs=("mills",),
            ours=lambda result: figure(_measured(result)),
            **common,
        ),
    )


STUDY = Study(
    credit="From a course essay, which retells Boyd and Hirunthanakorn (2012) and gives no depth. "
    "Their paper opens with the smaller Five Men's Morris, so the 70% may belong to that game. "
    "The Game theory page solves the essay's matrix and the measured one.",
    runs=RUNS,
    claims=(
        *map(_at_depth, DEPTHS),
        Claim(
            key="at-least",
            text="Read as a floor: minimax wins 70% or more against random play.",
            quantity=f"{PERCENT_WON}, at the weakest of depths {DEPTHS[0]} to {DEPTHS[-1]}",
            published=None,
            runs=("depths",),
            ours=lambda result: least(_won(result, depth) for depth in DEPTHS),
            between=(_WON.value, math.inf),
        ),
        *_of_the_matrix(
            "dominant",
            "closing mills is a dominant strategy",
            "the least that milling gains over not milling, in points",
            _gain_from_milling,
            (0, math.inf),
        ),
        *_of_the_matrix(
            "equilibrium",
            "White milling while Black does not is a Nash equilibrium",
            "the most that a player gains by changing alone, in points",
            _gain_from_changing,
            (-math.inf, 0),
        ),
    ),
)
