"""A score sheet: a column for each person, and a row for each game."""

import re
from dataclasses import replace
from itertools import dropwhile, pairwise, product

import numpy as np
import pandas as pd

from knocklab.analysis.scored_games import Values
from knocklab.exchange.result_files.cells import BYE, UNPLAYED, UNREADABLE
from knocklab.exchange.result_files.headers import KINDS, Role, role_of
from knocklab.exchange.result_files.layout import NAME_KEYS, SCORE_KEYS, WINNER, Layout, Outcome
from knocklab.exchange.result_files.tables import LAYOUT, NUMBER, Column, Table
from knocklab.model.errors import InputError, UnclearError, quoted

_A_GAME = re.compile(rf"(?i)(r|g|{'|'.join(KINDS['game'])})?\W*\d[\d\W]*|totals?|")
_SCORE_WORD = re.compile(rf"(?i)(?<![^\W_])({'|'.join(KINDS['score'])})(?![^\W_])")
_NO_PERSON = r"(?i).*\btota+ls?\b.*|sum|average|#|n[or]\.?|id|index|year|bid|pot|column \d+|"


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


def _counts_up(cells: list[str]) -> bool:
    steps = [a.isdecimal() and b == str(int(a[:9]) + 1) for a, b in pairwise(cells)]
    return cells[:1] in (["0"], ["1"]) and 3 * sum(steps) > 2 * len(steps)


def find_people(layout: Layout) -> None:
    header, roles, cells, sides = layout.header, layout.roles, layout.cells, layout.sides
    free = {*layout.of("", "name", "score"), *(at for at, it in enumerate(header) if len(it) < 3)}
    free = {at for at in free - set(layout.given) if not re.fullmatch(_NO_PERSON, header[at])}
    texts = [at for at in free if cells[at] and not layout.numeric[at]]
    people = list(dropwhile(lambda at: _counts_up(cells[at]), sorted(free - set(texts))))
    scored = [at for at in people if _SCORE_WORD.search(header[at])]
    people = layout.of("person") or (scored if len(scored) > 1 else people)
    values = [set(cells[at]) - set(header) for at in texts]
    doubts = [
        len(people) < 2 + any(values) or any(NUMBER.fullmatch(it) for it in set().union(*values)),
        len(set().union(*values)) < sum(map(len, values)),  # two columns have names in common
        1 < len({header[at].partition(" ")[0] for at in people}) <= len(people) / 2,  # Bo, Bo roem
        any(roles[at] == Role("score") and len(header[at]) > 2 for at in people),
        bool(sides) and (set(layout.names) - set(people) or len(sides) == 2 < len(people)),
    ]
    if any(doubts) and not layout.of("person"):
        for text, (pattern, cause) in product(header + layout.table.sample[0], UNREADABLE.items()):
            if re.fullmatch(f"(?i){pattern}", text):
                raise InputError(f"{quoted(text)} {cause}")
        what, keys = ("results", SCORE_KEYS) if len(sides) > 1 else ("names", NAME_KEYS)
        raise UnclearError(f"The header does not say where the {what} are. {LAYOUT}", *keys)
    layout.sides, layout.names, layout.is_sheet = {str(at): [at] for at in people}, people, True
    winners = [Outcome("result", (at,)) for at in texts if roles[at] == WINNER]
    layout.outcomes = [Outcome("score", tuple(people)), *winners]


def named(column: Column) -> Column:
    """The person's name wherever they have a score."""
    name = _SCORE_WORD.sub("", column.header).strip(" _-:()") or column.header
    is_absent = column.texts.str.fullmatch(f"x|dnp|{UNPLAYED}|{BYE}", case=False)
    return replace(column, texts=is_absent.map({True: "", False: name}).astype("str"))


def each_games_own(layout: Layout, scores: list[Values]) -> list[Values]:
    """A header of names cannot tell of a last row of sums, of running totals, or of places."""
    table, choices, kept = layout.table, layout.choices, np.flatnonzero(layout.table.kept)[:1000]
    head = np.array([it[kept] for it in scores], float)
    is_sum = len(kept) > 2 and np.allclose(np.nansum(head, axis=1), 2 * head[:, -1])
    if is_sum and head[:, -1].any():
        table.leave_out(np.arange(len(table.kept)) == kept[-1], "being the sum of those above")
        head = head[:, :-1]
    if choices.read_as == "running":
        totals = (pd.Series(it).where(table.kept).ffill().fillna(0) for it in scores)
        return [np.diff(it, prepend=0) for it in totals]
    steps = np.nan_to_num(np.diff(head))
    if not choices.read_as and len(kept) > 5 and steps.min() >= 0 and np.ptp(steps, axis=1).any():
        either = "running totals (running), or each game's own (margin)"
        raise UnclearError(f"The scores never fall. They may be {either}.", "read_as")
    gaps = np.nan_to_num(np.diff(np.sort(head, axis=0), axis=0, prepend=0), nan=1)
    if choices.lowest_wins is None and len(kept) > 1 and (gaps == 1).all():
        raise UnclearError("The scores may be places, of which the lowest wins.", "lowest_wins")
    return scores
