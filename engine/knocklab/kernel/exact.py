"""Compiles a user's function so that its arithmetic is Python's, or stops and names the line.

Numba's integers wrap around, `2 ** -1` is 0 there, and `math.sqrt(-1)` gives nan in silence. So a
rewrite of Numba's intermediate code sends each such operation through a function that checks it.
"""

import math
import operator
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import ir
from numba.core.errors import TypingError
from numba.core.ir_utils import get_definition, guard
from numba.core.rewrites import Rewrite, register_rewrite
from numba.extending import overload

EXACT_FLOATS = 2.0**53  # up to here a float holds every whole number


class InexactError(ArithmeticError):
    """Its arguments are the cause, and the file and line."""


TOO_LARGE = "A whole number is too large for compiled code, which would wrap it around"
NEGATIVE_POWER = "A whole number has a negative power. Write the base as 2.0, not 2"
NO_NUMBER = "The result is no finite, real number"
BAD_SHIFT = "A shift is by less than 0 or by more than 63"


def exactly(function: FunctionType, lists: set[str]) -> Any:
    """`lists`: the names of lists around it that it gets as arrays."""
    vars(function)["exact"] = lists
    return numba.njit(function, nogil=True, boundscheck=True)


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


def _bounded(sign: Any) -> Any:
    def typed(a: Any, b: Any, place: Any) -> Any:
        if not _are_whole(a, b):
            return lambda a, b, place: sign(a, b)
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
def _float_power(a: Any, b: Any, place: Any) -> Any:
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
        return lambda a, b, place: _float_power(a, b, place)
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


def _each(names: str, module: Any = operator) -> list[Any]:
    return [getattr(module, name) for name in names.split()]


_SIGNS = {sign: _bounded(sign) for sign in _each("add sub mul iadd isub imul")}
_SIGNS |= {sign: _shift(sign) for sign in _each("lshift rshift ilshift irshift")}
_SIGNS |= {operator.pow: _power, operator.ipow: _power, operator.invert: _invert}
_NOT_ON_LISTS = [*_SIGNS, *_each("eq ne lt le gt ge")]
_AROUND = ir.Global, ir.FreeVar
_MAY_FAIL = _each("sqrt log log2 log10 log1p exp expm1 acos asin acosh atanh sinh cosh", math)
_CALLS = {(each, 1): _finite(each) for each in _MAY_FAIL}
_CALLS |= {(each, 1): _rounding(each) for each in (int, round, *_each("floor ceil trunc", math))}
_CALLS |= {(round, 2): _round_to, (math.pow, 2): _float_power}


@register_rewrite("before-inference")
class _Checking(Rewrite):  # type: ignore[misc]
    def match(self, code: Any, block: Any, *_: Any) -> bool:
        self._code, self._block = code, block
        self._lists = getattr(code.func_id.func, "exact", None)
        return self._lists is not None and any(map(self._replacement, block.body))

    def apply(self) -> Any:
        body = []
        for step in self._block.body:
            if replacement := self._replacement(step):
                (function, arguments), at = replacement, step.loc
                name, place = (self._block.scope.redefine("$exact", at) for _ in range(2))
                body.append(ir.Assign(ir.Global("exact", function, at), name, at))
                body.append(
                    ir.Assign(ir.Const(f"{Path(at.filename).name}, line {at.line}", at), place, at)
                )
                step.value = ir.Expr.call(name, [*arguments, place], (), at)
            body.append(step)
        self._block.body = body
        return self._block

    def _source(self, value: ir.Var) -> Any:
        return guard(get_definition, self._code, value)

    def _made_by(self, value: ir.Var, *operations: str) -> Any:
        found = self._source(value)
        return found if isinstance(found, ir.Expr) and found.op in operations else None

    def _named(self, value: ir.Var) -> Any:
        """What a variable from around the function holds, or an attribute of one."""
        if attribute := self._made_by(value, "getattr"):
            return getattr(self._named(attribute.value), attribute.attr, None)
        return found.value if isinstance(found := self._source(value), _AROUND) else None

    def _is_a_list(self, value: ir.Var) -> bool:
        """One from around the function, or a slice of one."""
        if item := self._made_by(value, "getitem", "static_getitem"):
            call = self._made_by(item.index if item.op == "getitem" else item.index_var, "call")
            return bool(call) and self._named(call.func) is slice and self._is_a_list(item.value)
        found = self._source(value)
        return isinstance(found, _AROUND) and found.name in (self._lists or ())

    def _replacement(self, step: Any) -> tuple[Any, list[Any]] | None:
        value = step.value if isinstance(step, ir.Assign) else None
        if not isinstance(value, ir.Expr):
            return None
        if value.op == "call" and not (value.kws or value.vararg):
            called, arguments = self._named(value.func), list(value.args)
            if callable(called) and (checked := _CALLS.get((called, len(arguments)))):
                return checked, arguments
            sign = operator.pow if called is pow else None
        elif value.op in ("binop", "inplace_binop", "unary"):
            sign = value.fn
            arguments = [value.value] if value.op == "unary" else [value.lhs, value.rhs]
        else:
            return None
        if sign in _NOT_ON_LISTS and any(map(self._is_a_list, arguments)):
            raise TypingError(
                "A list from outside cannot be joined, repeated or compared", step.loc
            )
        if _SIGNS.get(sign) is _power and self._is_negated(arguments[1]):
            return _float_power, arguments
        return (_SIGNS[sign], arguments) if sign in _SIGNS else None

    def _is_negated(self, value: Any) -> bool:
        """Numba needs one type for `2 ** n`, which in Python is a float only if n is negative."""
        if isinstance(found := self._source(value), ir.Const):
            return isinstance(found.value, int) and found.value < 0
        return bool(sign := self._made_by(value, "unary")) and sign.fn is operator.neg
