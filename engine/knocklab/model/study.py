"""Published claims about a game, in a form that can be played again and judged."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

Verdict = Literal["holds", "does not hold", "too noisy to have told"]

Z95 = 1.96


class Figure(NamedTuple):
    """A value with its 95% interval. The ways to combine them hold under any correlation."""

    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> Self:
        return cls(value, value, value)

    @classmethod
    def bare(cls, value: float) -> Self:
        """One that was published with no interval."""
        return cls(value, math.nan, math.nan)

    @classmethod
    def with_stderr(cls, value: float, stderr: float) -> Self:
        return cls(value, value - Z95 * stderr, value + Z95 * stderr)

    @classmethod
    def of(cls, row: Any, name: str = "mean") -> Self:
        """From a row of a result's table; `name` may also be `win_rate` or `turns`."""
        prefix = "" if name == "mean" else f"{name}_"
        return cls(float(row[name]), float(row[f"{prefix}low"]), float(row[f"{prefix}high"]))

    def times(self, factor: float) -> "Figure":
        return Figure(self.value * factor, *sorted((self.low * factor, self.high * factor)))

    def minus(self, other: "Figure") -> "Figure":
        return Figure(self.value - other.value, self.low - other.high, self.high - other.low)


def least(figures: Iterable[Figure]) -> Figure:
    return Figure(*map(min, zip(*figures, strict=True)))


def most(figures: Iterable[Figure]) -> Figure:
    return Figure(*map(max, zip(*figures, strict=True)))


def average(figures: Iterable[Figure]) -> Figure:
    return Figure(*(sum(parts) / len(parts) for parts in zip(*figures, strict=True)))


@dataclass(frozen=True, kw_only=True)
class Claim:
    key: str  # in links and JSON, so it never changes
    text: str
    quantity: str  # what the two figures measure, with its unit
    published: Figure | None
    # The names of the study's runs that it needs. The first gives its chart and its link.
    runs: tuple[str, ...] = ()
    ours: Callable[..., Figure]  # from a Result for each of those
    # The claim: the true value lies in this range. None: it is the published figure.
    between: tuple[float, float] | None = None
    chart: Literal["usual", "curve"] = "usual"

    def verdict(self, ours: Figure) -> Verdict:
        if math.isnan(ours.low):
            return "too noisy to have told"
        if self.between is not None:
            low, high = self.between
            if ours.high < low or ours.low > high:
                return "does not hold"
            return "holds" if low <= ours.low and ours.high <= high else "too noisy to have told"
        theirs = self.published
        assert theirs is not None
        if abs(ours.value - theirs.value) > math.hypot(
            ours.high - ours.value, theirs.high - theirs.value
        ):
            return "does not hold"
        return "too noisy to have told" if theirs.low < 0 < theirs.high else "holds"

    @property
    def was_a_guess(self) -> bool:
        """Whether the published interval itself reaches outside what was claimed."""
        if self.between is None or self.published is None:
            return False
        return self.published.low < self.between[0] or self.published.high > self.between[1]


@dataclass(frozen=True, kw_only=True)
class Study:
    credit: str
    runs: Mapping[str, Mapping[str, Any]]  # by name: the keys of a Request, without the game
    claims: tuple[Claim, ...]
    # By the name of a run that is a grid: its published cells, by (x, y).
    published_grids: Mapping[str, Mapping[tuple[Any, Any], Figure]] = field(default_factory=dict)
