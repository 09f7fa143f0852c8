"""Figures and verdicts as plain text, the same on a terminal and on a page."""

import math
from collections import Counter
from collections.abc import Sequence

ENDS = ("", "_low", "_high")  # of the columns that hold a figure and its interval
NO_FIGURE = "–"
MAX_NAMED, MOST_DECIMALS = 8, 5
REUSED = "This result is reused from the store, and was not played again."
REVISED = (
    "Your strategy no longer plays the stored deals as it did, so it counts as a new version. "
    "A file that it reads has changed, or it has randomness of its own."
)
REFUTED = (
    "The imported result {} does not have the numbers that its deals give here. Those numbers "
    "were thrown out, and its notes were kept."
)


def _decimals(half: float) -> int:
    """Enough to show the interval's first digits, and no more."""
    return min(max(math.ceil(-math.log10(half / 3)), 0), MOST_DECIMALS) if half > 0 else 2


def amount(mean: float, low: float, high: float, sign: str = "") -> str:
    if math.isnan(mean):
        return NO_FIGURE
    half = max(high - mean, mean - low)
    if math.isnan(half):
        return f"{mean:{sign}z,.1f} ± ?"
    decimals = _decimals(half if half > 1e-9 else 0)
    return f"{mean:{sign}z,.{decimals}f} ± {half:,.{decimals}f}"


def signed(mean: float, low: float, high: float) -> str:
    return amount(mean, low, high, "+")


def worth(
    mean: float, low: float, high: float, unit: str, sign: str = "", is_biased: bool = False
) -> str:
    """For a sentence: "1.40 points a round (± 0.06)". Of a biased mean, only the interval."""
    if is_biased:
        return f"{span(low, high, sign)} {unit}"
    figure, _, half = amount(mean, low, high, sign).partition(" ")
    return f"{figure} {unit} ({half})"


def span(low: float, high: float, sign: str = "") -> str:
    """An interval without its middle. It is rounded outwards, but never across zero."""
    if math.isnan(high - low):
        return NO_FIGURE
    decimals = _decimals((high - low) / 2)
    while decimals < MOST_DECIMALS and 0 < min(abs(low), abs(high)) < 10**-decimals:
        decimals += 1
    scale = 10**decimals
    ends = math.floor(low * scale) / scale, math.ceil(high * scale) / scale
    return " to ".join(f"{end:{sign}z,.{decimals}f}" for end in ends)


def rounded(mean: float, decimals: int) -> str:
    """For a cell, which reads 0 only if it is."""
    if not mean:
        return "0"
    while decimals < MOST_DECIMALS and not round(mean, decimals):
        decimals += 1
    return f"{mean:+z.{decimals}f}"


def percent(mean: float, low: float, high: float, decimals: int | None = None) -> str:
    if math.isnan(mean):
        return NO_FIGURE
    if math.isnan(high - low):
        return f"{mean:.0%} (± ?)"
    decimals = _decimals(50 * (high - low)) if decimals is None else decimals
    middle, start, end = (f"{100 * share:.{decimals}f}" for share in (mean, low, high))
    return f"{middle}% ({start}–{end})"


def distinct(labels: Sequence[str]) -> list[str]:
    """Equal labels get their position, to tell them apart in a legend."""
    counts = Counter(labels)
    return [f"{text} ({n})" if counts[text] > 1 else text for n, text in enumerate(labels, 1)]


def listed(names: Sequence[str], most: int = MAX_NAMED) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    if any(", " in name for name in names):
        return "; ".join(names)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"
