"""Compiles a user's game so that each fault raises a `GameError` that names its line.

Numba has no lines at run time. So each way out of a function is given its line while it compiles.
"""

import operator
import sys
from typing import Any

import numba
from llvmlite import ir as llvm
from numba.core import callconv, cgutils, compiler, ir, lowering, typed_passes, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import register_pass

from knocklab.kernel.cache import PLUGIN
from knocklab.kernel.jit import Compiled
from knocklab.kernel.records import FIRST_GAME_SLOT
from knocklab.kit import note, note_for_table
from knocklab.plugins.compile_errors import in_plain_words
from knocklab.plugins.faults import (
    DEMANDS,
    NOTED,
    TOO_LONG,
    Bounds,
    GameError,
    Place,
    expected_of,
    no_bucket,
    refuse_outside_influence,
)
from knocklab.plugins.source import SOURCES

MAX_REPEATS = 10_000_000  # of a `while` loop, which Cancel could not break off
WHOLE = llvm.IntType(64)

_SHIFTS = operator.lshift, operator.rshift, operator.ilshift, operator.irshift
_SHIFT = Bounds(0, 63, "A shift must be by 0 to 63 bits.")
_DEPTH = Bounds(0, 2000, "This function calls itself more than 2,000 deep.")
_INDEX = "An index is out of range."


def options(function: Any) -> dict[str, Any]:
    model = "python" if Place.of(function).file else "numpy"
    return {"pipeline_class": _Compiler, "boundscheck": True, "error_model": model}


class _Lower(lowering.Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        self._function = self.func_ir.func_id.func
        self._is_users = bool(Place.of(self._function).file)
        self._counters = [(it, cgutils.alloca_once(self.builder, WHOLE)) for it in self._whiles()]

    def _whiles(self) -> list[Any]:
        """Of a kernel of Knocklab's, only the innermost: those play one round."""
        loops = [
            loop
            for loop in compute_cfg_from_blocks(self.blocks).loops().values()
            if not any(self.blocks[loop.header].find_exprs("iternext"))
        ]
        return [it for it in loops if self._is_users or not any(o.body < it.body for o in loops)]

    def _place(self, line: int | None = None) -> Place:
        if self._is_users:
            return Place.of(self._function, line or self.loc.line)
        named = self._function.__module__ + self._function.__qualname__
        package = next(it for it in SOURCES.copy() if it in named)
        return Place.of(sys.modules[f"{package}.rules"].to_act)

    def _require(self, number: Any, bounds: Bounds, line: int | None = None) -> None:
        code = self.builder
        above = code.sub(number, WHOLE(bounds.low))
        with cgutils.if_unlikely(code, code.icmp_unsigned(">", above, WHOLE(bounds.width))):
            self.call_conv.return_user_exc(code, GameError, (self._place(line), bounds.cause, True))

    def _require_of(self, variable: ir.Var, bounds: Bounds) -> None:
        if not isinstance(kind := self.typeof(variable.name), types.Integer | types.Boolean):
            raise GameError(self._place(), f"{bounds.cause} This can be a {kind}.")
        number = self.context.cast(self.builder, self.loadvar(variable.name), kind, types.int64)
        self._require(number, bounds)

    def _count_repeats(self, block: ir.Block) -> None:
        for loop, counter in self._counters:
            if any(block is self.blocks[it] for it in loop.entries):
                self.builder.store(WHOLE(0), counter)
            if block is self.blocks[loop.header]:
                self.builder.store(
                    repeats := self.builder.add(self.builder.load(counter), WHOLE(1)), counter
                )
                lines = (step.loc.line for it in loop.body for step in self.blocks[it].body)
                cause = f"This loop has not ended after {MAX_REPEATS:,} repeats."
                bounds = Bounds(0, MAX_REPEATS, cause if self._is_users else TOO_LONG)
                self._require(repeats, bounds, min(it for it in lines if it and it > 0))

    def pre_block(self, block: ir.Block) -> None:
        super().pre_block(block)
        self._count_repeats(block)

    def _origin(self, variable: ir.Var) -> Any:
        """What was assigned to it, if only one thing was."""
        try:
            return self.func_ir.get_definition(variable)
        except KeyError:
            return None

    def _callee(self, call: ir.Expr) -> Any:
        return getattr(self._origin(call.func), "value", None)

    def _slot_bounds(self, slot: ir.Var) -> Bounds:
        """Those of the measure whose slot is a term of this sum."""
        package = self._function.__module__.partition(".")[0]
        slots = getattr(sys.modules.get(f"{package}.measures"), "SLOTS", None)
        measures, terms = {it.slot: it for it in slots.measures} if slots else {}, [slot]
        while terms:
            origin = self._origin(terms.pop())
            if isinstance(origin, ir.Expr) and origin.op == "binop":
                terms += [origin.rhs, origin.lhs] if origin.fn is operator.add else [origin.lhs]
            elif type(value := getattr(origin, "value", None)) is int and value in measures:
                it = measures[value]
                return Bounds(it.slot, it.slot + it.buckets[-1], no_bucket(it))
        end = max((it.slot + it.buckets[-1] for it in measures.values()), default=FIRST_GAME_SLOT)
        return Bounds(FIRST_GAME_SLOT, end, no_bucket(None))

    def _check_operands(self, step: ir.Expr) -> None:
        if step.op in ("binop", "inplace_binop") and step.fn in _SHIFTS:
            if isinstance(self.typeof(step.rhs.name), types.Integer):
                self._require_of(step.rhs, _SHIFT)
        elif step.op == "cast" and isinstance(result := expected_of(self._function), Bounds):
            self._require_of(step.value, result)
        elif step.op == "call" and isinstance(callee := self._callee(step), Compiled):
            names = callee.plain.__code__.co_varnames[len(step.args) :]
            given = [*step.args, *(dict(step.kws)[it] for it in names if it in dict(step.kws))]
            if callee in DEMANDS:
                self._require_of(given[DEMANDS[callee][0]], DEMANDS[callee][1])
            if callee in (note, note_for_table):
                self._require_of(given[-2], self._slot_bounds(given[-2]))
                self._require_of(given[-1], NOTED)

    def _cause(self, inst: ir.Inst, step: ir.Expr | None) -> str:
        """Of an exception in this instruction. Nothing, if that names its own line."""
        if isinstance(inst, ir.SetItem | ir.StaticSetItem) or (step and "getitem" in step.op):
            return _INDEX if self._is_users else f"{_INDEX} A round may be too long."
        if not self._is_users or isinstance(inst, ir.Return):
            return ""
        if isinstance(inst, ir.StaticRaise | ir.DynamicRaise):
            said = "".join(f": {it}" for it in inst.exc_args or () if isinstance(it, str))
            return f"It raised {getattr(inst.exc_class, '__name__', 'an error')}{said.rstrip('.')}."
        if step and "binop" in step.op and self.typeof(step.lhs.name) in types.number_domain:
            return "Division by zero."
        if step and step.op == "call":
            callee = getattr(self.typeof(step.func.name), "dispatcher", None)
            if callee and callee.py_func.__module__.startswith(PLUGIN):
                return ""
        return "This line raised an exception."

    def lower_inst(self, inst: ir.Inst) -> None:
        step = inst.value if isinstance(inst, ir.Assign) else None
        step, code = step if isinstance(step, ir.Expr) else None, self.builder
        if step and self._is_users:
            self._check_operands(step)

        def leave(_: Any) -> Any:
            self.call_conv.set_static_user_exc(code, GameError, (self._place(), cause, True))
            return llvm.IRBuilder.ret(code, callconv.RETCODE_USEREXC)

        if cause := self._cause(inst, step):
            code.ret = leave  # the instruction returns from the function only to raise
        super().lower_inst(inst)
        code.__dict__.pop("ret", None)

    def _lower_call_RecursiveCall(self, *call: Any) -> Any:  # noqa: N802
        """Endless recursion would crash the process. All threads share the count of open calls."""
        code = self.builder
        depth = cgutils.add_global_variable(
            self.module, WHOLE, self.module.get_unique_name("depth")
        )
        depth.linkage, depth.initializer = "internal", WHOLE(0)

        def leave(status: Any) -> Any:
            code.atomic_rmw("sub", depth, WHOLE(1), "monotonic")
            return llvm.IRBuilder.ret(code, status)

        code.ret = leave
        self._require(code.atomic_rmw("add", depth, WHOLE(1), "monotonic"), _DEPTH)
        result = super()._lower_call_RecursiveCall(*call)
        code.atomic_rmw("sub", depth, WHOLE(1), "monotonic")
        return result


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "guarded_lowering"
    lowering_class = _Lower


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        [pipeline] = super().define_pipelines()
        pipeline.passes = [
            (_Lowering if kind is typed_passes.NativeLowering else kind, words)
            for kind, words in pipeline.passes
        ]
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        if not Place.of(function).file:
            return super().compile_extra(function)
        refuse_outside_influence(function)
        if (result := expected_of(function)) is not None:
            is_number = isinstance(result, Bounds)
            self.state.return_type = types.int64 if is_number else numba.from_dtype(result)
        try:
            return super().compile_extra(function)
        except GameError:
            raise
        except Exception as error:  # Numba's own faults are not all NumbaErrors
            # No NumbaError either, so the compiling of its callers lets it through.
            raise in_plain_words(function, error, self.state.args) from None
