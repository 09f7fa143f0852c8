"""Results that were played elsewhere, as a tournament like any other."""

import hashlib

import numpy as np
import pandas as pd

from knocklab.analysis.ratings import Ratings, bradley_terry, least_squares
from knocklab.analysis.scored_games import Games, Integers, Values
from knocklab.analysis.table_ratings import table_ratings
from knocklab.model import limits, measures
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment, Imported, Side
from knocklab.model.league import DatedRating, League, TableFit
from knocklab.model.notes import Notes
from knocklab.play.result import Result

OUTSIDE_GAME = "imported"
MOST_DECIMALS = 6
KEYS_AT_ONCE = 10**6
PAYOFF_BITS = 32  # squares sum to less than 2**62, so a payoff is within ±2**31
SUMS = ["count", "total", "squares", "won", "lost"]
MOST_DATES = 30
WORK_FOR_DATES = 3 * 10**7  # seats that are read again, in all: a few seconds


def _scale(games: Games) -> int:
    """Sums are exact integers, so scores count in units of 1 / scale, as fine as fits."""
    squares, decimals = 0.0, 0
    for _, _, margins, counts in games.duels():
        squares += float(margins**2 @ counts)
        while decimals < MOST_DECIMALS:
            if (np.abs((units := margins * 10**decimals) - units.round()) <= 1e-7).all():
                break
            decimals += 1
    if squares >= 2.0**62:
        raise InputError("These scores are too large to sum exactly. Give them in thousands.")
    return int(max(10**n for n in range(decimals + 1) if squares * 100**n < 2.0**62))


def _places(first: Integers, second: Integers, size: int) -> Integers:
    """Among all pairs, in the order of `combinations`."""
    return first * (2 * size - first - 1) // 2 + second - first - 1


def _summed(games: Games, scale: int) -> pd.DataFrame:
    """A row for each pair of opponents, by its place."""
    size = len(games.names)
    sums = np.zeros((len(SUMS), size * (size - 1) // 2), np.int64)
    for first, second, margins, counts in games.duels():
        places, payoffs = _places(first, second, size), (margins * scale).round().astype(np.int64)
        parts: list[Values] = [np.ones(1, int), payoffs, payoffs**2, payoffs > 0, payoffs < 0]
        for row, each in zip(sums, parts, strict=True):
            np.add.at(row, places, counts * each)
    met = np.flatnonzero(sums[0])
    return pd.DataFrame(sums[:, met].T, met, SUMS)


def _digest_of_pairs(games: Games, scale: int) -> str:
    """Of each game's pair and payoff, in sorted order, so the file's layout is no part of it."""
    keys, start, digest = np.empty(games.counts.sum(), np.int64), 0, hashlib.sha256()
    for first, second, margins, counts in games.duels():
        payoffs = (margins * scale).round().astype(np.int64) + 2 ** (PAYOFF_BITS - 1)
        part = np.repeat(
            (_places(first, second, len(games.names)) << PAYOFF_BITS) + payoffs, counts
        )
        keys[start : (start := start + len(part))] = part
    keys.sort()
    for start in range(0, len(keys), KEYS_AT_ONCE):
        places, payoffs = np.divmod(keys[start : start + KEYS_AT_ONCE], 2**PAYOFF_BITS)
        payoffs -= 2 ** (PAYOFF_BITS - 1)
        digest.update(np.column_stack([places, payoffs]).astype("<i8").tobytes())
    return digest.hexdigest()


def _ratings(games: Games, scale: int, *, at_tables: bool, by_elo: bool) -> Ratings:
    if at_tables:
        return table_ratings(games)
    sums = _summed(games, scale)
    pairs = np.column_stack(np.triu_indices(len(games.names), 1))[sums.index]
    count, total, squares, won, lost = sums.to_numpy(float).T
    if by_elo:
        return bradley_terry(pairs, won, count - won - lost, lost)
    return least_squares(pairs, count, total / scale, squares / scale**2)


def _history(games: Games, scale: int, by_elo: bool) -> tuple[DatedRating, ...]:
    """The ratings from all games up to a date. A large league gets fewer dates."""
    if games.days is None or len(days := np.unique(games.days[games.counts > 0])) < 2:
        return ()
    work = len(games.counts) * games.most_seats**2 / 2 + len(games.names) ** 3 / 50
    dates, found = int(np.clip(WORK_FOR_DATES / work, 2, MOST_DATES)), list[DatedRating]()
    for day in sorted({days[-1 - step * len(days) // dates] for step in range(dates)}):
        so_far = games.only(games.days <= day)
        so_far = so_far.among(group := so_far.groups()[0])
        ratings = _ratings(so_far, scale, at_tables=games.most_seats > 2, by_elo=by_elo)
        mean, _, low, high = np.round(ratings.elo if by_elo else ratings.scores, 6).tolist()
        date = str(np.datetime64(int(day), "D"))
        found += [DatedRating(date, *each) for each in zip(group, mean, low, high, strict=True)]
    return tuple(found)


def tournament_of(games: Games, title: str, read: League) -> Result:
    """A chain of games must link all the names. `read` says how their file was read."""
    if games.counts.sum() > limits.MAX_IMPORTED_GAMES:
        raise InputError(f"It has more games than the limit of {limits.MAX_IMPORTED_GAMES:,}.")
    if (seats := games.most_seats) > limits.MAX_IMPORTED_SEATS:
        raise InputError(
            f"A game has {seats} people, and the limit is {limits.MAX_IMPORTED_SEATS}."
        )
    sums, size = _summed(games, scale := _scale(games)), len(games.names)
    if len(sums) > limits.MAX_IMPORTED_PAIRS:
        raise InputError(
            f"{len(sums):,} different pairs of names meet, and the limit is "
            f"{limits.MAX_IMPORTED_PAIRS:,}. Import fewer names."
        )
    tables = None
    if seats > 2:
        ratings, records = table_ratings(games), games.records()
        tables = TableFit.of(
            ratings=ratings.values.tolist(),
            covariance=[float(f"{it:.8g}") for it in ratings.covariance[np.tril_indices(size)]],
            degrees=ratings.degrees,
            records=records.T.tolist(),
        )
        counted = np.append(sums.to_numpy(), records).astype("<i8")
        digest = hashlib.sha256(counted.tobytes()).hexdigest()
    else:
        digest = _digest_of_pairs(games, scale)
    met = None if len(sums) == size * (size - 1) // 2 else tuple(sums.index.tolist())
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
        imported=Imported(digest=digest, scale=scale, met=met, seats=seats if tables else None),
    )
    by_elo = not tables and scale == 1 and sums["squares"].equals(sums["won"] + sums["lost"])
    league = read.model_copy(update={"tables": tables, "history": _history(games, scale, by_elo)})
    notes = Notes.of(title=title[: limits.MAX_TITLE_LENGTH])
    return Result(experiment, "done", _tallies(sums), notes, kept=pd.DataFrame(), body=league.body)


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
