"""Results that were played elsewhere, as a tournament like any other."""

import hashlib
from itertools import combinations

import numpy as np
import pandas as pd

from engine.lab.result import Result
from engine.model import limits, measures
from engine.model.errors import InputError, quoted
from engine.model.experiment import Experiment, Imported, Side
from engine.model.notes import Notes

OUTSIDE_GAME = "imported"
MOST_DECIMALS = 6


def _scale(scores: pd.Series) -> int:
    """Sums are exact integers, so scores count in units of 1 / scale, as fine as fits."""
    if (largest := scores.abs().max()) > limits.MAX_IMPORTED_SCORE:
        raise InputError(
            f"Line {scores.abs().idxmax()}: {largest:g} is past the limit of "
            f"{limits.MAX_IMPORTED_SCORE:,} for a score."
        )
    squares, scale = (scores**2).sum(), 1
    if squares >= 2.0**62:
        raise InputError("These scores are too large to sum exactly. Give them in thousands.")
    while scale < 10**MOST_DECIMALS and squares * (10 * scale) ** 2 < 2.0**62:
        if np.allclose(scores * scale, (scores * scale).round(), rtol=0, atol=1e-7):
            break
        scale *= 10
    return scale


def _entries(rows: pd.DataFrame) -> tuple[list[str], pd.Series, pd.Series]:
    """The names, and each row's two as numbers. Letter case makes no other name."""
    spellings = pd.unique(rows[["first", "second"]].to_numpy().ravel())
    names = {name.casefold(): name for name in reversed(spellings)}
    if not 2 <= len(names) <= limits.MAX_FIELD:
        raise InputError(f"A ranking takes 2 to {limits.MAX_FIELD} names, not {len(names):,}.")
    if len(longest := max(names, key=len)) > limits.MAX_TITLE_LENGTH:
        raise InputError(
            f"The name {quoted(longest)} is over {limits.MAX_TITLE_LENGTH} characters."
        )
    order = sorted(names)
    number = {name: order.index(name.casefold()) for name in spellings}
    first, second = rows["first"].map(number), rows["second"].map(number)
    for line, row in rows[(first == second) & (rows["first"] != rows["second"])].iterrows():
        raise InputError(
            f"Line {line}: {quoted(row['first'])} and {quoted(row['second'])} differ only in "
            "letter case. Give them other names."
        )
    return [names[key] for key in order], first, second


def tournament_of(rows: pd.DataFrame, title: str) -> Result:
    """`rows` has first, second and score. A name against itself tells nothing and is left out."""
    names, first, second = _entries(rows)
    pairs = list(combinations(range(len(names)), 2))
    numbers = np.zeros((len(names), len(names)), np.int64)
    numbers[np.triu_indices(len(names), 1)] = range(len(pairs))
    scale = _scale(rows["score"])
    rounds = pd.DataFrame(
        {
            "matchup": (numbers + numbers.T)[first, second],
            "payoff": (rows["score"] * scale).round().astype(np.int64) * np.sign(second - first),
        }
    )[first != second]

    met = np.bincount(rounds["matchup"], minlength=len(pairs))
    if met.min() < 2:
        one, other = (quoted(names[entry]) for entry in pairs[met.argmin()])
        often = "only once" if met.min() else "never"
        raise InputError(
            f"{one} and {other} {often} meet. A ranking needs each pair twice or more."
        )

    in_order = rounds.sort_values(["matchup", "payoff"]).to_numpy("<i8")
    experiment = Experiment(
        kind="tournament",
        game=OUTSIDE_GAME,
        game_version="",
        rules={},
        sides=tuple(Side(strategy=name, version="", parameters={}) for name in names),
        deals=int(met.max()),
        whole_games=False,
        seed=0,
        keep=0,
        imported=Imported(digest=hashlib.sha256(in_order.tobytes()).hexdigest(), scale=scale),
    )
    notes = Notes.of(title=title[: limits.MAX_TITLE_LENGTH])
    return Result(experiment, "done", _tallies(rounds), notes, kept=pd.DataFrame())


def _tallies(rounds: pd.DataFrame) -> pd.DataFrame:
    """Each round is an observation of its own, so a group's sums are the round's."""
    parts = []
    for measure, values in [
        (measures.PAYOFF, rounds["payoff"]),
        (measures.WON, (rounds["payoff"] > 0).astype(np.int64)),
    ]:
        one = pd.DataFrame({"count": 1, "total": values, "squares": values**2})
        sums = one.groupby(rounds["matchup"]).sum().reset_index()
        parts.append(sums.assign(side=0, measure=measure.name, bucket=0))
    table = pd.concat(parts, ignore_index=True)
    return table.assign(
        count_count=table["count"],
        count_total=table["total"],
        total_total=table["squares"],
        count_rounds=table["count"],
    )
