"""Sets as bits of an int64. The sign bit stays clear, so shifts and comparisons are plain."""

from collections.abc import Callable
from typing import Any

from knocklab.kernel.jit import inline, intrinsic


def _instruction(emit: Callable[[Any, Any, Any], Any], plain: Callable[[int], int]) -> Any:
    """One LLVM instruction on an int64."""

    def typed(_context: Any, _bits: Any) -> Any:
        from numba import types

        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            zero_is_undefined = context.get_constant(types.boolean, False)
            return emit(builder, arguments[0], zero_is_undefined)

        return types.int64(types.int64), generate

    return intrinsic(typed, lambda bits: plain(int(bits) % 2**64))


OfBits = Callable[[int], int]
count: OfBits = _instruction(lambda builder, bits, _: builder.ctpop(bits), int.bit_count)
lowest: OfBits = _instruction(
    lambda builder, bits, flag: builder.cttz(bits, flag),
    lambda bits: (bits & -bits).bit_length() - 1,
)
_leading_zeros: OfBits = _instruction(
    lambda builder, bits, flag: builder.ctlz(bits, flag), lambda bits: 64 - bits.bit_length()
)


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


def _nth_by_deposit(_context: Any, _bits: Any, _skip: Any) -> Any:
    from llvmlite import ir
    from numba import types
    from numba.core.cgutils import false_bit, get_or_insert_function

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if "+bmi2" not in context.codegen().magic_tuple()[2].split(","):
            return context.compile_internal(builder, lambda a, b: nth(a, b), signature, arguments)
        (bits, skip), word = arguments, ir.IntType(64)
        kind = ir.FunctionType(word, [word, word])
        deposit = get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.cttz(builder.call(deposit, [builder.shl(word(1), skip), bits]), false_bit)

    return types.int64(types.int64, types.int64), generate


# `nth` for large sets: its loop is their dearest step, and x86 needs none.
quick_nth: Callable[[int, int], int] = intrinsic(_nth_by_deposit)
