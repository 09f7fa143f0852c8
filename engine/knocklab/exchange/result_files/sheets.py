"""A score sheet: a column for each person, and a row for each game."""

import re
from itertools import dropwhile, product

import numpy as np
import pandas as pd

from knocklab.analysis.scored_games import Values
from knocklab.exchange.result_files.cells import BLANK, BYE, UNPLAYED, UNREADABLE
from knocklab.exchange.result_files.layout import KEYS, WINNER, Layout, Outcome, counts_up
from knocklab.exchange.result_files.roles import KINDS, WORDS, role_of
from knocklab.exchange.result_files.tables import LAYOUT, NUMBER, SAMPLE_ROWS, Column, Table
from knocklab.model.errors import InputError, UnclearError, quoted

_A_GAME = re.compile(rf"(?i)(r|g|{'|'.join(KINDS['game'])})?\W*\d[\d\W]*|totals?|")
_SCORE_WORD = re.compile(r"(?i)(?<![^\W_])(scores?|points|pts|punten|rewards?)(?![^\W_])")


def upright(table: Table) -> Table:
    """Turns one with a row for each person and a column for each game. Refuses a crosstable."""
    rows, header = table.sample, table.header
    for labels in [*list(zip(*rows, strict=True))[:3], [str(n + 1) for n in range(len(rows))]]:
        diagonal = (row[header.index(it)] for row, it in zip(rows, labels, strict=True))
        if len(set(labels) & set(header) - {""}) == len(rows) > 1 and len(set(diagonal)) == 1:
            raise InputError(f"This is a crosstable, with the same names on two edges. {LAYOUT}")
    is_of_people = role_of(header[0]).kind in ("", "name") and not rows[0][0][:1].isdigit()
    is_of_games = len(header) > 2 and all(map(_A_GAME.fullmatch, header[1:]))
    return table.turned() if is_of_people and is_of_games else table


def find_people(layout: Layout) -> None:
    header, roles, cells, sides = layout.header, layout.roles, layout.cells, layout.sides
    free = {*layout.of("", "name", "score"), *(at for at, it in enumerate(header) if len(it) < 3)}
    free -= {at for at, words in enumerate(layout.words) if not words or words & WORDS["no_person"]}
    is_whole = len(layout.table.sample) < SAMPLE_ROWS / 2  # or else someone may join later
    free = {at for at in free - set(layout.given) if cells[at] or not is_whole}
    texts = [at for at in free if cells[at] and not layout.numeric[at]]
    people = list(dropwhile(lambda at: counts_up(cells[at]), sorted(free - set(texts))))
    scored = [at for at in people if _SCORE_WORD.search(header[at])]
    people = layout.of("person") or (scored if len(scored) > 1 else people)
    values = [set(cells[at]) - set(header) for at in texts]
    doubts = [
        len(people) < 2 + any(values) or any(NUMBER.fullmatch(it) for it in set().union(*values)),
        len(set().union(*values)) < sum(map(len, values)),  # two columns have names in common
        1 < len({header[at].partition(" ")[0] for at in people}) <= len(people) / 2,  # Bo, Bo roem
        any(layout.words[at] & KINDS["score"] for at in people) and people != scored,
        bool(sides) and (set(layout.names) - set(people) or len(sides) == 2 < len(people)),
    ]
    if any(doubts) and not layout.of("person"):
        for text, (pattern, cause) in product(header + layout.table.sample[0], UNREADABLE.items()):
            if re.fullmatch(f"(?i){pattern}", text):
                raise InputError(f"{quoted(text)} {cause}")
        what = "results" if sides else "names"
        raise UnclearError(f"The header does not say where the {what} are. {LAYOUT}", *KEYS[what])
    layout.sides, layout.names, layout.is_sheet = {str(at): [at] for at in people}, people, True
    winners = [Outcome("result", (at,)) for at in texts if roles[at] == WINNER]
    layout.outcomes = [Outcome("score", tuple(people)), *winners]


def fill_in_zeros(layout: Layout, positions: tuple[int, ...]) -> None:
    """In gin and in bridge, only the side that scores is written down."""
    table, columns = layout.table, [layout.table.columns[at] for at in positions]
    written = np.sum([~column.matches(BLANK) for column in columns], axis=0, dtype=np.int16)
    if len(columns) > 1 and (written == 1).sum() > (written > 1).sum() + 1:
        table.leave_out(written == 0, "no result")
        table.remarks.append("Most rows have only one score, so an empty cell counts as 0.")
        for column in columns:
            column.texts = column.texts.mask(column.texts.str.fullmatch(BLANK, case=False), "0")


def named(column: Column) -> Column:
    """The person's name wherever they have a score."""
    name = _SCORE_WORD.sub("", column.header).strip(" _-:()") or column.header
    is_absent = column.texts.str.fullmatch(f"x|dnp|afw(ezig)?|{UNPLAYED}|{BYE}", case=False)
    return Column(column.header, column.by_row(is_absent.astype(np.int8)), pd.Series([name, ""]))


def each_games_own(layout: Layout, scores: list[Values]) -> list[Values]:
    """A header of names cannot tell of a last row of sums, of running totals, or of places."""
    table, choices, labels = layout.table, layout.choices, layout.table.columns[0]
    if 0 not in layout.names and labels.matches(r".*\d.*").mean() > 0.5:
        table.leave_out(labels.matches(r"\D+"), "a word", labels)  # like Wins, or Rank
    kept = np.flatnonzero(table.kept)[:1000]
    head = np.array([it[kept] for it in scores], float)
    if len(kept) > 2 and head.any() and np.allclose(np.nansum(head, axis=1), 2 * head[:, -1]):
        table.leave_out(np.arange(len(table.kept)) == kept[-1], "being the sum of those above")
        head = head[:, :-1]
    if choices.read_as == "running":
        totals = pd.DataFrame(dict(enumerate(scores)))[table.kept].ffill().fillna(0)
        is_new = (sums := totals.abs().sum(axis=1)) < sums.shift(fill_value=np.inf) / 2
        own = totals.diff().mask(is_new, totals, axis=0)  # a new game starts from nothing
        return list(own.reindex(range(len(table.kept))).to_numpy().T)
    steps, sums = np.nan_to_num(np.diff(head)), np.nansum(head, axis=0)
    rises, falls = steps[steps > 0], steps[steps < 0]
    is_rising = len(rises) > 2.5 * len(falls) + 5 and len(set(rises)) > 2
    if is_rising and sums[0] < sums.max() / 3 and not choices.read_as:
        either = "running totals (running), or each game's own (margin)"
        raise UnclearError(f"The scores keep rising. They may be {either}.", "read_as")
    gaps = np.nan_to_num(np.diff(np.sort(head, axis=0), axis=0, prepend=0), nan=1)
    if choices.lowest_wins is None and len(kept) > 1 and (gaps == 1).all():
        raise UnclearError("The scores may be places, of which the lowest wins.", "lowest_wins")
    return scores
