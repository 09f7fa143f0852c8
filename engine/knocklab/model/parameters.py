"""A parameter is declared once. Widgets, text, validation and the kernels' records follow."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self, TypeAlias

import numpy as np
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from knocklab.kernel.records import NO_FIELDS, Array, Record, record
from knocklab.model.errors import InputError, look_up, quoted
from knocklab.model.limits import MAX_LIST_LENGTH

Value: TypeAlias = bool | int | float | str | tuple[int, ...]
Values: TypeAlias = Mapping[str, Value]

STEPS = 10  # of a sweep

_adapter = cache(TypeAdapter)


def as_text(value: Value) -> str:
    """The form that `Parameter.read` takes back."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return "/".join(map(str, value))
    return str(value)


def uncapital(text: str) -> str:
    return text[:1].lower() + text[1:]


@dataclass(frozen=True, kw_only=True)
class Parameter(ABC):
    name: str
    help: str
    default: Value | None  # None: unset, because its rival is set
    rival: str | None = None  # another way to say the same thing: setting one unsets the other
    label: str = ""  # of its control, where its name says too little
    says: str = (
        ""  # a value in a sentence, like "knock under {}"; the label and the value without it
    )
    cases: Mapping[str, str] = field(default_factory=dict, compare=False)  # values said otherwise
    span: str = ""  # the values over which something happens, for a sweep to open with
    # It decides only whether to knock: it changes no other choice and draws no lot. Then all its
    # values are played in one pass. The contract's tests check this.
    only_knock: bool = False

    @property
    def title(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

    def phrase(self, text: str) -> str:
        """A value, given as text, in words."""
        usual = self.says or f"{uncapital(self.title)} {{}}"
        return self.cases.get(text) or usual.replace("{}", text)

    @property
    @abstractmethod
    def allowed(self) -> str:
        """What it takes, in words."""

    @abstractmethod
    def read(self, given: object) -> Value:
        """The value of text or of a Python value, checked."""

    def is_only_knock(self, value: Value) -> bool:
        return self.only_knock

    def fields(self) -> dict[str, Any]:
        return {self.name: np.int64}

    def pack(self, value: Any, target: Record) -> None:
        target[self.name] = value

    def preset(self, default: Value | None) -> Self:
        return replace(self, default=default)

    def _refuse(self, given: object) -> InputError:
        return InputError(f"{self.name} cannot be {quoted(given)}: it takes {self.allowed}.")

    def _convert(self, kind: Any, given: object) -> Any:
        if isinstance(given, bool) and kind is not bool:
            raise self._refuse(given)
        try:
            return _adapter(kind).validate_python(given)
        except ValidationError:
            raise self._refuse(given) from None


@dataclass(frozen=True, kw_only=True)
class Integer(Parameter):
    low: int
    high: int
    words: tuple[str, ...] = ()  # named cases beside the numbers

    @property
    def allowed(self) -> str:
        return ", or ".join([f"a whole number from {self.low} to {self.high}", *self.words])

    def read(self, given: object) -> Value:
        if isinstance(given, str) and given.strip().lower() in self.words:
            return given.strip().lower()
        number: int = self._convert(int, given)
        if not self.low <= number <= self.high:
            raise self._refuse(number)
        return number

    def is_only_knock(self, value: Value) -> bool:
        """A named case, like `random`, is another way to play."""
        return self.only_knock and value not in self.words

    def code(self, word: str) -> int:
        """What a kernel sees for a word: a number below every real one."""
        return self.low - 1 - self.words.index(word)

    def pack(self, value: Any, target: Record) -> None:
        target[self.name] = self.code(value) if isinstance(value, str) else value


@dataclass(frozen=True, kw_only=True)
class Real(Parameter):
    low: float
    high: float
    step: float = 0.05  # of the slider

    @property
    def allowed(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def read(self, given: object) -> Value:
        number: float = self._convert(FiniteFloat, given)
        if not self.low <= number <= self.high:
            raise self._refuse(number)
        return number

    def fields(self) -> dict[str, Any]:
        return {self.name: np.float64}


@dataclass(frozen=True, kw_only=True)
class Switch(Parameter):
    @property
    def allowed(self) -> str:
        return "on or off"

    def read(self, given: object) -> Value:
        return bool(self._convert(bool, given.strip() if isinstance(given, str) else given))

    def fields(self) -> dict[str, Any]:
        return {self.name: np.bool_}


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    options: tuple[str, ...]

    @property
    def allowed(self) -> str:
        return f"{', '.join(self.options[:-1])} or {self.options[-1]}"

    def read(self, given: object) -> Value:
        return look_up(f"{self.name} value", str(given), {name: name for name in self.options})

    def code(self, option: str) -> int:
        """What a kernel sees for an option."""
        return self.options.index(option)

    def pack(self, value: Any, target: Record) -> None:
        target[self.name] = self.code(value)


@dataclass(frozen=True, kw_only=True)
class IntegerList(Parameter):
    """A kernel sees the array `name` and `name_length`, which is 0 while it is unset."""

    low: int
    high: int

    @property
    def allowed(self) -> str:
        return (
            f"1 to {MAX_LIST_LENGTH} whole numbers from {self.low} to {self.high}, "
            "with / between them"
        )

    def read(self, given: object) -> Value:
        is_list = isinstance(given, list | tuple)
        items: Any = given if is_list else re.split(r"\s*[/,;\s]\s*", str(given).strip())
        if not 1 <= len(items) <= MAX_LIST_LENGTH:
            raise self._refuse(given)
        numbers: tuple[int, ...] = tuple(self._convert(int, item) for item in items)
        if not all(self.low <= number <= self.high for number in numbers):
            raise self._refuse(given)
        return numbers

    def fields(self) -> dict[str, Any]:
        return {f"{self.name}_length": np.int64, self.name: (np.int16, MAX_LIST_LENGTH)}

    def pack(self, value: Any, target: Record) -> None:
        target[f"{self.name}_length"] = len(value)
        target[self.name][: len(value)] = value


def stand_in(parameter: Parameter, rival_value: Value) -> Value:
    """A first value for a parameter that takes over from its rival."""
    if parameter.default is not None:
        return parameter.default
    number = rival_value[-1] if isinstance(rival_value, tuple) else rival_value
    try:
        return parameter.read(number)
    except InputError:
        return parameter.read(getattr(parameter, "low", 0))


def usual_span(parameter: Parameter) -> str:
    """The values for a sweep of one that declares no `span`."""
    match parameter:
        case Integer(low=low, high=high, default=int(default)) if high - low > 10 * max(
            default, STEPS
        ):
            high = max(5 * default, low + 5 * STEPS)
            return f"{low}:{high}:{(high - low + 1) // STEPS}"
        case Integer(low=low, high=high):
            return f"{low}:{high}:{max((high - low + 1) // STEPS, 1)}"
        case Real(low=low, high=high):
            return f"{low:g}:{high:g}:{(high - low) / STEPS:g}"
        case Choice(options=options):
            return ",".join(options)
        case IntegerList(default=default, low=low):
            return as_text(default or low)
    return "off,on"


def by_name(parameters: Iterable[Parameter]) -> dict[str, Parameter]:
    return {parameter.name: parameter for parameter in parameters}


@cache
def record_of(parameters: tuple[Parameter, ...]) -> np.dtype[Any]:
    fields = {name: kind for each in parameters for name, kind in each.fields().items()}
    return record(**fields) if fields else NO_FIELDS


def packed(parameters: tuple[Parameter, ...], values: Values) -> Array:
    """One record, in an array. What `values` leaves out is at its default."""
    records, values = np.zeros(1, record_of(parameters)), with_defaults(parameters, values)
    for parameter in parameters:
        if parameter.name in values:
            parameter.pack(values[parameter.name], records[0])
    return records


def read_values(
    parameters: Iterable[Parameter], given: Mapping[str, object], kind: str
) -> dict[str, Value]:
    """The given values, checked, in the order of their declaration."""
    known = by_name(parameters)
    values: dict[str, Value] = {}
    for name, value in given.items():
        parameter = look_up(kind, name, known)
        if parameter.name in values:
            raise InputError(f"{parameter.name} is given twice. Keep one.")
        if parameter.rival in values:
            raise InputError(f"Give {parameter.rival} or {parameter.name}, not both.")
        values[parameter.name] = parameter.read(value)
    return {name: values[name] for name in known if name in values}


def with_defaults(parameters: Iterable[Parameter], values: Values) -> dict[str, Value]:
    filled = {
        each.name: values.get(each.name, each.default)
        for each in parameters
        if each.rival not in values
    }
    return {name: value for name, value in filled.items() if value is not None}
