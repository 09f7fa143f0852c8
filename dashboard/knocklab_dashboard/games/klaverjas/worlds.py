"""One seat's worlds in pictures: how their number falls, and the graph of the last few."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from knocklab.games.klaverjas.house_rules import TRICKS
from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.kit import spoken
from knocklab_dashboard.figures.style import colour

MOST_DRAWN = 12
# Of the graph, in its own units.
LEAST_WIDTH, ROW, GAP, BOX_HEIGHT, LINE, LETTER = 400, 68, 22, 44, 13, 7
BEND = 0.25
DASHES = ("", "7 4", "2 4")
STYLE = """
.falling { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; gap: 1px; height: 2.4rem;
  align-items: end; border-bottom: 1px solid #8888; }
.falling i { background: #8886; min-height: 2px; }
.falling i:nth-child(4n + 1) { margin-right: 3px; }
.falling .now { background: var(--st-primary-color); }
.falling .later { background: none; }
.falling + small { display: block; opacity: .7; font-size: .75rem; }
.kripke { border: 1px solid #8886; border-radius: .7rem; background: #8881; text-align: center; }
.kripke > svg { display: block; width: 100%; max-height: 17rem; font-size: 12px;
  fill: currentColor; }
.kripke small svg { display: inline; margin-left: .4rem; vertical-align: middle; }
.kripke path { fill: none; stroke-width: 2.5; }
.kripke .slanting { stroke-width: 1.3; opacity: .7; }
.kripke rect { fill: var(--st-background-color); stroke: currentColor; }
.kripke .real rect { stroke-width: 3; }
.kripke .dropped rect { stroke-dasharray: 3 3; }
.kripke .dropped text { opacity: .5; }
"""

Point = tuple[float, float]


@dataclass(frozen=True)
class World:
    hands: Mapping[int, tuple[str, ...]]  # of the other seats: only the cards that are in doubt
    share: float  # of all the weight
    kept: bool
    real: bool


def falling_html(counts: Sequence[int]) -> str:
    """A bar for the count before the first card and after each, on a log scale."""
    bars = [
        f'<i class="{"now" * (played == len(counts) - 1)}" title="{count:,} after {played} cards" '
        f'style="height:{100 * math.log(count) / math.log(counts[0]):.0f}%"></i>'
        for played, count in enumerate(counts)
    ]
    later = '<i class="later"></i>' * (SEATS * TRICKS + 1 - len(counts))
    caption = f"From {counts[0]:,} worlds, a bar for each card played. Log scale."
    return f'<div class="falling">{"".join(bars)}{later}</div><small>{caption}</small>'


def _alike(worlds: Sequence[World], seat: int) -> list[list[int]]:
    """The worlds in groups, within which the seat has the same cards."""
    groups = defaultdict(list)
    for index, world in enumerate(worlds):
        groups[world.hands[seat]].append(index)
    return [groups[hand] for hand in sorted(groups)]


def places(worlds: Sequence[World]) -> list[tuple[int, int]]:
    """Each world's column and row. What one player confuses shares a column, and another a row."""
    seats = sorted(worlds[0].hands, key=lambda seat: len(_alike(worlds, seat)))
    if len(seats) < SEATS - 1:  # one hand then settles the other, so there are no lines
        across = math.ceil(math.sqrt(len(worlds)))
        return [(index % across, index // across) for index in range(len(worlds))]
    column, row = (
        {index: place for place, group in enumerate(_alike(worlds, seat)) for index in group}
        for seat in seats[:2]
    )
    return [(column[index], row[index]) for index in range(len(worlds))]


def _line(pen: int, start: Point, end: Point) -> str:
    """A slanting one bends, to keep clear of the boxes between its ends."""
    (x, y), (to_x, to_y) = start, end
    slants = x != to_x and y != to_y
    bend = BEND * slants * (abs(to_y - y) > ROW)
    via = (x + to_x) / 2 + bend * (to_y - y), (y + to_y) / 2 - bend * (to_x - x)
    path = f"M{x:.0f} {y:.0f}Q{via[0]:.0f} {via[1]:.0f} {to_x:.0f} {to_y:.0f}"
    ink = f'stroke="{colour(pen)}" stroke-dasharray="{DASHES[pen]}"'
    return f'<path class="{"slanting" * slants}" d="{path}" {ink}/>'


def _box(world: World, lines: Sequence[str], centre: Point, width: float) -> str:
    left, top = centre[0] - width / 2, centre[1] - BOX_HEIGHT / 2
    texts = "".join(
        f'<text x="{left + 4:.0f}" y="{top + LINE * (row + 1):.0f}">{line}</text>'
        for row, line in enumerate(lines)
    )
    weight = f'x="{left + width - 4:.0f}" y="{top + LINE:.0f}" text-anchor="end"'
    return (
        f'<g class="world{" real" * world.real}{" dropped" * (not world.kept)}">'
        f'<rect x="{left:.0f}" y="{top:.0f}" width="{width:.0f}" height="{BOX_HEIGHT}" rx="6"/>'
        f"{texts}<text {weight}>{world.share:.0%}</text></g>"
    )


def graph_html(worlds: Sequence[World]) -> str:
    """A box a world, and a line in a player's colour through those that it cannot tell apart.

    A player with no card in doubt confuses them all. That is the frame, and not every line.
    """
    seats = sorted(worlds[0].hands, key=lambda seat: len(worlds[0].hands[seat]))
    texts = [
        [f"{SEAT_NAMES[seat][0]}: {' '.join(map(spoken, world.hands[seat]))}" for seat in seats]
        for world in worlds
    ]
    padded = (line for first, *rest in texts for line in (f"{first} 99%", *rest))
    box = 8 + LETTER * max(len(line.replace("\ufe0e", "")) for line in padded)
    cells = places(worlds)
    columns, rows = (1 + max(each) for each in zip(*cells, strict=True))
    width = max(columns * (box + GAP), LEAST_WIDTH)
    centres = [(width * (x + 0.5) / columns, ROW * (y + 0.5)) for x, y in cells]
    lines, legend = [], []
    for pen, seat in enumerate(sorted(seats)):
        groups = (sorted(centres[index] for index in group) for group in _alike(worlds, seat))
        if own := [_line(pen, *ends) for group in groups for ends in pairwise(group)]:
            lines += own
            sample = f'<svg width="26" height="6">{_line(pen, (0, 3), (26, 3))}</svg>'
            legend.append(f"{sample} {SEAT_NAMES[seat]}")
    boxes = (_box(*each, box) for each in zip(worlds, texts, centres, strict=True))
    blind = " and ".join(name for seat, name in enumerate(SEAT_NAMES) if seat not in seats)
    return (
        f'<div class="kripke"><svg viewBox="0 0 {width:.0f} {ROW * rows}" role="img" '
        f'aria-label="{len(worlds)} worlds">{"".join(lines)}{"".join(boxes)}</svg>'
        f"<small>All look alike to {blind}. {' '.join(legend)}</small></div>"
    )
