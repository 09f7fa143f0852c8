"""One column that says how each game between two sides ended, in any of many ways."""

import re

import numpy as np
import pandas as pd

from knocklab.analysis.scored_games import Values
from knocklab.exchange.result_files.cells import DRAWS, LOSSES, WINS, checked, decimals, numbers_in
from knocklab.exchange.result_files.layout import Layout
from knocklab.exchange.result_files.roles import KIN, WORDS, role_of, words_of
from knocklab.model.errors import UnclearError

_PART = r"(\d+(?:[.,]\d+)?½?|½|1/2)"
# A leading ' or =" keeps a spreadsheet from making it a date.
_BOTH = rf"""^(?:[WLDT]\.? ?|'|=")?{_PART} ?[-–—−:] ?{_PART}(?: ?\(.*\)| ?[A-Za-z. ]+|")?$"""
_CODES = {(0, 2): (0, 1, 2), (0, 3): (0, 1, 3), (1, 2): (1, 1.5, 2)}  # by their lowest and highest
MOST_WORDS = 10_000  # distinct texts that are neither a number nor a name


def names_winner(layout: Layout, at: int) -> bool:
    is_named_so = layout.words[at] & WORDS["of_a_winner"] and layout.roles[at].side in ("", "w")
    return layout.choices.read_as == "winner" or bool(is_named_so)


def is_chess(own: Values, other: Values, layout: Layout) -> bool:
    """Two sides share one point, so 0-0 is no draw. In football 1-0 and 0-0 may be all there is."""
    has_halves = "white" in layout.sides or (own == 0.5).any()
    return bool(has_halves and np.isin(np.nan_to_num(own + other), (0, 1)).all())


class ResultColumn:
    def __init__(self, layout: Layout, at: int) -> None:
        self._layout, self._at, self._column = layout, at, layout.table.columns[at]
        self._labels, self._name = [*layout.sides], layout.said([at])
        self._side = role_of(layout.header[at]).side
        self._names_winner, self._meaning = names_winner(layout, at), layout.choices.read_as
        self._sign = -1 if self._side and self._side == self._labels[1] else 1  # as in away_win
        self.has_scores = False  # and not only who won

    def margins(self, first: Values, second: Values) -> tuple[Values, str]:
        """With a sentence. The flags mark the rows that name someone of that side."""
        column, table, is_named = self._column, self._layout.table, first | second
        used = np.zeros(len(column.texts), bool)
        used[column.codes[table.kept]] = True
        values = numbers = decimals(table, column)
        found, what = numbers[used & (column.texts != "")], "a number"
        # Where the names are numbers too, a 1 or a 2 may still be a side.
        has_names = self._names_winner and (is_named[table.kept].all() or (found > 2).any())
        if not np.isnan(found).any() and not has_names:
            values, how = self._from_numbers(numbers, found)
            return checked(table, column, values, how, table.kept), f"{self._name} is {how}"
        words = self._from_words(numbers)
        if not self._layout.numeric[self._at] or has_names or not np.isnan(words[used]).any():
            values, what = words, "a result like 1-0, a name, a side or a draw"
        margins = checked(table, column, values, what, ~is_named)
        margins[first], margins[second] = 1, -1
        return margins, f"{self._name} {'holds both scores' if self.has_scores else 'says who won'}"

    def _from_words(self, numbers: Values) -> Values:
        texts, values = self._column.texts, np.full(len(numbers), np.nan)
        values[np.isnan(numbers)] = self._differences(texts[np.isnan(numbers)])
        self.has_scores, words = not np.isnan(values).all(), texts[np.isnan(values)]
        known = {text: self._side_of(text) for text in words.unique()[:MOST_WORDS]}
        if known.get("X", known.get("x")) == 0:  # a football pool's 1, X, 2
            known |= {"1": 1, "2": -1}
        values[words.index] = words.map(known | {"½": 0, "1/2": 0} if self.has_scores else known)
        return values

    def _differences(self, texts: pd.Series) -> Values:
        """NaN for what is no pair of scores."""
        both, layout, column = texts.str.extract(_BOTH), self._layout, self._column
        own, other = numbers_in(both[0]), numbers_in(both[1])
        values, (first, second) = own - other, (side[0] for side in layout.sides.values())
        if is_chess(own, other, layout):
            is_void = column.by_row(column.texts.isin(texts[own + other == 0]))
            layout.table.leave_out(is_void, "a double forfeit", column)
        # American tables list the visitors first, and their score too.
        if self._labels[0] == "h" and second < first and first not in layout.given:
            if not (second < self._at < first or np.isnan(values).all()):
                either = f"that of {layout.said([first])} or of {layout.said([second])}"
                raise UnclearError(f"The first number in {self._name} may be {either}.", "first")
            values = -values
        for letter, sign in ("W", 1), ("L", -1):  # in L 3-0 the winner's score comes first
            marked = texts.str.contains(rf"^{letter}\.? ?\d|\d ?\(?{letter}\)?$").to_numpy(bool)
            values[marked] = sign * np.maximum(np.abs(values[marked]), 1)
        return values

    def _side_of(self, text: str) -> float:
        """1 if the text stands for the first side, -1 for the second, 0 for a draw, or NaN."""
        words, labels = words_of(text.replace("vote", " vote")), self._labels
        bare = " ".join(KIN.get(it, it) for it in words if it not in WORDS["around_a_side"])
        plain = " ".join(words) or text
        if compared := re.fullmatch(r"(\w+) ?(>+|=) ?(\w+)", text):  # a judge's A>B
            better, worse = map(self._side_of, compared.group(1, 3))
            return better * (compared[2] != "=") if better == -worse else np.nan
        if plain[:1].isdigit() and not (self._names_winner and text[:1].isdigit()):
            return np.nan
        has_initials = (self._names_winner or "white" in labels) and labels[0][:1] != labels[1][:1]
        for place, (label, [at, *_]) in enumerate(self._layout.sides.items()):
            own, number = " ".join(words_of(self._layout.header[at])), place + (labels[0] != "0")
            if {label, label[:1] * has_initials, own, str(number)} & {bare, plain} - {""}:
                return 1 - 2 * place
        is_nobody = self._names_winner and plain in ("", "0", "none", "nobody")
        if is_nobody or plain in DRAWS or plain.startswith(("tie ", "both ")):
            return 0
        return self._sign * (1 if plain in WINS else -1 if plain in LOSSES else np.nan)

    def _from_numbers(self, values: Values, found: Values) -> tuple[Values, str]:
        meaning, low, high = self._meaning, found.min(initial=np.inf), found.max(initial=-np.inf)
        if self._names_winner and (self._labels[0] == "0" or meaning == "winner" or high >= 2):
            first = int(high >= 2 and self._labels[0] != "0")
            signs = pd.Series(values - first).map({0: 1, 1: -1, -1: 0, 0.5: 0})
            how = f"{first} for the first, and {first + 1} for the second"
            return np.where(self._column.texts == "", 0, signs), how
        if self._names_winner and not meaning:
            either = "that the first won (wins), or the second (winner)"
            raise UnclearError(f"A 1 in {self._name} may mean {either}.", "read_as")
        whose, self.has_scores = "the first" if self._sign > 0 else "the second", True
        are_halves = np.isin(found, (0, 0.5, 1)).all() and meaning != "margin"
        may_be_codes = np.isin(found, _CODES.get((low, high), ())).all()
        may_be_unsigned = low >= 0 and (high <= 1 or self._side or {"h", "opp"} & {*self._labels})
        if (may_be_codes or may_be_unsigned) and not (meaning or are_halves):
            either = "a share of the points (points), a margin (margin), or who won (winner)"
            run = f"The numbers in {self._name} run from {low:g} to {high:g}."
            raise UnclearError(f"{run} They may be {either}.", "read_as")
        if meaning == "points" and high > 1:
            values = np.select([values == high, values == 1, values == 0], [1, 0, -1], np.nan)
            how = f"{high:g} for a win of {whose}, 1 for a draw and 0 for a loss"
        elif are_halves or meaning == "points":
            values = np.where(values >= 0, 2 * values - 1, np.nan)
            how = f"1 for a win of {whose}, ½ for a draw and 0 for a loss"
        else:
            how = f"what {whose} won from the other" + f", so {whose} never lost" * bool(low >= 0)
        return self._sign * values, how
