"""From a file to its games, with an account of how it was read."""

import re
from dataclasses import dataclass

import numpy as np

from knocklab.analysis.intervals import Floats
from knocklab.exchange.result_files import scores
from knocklab.exchange.result_files.layout import (
    DRAW_COLUMNS,
    WINNERS_FIRST,
    Choices,
    Layout,
    UnclearBlankError,
    UnclearResultsError,
    layouts,
    sides_of,
    words_of,
)
from knocklab.exchange.result_files.names import Entries, look_alikes, players_in
from knocklab.exchange.result_files.tables import Column, CsvTable, Flags, Table
from knocklab.model.encodings import text_of
from knocklab.model.errors import InputError, quoted

_PGN_TAG = re.compile(r'^\s*\[(Event|White|Black|Result) +"', re.MULTILINE)


@dataclass(frozen=True)
class Reading:
    layout: Layout
    text: str


@dataclass(frozen=True)
class Games:
    names: list[str]
    first: Entries
    second: Entries
    margins: Floats  # what the first won from the second


def table_in(data: bytes) -> Table:
    data, encoding = text_of(data)[0].encode(), "utf-8"
    if _PGN_TAG.search(data[:4000].decode(encoding, "ignore")):
        from knocklab.exchange.result_files.pgn import PgnTable

        return PgnTable(data, encoding)
    return CsvTable(data, encoding)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _draw_columns(table: Table, layout: Layout) -> list[int]:
    """Beside winner and loser, those that may say that neither was."""
    known = {*DRAW_COLUMNS, "result", "outcome", "score"}
    found = (at for at, name in enumerate(table.header) if " ".join(words_of(name)) in known)
    return [] if layout.results else [at for at in found if at not in layout[:2]]


def _first_won(table: Table, layout: Layout, notes: list[Column], rows: int) -> scores.Scores:
    margins, how = np.ones(rows), "The first won each game"
    for at, column in zip(_draw_columns(table, layout), notes, strict=True):
        texts = column.texts.str.lower()
        if " ".join(words_of(table.header[at])) in DRAW_COLUMNS:
            drawn = texts.isin([*scores.DRAWS, "1", "1.0", "true", "yes", "y"])
        else:
            drawn = texts.isin([*scores.DRAWS, "½-½", "1/2-1/2", "0.5"])
            drawn |= texts.map(lambda text: bool(re.fullmatch(r"(\d+) ?[-–:] ?\1", text)))
        if drawn.any():
            margins[column.where(drawn)] = 0
            how += f", unless {quoted(table.header[at])} has a draw"
    return scores.Scores(margins, f"{how}.")


def _blank_winners(table: Table, blank: Flags, choices: Choices) -> Flags:
    """Those that are draws."""
    if blank.any() and choices.blank is None:
        raise UnclearBlankError(
            f"{table.place(int(blank.argmax()))} names no winner. It may be a draw (draw), or a "
            "game that was not played (skip)."
        )
    return blank & (choices.blank == "draw")


def _rows_of_games(columns: list[Column]) -> tuple[Flags, int]:
    """And how many others hold something: a round's heading has one cell, a total no names."""
    filled = [column.where(column.texts != "") for column in columns]
    cells = np.sum(filled, axis=0, dtype=np.int8)
    named = [
        column.where(~column.texts.str.fullmatch("|(grand )?totals?:?|sum", case=False))
        for column in columns[:2]
    ]
    rows = (named[0] | named[1]) & (cells > 1)
    return rows, int((~rows & (cells > 0)).sum())


def _account(games: Games, headers: list[str], how: str, left_out: dict[str, int]) -> str:
    remarks = [f"{_counted(count, 'row')} {why}" for why, count in left_out.items() if count]
    return (
        f"Read {_counted(len(games.margins), 'game')} among {len(games.names):,} names, from "
        f"{quoted(headers[0])} (the first) and {quoted(headers[1])}. {how}"
        + f" Left out: {', '.join(remarks)}." * bool(remarks)
        + "".join(
            f" {quoted(one)} and {quoted(other)} look alike, and count as two."
            for one, other in look_alikes(games.names)[:3]
        )
    )


def _read(table: Table, layout: Layout, choices: Choices) -> tuple[Games, Reading]:
    positions = [*layout[:2], *layout.results]
    headers, sides = [table.header[at] for at in positions], sides_of(table.header, layout)
    columns = table.columns([*positions, *_draw_columns(table, layout)])
    rows, strays = _rows_of_games(columns[: len(positions)])
    played, results, single = rows, columns[2 : len(positions)], None
    if results:
        played = rows & ~np.all([scores.unplayed(column) for column in results], axis=0)
    if len(results) == 1:
        single = scores.ResultColumn(table, results[0], layout, choices)
        if single.names_winner:
            played |= _blank_winners(table, single.blanks() & rows, choices)
    if not played.any():
        raise InputError("There are no rounds with a result under the header.")
    players = players_in(table, columns[:2], headers[:2], played)
    del columns[:2]  # a long file's take much memory
    if single:
        found = single.scores(players, played)
    elif not results:
        found = _first_won(table, layout, columns, len(played))
    else:
        found = scores.from_two_columns(table, results, headers[2:], played, choices)
        if sides[0] in WINNERS_FIRST and not choices.first_score and found.margins.min() < 0:
            raise InputError(
                "A winner has the lower score. Check the scores, or say which column holds each "
                "side's score."
            )
    counted = played & (players.first != players.second)
    kept = slice(None) if counted.all() else counted
    games = Games(players.names, players.first[kept], players.second[kept], found.margins[kept])
    left_out = {
        "with no result": int((rows & ~played).sum()),
        "of a name against itself": int((played & ~counted).sum()),
        "without two names": strays,
    }
    return games, Reading(layout, _account(games, headers, found.how, left_out))


def read_games(table: Table, choices: Choices) -> tuple[Games, Reading]:
    """By the likeliest layout that its cells fit. If none does, the first one's fault is raised."""
    faults: list[InputError] = []
    one_sided = None
    for layout in layouts(table.header, choices):
        try:
            games, _ = found = _read(table, layout, choices)
        except InputError as fault:
            if one_sided and isinstance(fault, UnclearResultsError):
                raise
            faults.append(fault.with_traceback(None))
            continue
        # If the first never lost, this may be the winner's margin, and another column say whose.
        is_unsigned = games.margins.min(initial=0) >= 0 and games.margins.max(initial=0) > 1
        if not is_unsigned or sides_of(table.header, layout)[0] in WINNERS_FIRST:
            return found
        one_sided = one_sided or found
    if one_sided:
        return one_sided
    raise faults[0]
