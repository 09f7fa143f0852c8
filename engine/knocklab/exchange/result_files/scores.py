"""What the first side won in each game, from cells that say so in many ways."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from knocklab.analysis.intervals import Floats
from knocklab.exchange.result_files.layout import (
    HOSTS,
    NAMING_A_WINNER,
    Choices,
    Layout,
    UnclearMeaningError,
    UnclearResultsError,
    sides_of,
    words_of,
)
from knocklab.exchange.result_files.names import Players
from knocklab.exchange.result_files.tables import Column, Flags, Table, refuse
from knocklab.model.errors import quoted
from knocklab.model.limits import MAX_IMPORTED_SCORE

UNPLAYED = (
    "|\\*|-+|–|—|\\?|n/?a|nan|null|tbd|postponed|cancell?ed|abandoned|aborted|unfinished|no result"
)
WINS = {"win", "won", "w", "victory", "true", "yes", "+-", "+/-", "+:-"}
LOSSES = {"loss", "lost", "lose", "l", "defeat", "false", "no", "-+", "-/+", "-:+"}
DRAWS = {"draw", "drawn", "d", "tie", "tied", "t", "x", "=", "both", "neither", "equal", "even"}
DRAWS |= {"tie bothbad", "tie both bad", "bothbad", "both bad", "both good", "remis", "stalemate"}
_AROUND_A_SIDE = {"player", "team", "model", "bot", "agent", "p", "win", "wins", "won", "vote"}
_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?"
_THOUSANDS = r"[+-]?[1-9]\d{{0,2}}[{}]\d{{3}}"
_PART = r"\d+(?:[.,]\d+)?½?|½|1/2"
_BOTH = (
    r"^(?:[WLDT]\.? ?|'|=\")?"  # the last two keep a spreadsheet from making it a date
    rf"(?P<first>{_PART}) ?[-–—−:] ?(?P<second>{_PART})"
    r'(?: ?\(.*\)| ?[A-Za-z][A-Za-z. ]*|")?$'
)
_LETTER = r"^{0}\.? ?\d|\d ?\(?{0}\)?$"
_NO_WINNER = "-+|–|—|n/?a|nan|null"
_KNOWN_BY_INITIAL = {"white", "home", "black", "away"}
_COLOURS = {"r": "red", "b": "blue"}
TEXTS_AT_ONCE = 500_000
MOST_WORDS = 10_000  # distinct texts that are neither a number nor a name


class Scores(NamedTuple):
    margins: Floats
    how: str  # a sentence


def unplayed(column: Column) -> Flags:
    return column.where(column.texts.str.fullmatch(UNPLAYED, case=False))


def _numbers(texts: pd.Series) -> Floats:
    """NaN for what is none."""
    numbers = texts.where(texts.str.fullmatch(_NUMBER)).astype("double[pyarrow]")
    return np.array(numbers.to_numpy(float, na_value=np.nan))


def _plain(texts: pd.Series) -> pd.Series:
    for pattern, plain in [
        ("^[−–]", "-"),
        ("[ \xa0\u202f'\u2019]([0-9]{3})", r"\1"),
        (r"^\(([0-9.,]+)\)$", r"-\1"),  # an accountant's negative
        ("^1/2$|½$", ".5"),
    ]:
        texts = texts.str.replace(pattern, plain, regex=True)
    return texts


def _decimals(table: Table, column: Column) -> Floats:
    """A number or NaN for each text. A comma is a decimal mark, unless that is in doubt."""
    # 1,234 is a decimal among semicolons and 1.234 is one elsewhere. The reverse is ambiguous.
    doubtful = "." if table.separator == ";" else ","
    values, is_clear = np.empty(len(column.texts)), False
    marked = {mark: np.zeros(len(values), bool) for mark in ",."}
    for start in range(0, len(values), TEXTS_AT_ONCE):
        texts = column.texts.iloc[(part := slice(start, start + TEXTS_AT_ONCE))]
        found = _numbers(plain := texts.str.replace(",", "."))
        if (odd := np.isnan(found)).any():
            found[odd] = _numbers(_plain(plain[odd]))
        values[part] = found
        for mark, flags in marked.items():
            flags[part] = texts.str.contains(mark, regex=False) & ~np.isnan(found)
        if not is_clear:
            signs = _plain(texts[marked[doubtful][part]])
            is_clear = not signs.str.fullmatch(_THOUSANDS.format(doubtful)).all()
    if marked[","].any() and marked["."].any():
        cause = (
            "has a comma, but other scores have a decimal point. Use one decimal mark, and no "
            "thousands separators."
        )
        refuse(table, column, marked[","][column.codes], cause)
    if marked[doubtful].any() and not is_clear:
        cause = "may mean thousands or decimals. Leave out thousands separators."
        refuse(table, column, marked[doubtful][column.codes], cause)
    return values


def _checked(table: Table, column: Column, values: Floats, games: Flags, what: str) -> Floats:
    """From a value for each text to one for each row."""
    if (faulty := np.isnan(values)[column.codes] & games).any():
        refuse(table, column, faulty, f"is not {what}.")
    if (faulty := (np.abs(values) > MAX_IMPORTED_SCORE)[column.codes] & games).any():
        refuse(table, column, faulty, f"is past the limit of {MAX_IMPORTED_SCORE:,} for a score.")
    return np.asarray(np.nan_to_num(values[column.codes], copy=False))


def _margins_or_wins(margins: Floats, choices: Choices, how: str) -> Scores:
    if choices.read_as in ("wins", "points", "winner"):
        return Scores(np.sign(margins, out=margins), f"{how}, and only who won counts.")
    return Scores(margins, f"{how}, and the difference counts.")


def from_two_columns(
    table: Table, columns: list[Column], headers: list[str], games: Flags, choices: Choices
) -> Scores:
    numbers = [_decimals(table, column) for column in columns]
    if all(np.isnan(each).all() for each in numbers):  # like win and resigned
        first, second = (column.where(column.texts.str.lower().isin(WINS)) for column in columns)
        if (first | second).any():
            how = "{} and {} say who won, and a game that neither won is a draw."
            return Scores(first.astype(float) - second, how.format(*map(quoted, headers)))
    margins = _checked(table, columns[0], numbers.pop(0), games, "a number")
    margins -= _checked(table, columns[1], numbers.pop(0), games, "a number")
    how = "Their scores are in {} and {}".format(*map(quoted, headers))
    return _margins_or_wins(margins, choices, how)


class ResultColumn:
    """One column that says how each game ended."""

    def __init__(self, table: Table, column: Column, layout: Layout, choices: Choices) -> None:
        headers = [table.header[at] for at in (*layout[:2], *layout.results)]
        sides = sides_of(table.header, layout)
        self._table, self._column, self._layout, self._headers = table, column, layout, headers
        self._sides, self._choices, self._name = sides, choices, quoted(headers[2])
        words = set(words_of(headers[2]))
        self.names_winner = choices.read_as == "winner" or (
            bool(words & set(NAMING_A_WINNER)) and not words & set(sides)
        )
        self._is_seconds = sides[1] in words and sides[0] not in words  # like away_win

    def blanks(self) -> Flags:
        """The rows that name no winner, which may be draws or unplayed."""
        texts = self._column.texts
        self._column.texts = texts.mask(texts.str.fullmatch(_NO_WINNER, case=False), "")
        return self._column.where(self._column.texts == "")

    def scores(self, players: Players, games: Flags) -> Scores:
        column = self._column
        used = np.zeros(len(column.texts), bool)
        used[column.codes[games]] = True
        used &= (column.texts != "").to_numpy()
        numbers = _decimals(self._table, column)
        is_numeric = not np.isnan(numbers[used]).any()
        if is_numeric and not self.names_winner:
            return self._from_numbers(numbers, used, games)
        winners = players.named_by(column)
        first, second = (winners == players.first) & games, (winners == players.second) & games
        # Where the names are numbers too, a 1 or a 2 may still be a side.
        has_names = (first | second)[games].all() or (numbers[used] > 2).any()
        if is_numeric and not has_names:
            return self._from_sides(numbers, used, games)
        values, has_scores = self._values_of_words(numbers)
        what = "a result like 1-0, a player's name, a side or a draw"
        is_of_words = self.names_winner or has_scores or np.isnan(numbers[used]).all()
        if not is_of_words and np.isnan(values[used]).any():  # numbers, with a slip among them
            values, what = numbers, "a number"
        margins = _checked(self._table, column, values, games & ~first & ~second, what)
        margins[first], margins[second] = 1, -1
        if np.abs(margins).max() > 1:
            return _margins_or_wins(margins, self._choices, f"{self._name} holds both scores")
        return Scores(np.sign(margins), f"{self._name} says who won, or that they drew.")

    def _values_of_words(self, numbers: Floats) -> tuple[Floats, bool]:
        """For each text, and whether any is a pair of scores like 2-1."""
        texts = self._column.texts
        values = np.full(len(texts), np.nan)
        values[np.isnan(numbers)] = self._differences(texts[np.isnan(numbers)])
        has_scores, words = not np.isnan(values).all(), texts[np.isnan(values)]
        known = {text: self._side_of(text) for text in words.unique()[:MOST_WORDS]}
        if known.get("X", known.get("x")) == 0:  # a football pool's 1, X, 2
            known |= {"1": 1, "2": -1}
        if has_scores:
            known |= {"½": 0, "1/2": 0}
        values[words.index] = words.map(known).astype(float)
        return values, has_scores

    def _differences(self, texts: pd.Series) -> Floats:
        """NaN for what is no pair of scores."""
        texts = texts.str.replace(",", ".")
        both, layout = texts.str.extract(_BOTH), self._layout
        values = _numbers(_plain(both["first"])) - _numbers(_plain(both["second"]))
        # American tables list the visitors first, and their score too.
        is_turned = self._sides[0] in HOSTS and layout.second < layout.first
        if is_turned and self._choices.first is None and not np.isnan(values).all():
            if not layout.second < layout.results[0] < layout.first:
                raise UnclearResultsError(
                    f"The first number in {self._name} may be that of {quoted(self._headers[0])} "
                    f"or of {quoted(self._headers[1])}. Choose the column of the side whose score "
                    "comes first as the first name."
                )
            values = -values
        for letter, sign in ("W", 1), ("L", -1):  # in L 3-0 the winner's score comes first
            marked = texts.str.contains(_LETTER.format(letter)).to_numpy(bool)
            values[marked] = sign * np.maximum(np.abs(values[marked]), 1)
        return values

    def _side_of(self, text: str) -> float:
        """1 if the text stands for the first side, -1 for the second, 0 for a draw, or NaN."""
        words, (first, second) = words_of(text.replace("vote", " vote")), self._sides
        bare = " ".join(word for word in words if word not in _AROUND_A_SIDE)
        plain = " ".join(words) or text
        if compared := re.fullmatch(r"(\w+) ?(>+|=) ?(\w+)", text):  # a judge's A>B
            better, worse = map(self._side_of, compared.group(1, 3))
            return better * (compared[2] != "=") if better == -worse else np.nan
        if plain[:1].isdigit() and not (self.names_winner and text[:1].isdigit()):
            return np.nan
        for sign, header, side in (1, self._headers[0], first), (-1, self._headers[1], second):
            names = {side, _COLOURS.get(side, side) * (first == "r"), " ".join(words_of(header))}
            if (self.names_winner or side in _KNOWN_BY_INITIAL) and first[:1] != second[:1]:
                names.add(side[:1])
            if first != "0":
                names |= {"first", "1"} if sign > 0 else {"second", "2"}
            if (names - {""}) & {bare, plain}:
                return sign
        if plain in DRAWS or (self.names_winner and plain in ("", "0", "none", "nobody")):
            return 0
        outcome = 1 if plain in WINS else -1 if plain in LOSSES else np.nan
        return -outcome if self._is_seconds else outcome

    def _from_sides(self, values: Floats, used: Flags, games: Flags) -> Scores:
        found = set(values[used])
        if self._sides[0] == "0" or (self._choices.read_as == "winner" and found <= {0, 1, -1}):
            codes, how = {0: 1, 1: -1, -1: 0, 0.5: 0}, "0 for the first, 1 for the second"
        elif 2 in found:
            codes, how = {1: 1, 2: -1, 0: 0, 1.5: 0}, "1 for the first, 2 for the second"
        elif self._choices.read_as is None:
            raise UnclearMeaningError(
                f"A 1 in {self._name} may mean that the first won (wins), or the second (winner)."
            )
        else:
            return self._from_numbers(values, used, games)
        signs = np.where(self._column.texts == "", 0.0, pd.Series(values).map(codes))
        margins = _checked(self._table, self._column, signs, games, "a side")
        return Scores(margins, f"{self._name} holds the winner: {how}.")

    def _from_numbers(self, values: Floats, used: Flags, games: Flags) -> Scores:
        name, meaning, found = self._name, self._choices.read_as, values[used]
        low, high = found.min(), found.max()
        are_halves = bool(np.isin(found, (0, 0.5, 1)).all())
        are_points = high in (2, 3) and low == 0 and bool(np.isin(found, (0, 1, high)).all())
        are_sides = (low, high) == (1, 2) and bool(np.isin(found, (1, 1.5, 2)).all())
        is_doubtful = are_points or are_sides or (low >= 0 and high <= 1)
        if meaning is None and is_doubtful and not are_halves:
            raise UnclearMeaningError(
                f"The numbers in {name} run from {low:g} to {high:g}. They may be the first's "
                "share of the points (points), or what it won from the second (margin)"
                + ", or the winner's side (winner)." * bool(high == 2)
                + "." * bool(high != 2)
            )
        whose = "the second" if self._is_seconds else "the first"
        if are_halves and meaning != "margin":
            values = 2 * values - 1
            how = f"{name} is 1 for a win of {whose}, ½ for a draw and 0 for a loss."
        elif meaning == "points" and (are_points or high > 1):
            values = np.select([values == high, values == 1, values == 0], [1, 0, -1], np.nan)
            how = f"{name} is {high:g} for a win of {whose}, 1 for a draw and 0 for a loss."
        elif meaning == "points":
            values = np.where(values >= 0, 2 * values - 1, np.nan)
            how = f"{name} is {whose}'s share of one point."
        elif meaning == "wins":
            values, how = np.sign(values), f"{name} is above zero where {whose} won."
        else:
            meaning, how = "margin", f"{name} is what {whose} won from the other."
            how += f" None is negative, so {whose} never lost." * bool(low >= 0)
        values = -values if self._is_seconds else values
        what = "a number" if meaning == "margin" else "the points of a win, a draw or a loss"
        return Scores(_checked(self._table, self._column, values, games, what), how)
