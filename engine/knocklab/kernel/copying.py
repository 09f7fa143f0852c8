"""Copies a record. Plain assignment moves it byte by byte, which is slow to compile and to run."""

from collections.abc import Callable
from typing import Any

import numpy as np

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


def _copy_plainly(target: Record, source: Record) -> None:
    if target.dtype != source.dtype:
        raise TypeError("copy_record needs two records of one kind")
    for name in target.dtype.names:
        target[name] = source[name]


def _clear_plainly(target: Record) -> None:
    _copy_plainly(target, np.zeros(1, target.dtype)[0])


clear_record: Callable[[Record], None] = intrinsic(_clear_record, _clear_plainly)
copy_record: Callable[[Record, Record], None] = intrinsic(_copy_record, _copy_plainly)
