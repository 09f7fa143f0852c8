"""Who played each game. Letter case makes no other name, and the file's first spelling counts."""

import re
from itertools import chain, zip_longest
from unicodedata import normalize

import numpy as np
import pandas as pd

from knocklab.analysis.scored_games import NOBODY, Values
from knocklab.exchange.result_files.tables import Column
from knocklab.model.errors import InputError, quoted
from knocklab.model.limits import MAX_IMPORTED_NAMES, MAX_TITLE_LENGTH

MOST_TEXTS = 50 * MAX_IMPORTED_NAMES  # more are no names, nor pairs of them
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\u200b\u2060\ufeff]|^(@|vs\\.?) |^-+$")
_JOINT = re.compile(r" ?[&+/,] ?| (?:and|en|und|et|-) ")


def _spelled(text: str) -> str:
    """One name has one spelling, however its accents and spaces were saved."""
    return " ".join(normalize("NFC", _UNSEEN.sub("", text)).split())


def _are_teams(texts: set[str]) -> bool:
    """`Ann & Bo` is two people if partners change. So is `Ann/Bo`, if many stand on either end."""
    teams = [_JOINT.split(text) for text in texts]
    if not all(1 < len(team) < 10 and all(team) for team in teams):
        return False
    people, (firsts, lasts) = set(chain(*teams)), ({it[end] for it in teams} for end in (0, -1))
    is_plain = all("&" in text or " and " in text for text in texts)
    return len(people) < sum(map(len, teams)) if is_plain else len(firsts & lasts) > len(people) / 3


def look_alikes(names: list[str]) -> list[str]:
    """Sentences on those that differ only in accents or marks. It may be a slip, or C and C++."""
    bare = {it: re.sub(r"<[^>]*>|&\w+;|[\W_]", "", normalize("NFKD", it)).lower() for it in names}
    firsts = {key: name for name, key in reversed(bare.items())}
    pairs = [(firsts[key], name) for name, key in bare.items() if key and firsts[key] != name]
    return [f"{quoted(a)} and {quoted(b)} look alike, and count as two." for a, b in pairs[:3]]


class Names:
    def __init__(self, columns: list[Column], rows: Values) -> None:
        codes = ((it, pd.Series(it.codes[rows]).drop_duplicates()) for it in columns)
        firsts = [it.texts.take(np.asarray(at, np.intp)).set_axis(at.index) for it, at in codes]
        distinct = pd.concat(firsts).sort_index(kind="stable").drop_duplicates()
        texts = list(filter(None, map(_spelled, distinct[:MOST_TEXTS])))
        self.are_teams = _are_teams({text.casefold() for text in texts})
        names = {it.casefold(): it for text in reversed(texts) for it in self._members(text)}
        if len(names) > MAX_IMPORTED_NAMES or len(distinct) > MOST_TEXTS:
            count = len(names if len(distinct) <= MOST_TEXTS else distinct)
            raise InputError(f"A ranking takes 2 to {MAX_IMPORTED_NAMES:,} names, not {count:,}.")
        if len(longest := max(names, key=len, default="")) > MAX_TITLE_LENGTH:
            raise InputError(f"The name {quoted(longest)} is over {MAX_TITLE_LENGTH} characters.")
        self.all = [names[key] for key in sorted(names)]
        self.places = {key: place for place, key in enumerate(sorted(names))}

    def _members(self, text: str) -> list[str]:
        return _JOINT.split(text, 9) if self.are_teams else [text]

    def of(self, column: Column) -> list[Values]:
        """By row, for each member of its teams. NOBODY for what is no name."""
        codes, texts = pd.factorize(column.texts)
        teams = [self._members(_spelled(text).casefold()) for text in texts[:MOST_TEXTS]]
        places = [[self.places.get(it, NOBODY) for it in each] for each in zip_longest(*teams, [])]
        return [column.by_row(np.array(it, np.int16)[codes.clip(max=len(teams))]) for it in places]
