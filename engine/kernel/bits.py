"""Sets as bits of an int64. The sign bit stays clear, so shifts and comparisons are plain."""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.extending import intrinsic

from engine.kernel.jit import inline


def _instruction(emit: Callable[[Any, Any, Any], Any]) -> Callable[[int], int]:
    """Wrap one LLVM instruction on an int64. The result is callable from compiled code only."""

    def typed(_context: Any, _bits: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            zero_is_undefined = context.get_constant(types.boolean, False)
            return emit(builder, arguments[0], zero_is_undefined)

        return types.int64(types.int64), generate

    return cast(Callable[[int], int], intrinsic(typed))


count = _instruction(lambda builder, bits, _: builder.ctpop(bits))
lowest = _instruction(lambda builder, bits, flag: builder.cttz(bits, flag))
_leading_zeros = _instruction(lambda builder, bits, flag: builder.ctlz(bits, flag))


@inline
def highest(bits: int) -> int:
    return 63 - _leading_zeros(bits)


@inline
def nth(bits: int, skip: int) -> int:
    """The member that has `skip` members below it."""
    # The first steps take no branch: `skip` is mostly small and random, so unpredictable.
    bits &= bits - (skip > 0)
    bits &= bits - (skip > 1)
    bits &= bits - (skip > 2)
    while skip > 3:
        bits &= bits - 1
        skip -= 1
    return lowest(bits)
