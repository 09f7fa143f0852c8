"""A payoff matrix, solved and put into words."""

from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knocklab.analysis import bimatrix
from knocklab.analysis.bimatrix import Equilibrium, Outlook
from knocklab.analysis.intervals import Estimate, Floats
from knocklab.analysis.ranking import square
from knocklab.game_theory.matrices import Example, Matrix
from knocklab.model.errors import InputError
from knocklab.model.limits import MAX_CHOICE_LENGTH, MAX_FIELD
from knocklab.play.result import Result
from knocklab.verdicts import words
from knocklab.verdicts.ranking import ranking_of

MOST_DECIMALS = 12
LONGEST_FRACTION = 17  # characters


def number_text(value: Any) -> str:
    """An exact value as a decimal or a fraction, whichever is exact. A long one is marked ≈."""
    value = np.asarray(value).item()
    if not isinstance(value, Fraction):
        return f"{value:z.7g}"
    if (scaled := value * 10**MOST_DECIMALS).denominator == 1:
        exactly = Context(prec=len(str(scaled)))
        decimal = exactly.divide(value.numerator, value.denominator).normalize(exactly)
        for text in (f"{decimal:f}", f"{decimal:e}"):
            if len(text) <= MAX_CHOICE_LENGTH:
                return text
    if len(str(value)) <= LONGEST_FRACTION:
        return str(value)
    short = f"{float(value):.7g}"
    return short if Fraction(short) == value else f"≈{short}"


@dataclass(frozen=True, eq=False)
class Solved:
    matrix: Matrix
    outlooks: tuple[Outlook, Outlook]
    # Empty for a measured matrix. That is zero-sum, so its minimax strategies are its equilibrium.
    equilibria: list[Equilibrium]

    @property
    def is_measured(self) -> bool:
        return self.matrix.half is not None

    def _mix_text(self, player: int, mix: Estimate) -> str:
        shares = zip(self.matrix.choices[player], mix.mean, mix.low, mix.high, strict=True)
        played = [share for share in shares if share[3] > 0]
        if len(played) == 1:
            return str(played[0][0])
        return ", ".join(
            f"{name} {words.percent(mean, low, high, 0) if self.is_measured else number_text(mean)}"
            for name, mean, low, high in played
        )

    def _value_text(self, value: Estimate) -> str:
        if value.low == value.high:
            return number_text(value.mean)
        return words.signed(float(value.mean), float(value.low), float(value.high))

    def _dominant(self, player: int) -> str | None:
        outlook = self.outlooks[player]
        if (choice := outlook.dominant) is None:
            return None
        strictly = outlook.beats[choice].sum() == len(outlook.beats) - 1
        return self.matrix.choices[player][choice] + ("" if strictly else " (weakly)")

    def _dominated(self, player: int) -> str:
        outlook, names = self.outlooks[player], self.matrix.choices[player]
        found = []
        for choice in np.flatnonzero(outlook.weakly_beats.any(axis=0)):
            strictly = outlook.beats[:, choice].any()
            better = np.flatnonzero(
                (outlook.beats if strictly else outlook.weakly_beats)[:, choice]
            )
            by = words.listed([names[index] for index in better], 3)
            found.append(f"{names[choice]} ({'' if strictly else 'weakly, '}by {by})")
        return "; ".join(found) or "none"

    def findings(self, player: int) -> dict[str, str]:
        outlook = self.outlooks[player]
        return {
            "Dominant": self._dominant(player) or "none",
            "Dominated": self._dominated(player),
            "Minimax strategy": self._mix_text(player, outlook.mix),
            "It secures": self._value_text(outlook.value),
        }

    @cached_property
    def equilibrium_table(self) -> pd.DataFrame:
        rows = [
            [
                "pure" if each.is_pure else "mixed",
                *(self._mix_text(n, bimatrix.exact(mix)) for n, mix in enumerate(each.mixes)),
                ", ".join(map(number_text, each.payoffs)),
            ]
            for each in self.equilibria
        ]
        if self.is_measured:
            pure = all(np.count_nonzero(each.mix.mean) == 1 for each in self.outlooks)
            mixes = (self._mix_text(n, each.mix) for n, each in enumerate(self.outlooks))
            payoffs = ", ".join(self._value_text(each.value) for each in self.outlooks)
            rows = [["pure" if pure else "mixed", *mixes, payoffs]]
        return pd.DataFrame(rows, columns=["Kind", *self.matrix.players, "Payoffs"])

    @property
    def has_blends(self) -> bool:
        """Where two equilibria share one player's mix, every blend of the two is one as well."""
        mixes = ({tuple(each.mixes[player]) for each in self.equilibria} for player in range(2))
        return any(len(each) < len(self.equilibria) for each in mixes)

    @property
    def verdict(self) -> str:
        players, table = self.matrix.players, self.equilibrium_table
        if len(table) == 1:
            _, first, second, _ = table.iloc[0]
            plays = f"{players[0]} plays {first}, and {players[1]} plays {second}"
            plays = f"both play {first}" if first == second else plays
            sentence = f"In {'' if self.is_measured else 'the only '}equilibrium, {plays}."
        elif all((own == own[0]).all() for own in self.matrix.payoffs):
            sentence = (
                "Every choice and every mix is an equilibrium: "
                "nobody's own choice changes their payoff."
            )
        else:
            pure = int((table["Kind"] == "pure").sum())
            sentence = f"There are {len(table)} equilibria: {pure} pure, {len(table) - pure} mixed."
            if self.has_blends:
                sentence = (
                    f"There are infinitely many equilibria: {pure} pure, and a range of mixed ones."
                )
        dominant = [self._dominant(player) for player in range(2)]
        if dominant[0] and dominant[0] == dominant[1]:
            return f"{sentence} For both, {dominant[0]} is dominant."
        return sentence + "".join(
            f" For {player}, {choice} is dominant."
            for player, choice in zip(players, dominant, strict=True)
            if choice
        )

    def payoff_text(self, player: int, row: int, column: int) -> str:
        own = self.matrix.payoffs[player][(column, row) if player else (row, column)]
        half = 0 if self.matrix.half is None else self.matrix.half[row, column]
        return self._value_text(Estimate(own, own * 0, own - half, own + half))

    def cell_text(self, row: int, column: int) -> str:
        return ", ".join(self.payoff_text(player, row, column) for player in range(2))

    def as_json(self) -> dict[str, Any]:
        """Of a typed matrix. Every number is an exact fraction, as text."""

        def both(pair: Any) -> dict[str, Any]:
            return dict(zip(("row", "column"), pair, strict=True))

        def texts(values: Any) -> Any:
            return np.vectorize(str, [object])(values).tolist()

        first, second = self.matrix.payoffs
        return {
            "equilibria": [
                both(map(texts, each.mixes)) | {"payoffs": list(map(str, each.payoffs))}
                for each in self.equilibria
            ],
            "choices": both(self.matrix.choices),
            "payoffs": both([texts(first), texts(second.T)]),
            "minimax": both(
                {"mix": texts(each.mix.mean), "value": str(each.value.mean)}
                for each in self.outlooks
            ),
            "reading": self.matrix.reading,
        }


def solved(matrix: Matrix) -> Solved:
    first, second = matrix.payoffs
    outlooks = bimatrix.outlook(first), bimatrix.outlook(second)
    return Solved(matrix, outlooks, bimatrix.equilibria(first, second))


def _half(rows: pd.DataFrame) -> Floats:
    return np.asarray(np.maximum(rows["high"] - rows["mean"], rows["mean"] - rows["low"]))


def solved_sweep(example: Example, result: Result) -> Solved:
    """The row player has the first seat in every game that counts here."""
    names, rows = list(example.choices), result.measure("seat_payoff")
    rows = rows[(rows["side"] == 0) & (rows["bucket"] == 0)]
    means, half = (each.reshape(len(names), -1) for each in (rows["mean"].to_numpy(), _half(rows)))
    outlooks = bimatrix.measured_outlook(means, half), bimatrix.measured_outlook(-means.T, half.T)
    return Solved(Matrix(example.players, (names, names), (means, -means.T), half), outlooks, [])


def solved_tournament(result: Result) -> Solved:
    """With the ranking's own figures. Both players face the same matrix, whose value is 0."""
    ranking = ranking_of(result)
    field, names = ranking.field, list(ranking.shown)
    if field is None:
        raise InputError(
            f"This league has ratings but no payoff matrix. That needs {MAX_FIELD} names at most, "
            "and every pair to meet twice."
        )
    beats = np.array([np.isin(range(field.size), better) for better in field.dominators]).T
    outlook = Outlook(beats, beats, field.nash, bimatrix.exact(0.0))
    half = np.abs(square(_half(ranking.pairs), field.size))
    matrix = Matrix(("Row", "Column"), (names, names), (field.matrix, field.matrix), half)
    return Solved(matrix, (outlook, outlook), [])
