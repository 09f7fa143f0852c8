"""Stand-ins for compiled code's operations, which give what Python's give or stop with the line."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.extending import overload

EXACT_FLOATS = 2.0**53  # up to here a float holds every whole number


class InexactError(ArithmeticError):
    """Its arguments are the cause, and the file and line."""


TOO_LARGE = "A whole number is too large for compiled code, which would wrap it around"
NEGATIVE_POWER = "A whole number is raised to a negative power. Write the base as 2.0, not 2"
NO_NUMBER = "The result is not a finite, real number"
NARROW = "A float32 would be rounded differently from Python. Convert its array with astype(float)"
UNSET = "A variable is read before it has a value"
BAD_SHIFT = "A bit shift must be by 0 to 63 places"


def _stand_in(typed: Callable[..., Any]) -> Callable[..., Any]:
    """`typed` gives the code for the types of its arguments, of which the last is the place."""

    def arithmetic(*_: Any) -> None:
        raise NotImplementedError

    overload(arithmetic, strict=False)(typed)
    return arithmetic


def _are_whole(*kinds: Any) -> bool:
    return all(isinstance(each, types.Integer | types.Boolean) for each in kinds)


def _bounds(*kinds: Any) -> tuple[float, float]:
    """Of a result. One from NumPy's narrower integers would wrap around in plain Python."""
    narrow = [it for it in kinds if isinstance(it, types.Integer) and it.name != "int64"]
    kind = max((it for it in narrow if not isinstance(it, types.Literal)), default=types.int64)
    return float(kind.minval) - 1, float(kind.maxval) + 1


def _plain(sign: Any, *kinds: Any) -> Any:
    """Beside a float32, NumPy makes Python's numbers as narrow, and Numba widens the float32."""
    numbers = {getattr(each, "dtype", each) for each in kinds}
    is_mixed = types.float32 in numbers and len(numbers) > 1

    def checked(a: Any, b: Any, place: str) -> Any:
        if is_mixed and place:  # without the second, Numba would see no result
            raise InexactError(NARROW, place)
        return sign(a, b)

    return checked


def _bounded(sign: Any) -> Any:
    def typed(a: Any, b: Any, place: Any) -> Any:
        if not _are_whole(a, b) or "div" in sign.__name__:
            return _plain(sign, a, b)
        low, high = _bounds(a, b)

        def checked(a: Any, b: Any, place: str) -> Any:
            if not low < sign(1.0 * a, 1.0 * b) < high:
                raise InexactError(TOO_LARGE, place)
            return sign(numba.int64(a), numba.int64(b))

        return checked

    return _stand_in(typed)


def _shift(sign: Any) -> Any:
    scale = 2.0 if "lshift" in sign.__name__ else 0.5

    def typed(a: Any, b: Any, place: Any) -> Any:
        if not _are_whole(a, b):
            return lambda a, b, place: sign(a, b)
        low, high = _bounds(a, b)

        def checked(a: Any, b: Any, place: str) -> Any:
            if not 0 <= b < 64:
                raise InexactError(BAD_SHIFT, place)
            if not low < a * scale ** (1.0 * b) < high:
                raise InexactError(TOO_LARGE, place)
            return sign(a, numba.int64(b))

        return checked

    return _stand_in(typed)


@_stand_in
def float_power(a: Any, b: Any, place: Any) -> Any:
    if not all(isinstance(each, types.Number | types.Boolean) for each in (a, b)):
        return lambda a, b, place: a**b
    most = EXACT_FLOATS if _are_whole(a, b) else math.inf

    def checked(a: Any, b: Any, place: str) -> float:
        found = math.pow(1.0 * a, 1.0 * b)  # Numba would multiply, which rounds otherwise
        if not math.isfinite(found) and math.isfinite(1.0 * a + 1.0 * b):
            raise InexactError(NO_NUMBER, place)
        if abs(found) > most:
            raise InexactError(TOO_LARGE, place)
        return found

    return checked


@_stand_in
def _power(a: Any, b: Any, place: Any) -> Any:
    if not _are_whole(a, b):
        return lambda a, b, place: float_power(a, b, place)
    low, high = _bounds(a, b)

    def checked(a: Any, b: Any, place: str) -> Any:
        if b < 0:
            raise InexactError(NEGATIVE_POWER, place)
        if not low < math.pow(1.0 * a, 1.0 * b) < high:
            raise InexactError(TOO_LARGE, place)
        return numba.int64(a) ** numba.int64(b)

    return checked


@_stand_in
def _invert(a: Any, place: Any) -> Any:
    return (lambda a, place: -1 - a) if isinstance(a, types.Boolean) else lambda a, place: ~a


def _rounding(function: Any) -> Any:
    def typed(a: Any, place: Any) -> Any:
        if _are_whole(a):
            return lambda a, place: numba.int64(a)

        def checked(a: Any, place: str) -> Any:
            if not abs(a) < 2.0**63:
                raise InexactError(TOO_LARGE, place)
            return function(a)

        return checked

    return _stand_in(typed)


@_stand_in
def _round_to(a: Any, digits: Any, place: Any) -> Any:
    def checked(a: Any, digits: Any, place: str) -> Any:
        found = round(1.0 * a, digits)
        if abs(a * 10.0**digits % 1 - 0.5) < 1e-6:  # Python goes by the exact decimals here
            with numba.objmode(found="float64"):
                found = round(1.0 * a, digits)
        return found

    return checked


def _finite(function: Any) -> Any:
    def typed(a: Any, place: Any) -> Any:
        def checked(a: Any, place: str) -> Any:
            found = function(a)
            if not math.isfinite(found) and math.isfinite(a):
                raise InexactError(NO_NUMBER, place)
            return found

        return checked

    return _stand_in(typed)


@_stand_in
def _sum(items: Any, place: Any) -> Any:
    is_whole = _are_whole(getattr(items, "dtype", None))

    def checked(items: Any, place: str) -> Any:
        if not abs(sum([1.0 * each for each in items])) < 2.0**63:
            raise InexactError(TOO_LARGE, place)
        return sum(items)

    return checked if is_whole else lambda items, place: sum(items)


@_stand_in
def check_is_set(is_set: Any, place: Any) -> Any:
    def checked(is_set: bool, place: str) -> None:
        if not is_set:
            raise InexactError(UNSET, place)

    return checked


def _each(names: str, module: Any = operator) -> list[Any]:
    return [getattr(module, name) for name in names.split()]


SIGNS = {sign: _bounded(sign) for sign in _each("add sub mul truediv iadd isub imul itruediv")}
SIGNS |= {sign: _shift(sign) for sign in _each("lshift rshift ilshift irshift")}
SIGNS |= {operator.pow: _power, operator.ipow: _power, operator.invert: _invert}
NOT_ON_LISTS = [*SIGNS, *_each("eq ne lt le gt ge")]
_MAY_FAIL = _each("sqrt log log2 log10 log1p exp expm1 acos asin acosh atanh sinh cosh", math)
CALLS = {(each, 1): _finite(each) for each in _MAY_FAIL}
CALLS |= {(each, 1): _rounding(each) for each in (int, round, *_each("floor ceil trunc", math))}
CALLS |= {(sum, 1): _sum, (round, 2): _round_to, (math.pow, 2): float_power}
