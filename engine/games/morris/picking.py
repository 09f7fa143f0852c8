"""`bits.nth` for large sets. Its loop is random play's dearest step, and x86 needs none."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from engine.kernel.bits import lowest, nth
from engine.kernel.jit import inline


def _pdep(_context: Any, _source: Any, _mask: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        kind = ir.FunctionType(word, [word, word])
        instruction = get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.call(instruction, arguments)

    return types.int64(types.int64, types.int64), generate


_deposit: Callable[[int, int], int] = intrinsic(_pdep)


@inline
def _nth_by_deposit(bits: int, skip: int) -> int:
    return lowest(_deposit(1 << skip, bits))


_, _, _FEATURES = cpu_target.target_context.codegen().magic_tuple()
quick_nth = _nth_by_deposit if "+bmi2" in _FEATURES.split(",") else nth
