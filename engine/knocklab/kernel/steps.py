"""A formula, taken apart into steps that each give one number."""

from typing import NamedTuple

LARGEST = 1e100  # a result beyond it stays there, so there is no infinity and no NaN

NUMBER, PARAMETER, GIVEN, FACT = "number", "parameter", "given", "fact"
IF, INDEX = "if", "index"  # every other operation goes by its sign, like "//" or "<="


class Step(NamedTuple):
    operation: str
    inputs: tuple[int, ...] = ()  # earlier steps, by their place
    value: float = 0  # the number, or else which parameter or fact it is
    of_action: bool = False  # it differs from action to action


class Program(NamedTuple):
    steps: tuple[Step, ...]
    answer: int
