"""A record as a flat row of named numbers, so that two of them can be compared."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from knocklab.kernel.records import STREAM, Record, names_in


class Cell(NamedTuple):
    name: str  # like "seen.taken[1]"
    field: str  # like "seen.taken"
    offset: int
    kind: np.dtype[Any]
    is_set: bool
    is_stream: bool


def _cells(kind: np.dtype[Any], name: str, field: str, offset: int) -> Iterator[Cell]:
    if kind.shape:
        for count, place in enumerate(np.ndindex(kind.shape)):
            at = offset + count * kind.base.itemsize
            yield from _cells(kind.base, f"{name}{list(place)}", field, at)
    elif kind == STREAM:
        yield Cell(name[1:], field[1:], offset, kind[0], False, True)
    elif kind.fields:
        for each, (inner, at, *_) in kind.fields.items():
            yield from _cells(inner, f"{name}.{each}", f"{field}.{each}", offset + at)
    else:
        yield Cell(name[1:], field[1:], offset, kind, bool(names_in(kind)), False)


def _code(kind: np.dtype[Any]) -> str:
    """Floats count by their bits, so that NaN equals itself."""
    code = {1: "b", 2: "h", 4: "i", 8: "q"}.get(kind.itemsize, f"{kind.itemsize}s")
    return code.upper() if kind.kind == "u" else code


class Layout:
    def __init__(self, kind: np.dtype[Any]) -> None:
        self.cells = list(_cells(kind, "", "", 0))
        self._kind, form, end = kind, "=", 0
        for cell in self.cells:
            form += f"{cell.offset - end}x{_code(cell.kind)}"
            end = cell.offset + cell.kind.itemsize
        self._struct = struct.Struct(f"{form}{kind.itemsize - end}x")

    def read(self, record: Record) -> tuple[Any, ...]:
        return self._struct.unpack(record.tobytes())

    def record(self, values: Sequence[Any]) -> Record:
        return np.frombuffer(bytearray(self._struct.pack(*values)), self._kind)[0]

    def place_in(self, whole: Record, part: Record, offset: int) -> int | None:
        """Which cell of a record lies at this offset of `part`, if that is inside the record."""
        at = _address(part) + offset - _address(whole)
        return next((place for place, it in enumerate(self.cells) if it.offset == at), None)


def _address(record: Record) -> int:
    return int(np.frombuffer(record, np.uint8).ctypes.data)


def differing(one: Sequence[Any], other: Sequence[Any]) -> list[int]:
    return [] if one == other else [at for at, it in enumerate(one) if it != other[at]]
