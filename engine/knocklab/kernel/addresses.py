"""Calls by address: the one door through which the play loop reaches any strategy.

So a strategy compiles apart from the loop, and only when it plays. An address holds in one
process only, and nothing checks what lies there: `play/players.py` keeps the two sides alike.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from knocklab.kernel.jit import intrinsic
from knocklab.kernel.records import Array, Record


@cache
def address_of(function: Any, *kinds: np.dtype[Any] | None) -> int:
    """Compile a kernel that takes these records, or None in place of one, and gives an integer."""
    dispatcher = function.dispatcher
    from numba import from_dtype, types

    signature = tuple(types.none if kind is None else from_dtype(kind) for kind in kinds)
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature]
    returned = types.unliteral(compiled.signature.return_type)
    if returned != types.int64:
        raise TypeError(f"{function.__qualname__} must return an int64, not {returned}")
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _ask(_context: Any, player: Any, view: Any, stream: Any) -> Any:
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        def field(name: str) -> Any:
            place = cgutils.get_record_member(builder, values[0], player.offset(name), pointer)
            return builder.load(place)

        convention, pointer, kinds = context.call_conv, cgutils.voidptr_t, [types.voidptr] * 4
        kind = convention.get_function_type(types.int64, kinds).as_pointer()
        seen, chance = (builder.bitcast(value, pointer) for value in values[1:])
        seen = builder.select(cgutils.is_null(builder, field("state")), seen, field("state"))
        arguments = seen, field("params"), chance, field("tables")
        choose = builder.bitcast(field("choose"), kind)
        status, action = convention.call_function(builder, choose, types.int64, kinds, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return action

    return types.int64(player, view, stream), generate


def _call_back(_context: Any, address: Any) -> Any:
    from llvmlite import ir
    from numba import types

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), []).as_pointer()
        builder.call(builder.inttoptr(values[0], kind), [])
        return context.get_dummy_value()

    return types.none(address), generate


def _write_at(_context: Any, address: Any, value: Any) -> Any:
    from numba import types

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        place = builder.inttoptr(values[0], values[1].type.as_pointer())
        builder.store_atomic(values[1], place, "monotonic", 8)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), generate


def _bytes_at(_context: Any, address: Any, length: Any) -> Any:
    from numba import types
    from numba.core import cgutils

    kind = types.Array(types.uint8, 1, "C", readonly=True)

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        array, one = context.make_array(kind)(context, builder), cgutils.intp_t(1)
        data = builder.inttoptr(values[0], array.data.type)
        context.populate_array(
            array, data=data, shape=[values[1]], strides=[one], itemsize=one, meminfo=None
        )
        return array._getvalue()

    return kind(address, length), generate


# A PLAYER's action, for a view and with a stream.
ask: Callable[[Record, Record, Record], int] = intrinsic(_ask)
# Calls a C function that takes and returns nothing, such as ctypes makes of one in Python.
call_back: Callable[[int], None] = intrinsic(_call_back)
# Writes an int64 that another process reads meanwhile, so the compiler must not put it off.
write_at: Callable[[int, int], None] = intrinsic(_write_at)
# A table that is too large to copy into a record. Whoever gave the address keeps it alive.
bytes_at: Callable[[int, int], Array] = intrinsic(_bytes_at)
