"""The board as bits. Each square ring is a byte, the outer one lowest, clockwise from top left.

0 ------- 1 ------- 2        So even points are corners, a step along a ring is a rotation
|   8 --- 9 -- 10   |        of its byte, and a step along a spoke is a shift by 8.
|   |  16 17 18 |   |
7 - 15 23    19 11 - 3
|   |  22 21 20 |   |
|  14 -- 13 -- 12   |
6 ------- 5 ------- 4
"""

import numpy as np

from knocklab.kit import count, inline

POINTS = (
    *("a7", "d7", "g7", "g4", "g1", "d1", "a1", "a4"),
    *("b6", "d6", "f6", "f4", "f2", "d2", "b2", "b4"),
    *("c5", "d5", "e5", "e4", "e3", "d3", "c3", "c4"),
)
SIZE = len(POINTS)
BOARD, CORNERS, MIDDLES, OUTER_RING = 0xFFFFFF, 0x555555, 0xAAAAAA, 0xFF

# The sixteen rows of three, each from end to end: the rings' sides, and then the spokes.
ROWS = (
    *((end, end + 1, end // 8 * 8 + (end + 2) % 8) for end in range(0, SIZE, 2)),
    *((middle, middle + 8, middle + 16) for middle in range(1, 8, 2)),
)
_ROWS_THROUGH = np.array(
    [[sum(1 << each for each in row) for row in ROWS if point in row] for point in range(SIZE)]
)


@inline
def steps(men: int) -> tuple[int, int, int, int]:
    """Where one step takes these men: clockwise, anticlockwise, inward and outward."""
    return (
        men << 1 & 0xFEFEFE | men >> 7 & 0x010101,
        men >> 1 & 0x7F7F7F | men << 7 & 0x808080,
        men << 8 & MIDDLES,
        men >> 8 & MIDDLES,
    )


@inline
def neighbours(men: int) -> int:
    clockwise, anticlockwise, inward, outward = steps(men)
    return clockwise | anticlockwise | inward | outward


@inline
def pairs(men: int) -> tuple[int, int, int, int]:
    """Points in a row with two of these men, by where the two stand.

    Before a corner, clockwise; after a corner; on both sides of a middle; on a middle's spoke.
    """
    clockwise, anticlockwise, _, _ = steps(men)
    return (
        steps(men & clockwise)[0] & CORNERS,
        steps(men & anticlockwise)[1] & CORNERS,
        clockwise & anticlockwise & MIDDLES,
        (men >> 8 | men << 16) & (men >> 16 | men << 8) & MIDDLES,
    )


@inline
def completing(men: int) -> int:
    """Points in a row with two of these men, whatever stands there."""
    before, after, beside, spoke = pairs(men)
    return before | after | beside | spoke


@inline
def completing_steps(men: int) -> tuple[int, int, int, int]:
    """Those of `steps` that complete a row. The row that a man slides along loses that man."""
    clockwise, anticlockwise, inward, outward = steps(men)
    before, after, beside, spoke = pairs(men)
    return (
        clockwise & (after | spoke),
        anticlockwise & (before | spoke),
        inward & beside,
        outward & beside,
    )


@inline
def in_mill(men: int, point: int) -> bool:
    one, another = _ROWS_THROUGH[np.uint64(point), 0], _ROWS_THROUGH[np.uint64(point), 1]
    return bool((one & ~men == 0) | (another & ~men == 0))


@inline
def count_mills(men: int) -> int:
    _, _, beside, spoke = pairs(men)
    return count(men & beside) + count(men & spoke & OUTER_RING)


@inline
def takeable(men: int) -> int:
    """Men in mills are safe, unless all are."""
    return men & ~completing(men) or men
