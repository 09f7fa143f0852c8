"""Copies a record. Plain assignment moves it byte by byte, which is slow to compile and to run."""

from collections.abc import Callable
from typing import Any

from knocklab.kernel.jit import intrinsic
from knocklab.kernel.records import Record


def _copy_record(_context: Any, target: Any, source: Any) -> Any:
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, *arguments, context.get_constant(types.intp, target.size), 1)
        return context.get_dummy_value()

    return (types.none(target, source), generate) if target == source else None


def _clear_record(_context: Any, target: Any) -> Any:
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        cgutils.memset(builder, arguments[0], context.get_constant(types.intp, target.size), 0)
        return context.get_dummy_value()

    return types.none(target), generate


clear_record: Callable[[Record], None] = intrinsic(_clear_record)
copy_record: Callable[[Record, Record], None] = intrinsic(_copy_record)  # target, source
