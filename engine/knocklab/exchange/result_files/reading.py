"""From a file to its games, with an account of every column and row."""

import re
from contextlib import suppress
from functools import reduce

import numpy as np

from knocklab.analysis.scored_games import Games, People, agreement
from knocklab.exchange.result_files import pgn, sheets
from knocklab.exchange.result_files.cells import BLANK, BYE, FORFEIT, TOTAL, UNPLAYED, days_in
from knocklab.exchange.result_files.choices import Choices
from knocklab.exchange.result_files.gathering import by_game, leave_out_mirrors
from knocklab.exchange.result_files.layout import SCORE_KEYS, Layout
from knocklab.exchange.result_files.names import Names, look_alikes
from knocklab.exchange.result_files.results import names_winner
from knocklab.exchange.result_files.scores import Scores, counts_in, scores_of
from knocklab.exchange.result_files.tables import Column, Table
from knocklab.model.encodings import text_of
from knocklab.model.errors import InputError, UnclearError
from knocklab.model.league import League
from knocklab.table_files.formats import from_json_lines, from_workbook, with_tabs
from knocklab.verdicts.words import listed


def table_of(data: bytes, choices: Choices) -> Table:
    if data.startswith(b"PK\3\4"):
        data, remark = from_workbook(data, choices.sheet)
        return sheets.upright(Table(data, "row", remark))
    text, remark = text_of(data, choices.encoding)
    data = text.encode(errors="replace") if remark or data[:3] == "\ufeff".encode() else data
    del text  # a long one takes much memory
    if re.match(rb'\s*\{\s*"', data):
        return Table(from_json_lines(data), "line", remark, is_made=True)
    if pgn.is_pgn(data):
        games = with_tabs([pgn.TAGS]) + with_tabs(pgn.games_in(data))
        return Table(games, "game", remark, "Other tags and the moves are ignored.", is_made=True)
    return sheets.upright(Table(data, "line", remark))


def _leave_out_non_games(layout: Layout, sides: list[list[Column]], notes: list[int]) -> None:
    table, columns, (kind, results) = layout.table, layout.table.columns, layout.outcomes[0]
    is_header = np.all([it.by_row(it.texts == it.header) for it in columns.values()], axis=0)
    table.leave_out(is_header, "repeating the header")
    is_named = np.array([~np.all([it.matches("") for it in side], axis=0) for side in sides])
    may_be_total = layout.is_sheet or len(sides) == 1 or ~is_named.all(axis=0)
    for at in {0, *layout.names, *layout.of("game", "date")}:
        table.leave_out(columns[at].matches(TOTAL) & may_be_total, "being a total")
    for column in (column for side in sides for column in side):
        table.leave_out(column.matches(BYE), "a bye", column)
    for at in {*notes, *results} - set(layout.names):
        table.leave_out(columns[at].matches(f"{FORFEIT}|{BYE}"), "a forfeit", columns[at])
        table.leave_out(columns[at].matches(pgn.TWO_RESULTS), "two results that differ")
    for column in map(columns.__getitem__, layout.of("forfeit")):
        table.leave_out(~column.matches(f"0|0.0|no?|false|{BLANK}"), "a forfeit", column)
    is_short = is_named.sum(axis=0, dtype=np.int16) < min(len(sides), 2)
    for side, flags in zip(sides, is_named, strict=True):
        table.leave_out(is_short & ~flags, "an empty cell", side[0])
    if kind == "counts" and any("0" in layout.cells[at] for at in results):  # or else blank is 0
        for at in results:
            table.leave_out(columns[at].matches(UNPLAYED), "no result", columns[at])
    if kind == "counts" or layout.is_sheet:
        return
    for at, flags in zip(results, is_named, strict=False):
        is_empty = columns[at].matches(UNPLAYED) & (flags | (kind == "result"))
        if names_winner(layout, at) and (blank := columns[at].matches(BLANK) & table.kept).any():
            if not layout.choices.blank:
                either = "names no winner. It may be a draw (draw), or not played (skip)."
                raise UnclearError(f"{table.place(blank).title()} {either}", "blank")
            columns[at].texts[columns[at].codes[blank]] = ""
            is_empty &= ~blank | (layout.choices.blank == "skip")
        table.leave_out(is_empty, "no result", columns[at])
        is_scored = ~columns[at].matches(f"0|{UNPLAYED}") & (kind != "result")
        table.leave_out(is_scored & ~flags, "a score without a name", columns[at])


def _ask_about_leftovers(layout: Layout, names: Names) -> None:
    """They must not hold more people, or a number of games."""
    counts, (kind, results) = layout.of("count", "games"), layout.outcomes[0]
    if kind != "counts" and (len(counts) > 1 or layout.of("games")):
        raise UnclearError(f"{layout.said(counts)} may count the games of a row.", "columns")
    if len(layout.sides) < 2 or layout.is_sheet or set(layout.names) <= set(layout.given):
        return
    rows = [[cell.casefold() for cell in row] for row in layout.table.sample]
    for at in set(range(len(layout.header))) - {*layout.names, *results, *layout.given}:
        named = (row for row in rows if row[at] in names.places and not layout.numeric[at])
        more = sum(row[at] not in map(row.__getitem__, layout.names) for row in named)
        if "partner" in layout.words[at] or 4 * more > len(layout.cells[at]):
            raise UnclearError(f"{layout.said([at])} has more names, of no clear side.", "columns")


def _directed(layout: Layout, scores: Scores, names: Names, people: People) -> tuple[Scores, bool]:
    """With the highest score best, and whether the file's lowest is. Another column may show it."""
    is_low, why, (own, *others) = layout.choices.lowest_wins, "", layout.outcomes
    if scores.kind != "score":
        if is_low and own.kind != "place":
            raise UnclearError(f"{scores.how}, so there is no lowest score to win.", *SCORE_KEYS)
        return scores, False
    witness = next((it for it in others if it.kind != "score"), None)
    if witness and own.kind == "score" and is_low is None:
        with suppress(InputError):
            told = scores_of(layout, witness, names, people)
            is_low = told.kind == "order" and agreement(scores.sides, told.sides) < -0.5
            why = f", as {layout.said(witness.columns or layout.names[:1])} shows" * is_low
    sides = [-it for it in scores.sides] if is_low else scores.sides
    if "w" in layout.sides and not layout.given:
        column = layout.table.columns[own.columns[0]]
        layout.table.refuse(column, sides[0] < sides[1], "is the winner's score, and the worse.")
    how = f"{scores.how}. The {'lowest' if is_low else 'highest'} score wins{why}"
    return Scores("score", sides, how), bool(is_low)


def _games(layout: Layout, names: Names, people: People, scores: Scores) -> tuple[Games, list[int]]:
    """With the columns that it used beside the names and the results."""
    table, used, is_counted = layout.table, layout.of("count", "games")[:1], scores.kind == "counts"
    counts = counts_in(table, *used) if used else np.ones(len(table.kept), np.int8)
    counts = reduce(np.add, scores.sides) if is_counted else counts
    days = next((days_in(table.columns[at], table.kept) for at in layout.of("date")), None)
    games, keys = Games(names.all, people, scores.sides, counts, days), list[int]()
    table.leave_out(counts == 0, "a count of 0")
    table.leave_out(games.has_a_name_twice, "a name twice in one game")
    if len(people) == 1 and table.kept.any():
        games, keys = by_game(games, layout)
    elif len(people) == 2 and not layout.is_sheet:
        leave_out_mirrors(layout, games)
    if not table.kept.any():
        raise InputError(" ".join(filter(None, ["There are no rounds to rank.", *table.remarks])))
    games = games if keys else games.only(table.kept)
    used += layout.of("date")[:1] * (days is not None)
    return games.from_counts() if is_counted else games, [*dict.fromkeys(used + keys)]


def read_games(table: Table, choices: Choices) -> tuple[Games, League]:
    """The games of the largest group of names, and how they were read."""
    layout = Layout(table, choices)
    if layout.of("person") or not layout.outcomes:
        sheets.find_people(layout)
    if (outcome := layout.outcomes[0]).kind == "unclear":
        raise UnclearError(f"The result may be in {layout.said(outcome.columns)}.", *SCORE_KEYS)
    notes = [at for at in layout.of("note", "result", "score") if not layout.numeric[at]]
    more = layout.of("game", "date", "team", "count", "games", "forfeit")
    table.load([*layout.names, *(at for it in layout.outcomes for at in it.columns), *notes, *more])
    sides = [[table.columns[at] for at in side] for side in layout.sides.values()]
    sides = [[sheets.named(it)] for [it] in sides] if layout.is_sheet else sides
    _leave_out_non_games(layout, sides, notes)
    names = Names([column for side in sides for column in side], table.kept)
    people = [[member for column in side for member in names.of(column)] for side in sides]
    if len(sides) == 2 and (is_one := people[0][0] == people[1][0])[table.kept].any():
        one, other = (side[0].by_row(side[0].texts.str.count("[A-Z]")) for side in sides)
        table.refuse(sides[0][0], is_one & (one != other), "and its opponent differ only in case.")
    _ask_about_leftovers(layout, names)
    scores = scores_of(layout, outcome, names, people)
    if layout.is_sheet:
        scores = scores._replace(sides=sheets.each_games_own(layout, scores.sides))
    scores, is_low = _directed(layout, scores, names, people)
    games, used = _games(layout, names, people, scores)
    only_order = choices.read_as in ("wins", "winner", *["points"] * (outcome.kind != "result"))
    games = games.by_order() if only_order or scores.kind == "order" else games
    group, *apart = games.groups()
    others, games = [games.names[it] for each in apart for it in each], games.among(group)
    rest = set(range(len(table.header))) - {*layout.names, *outcome.columns, *used}
    ignored = [at for at in sorted(rest) if table.header[at] or layout.cells[at]]
    source = " against ".join(map(layout.said, layout.sides.values()))
    source, count = "a column for each person" if layout.is_sheet else source, games.counts.sum()
    sentences = [
        f"Read {count:,} game{'s' * int(count > 1)} among {len(group):,} names, from {source}.",
        scores.how + ", and only who won counts" * (only_order and scores.kind == "score") + ".",
        "A name like 'Ann & Bo' is read as partners." * names.are_teams,
        *(f"{layout.said([at])} is the {layout.roles[at].kind}." for at in used),
        f"Ignored columns: {layout.said(ignored)}." * bool(ignored),
        *table.remarks,
        f"Left out, since no game links them to the rest: {listed(others, 100)}." * bool(others),
        *look_alikes(games.names),
    ]
    lowest_wins = is_low if scores.kind == "score" else None
    return games, League(reading=" ".join(filter(None, sentences)), lowest_wins=lowest_wins)
