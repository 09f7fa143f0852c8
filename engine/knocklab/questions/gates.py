"""Whether a match's first strategy did as well as a CI job requires."""

from typing import Literal, get_args

from knocklab.model.errors import unknown
from knocklab.play.result import Result

Requirement = Literal["better", "no-worse"]


def checked(requirement: Requirement) -> Requirement:
    if requirement not in get_args(Requirement):
        raise unknown("requirement", requirement, get_args(Requirement))
    return requirement


def meets(result: Result, requirement: Requirement) -> bool:
    """A run that was to go on until decided must have been. No interval meets nothing."""
    row = result.matchups.iloc[0]
    if requirement == "better":
        return bool(row["low"] > 0)
    return row["verdict"] in ("better", "equal") if "verdict" in row else bool(row["high"] >= 0)
