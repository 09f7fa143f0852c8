"""From a file to its games, with an account of every column and row."""

import re
from contextlib import suppress
from functools import reduce
from itertools import chain, repeat

import numpy as np

from knocklab.analysis.scored_games import Games, People, agreement
from knocklab.exchange.result_files import cells, pgn, sheets
from knocklab.exchange.result_files.cells import BLANK, BYE, CALLED_OFF, FORFEIT, TOTAL, UNPLAYED
from knocklab.exchange.result_files.gathering import by_game, leave_out_mirrors
from knocklab.exchange.result_files.layout import KEYS, Layout
from knocklab.exchange.result_files.names import Names, look_alikes
from knocklab.exchange.result_files.results import names_winner
from knocklab.exchange.result_files.roles import Choices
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
    if re.match(rb'\s*\[?\s*\{\s*"', data):
        return Table(from_json_lines(data), "line", remark, is_made=True)
    if pgn.is_pgn(data):
        games = with_tabs([pgn.TAGS]) + with_tabs(pgn.games_in(data))
        return Table(games, "game", remark, "Other tags and the moves are ignored.", is_made=True)
    return sheets.upright(Table(data, "line", remark))


def _leave_out_non_games(layout: Layout, sides: list[list[Column]], notes: list[int]) -> None:
    table, columns, (kind, results) = layout.table, layout.table.columns, layout.outcomes[0]
    is_header = np.all([it.by_row(it.texts == it.header) for it in columns.values()], axis=0)
    table.leave_out(is_header, "repeating the header")
    is_named = np.array([~np.all([it.matches("-*") for it in side], axis=0) for side in sides])
    may_be_total = layout.is_sheet or len(sides) == 1 or ~is_named.all(axis=0)
    for it in map(columns.__getitem__, {0, *layout.names, *layout.of("game", "date")}):
        table.leave_out(it.matches("totals?") | (it.matches(TOTAL) & may_be_total), "being a total")
    for column in chain(*sides):
        table.leave_out(column.matches(BYE), "a bye", column)
    for at in {*notes, *results} - set(layout.names):
        table.leave_out(columns[at].matches(f"{FORFEIT}|bye"), "a forfeit", columns[at])
        table.leave_out(columns[at].matches(CALLED_OFF), "no clear result", columns[at])
    for at in layout.of("forfeit"):
        table.leave_out(~columns[at].matches(f"[0.]+|no?|false|{BLANK}"), "a forfeit", columns[at])
    is_short = is_named.sum(axis=0, dtype=np.int16) < min(len(sides), 2)
    for side, flags in zip(sides, is_named, strict=True):
        table.leave_out(is_short & ~flags, "an empty cell", side[0])
    if layout.is_sheet or (kind == "counts" and not any("0" in layout.cells[it] for it in results)):
        return  # an empty cell is an absence, or a count of 0
    is_own = kind in ("score", "place")  # each side has its column
    for at, flags in zip(results, is_named if is_own else repeat(np.True_), strict=False):
        is_empty = columns[at].matches(BLANK if is_own and not layout.numeric[at] else UNPLAYED)
        if names_winner(layout, at) and (blank := columns[at].matches(BLANK) & table.kept).any():
            if not layout.choices.blank:
                either = "names no winner. It may be a draw (draw), or not played (skip)."
                raise UnclearError(f"{table.place(blank).title()} {either}", "blank")
            columns[at].texts[columns[at].codes[blank]] = ""
            is_empty &= ~blank | (layout.choices.blank == "skip")
        table.leave_out(is_empty & flags, "no result", columns[at])
        if not flags.all():
            is_scored = ~columns[at].matches(f"0|{UNPLAYED}")
            table.leave_out(is_scored & ~flags, "a score without a name", columns[at])


def _ask_about_leftovers(layout: Layout, names: Names) -> None:
    """They must not hold more people, or a number of games."""
    counts, (kind, results) = layout.of("count", "games"), layout.outcomes[0]
    pairs = [tuple(row[at] for at in layout.names) for row in layout.table.sample]
    is_summed = kind == "counts" or (kind == "order" and len(set(pairs)) == len(pairs) > 1)
    if len(counts) > 1 or (layout.of("games") and not is_summed):
        raise UnclearError(f"{layout.said(counts)} may count the games of a row.", "columns")
    if len(layout.sides) < 2 or layout.is_sheet or set(layout.names) <= set(layout.given):
        return
    rows = [[cell.casefold() for cell in row] for row in layout.table.sample]
    for at in set(layout.of("", "name")) - {*layout.names, *results, *layout.given}:
        named = (row for row in rows if row[at] in names.places and not layout.numeric[at])
        more = sum(row[at] not in map(row.__getitem__, layout.names) for row in named)
        if "partner" in layout.words[at] or 4 * more > len(layout.cells[at]):
            raise UnclearError(f"{layout.said([at])} has more names, of no clear side.", "columns")


def _directed(layout: Layout, scores: Scores, names: Names, people: People) -> Scores:
    """With the highest score best. A column of winners or places may show that the lowest is."""
    is_low, why, (own, *others) = layout.choices.lowest_wins, "", layout.outcomes
    if scores.kind != "score":
        if is_low and own.kind != "place":
            raise UnclearError(f"{scores.how}, so no lowest score can win.", *KEYS["results"])
        return scores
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
    return Scores("score", sides, how, bool(is_low))


def _games(layout: Layout, names: Names, people: People, scores: Scores) -> tuple[Games, list[int]]:
    """With the columns that it used beside the names and the results."""
    table, used, is_counted = layout.table, layout.of("count", "games")[:1], scores.kind == "counts"
    counts = counts_in(table, *used) if used else np.ones(len(table.kept), np.int8)
    counts = reduce(np.add, scores.sides) if is_counted else counts
    days = next((cells.days_in(table.columns[at], table.kept) for at in layout.of("date")), None)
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
        raise UnclearError(f"{layout.said(outcome.columns)} may be the result.", *KEYS["results"])
    notes = [at for at in layout.of("note", "result", "score") if not layout.numeric[at]]
    more = layout.of("game", "date", "team", "count", "games", "forfeit")
    table.load([*layout.names, *(at for it in layout.outcomes for at in it.columns), *notes, *more])
    if outcome.kind == "score":
        sheets.fill_in_zeros(layout, outcome.columns)
    sides = [[table.columns[at] for at in side] for side in layout.sides.values()]
    sides = [[sheets.named(it)] for [it] in sides] if layout.is_sheet else sides
    _leave_out_non_games(layout, sides, notes)
    names = Names(list(chain(*sides)), table.kept)
    people = [[member for column in side for member in names.of(column)] for side in sides]
    if len(sides) == 2 and (is_one := people[0][0] == people[1][0])[table.kept].any():
        one, other = (side[0].by_row(side[0].texts.str.count("[A-Z]")) for side in sides)
        table.refuse(sides[0][0], is_one & (one != other), "and its opponent differ only in case.")
    _ask_about_leftovers(layout, names)
    scores = scores_of(layout, outcome, names, people)
    if layout.is_sheet:
        scores = scores._replace(sides=sheets.each_games_own(layout, scores.sides))
    scores = _directed(layout, scores, names, people)
    games, used = _games(layout, names, people, scores)
    only_order = choices.read_as in ("wins", "winner", *["points"] * (outcome.kind != "result"))
    games = games.by_order() if only_order or scores.kind == "order" else games
    group, *apart = games.groups()
    others, games = [games.names[it] for each in apart for it in each], games.among(group)
    filled = {at for at, name in enumerate(table.header) if name or layout.cells[at]}
    ignored = sorted(filled - {*layout.names, *outcome.columns, *used})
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
    return games, League(reading=" ".join(filter(None, sentences)), lowest_wins=scores.is_low)
