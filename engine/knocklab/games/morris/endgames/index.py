"""Where an endgame stands in the tables, and what its byte there means.

All tables are one array, the smaller ones first. A table has a row for each *shape* of the mover's
men, which is a set of points up to the board's 16 symmetries, and a column for each way to put the
other's men on the remaining points.
"""

from itertools import combinations, product
from math import comb

import numpy as np

from knocklab.games.morris.board import SIZE
from knocklab.games.morris.house_rules import FEWEST_MEN, MOST_TABLE_MEN
from knocklab.kit import Array, count, inline, kernel, lowest

# Any other byte is 1 + the plies to the end under best play. The mover wins if those are odd.
DRAWN = 0
LOST = 1
MIRRORED = 255  # a symmetry of the mover's men leads to an earlier column, which has the value

_COUNTS = range(MOST_TABLE_MEN + 1)
_CHOOSE = np.array([[comb(points, men) for men in _COUNTS] for points in range(SIZE + 1)])


def _images() -> Array:
    """[symmetry, ring, byte]: four turns, a mirror, and swapping the inner and outer rings."""
    ring, step = np.divmod(np.arange(SIZE), 8)
    points = np.array(
        [
            8 * (2 - ring if swap else ring) + (sense * step + 2 * quarters) % 8
            for swap, sense, quarters in product((False, True), (1, -1), range(4))
        ]
    )
    bits = np.arange(256) >> np.arange(8)[:, None] & 1
    return np.asarray((1 << points).reshape(-1, 3, 8) @ bits, np.int32)


_IMAGES = _images()


def _sets_of(men: int) -> Array:
    return np.sort(
        np.fromiter(map(sum, combinations([1 << p for p in range(SIZE)], men)), np.int32)
    )


# Every set of up to five points, by size and then in the order of `_rank`.
SETS = np.concatenate([_sets_of(men) for men in _COUNTS])
FIRST_SET = np.cumsum([0, *_CHOOSE[SIZE]])


def _shapes() -> tuple[list[Array], Array, Array]:
    """The shapes of each size; and for each set its shape's row and the symmetries to it."""
    images = sum(_IMAGES[:, ring, SETS >> 8 * ring & 255] for ring in range(3))
    least = np.min(images, axis=0)
    by_size = [np.unique(part, return_inverse=True) for part in np.split(least, FIRST_SET[1:-1])]
    rows = np.concatenate([rows for _, rows in by_size])
    symmetries = (1 << np.arange(len(_IMAGES))) @ (images == least)
    return [shapes for shapes, _ in by_size], rows.astype(np.uint16), symmetries.astype(np.uint16)


SHAPES, _ROW, _SYMMETRIES = _shapes()


def pairings(most: int) -> list[tuple[int, int]]:
    """Numbers of men, the larger first, in an order in which a capture leads to an earlier pair."""
    return [(a, b) for a in range(FEWEST_MEN, most + 1) for b in range(FEWEST_MEN, a + 1)]


def _spans() -> dict[tuple[int, int], slice]:
    spans, end = {}, 0
    for pair in pairings(MOST_TABLE_MEN):
        for own, other in dict.fromkeys([pair, pair[::-1]]):
            start, end = end, end + len(SHAPES[own]) * comb(SIZE - own, other)
            spans[own, other] = slice(start, end)
    return spans


SPANS = _spans()  # of each table, by the mover's men and the other's
_START = np.array([[SPANS.get((a, b), slice(0, 0)).start for b in _COUNTS] for a in _COUNTS])


@inline
def _rank(men: int, skipped: int) -> int:
    """Among the sets of as many points, on a board without the skipped ones."""
    rank = size = 0
    while men:
        size += 1
        rank += _CHOOSE[lowest(men) - count(skipped & (men & -men) - 1), size]
        men &= men - 1
    return rank


@inline
def _image(men: int, symmetry: int) -> int:
    outer, middle, inner = men & 255, men >> 8 & 255, men >> 16
    return int(
        _IMAGES[symmetry, 0, outer] | _IMAGES[symmetry, 1, middle] | _IMAGES[symmetry, 2, inner]
    )


@kernel
def entry_of(own: int, other: int) -> int:
    ours, theirs = count(own), count(other)
    listed = FIRST_SET[ours] + _rank(own, 0)
    symmetries = int(np.int64(_SYMMETRIES[listed]))
    shape, least = _image(own, lowest(symmetries)), 1 << SIZE
    while symmetries:
        least = min(least, _image(other, lowest(symmetries)))
        symmetries &= symmetries - 1
    row = _ROW[listed] * _CHOOSE[SIZE - ours, theirs]
    return int(_START[ours, theirs] + row + _rank(least, shape))


@inline
def look_up(tables: Array, own: int, other: int) -> int:
    return LOST if count(own) < FEWEST_MEN else int(np.int64(tables[entry_of(own, other)]))


@inline
def is_win(byte: int) -> bool:
    return byte != DRAWN and byte & 1 == 0
