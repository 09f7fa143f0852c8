"""What the published Nine Card study says."""

import math
import tomllib
from collections.abc import Callable, Iterable
from importlib.resources import files
from typing import Any

from knocklab.model.study import Claim, Figure, Study, average, least, most

PUBLISHED = tomllib.loads((files("knocklab_data") / "studies/ninecard.toml").read_text("utf-8"))
KNOCKS = PUBLISHED["knock_values"]
EVERY_KNOCK = "knock=0:60:5"
POINTS = "points a round"
ABOVE_ZERO, BELOW_ZERO = (0, math.inf), (-math.inf, 0)

GRID = {
    (int(mine), int(theirs)): Figure.with_stderr(*cell)
    for mine, row in PUBLISHED["grid"].items()
    for theirs, cell in row.items()
}
GRID |= {(theirs, mine): cell.times(-1) for (mine, theirs), cell in GRID.items()}
EDGE = {int(knock): Figure.with_stderr(*cell) for knock, cell in PUBLISHED["aggressive"].items()}

RUNS: dict[str, dict[str, Any]] = {
    "grid": {
        "strategies": ["conservative"] * 2,
        "x": EVERY_KNOCK,
        "y": EVERY_KNOCK,
        "rounds": 100_000,
    },
    "marathoner": {
        "strategies": ["conservative", "marathoner"],
        "x": EVERY_KNOCK,
        "rounds": 200_000,
    },
    "25": {
        "strategies": ["conservative"] * 2,
        "x": "knock=25",
        "y": EVERY_KNOCK,
        "rounds": 1_000_000,
    },
    "aggressive": {
        "strategies": ["conservative", "aggressive"],
        "x": EVERY_KNOCK,
        "together": True,
        "rounds": 100_000,
    },
    "self": {"strategies": ["conservative"] * 2, "rounds": 1_000_000},
    "no knocks": {
        "strategies": ["conservative"] * 2,
        "rules": {"knocking": False},
        "rounds": 100_000,
    },
    "dynamic": {"strategies": ["dynamic", "conservative"], "rounds": 1_000_000},
    "own clock": {"strategies": ["dynamic:clock=own", "conservative"], "rounds": 1_000_000},
}

Combine = Callable[[Iterable[Figure]], Figure]


def _along(axis: str, knocks: Iterable[int], combine: Combine) -> Callable[[Any], Figure]:
    def ours(result: Any) -> Figure:
        return combine(Figure.of(result.matchups.set_index(axis).loc[knock]) for knock in knocks)

    return ours


def _after_turn(result: Any, turn: int) -> Figure:
    rows = result.curve().query(f"side == 0 and turn == {turn}")
    return Figure.of(rows.iloc[0]) if len(rows) else Figure.bare(math.nan)


def _gain_a_turn(result: Any) -> Figure:
    return _after_turn(result, 6).minus(_after_turn(result, 9)).times(1 / 3)


def _knock_turn(result: Any) -> Figure:
    rows = result.measure("knock_turn")
    return Figure.of(rows.iloc[0]) if len(rows) else Figure.bare(math.nan)


def _against_marathoner(
    key: str, text: str, what: str, knocks: range, combine: Combine, between: tuple[float, float]
) -> Claim:
    return Claim(
        key=key,
        text=text,
        quantity=f"{what} of knock values {knocks[0]} to {knocks[-1]}, {POINTS}",
        published=combine(GRID[knock, 0] for knock in knocks),
        runs=("marathoner",),
        ours=_along("x", knocks, combine),
        between=between,
    )


def _cell(mine: int, theirs: int) -> Claim:
    return Claim(
        key=f"{mine}-v-{theirs}",
        text=f"Knocking at {mine} scores {GRID[mine, theirs].value:+.2f} against {theirs}.",
        quantity=POINTS,
        published=GRID[mine, theirs],
        runs=("grid",),
        ours=lambda grid: Figure.of(grid.matchups.set_index(["x", "y"]).loc[mine, theirs]),
    )


_OTHERS = [knock for knock in KNOCKS if knock != 25]
_CURVE = PUBLISHED["curve"]
_DYNAMIC = Figure.with_stderr(*PUBLISHED["dynamic"])

CLAIMS = (
    Claim(
        key="dealt",
        text="A dealt hand holds about 52 deadwood.",
        quantity="deadwood",
        published=Figure.bare(52),
        runs=("self",),
        ours=lambda result: _after_turn(result, 0),
        between=(51, 53),
        chart="curve",
    ),
    _against_marathoner(
        "marathoner",
        "Knocking at 10 to 25 beats the marathoner by about 2.5.",
        "the mean",
        range(10, 30, 5),
        average,
        (2, 3),
    ),
    _against_marathoner(
        "too-early",
        "Knocking above 40 loses to the marathoner.",
        "the best",
        range(45, 65, 5),
        most,
        BELOW_ZERO,
    ),
    _against_marathoner(
        "only-above-40",
        "Up to 40, knocking still beats the marathoner.",
        "the worst",
        range(5, 45, 5),
        least,
        ABOVE_ZERO,
    ),
    Claim(
        key="25-is-best",
        text="Knocking at 25 beats every other multiple of 5.",
        quantity=f"its narrowest win, {POINTS}",
        published=least(GRID[25, knock] for knock in _OTHERS),
        runs=("25",),
        ours=_along("y", _OTHERS, least),
        between=ABOVE_ZERO,
    ),
    _cell(20, 0),
    _cell(15, 35),
    _cell(20, 30),
    Claim(
        key="aggressive",
        text="Conservative beats aggressive by more than 10 when both knock at 25.",
        quantity=POINTS,
        published=EDGE[25],
        runs=("aggressive",),
        ours=_along("x", [25], least),
        between=(10, math.inf),
    ),
    Claim(
        key="edge-gone",
        text="That edge is gone when both knock at 50 or above.",
        quantity=f"the largest edge from 50 to 60, {POINTS}",
        published=most(EDGE[knock] for knock in (50, 55, 60)),
        runs=("aggressive",),
        ours=_along("x", (50, 55, 60), most),
        between=(-1, 1),
    ),
    Claim(
        key="knock-turn",
        text="At 25 against 25, the knock comes after 8 or 9 turns.",
        quantity="the knock's mean table turn",
        published=Figure.bare(8.5),
        runs=("self",),
        ours=_knock_turn,
        between=(8, 9),
    ),
    Claim(
        key="curve",
        text=f"At 25 against 25, own turns 1 to 9 take deadwood from {_CURVE[0]} to {_CURVE[-1]}.",
        quantity="the mean of those nine, in deadwood",
        published=Figure.bare(sum(_CURVE) / 9),
        runs=("self",),
        ours=lambda result: average(_after_turn(result, turn) for turn in range(1, 10)),
        between=(sum(_CURVE) / 9 - 0.5, sum(_CURVE) / 9 + 0.5),
        chart="curve",
    ),
    Claim(
        key="plateau",
        text="After the sixth turn a hand gains only about a point a turn.",
        quantity="the gain a turn from turn 6 to 9 over all hands, with nobody knocking",
        published=Figure.bare((_CURVE[5] - _CURVE[8]) / 3),
        runs=("no knocks",),
        ours=_gain_a_turn,
        between=(0.5, 1.5),
        chart="curve",
    ),
    Claim(
        key="dynamic",
        text="The learned knock beats 25, on the table clock that the study's code uses.",
        quantity=POINTS,
        published=_DYNAMIC,
        runs=("dynamic",),
        ours=lambda result: Figure.of(result.matchups.iloc[0]),
        between=ABOVE_ZERO,
    ),
    Claim(
        key="dynamic-own-clock",
        text="The learned knock beats 25, on the own-turn clock that the study's text describes.",
        quantity=POINTS,
        published=_DYNAMIC,
        runs=("own clock",),
        ours=lambda result: Figure.of(result.matchups.iloc[0]),
        between=ABOVE_ZERO,
    ),
)

STUDY = Study(
    credit="The Nine Card study by the authors of github.com/bmjoseph/NineCard (2020).",
    runs=RUNS,
    claims=CLAIMS,
    published_grids={"grid": GRID},
)
