"""Turns a formula's steps into machine code, in some hundredths of a second and without Numba.

Numba has compiled the game's facts once. Their LLVM code is inlined here where a step names them.
Every operation is defined for all numbers, so both arms of an `if` are simply worked out.
"""

import math
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numba
from llvmlite import binding as llvm, ir
from numba.core.compiler_lock import global_compiler_lock

from knocklab.kernel.interface import FactReading, Rules
from knocklab.kernel.jit import kernel_for
from knocklab.kernel.records import Record
from knocklab.kernel.steps import FACT, GIVEN, IF, INDEX, LARGEST, NUMBER, PARAMETER, Program, Step

REMEMBERED = 256
WHOLE, REAL, POINTER = ir.IntType(64), ir.DoubleType(), ir.PointerType()
ZERO, ONE = REAL(0.0), REAL(1.0)

_compiling = threading.Lock()


@cache
def _facts_code(rules: Rules, facts: FactReading) -> tuple[bytes, str]:
    """The bitcode of the function that reads any fact, and its name."""

    def read_fact(number: int, view: Record, action: int, given: int) -> int:
        return facts.read(number, view, action, given)

    dispatcher: Any = kernel_for(rules, read_fact)
    signature = numba.int64, numba.from_dtype(rules.VIEW), numba.int64, numba.int64
    with global_compiler_lock:
        dispatcher.dispatcher.compile(signature)
        compiled = dispatcher.dispatcher.overloads[signature]
        return (
            compiled.library._get_module_for_linking().as_bitcode(),
            compiled.fndesc.llvm_func_name,
        )


class _Writer:
    """Writes `score(view, parameters, actions, count, scores)`, where count is at least 1.

    It returns what a fact has raised, or null.
    """

    def __init__(self, module: ir.Module, read_fact: str) -> None:
        kind = ir.FunctionType(ir.IntType(32), [POINTER, POINTER, WHOLE, POINTER, WHOLE, WHOLE])
        self._module, self._read_fact = module, ir.Function(module, kind, read_fact)
        kind = ir.FunctionType(POINTER, [POINTER, POINTER, POINTER, WHOLE, POINTER])
        self._function = ir.Function(module, kind, "score")
        self._function.args[-1].add_attribute("noalias")  # so the view is read once for all
        self._ir = ir.IRBuilder(self._function.append_basic_block())
        self._returned, self._raised = self._ir.alloca(WHOLE), self._ir.alloca(POINTER)

    def write(self, program: Program) -> None:
        code, (_, _, actions, count, scores) = self._ir, self._function.args
        values: dict[int, Any] = {}
        reaches: list[float] = []
        for step in program.steps:
            reaches.append(_reach(step, [min(reaches[place], LARGEST) for place in step.inputs]))

        def work_out(of_action: bool, action: Any) -> None:
            for place, step in enumerate(program.steps):
                if step.of_action == of_action:
                    value = self._value(step, [values[each] for each in step.inputs], action)
                    values[place] = self._bounded(value) if reaches[place] > LARGEST else value

        work_out(False, WHOLE(0))
        before, loop, end = code.block, code.append_basic_block(), code.append_basic_block()
        code.branch(loop)
        code.position_at_end(loop)
        index = code.phi(WHOLE)
        work_out(True, code.load(code.gep(actions, [index], source_etype=WHOLE), typ=WHOLE))
        code.store(values[program.answer], code.gep(scores, [index], source_etype=REAL))
        index.add_incoming(WHOLE(0), before)
        index.add_incoming(following := code.add(index, WHOLE(1)), code.block)
        code.cbranch(code.icmp_signed("<", following, count), loop, end)
        code.position_at_end(end)
        code.ret(POINTER(None))

    def _value(self, step: Step, inputs: list[Any], action: Any) -> Any:
        code, (view, parameters, *_), operation = self._ir, self._function.args, step.operation
        if operation == NUMBER:
            return REAL(step.value)
        if operation == PARAMETER:
            return code.load(code.gep(parameters, [WHOLE(step.value)], source_etype=REAL), typ=REAL)
        if operation in (GIVEN, FACT):
            given = inputs[0] if inputs else WHOLE(0)
            arguments = [self._returned, self._raised, WHOLE(step.value), view, action, given]
            status = code.call(self._read_fact, arguments)
            with code.if_then(code.icmp_signed(">", status, status.type(0)), likely=False):
                code.ret(code.load(self._raised))
            found = code.load(self._returned)
            return found if operation == GIVEN else code.sitofp(found, REAL)
        if operation == IF:
            return self._where(inputs[0], "!=", ZERO, *inputs[1:])
        if operation == INDEX:
            return self._item(*inputs)
        a, b = inputs
        if operation in ("<", "<=", "==", "!="):
            return self._where(a, operation, b, ONE, ZERO)
        if operation in ("+", "-", "*"):
            return {"+": code.fadd, "-": code.fsub, "*": code.fmul}[operation](a, b)
        if operation == "**":
            power = self._call("llvm.pow", a, b)
            undefined = code.and_(code.fcmp_ordered("==", a, ZERO), code.fcmp_ordered("<", b, ZERO))
            return code.select(undefined, ZERO, self._where(power, "==", power, power, ZERO))
        divide: Callable[..., Any] = {"/": code.fdiv, "//": self._quotient, "%": self._remainder}[
            operation
        ]
        return self._where(b, "!=", ZERO, divide(a, b), ZERO)

    def _where(self, a: Any, sign: str, b: Any, then: Any, otherwise: Any) -> Any:
        return self._ir.select(self._ir.fcmp_ordered(sign, a, b), then, otherwise)

    def _call(self, name: str, *arguments: Any) -> Any:
        kind = ir.FunctionType(REAL, [REAL] * len(arguments))
        return self._ir.call(self._module.declare_intrinsic(name, [REAL], kind), arguments)

    def _bounded(self, number: Any) -> Any:
        for sign, bound in (("<", REAL(LARGEST)), (">", REAL(-LARGEST))):
            number = self._where(number, sign, bound, number, bound)
        return number

    def _remainder(self, a: Any, b: Any) -> Any:
        """As in Python, it has the sign of `b`."""
        rest = self._ir.frem(a, b)
        signed = self._where(b, "<", ZERO, self._ir.fneg(rest), rest)
        return self._where(signed, "<", ZERO, self._ir.fadd(rest, b), rest)

    def _quotient(self, a: Any, b: Any) -> Any:
        """As in Python, it agrees with the remainder: 1 // 0.1 is 9."""
        nearly = self._ir.fdiv(self._ir.fsub(a, self._remainder(a, b)), b)
        return self._call("llvm.rint", nearly)

    def _item(self, index: Any, *items: Any) -> Any:
        """As in Python, but an index past either end gives the item at that end."""
        code = self._ir
        index = self._call("llvm.floor", index)
        index = self._where(index, "<", ZERO, code.fadd(index, REAL(len(items))), index)
        found = items[0]
        for place, item in enumerate(items[1:], 1):
            found = self._where(index, ">=", REAL(place), item, found)
        return found


def _reach(step: Step, inputs: list[float]) -> float:
    """How large its value can get: most steps need no check for overflow."""
    if step.operation in ("/", "//", "**"):
        return math.inf
    if step.operation in ("+", "-", "*"):
        return math.prod(inputs) if step.operation == "*" else sum(inputs)
    return abs(step.value) if step.operation == NUMBER else max([2.0**63, *inputs])


def _new_target() -> Any:
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), jit=True
    )


_compiling_target = cache(_new_target)  # one for all: its first use builds large tables


def _run(passes: Any, module: Any, builder: Any) -> None:
    """Frees the passes too. llvmlite 0.50 never does: an empty `_dispose` hides the real one."""
    passes.run(module, builder)
    llvm.NewPassManager._dispose(passes)
    passes.detach()


def _optimise(module: Any) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False
    # Inlining comes first, or the facts that it does not name would be optimised too.
    first = llvm.create_new_module_pass_manager()
    first.add_always_inliner_pass()
    first.add_global_dead_code_eliminate_pass()
    _run(first, module, llvm.create_pass_builder(_compiling_target(), tuning))
    builder = llvm.create_pass_builder(_compiling_target(), tuning)
    _run(builder.getModulePassManager(), module, builder)


def _object_code(rules: Rules, facts: FactReading, program: Program) -> bytes:
    bitcode, read_fact = _facts_code(rules, facts)
    _Writer(written := ir.Module(), read_fact).write(program)
    with (
        _compiling,
        llvm.create_context() as context,
        llvm.parse_bitcode(bitcode, context) as module,
        llvm.parse_assembly(str(written), context) as own,
    ):
        own.triple, own.data_layout = module.triple, module.data_layout
        module.link_in(own)
        module.get_function(read_fact).add_function_attribute("alwaysinline")
        for each in (*module.functions, *module.global_variables):
            if not each.is_declaration and each.name != "score":
                each.linkage = "internal"
        _optimise(module)
        return bytes(_compiling_target().emit_object(module))


@lru_cache(REMEMBERED)
def compiled(rules: Rules, facts: FactReading, program: Program) -> tuple[int, Any]:
    """The address of its `score`, and an object that must live for as long as that is called."""
    code = _object_code(rules, facts, program)
    # This engine only loads. One that compiled would keep a megabyte of the compiler's state.
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _new_target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine.get_function_address("score"), engine
