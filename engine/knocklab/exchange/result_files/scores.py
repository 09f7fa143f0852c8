"""Each side's score in each row, from the columns of one outcome."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from knocklab.analysis.scored_games import NOBODY, People, Values, against_nothing
from knocklab.exchange.result_files.cells import DRAWS, LOSSES, WINS, checked, decimals
from knocklab.exchange.result_files.layout import COUNTS, Layout, Outcome
from knocklab.exchange.result_files.names import Names
from knocklab.exchange.result_files.results import ResultColumn, is_chess, names_winner
from knocklab.exchange.result_files.tables import Table
from knocklab.model.errors import UnclearError

_LEVEL = "|".join([*DRAWS, r"(.+?) ?[-–:] ?\1", "0.5"])
_MARKS = {**dict.fromkeys(DRAWS | WINS, 1), **dict.fromkeys({*LOSSES, "", "-"}, 0)}


class Scores(NamedTuple):
    kind: str  # score; order, if only that counts; or counts: of wins, losses and draws
    sides: list[Values]
    how: str
    is_low: bool | None = None  # whether the file's lowest score is its best


def counts_in(table: Table, at: int) -> Values:
    column = table.columns[at]
    values = np.fmax(decimals(table, column), column.texts.str.lower().map(_MARKS).to_numpy(float))
    values[(values < 0) | (values != values.round())] = np.nan
    counts = checked(table, column, values, "a count. If the column is none, ignore it", table.kept)
    return np.nan_to_num(counts, copy=False).astype(np.int32)


def _counted(layout: Layout, columns: tuple[int, ...]) -> Scores:
    table, found, totals = layout.table, dict[str, Values](), layout.of("games", "count")[:1]
    for at in columns:
        kind, side, _ = layout.roles[at]
        if side == list(layout.sides)[1]:
            kind = {"wins": "losses", "losses": "wins"}.get(kind, kind)
        if not np.array_equal(found.setdefault(kind, count := counts_in(table, at)), count):
            raise UnclearError(f"The {kind} in {layout.said(columns)} differ.", "columns")
    missing, games = [kind for kind in COUNTS if kind not in found], reduce(np.add, found.values())
    total, times = counts_in(table, *totals) if totals else games, np.ones(1, np.int8)
    if np.max(games * table.kept) <= 1 and not layout.of("games"):  # a row is one result
        total, times = times if missing else games, total if totals else times
    elif totals:
        faulty = total < games if missing else total != games
        table.refuse(table.columns[totals[0]], faulty, "is not the sum of the results.")
    counts = [times * found.get(it, (total - games) * ([it] == missing[:1])) for it in COUNTS]
    return Scores("counts", counts, f"The games are counted in {layout.said([*columns, *totals])}")


def _in_order(layout: Layout) -> Scores:
    how, first = "The first won each game", np.ones(len(layout.table.kept), np.float32)
    for at in set(layout.of("result", "score")) & set(layout.table.columns):
        is_level = (column := layout.table.columns[at]).texts.str.fullmatch(_LEVEL, case=False)
        first[column.by_row(is_level)] = 0
        how += f", unless {layout.said([at])} has a draw" * bool(is_level.any())
    later = [np.broadcast_to(np.float32(-n), len(first)) for n in range(len(layout.sides) - 1)]
    return Scores("order", [first, *later], how + ", and the others follow" * (len(later) > 1))


def _for_each_side(layout: Layout, outcome: Outcome, people: People) -> Scores:
    table, said, sides = layout.table, layout.said(outcome.columns), []
    columns = [table.columns[at] for at in outcome.columns]
    if any(cell.lower() in WINS for at in outcome.columns for cell in layout.cells[at]):
        won = [column.matches("|".join(WINS)).astype(np.float32) for column in columns]
        return Scores("order", won, f"Who won is in {said}")
    for column, members in zip(columns, people, strict=True):
        if outcome.kind == "place":
            column.texts = column.texts.str.replace(r"^[T=]|(st|nd|rd|th|\.|=)$", "", regex=True)
        is_there = np.max(members, axis=0) != NOBODY
        sides.append(checked(table, column, decimals(table, column), "a number", is_there))
    if outcome.kind == "place":
        return Scores("order", [-it for it in sides], f"The lowest place in {said} wins")
    if len(sides) == 2 and is_chess(sides[0], sides[1], layout):
        table.leave_out(sides[0] + sides[1] == 0, "a double forfeit", columns[0])
    return Scores("score", sides, f"The scores are in {said}")


def scores_of(layout: Layout, outcome: Outcome, names: Names, people: People) -> Scores:
    if outcome.kind in ("counts", "order"):
        return _counted(layout, outcome.columns) if outcome.columns else _in_order(layout)
    if outcome.kind != "result" or len(people) == 1:
        return _for_each_side(layout, outcome, people)
    column = layout.table.columns[at := outcome.columns[0]]
    winner = names.of(column)[0] if names_winner(layout, at) or not layout.numeric[at] else NOBODY
    won = [np.any([it == winner for it in side], axis=0) & (winner != NOBODY) for side in people]
    if len(people) == 2:
        margins, how = (result := ResultColumn(layout, at)).margins(*won)
        return Scores("score" if result.has_scores else "order", against_nothing(margins), how)
    is_known = np.any(won, axis=0) | column.matches("|".join(["", *DRAWS]))
    layout.table.refuse(column, ~is_known, "names nobody who played that game.")
    return Scores("order", list(np.array(won, np.float32)), f"{layout.said([at])} says who won")
