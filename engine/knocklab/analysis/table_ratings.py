"""Ratings from games of more than two people, alone or with partners. All must be connected.

A side's score is its people's mean rating, plus something that is common to the game, plus luck.
"""

import numpy as np

from knocklab.analysis.intervals import Floats
from knocklab.analysis.ratings import Ratings, spread_of_gaps
from knocklab.analysis.scored_games import Batch, Games

POOLED_GAMES = 8  # the weight of the league's spread beside that of a person's own games


def _add(matrix: Floats, batch: Batch, seat: int, cells: Floats) -> None:
    """To the row of that seat's person, in the columns of those at the table."""
    places = batch.people[seat] * len(matrix) + batch.people
    np.add.at(matrix.reshape(-1), places.ravel(), cells.ravel())


def _weights(batch: Batch, seat: int) -> Floats:
    """The seat's row of its game's normal equations."""
    together = (batch.sides == batch.sides[seat]) - 1 / batch.shares.sum(axis=0)
    return np.asarray(batch.counts * batch.shares[seat] * batch.shares * together)


def _luck(games: Games, ratings: Floats, played: Floats) -> tuple[Floats, Floats, float]:
    """The spread of the equations' right side, in two parts, and the sum of squared residuals.

    The first part is from each game's own residuals, taken together as one observation. Those of
    people with few games say little, so the second is for the league's variance to stand in.
    """
    own, pooled = np.zeros((2, len(ratings), len(ratings)))
    doubt = POOLED_GAMES * max(map(len, games.people)) ** 2  # partners blur one's own spread
    squares, trust = 0.0, (played - 1) / (played - 1 + doubt)
    for batch in games.batches():
        parts = batch.shares * ratings[batch.people]
        expected = np.array([(parts * (batch.sides == side)).sum(axis=0) for side in batch.sides])
        residuals = batch.centred(batch.scores - expected)
        pulls = batch.shares * residuals
        squares += (pulls * residuals).sum(axis=0) @ batch.counts
        trusted = np.where(batch.taken, trust[batch.people], 1).min(axis=0)
        for seat, pull in enumerate(pulls):
            _add(own, batch, seat, batch.counts * trusted * pull * pulls)
            _add(pooled, batch, seat, (1 - trusted) * _weights(batch, seat))
    return own, pooled, squares


def table_ratings(games: Games) -> Ratings:
    size = len(games.names)
    weights, (gains, played) = np.zeros((size, size)), np.zeros((2, size))
    squares = sides = 0.0
    for batch in games.batches():
        scores, counted = batch.centred(batch.scores), batch.counts * batch.shares
        gains += np.bincount(batch.people.ravel(), (counted * scores).ravel(), size)
        played += np.bincount(batch.people.ravel(), (batch.counts * batch.taken).ravel(), size)
        squares, sides = squares + (counted * scores**2).sum(), sides + counted.sum()
        for seat in range(len(batch.people)):
            _add(weights, batch, seat, _weights(batch, seat))
    # Partners who never parted get one rating.
    units = np.unique(spread_of_gaps(weights) < 1e-5, axis=0).astype(float)
    strengths, directions = np.linalg.eigh(units @ weights @ units.T)
    is_known = strengths > 1e-11 * strengths.max()
    known, unknown = (units.T @ directions[:, each] for each in (is_known, ~is_known))
    inverse = known / strengths[is_known] @ known.T
    ratings, gaps = inverse @ gains, round(sides) - float(games.counts.sum())
    own, pooled, residuals = _luck(games, ratings, played)
    if (degrees := gaps - is_known.sum()) < 1 or residuals <= 1e-9 * squares:
        # A perfect fit shows no spread, so all of each score may be luck.
        degrees, covariance = gaps, (squares / gaps or 1) * inverse
    else:
        covariance = inverse @ (own * gaps + pooled * residuals) @ inverse / degrees
    # No game shows how, say, the men of mixed doubles compare with the women.
    covariance += (unknown @ unknown.T - 1 / len(units)) * (squares / gaps or 1)
    # From a whole side of such people, to one of them beside average partners.
    scale = sides / (units @ played / units.sum(axis=1)).sum()
    scale *= len(units) / (len(units) - 1) * (size - 1) / size
    degrees = min(degrees, max(np.median(played), POOLED_GAMES))
    return Ratings(scale * ratings, scale**2 * covariance, float(degrees), False)
