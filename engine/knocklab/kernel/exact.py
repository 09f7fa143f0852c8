"""Compiles a user's function so that its arithmetic is Python's, or stops and names the line.

Numba's integers wrap around, `2 ** -1` is 0 there, and `math.sqrt(-1)` gives nan in silence. So a
rewrite of Numba's intermediate code sends each such operation through a function that checks it.
"""

import operator
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import ir
from numba.core.analysis import compute_use_defs
from numba.core.errors import TypingError
from numba.core.ir_utils import get_definition, guard
from numba.core.rewrites import Rewrite, register_rewrite

from knocklab.kernel.exact_arithmetic import CALLS, NOT_ON_LISTS, SIGNS, check_is_set, float_power

_AROUND = ir.Global, ir.FreeVar


def exactly(function: FunctionType, lists: set[str]) -> Any:
    """`lists`: the names of lists around it that it gets as arrays."""
    vars(function)["exact"] = lists
    return numba.njit(function, nogil=True, boundscheck=True)


def _call(block: Any, function: Any, arguments: list[Any], at: Any) -> tuple[list[Any], Any]:
    """The steps that lead up to a call of a stand-in, and the call."""
    name, place = (block.scope.redefine("$exact", at) for _ in range(2))
    values = (
        ir.Global("exact", function, at),
        ir.Const(f"{Path(at.filename).name}, line {at.line}", at),
    )
    steps = [ir.Assign(value, to, at) for value, to in zip(values, (name, place), strict=True)]
    return steps, ir.Expr.call(name, [*arguments, place], (), at)


def _maybe_unset(blocks: dict[int, Any]) -> set[str]:
    """The variables that some path from the start reads before it sets them."""
    names, before = compute_use_defs(blocks), None
    needed = {label: set[str]() for label in blocks}
    while before != needed:
        before = dict(needed)
        for label, block in blocks.items():
            later = set[str]().union(*(needed[each] for each in block.terminator.get_targets()))
            needed[label] = names.usemap[label] | later - names.defmap[label]
    return needed[min(blocks)]


def _watch_unset_variables(blocks: dict[int, Any]) -> None:
    """Numba reads 0 where Python raises UnboundLocalError. So each doubtful one gets a flag."""
    first = blocks[min(blocks)]
    flags = {name: first.scope.redefine("is_set", first.loc) for name in _maybe_unset(blocks)}
    for block in blocks.values() if flags else ():
        body = [
            ir.Assign(ir.Const(False, it.loc), it, it.loc)
            for it in flags.values()
            if block is first
        ]
        for step in block.body:
            target, at = step.target.name if isinstance(step, ir.Assign) else "", step.loc
            names = [each.name for each in step.list_vars()]
            for name in (it for it in flags if names.count(it) > (it == target)):
                steps, call = _call(block, check_is_set, [flags[name]], at)
                body += [*steps, ir.Assign(call, block.scope.redefine("$exact", at), at)]
            body.append(step)
            if target in flags:
                body.append(ir.Assign(ir.Const(True, at), flags[target], at))
        block.body = body


@register_rewrite("before-inference")
class _Checking(Rewrite):  # type: ignore[misc]
    def match(self, code: Any, block: Any, *_: Any) -> bool:
        is_new, self._code, self._block = code is not getattr(self, "_code", None), code, block
        self._lists = getattr(code.func_id.func, "exact", None)
        if is_new and self._lists is not None:
            _watch_unset_variables(code.blocks)
        return self._lists is not None and any(map(self._replacement, block.body))

    def apply(self) -> Any:
        body = []
        for step in self._block.body:
            if replacement := self._replacement(step):
                steps, step.value = _call(self._block, *replacement, step.loc)
                body += steps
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
            if callable(called) and (checked := CALLS.get((called, len(arguments)))):
                return checked, arguments
            sign = operator.pow if called is pow else None
        elif value.op in ("binop", "inplace_binop", "unary"):
            sign = value.fn
            arguments = [value.value] if value.op == "unary" else [value.lhs, value.rhs]
        else:
            return None
        if sign in NOT_ON_LISTS and any(map(self._is_a_list, arguments)):
            raise TypingError(
                "A list defined outside the function cannot be joined, repeated or compared",
                step.loc,
            )
        if sign in (operator.pow, operator.ipow) and self._is_negated(arguments[1]):
            return float_power, arguments
        return (SIGNS[sign], arguments) if sign in SIGNS else None

    def _is_negated(self, value: Any) -> bool:
        """Numba needs one type for `2 ** n`, which in Python is a float only if n is negative."""
        if isinstance(found := self._source(value), ir.Const):
            return isinstance(found.value, int) and found.value < 0
        return bool(sign := self._made_by(value, "unary")) and sign.fn is operator.neg
