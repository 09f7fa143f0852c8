"""NumPy's records and arrays as compiled code sees them, for a game that runs as plain Python."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from knocklab.plugins.compile_errors import no_field


def wrapped(value: Any) -> Any:
    """Small integers become Python's, since compiled code works them out in 64 bits."""
    if isinstance(value, np.void):
        return _record_class(value.dtype)(value)
    if isinstance(value, np.ndarray):
        return value.view(_Array)
    if isinstance(value, np.generic) and not isinstance(value, np.uint64):
        return value.item()
    return value


def unwrapped(value: Any) -> Any:
    if isinstance(value, _Record):
        return value._record
    return value.view(np.ndarray) if isinstance(value, _Array) else value


def _fitted(value: Any, kind: np.dtype[Any]) -> Any:
    """Compiled code would store another number in silence."""
    if kind.kind not in "iu" or not isinstance(value, int | float | np.number):
        return unwrapped(value)
    bits = 8 * kind.itemsize
    low, whole = -(kind.kind == "i") << bits - 1, int(value)
    fitted = (whole - low) % 2**bits + low
    if whole != value or (fitted != whole and bits < 64):
        raise OverflowError(f"{value} does not fit a field of {kind}")
    return fitted


class _Array(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        return wrapped(super().__getitem__(int(index) if isinstance(index, bool) else index))

    def __setitem__(self, index: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError("A round must not change a global array. Keep it in STATE")
        place = int(index) if isinstance(index, bool) else index
        super().__setitem__(place, _fitted(value, self.dtype))

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        return wrapped(array if array.ndim else array.view(np.ndarray)[()])

    def __repr__(self) -> str:
        return repr(list(self))


class _Record:
    _record: np.void

    def __init__(self, record: np.void) -> None:
        vars(self).update(_record=record)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._record.dtype

    def __getitem__(self, name: str) -> Any:
        return wrapped(self._record[name])

    def __setitem__(self, name: str, value: Any) -> None:
        if name not in (self.dtype.fields or ()):
            self.__getattr__(name)
        self._record[name] = _fitted(value, self.dtype[name])

    __setattr__ = __setitem__

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(no_field(name, self.dtype.names or ()))

    def __repr__(self) -> str:
        return f"record({', '.join(f'{it}={self[it]!r}' for it in self.dtype.names or ())})"


@cache
def _record_class(kind: np.dtype[Any]) -> type[_Record]:
    """With a property for each field, which a debugger lists."""

    def reader(name: str) -> Callable[[_Record], Any]:
        if kind[name] == np.int64:  # most reads, so it takes the shortest way
            return lambda self: int(self._record[name])
        return lambda self: wrapped(self._record[name])

    return type("Record", (_Record,), {it: property(reader(it)) for it in kind.names or ()})


class _NumPy(ModuleType):
    """Stands in for `np`, so that the arrays that a function makes are like those that it gets."""

    def __getattr__(self, name: str) -> Any:
        found = getattr(np, name)
        if not callable(found) or isinstance(found, type):
            return found
        return lambda *arguments, **keys: wrapped(found(*arguments, **keys))


def as_global(value: Any) -> Any:
    """Compiled code has a copy of a global, which it cannot change."""
    if value is np:
        return _NumPy("numpy")
    if isinstance(value := wrapped(value), _Array):
        value.flags.writeable = False
    return value
