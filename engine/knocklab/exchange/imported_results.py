"""Results that were played elsewhere, as a tournament like any other."""

import hashlib

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knocklab.analysis.intervals import Floats
from knocklab.analysis.ratings import groups
from knocklab.exchange.result_files.reading import Games
from knocklab.model import limits, measures
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment, Imported, Side
from knocklab.model.notes import Notes
from knocklab.play.result import Result
from knocklab.verdicts import words

OUTSIDE_GAME = "imported"
MOST_DECIMALS = 6
MOST_GROUPS_NAMED = 5
ROWS_AT_ONCE = 10**6
PAYOFF_BITS = 32  # squares sum to less than 2**62, so a payoff is within ±2**31

Integers = NDArray[np.int64]


def _slices(count: int) -> list[slice]:
    """A long file's working arrays would not fit in memory together."""
    return [slice(start, start + ROWS_AT_ONCE) for start in range(0, count, ROWS_AT_ONCE)]


def _scale(margins: Floats) -> int:
    """Sums are exact integers, so scores count in units of 1 / scale, as fine as fits."""
    squares, scale = margins @ margins, 1
    if squares >= 2.0**62:
        raise InputError("These scores are too large to sum exactly. Give them in thousands.")
    while scale < 10**MOST_DECIMALS and squares * (10 * scale) ** 2 < 2.0**62:
        parts = (margins[rows] * scale for rows in _slices(len(margins)))
        if all(np.allclose(part, part.round(), rtol=0, atol=1e-7) for part in parts):
            break
        scale *= 10
    return scale


def _in_order(games: Games, scale: int) -> Integers:
    """Each game as one number: its pair's place among all pairs, and then the payoff."""
    size, keys = len(games.names), np.empty(len(games.margins), np.int64)
    places = np.zeros((size, size), np.int64)
    places[np.triu_indices(size, 1)] = range(size * (size - 1) // 2)
    places += places.T
    for rows in _slices(len(keys)):
        first, second = games.first[rows], games.second[rows]
        payoffs = (games.margins[rows] * scale).round().astype(np.int64) * np.sign(second - first)
        keys[rows] = (places[first, second] << PAYOFF_BITS) + payoffs + 2 ** (PAYOFF_BITS - 1)
    keys.sort()
    return keys


def _summed(keys: Integers) -> tuple[pd.DataFrame, str]:
    """A row for each pair that met, by its place, and a digest of all the games."""
    digest, parts = hashlib.sha256(), []
    for rows in _slices(len(keys)):
        places, payoffs = np.divmod(keys[rows], 2**PAYOFF_BITS)
        payoffs -= 2 ** (PAYOFF_BITS - 1)
        digest.update(np.column_stack([places, payoffs]).astype("<i8").tobytes())
        each = {"total": payoffs, "squares": payoffs**2, "won": payoffs > 0, "lost": payoffs < 0}
        parts.append(pd.DataFrame({"count": 1, **each}).groupby(places).sum())
    return pd.concat(parts).groupby(level=0).sum(), digest.hexdigest()


def _check_connected(names: list[str], pairs: NDArray[np.intp]) -> None:
    if len(found := groups(pairs, len(names))) > 1:
        named = [f"({words.listed([names[entry] for entry in group])})" for group in found]
        more = len(found) - MOST_GROUPS_NAMED
        raise InputError(
            f"The league is not connected. No game links these {len(found)} groups: "
            f"{'; '.join(named[:MOST_GROUPS_NAMED])}{f'; and {more} more' * (more > 0)}. Rank each "
            "from a file of its own, or add games between the groups."
        )


def tournament_of(games: Games, title: str) -> Result:
    if not len(games.margins):
        raise InputError(
            "No game is between two different names. Check which columns hold the names."
        )
    scale = _scale(games.margins)
    sums, digest = _summed(_in_order(games, scale))
    if len(sums) > limits.MAX_IMPORTED_PAIRS:
        raise InputError(
            f"{len(sums):,} different pairs of names meet, and the limit is "
            f"{limits.MAX_IMPORTED_PAIRS:,}. Import fewer names."
        )
    every = np.column_stack(np.triu_indices(len(games.names), 1))
    _check_connected(games.names, every[sums.index])
    met = None if len(sums) == len(every) else tuple(sums.index.tolist())
    experiment = Experiment(
        kind="tournament",
        game=OUTSIDE_GAME,
        game_version="",
        rules={},
        sides=tuple(Side(strategy=name, version="", parameters={}) for name in games.names),
        deals=int(sums["count"].max()),
        whole_games=False,
        seed=0,
        keep=0,
        imported=Imported(digest=digest, scale=scale, met=met),
    )
    notes = Notes.of(title=title[: limits.MAX_TITLE_LENGTH])
    return Result(experiment, "done", _tallies(sums), notes, kept=pd.DataFrame())


def _tallies(sums: pd.DataFrame) -> pd.DataFrame:
    """Each round is an observation of its own, so a group's sums are the round's."""
    sums = sums.reset_index(drop=True).rename_axis("matchup")
    parts = [
        pd.DataFrame(
            {"side": side, "measure": measure.name, "bucket": 0, "count": sums["count"]}
            | {"total": total, "squares": squares}
        )
        for side, measure, total, squares in [
            (0, measures.PAYOFF, sums["total"], sums["squares"]),
            (0, measures.WON, sums["won"], sums["won"]),
            (1, measures.PAYOFF, -sums["total"], sums["squares"]),
            (1, measures.WON, sums["lost"], sums["lost"]),
        ]
    ]
    table = pd.concat(parts).reset_index()
    return table.assign(
        count_count=table["count"],
        count_total=table["total"],
        total_total=table["squares"],
        count_rounds=table["count"],
    )
