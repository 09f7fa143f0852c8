"""The knock card: a solution rounded to a few rows that a person can read at the table."""

from itertools import combinations, pairwise
from typing import Any

import numpy as np

from knocklab.kernel.records import Array
from knocklab.model.frozen import Frozen
from knocklab.solver.stopping import stops_of
from knocklab.solver.strategy import GROUP_NAMES, GROUPS, TURNS
from knocklab.solver.terms import DEADWOOD, LEVELS, Terms

MOST_ROWS = 5
LATEST_ROW = 16  # the last row starts among the first so many turns that a card can tell apart
NEAR = 3  # visits within so many points of a limit are those that fix it
ENOUGH_VISITS = 100  # near a limit, to call it known
FAR = 6  # from this many points past a boundary, a wrong choice counts as no worse
COLUMNS = ((0,), (1,), (2, 3))  # the groups in each

Band = tuple[int, int] | None
Bands = tuple[tuple[Band, ...], ...]  # [row][column]
Flags = tuple[tuple[bool, ...], ...]


class Card(Frozen):
    """A band is the least and the most to knock with, beside the best hand. None cannot happen."""

    turn_heading: str
    turns: tuple[str, ...]
    held_heading: str
    held: tuple[str, ...]
    bands: Bands
    thin: Flags  # the band rests on few rounds
    # The same two for each further kind of hand, where those are told apart.
    other_bands: tuple[Bands, ...] = ()
    other_thin: tuple[Flags, ...] = ()


def visits_near(policy: Array, visits: Array) -> Array:
    """[group, turn]"""
    near = np.abs(np.arange(LEVELS) - policy[1][..., None] - 0.5) < NEAR
    return np.asarray((visits * near).sum(axis=2))


def _turns_text(start: int, end: int, players: int) -> str:
    """For turns at the table, counted from 0. Two players count only the opponent's."""
    first, last = ((start + 1) // 2, end // 2) if players == 2 else (start + 1, end)
    if end == TURNS:
        return "any" if start == 0 else f"{first} or more" if players == 2 else f"{first} or later"
    return str(first) if first == last else f"{first}–{last}"


def _urgency(policy: Array, visits: Array) -> Array:
    """Above 0 where the policy knocks. It grows with the visits and the distance to a boundary.

    The measured gains would bring back the noise that the solver has smoothed away.
    """
    level, (floors, limits) = np.arange(LEVELS), policy[..., None] + 0.5
    distance = np.minimum(np.abs(level - limits), np.where(floors > 1, np.abs(level - floors), FAR))
    weight = (visits + 1e-6) * np.where(limits > 1, distance, FAR)
    return np.asarray(np.where(stops_of(policy, LEVELS), weight, -weight) * (level > 0))


def _best_band(urgency: Array) -> tuple[float, int, int]:
    """The highest sum over a run of levels, with the floor and the limit of that run."""
    up_to = urgency.cumsum()
    sums = up_to - np.minimum.accumulate(up_to)
    limit = int(sums.argmax())
    return float(sums[limit]), int(up_to[: limit + 1].argmin()), limit


def _band(terms: Terms, floor: int, limit: int) -> Band:
    least, most = sorted(terms.number([floor + (floor > 0), limit]).tolist())
    return least, most


def _by_hand(rows: list[Any]) -> tuple[Any, ...]:
    starts = range(0, len(rows[0]), len(COLUMNS))
    return tuple(tuple(row[start : start + len(COLUMNS)] for row in rows) for start in starts)


def knock_card(
    policy: Array, visits: Array, players: int, terms: Terms = DEADWOOD
) -> tuple[Card, Array]:
    """The card that lies nearest to the policy where that matters, and its own policy."""
    hands = range(0, policy.shape[1], GROUPS)
    columns = [[first + group for group in groups] for first in hands for groups in COLUMNS]

    def by_column(cells: Array, span: tuple[int, int]) -> list[Array]:
        return [cells[groups, slice(*span)].sum(axis=(0, 1)) for groups in columns]

    # With two players a limit moves with the opponent's turns, far more than with one's own.
    starts = list(range(1, TURNS, 2 if players == 2 else 1))[:LATEST_ROW]
    urgency = _urgency(policy, visits)
    # A limit below any hand of its kind means gin: three loose cards never count under 4.
    least = (visits[..., 1:].reshape(len(hands), -1, LEVELS - 1).sum(axis=1) > 0).argmax(axis=1) + 1
    urgency *= np.arange(LEVELS) >= np.repeat(least, GROUPS)[:, None, None]
    rows = {
        span: list(map(_best_band, by_column(urgency, span)))
        for span in combinations([0, *starts, TURNS], 2)
    }
    worth = {span: sum(each for each, _, _ in row) for span, row in rows.items()}
    layouts = (
        list(pairwise([0, *cuts, TURNS]))
        for count in range(MOST_ROWS)
        for cuts in combinations(starts, count)
    )
    spans = max(layouts, key=lambda layout: sum(map(worth.__getitem__, layout)) - len(layout))

    own, bands, thin = np.zeros_like(policy), [], []
    for span in spans:
        for groups, (_, floor, limit) in zip(columns, rows[span], strict=True):
            own[0, groups, slice(*span)], own[1, groups, slice(*span)] = floor, limit
        their_turns = span[1] - 1 - (span[1] - 1) // players  # before the span's last turn
        seen = np.array([groups[0] % GROUPS <= their_turns for groups in columns])
        pairs = zip(rows[span], seen, strict=True)
        bands.append(tuple(_band(terms, *levels) if on else None for (_, *levels), on in pairs))
        near = np.array(by_column(visits_near(policy, visits), span))
        thin.append((seen & (near < ENOUGH_VISITS)).tolist())
    all_bands, all_thin = (_by_hand(each) for each in (bands, thin))
    if players == 2:
        headings = "Turns your opponent has had", "Your opponent holds, taken from the pile"
    else:
        headings = "Turn, counting everybody's", "Your opponents together hold, taken from the pile"
    card = Card(
        turn_heading=headings[0],
        turns=tuple(_turns_text(*span, players) for span in spans),
        held_heading=headings[1],
        held=(*GROUP_NAMES[:2], "2 cards or more"),
        bands=all_bands[0],
        thin=all_thin[0],
        other_bands=all_bands[1:],
        other_thin=all_thin[1:],
    )
    return card, own
