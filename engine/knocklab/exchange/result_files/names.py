"""Who played each game."""

import re
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knocklab.exchange.result_files.tables import Column, Flags, Table, refuse
from knocklab.model.errors import InputError, quoted
from knocklab.model.limits import MAX_IMPORTED_NAMES, MAX_TITLE_LENGTH

Entries = NDArray[np.int16]
NOBODY = -1
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\u200b\u2060\ufeff]")


def spelling_of(texts: pd.Series) -> pd.Series:
    """One name has one spelling, however its accents and spaces were saved."""
    plain = texts.str.replace(_UNSEEN.pattern, "", regex=True).str.normalize("NFC")
    return plain.str.replace("[\\s\xa0]+", " ", regex=True).str.strip()


def key_of(texts: pd.Series) -> pd.Series:
    """Letter case makes no other name."""
    return spelling_of(texts).str.casefold()


def look_alikes(names: list[str]) -> list[tuple[str, str]]:
    """Those that differ only in accents, marks or markup. They may be a slip, or C and C++."""
    bare = [
        re.sub(r"<[^>]*>|&\w+;|[\W_]", "", normalize("NFKD", name)).casefold() for name in names
    ]
    firsts = dict(zip(reversed(bare), reversed(names), strict=True))
    pairs = zip(bare, names, strict=True)
    return [(firsts[key], name) for key, name in pairs if key and firsts[key] != name]


@dataclass
class Players:
    names: list[str]  # in the order of their keys
    first: Entries  # of each row; NOBODY where it holds no game
    second: Entries

    def named_by(self, column: Column) -> Entries:
        codes, texts = pd.factorize(column.texts)
        if len(texts) > 100 * MAX_IMPORTED_NAMES:  # these are no names
            return np.full(len(column.codes), NOBODY, np.int16)
        found = pd.Index([name.casefold() for name in self.names]).get_indexer(
            pd.Index(key_of(pd.Series(texts)))
        )
        return np.asarray(found.astype(np.int16)[codes][column.codes])


def _spellings(columns: list[Column], games: Flags) -> list[str]:
    """In the order in which the file first has them."""
    firsts = []
    for side, column in enumerate(columns):
        rows = pd.Series(np.where(games, column.codes, -1)).drop_duplicates()
        rows = rows[rows >= 0]
        firsts.append(column.texts.take(np.asarray(rows, np.intp)).set_axis(2 * rows.index + side))
    distinct = pd.concat(firsts).sort_index().drop_duplicates()
    if len(distinct) > 10 * MAX_IMPORTED_NAMES:
        raise _too_many(len(distinct))
    return spelling_of(distinct).tolist()


def _too_many(count: int) -> InputError:
    return InputError(f"A ranking takes 2 to {MAX_IMPORTED_NAMES:,} names, not {count:,}.")


def players_in(table: Table, columns: list[Column], headers: list[str], games: Flags) -> Players:
    """`games` marks the rows that count."""
    for column, header in zip(columns, headers, strict=True):
        if (empty := column.where(column.texts == "") & games).any():
            refuse(table, column, empty, f"is empty, but the column {header} needs a name.")
    names = {name.casefold(): name for name in reversed(_spellings(columns, games))}
    if not 2 <= len(names) <= MAX_IMPORTED_NAMES:
        raise _too_many(len(names))
    if len(longest := max(names, key=len)) > MAX_TITLE_LENGTH:
        raise InputError(f"The name {quoted(longest)} is over {MAX_TITLE_LENGTH} characters.")
    nobody = np.zeros(0, np.int16)
    players = Players([names[key] for key in sorted(names)], nobody, nobody)
    first, second = (np.where(games, players.named_by(each), np.int16(NOBODY)) for each in columns)
    if (alone := (first == second) & games).any():
        spelled = pd.factorize(spelling_of(pd.concat([column.texts for column in columns])))[0]
        one, other = spelled[columns[0].codes[alone]], spelled[len(columns[0].texts) :]
        if (differ := one != other[columns[1].codes[alone]]).any():
            row = int(np.flatnonzero(alone)[differ.argmax()])
            both = " and ".join(quoted(column.text(row)) for column in columns)
            raise InputError(
                f"{table.place(row)}: {both} differ only in letter case. Give them other names."
            )
    return Players(players.names, first, second)
