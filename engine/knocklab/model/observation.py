"""A view as a row of numbers in named parts, for learning. docs/environments.md describes it."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from knocklab.kernel.bits import count
from knocklab.kernel.jit import inline, kernel
from knocklab.kernel.records import Array, names_in, record
from knocklab.model.errors import unknown

Kind = np.dtype[Any]


def number(low: float, high: float) -> Kind:
    """A field for a number that stays within these bounds."""
    return np.dtype(np.float64, metadata={"bounds": (low, high)})


FLAG, ANY_NUMBER = number(0, 1), number(-math.inf, math.inf)


@inline
def place_in(members: int, member: int) -> int:
    """Of a set of one member among the entries of its part, from 0."""
    return count(members & member - 1)


class Part(NamedTuple):
    slice: slice  # of the observation
    shape: tuple[int, ...]
    members: tuple[str, ...]  # of a set: the names along its last axis


def _fields(
    kind: Kind, path: tuple[str, ...] = (), shape: tuple[int, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Kind, tuple[int, ...]]]:
    """Those of a record and of the records in it, each with the shape of all arrays around it."""
    if kind.shape:
        yield from _fields(kind.base, path, shape + kind.shape)
    elif kind.names:
        for name in kind.names:
            yield from _fields(kind[name], (*path, name), shape)
    else:
        yield path, kind, shape


def _bounds(kind: Kind) -> tuple[float, float]:
    if kind.kind == "b" or names_in(kind):
        return 0, 1
    if kind.kind in "iu" and kind.itemsize <= 2:
        return np.iinfo(kind).min, np.iinfo(kind).max
    bounds: tuple[float, float] = dict(kind.metadata or {}).get("bounds", (-math.inf, math.inf))
    return bounds


@kernel
def _spread(sets: Array, numbers: Array, members: Array, found: Array) -> None:
    """`sets` and `numbers` are the same words. One without `members` is a number."""
    for row in range(len(found)):
        entries, at = found[row], 0
        for word in range(len(members)):
            if members[word]:
                bits = sets[row, word] & members[word]
                while bits:
                    entries[at + place_in(members[word], bits & -bits)] = 1
                    bits &= bits - 1
                at += count(members[word])
            else:
                entries[np.uint64(at)] = numbers[row, word]
                at += 1


@dataclass(frozen=True, eq=False)
class Observation:
    """Each field of the record is a part. A set becomes zeros and ones, and a number stays one."""

    kind: Kind
    # Compiled: from an array of views to one of blank records, whose fields are sets or `number`s.
    # Without it the record is the VIEW itself.
    fill: Callable[[Array, Array], None] | None = None

    @cached_property
    def parts(self) -> dict[str, Part]:
        parts, end = {}, 0
        for path, kind, shape in _fields(self.kind):
            members = tuple(name for _, name in sorted((names_in(kind) or {}).items()))
            shape += (len(members),) * bool(members)
            start, end = end, end + math.prod(shape)
            parts[".".join(path)] = Part(slice(start, end), shape, members)
        return parts

    @cached_property
    def bounds(self) -> Array:
        """The least value of each entry, and the most."""
        sizes = [math.prod(part.shape) for part in self.parts.values()]
        by_part = np.array([_bounds(kind) for _, kind, _ in _fields(self.kind)], np.float32)
        return by_part.repeat(sizes, axis=0).T

    @cached_property
    def _words(self) -> tuple[Kind, Array]:
        """The record with eight bytes for each value, and for each value the bits it may have."""
        fields, members = {}, []
        for path, kind, shape in _fields(self.kind):
            bits = sum(1 << bit for bit in names_in(kind) or ())
            fields[".".join(path)] = np.int64 if bits else np.float64, shape
            members += [bits] * math.prod(shape)
        return record(**fields), np.array(members, np.uint64).view(np.int64)

    def of(self, views: Array) -> Array:
        """A new array, with a row for each view."""
        kind, members = self._words
        filled = np.zeros(len(views), kind)
        if self.fill:
            self.fill(views, filled)
        else:
            for name in self.parts:
                filled[name] = reduce(lambda outer, key: outer[key], name.split("."), views)
        words = np.ndarray((len(views), len(members)), np.int64, filled)
        found = np.zeros((len(views), self.bounds.shape[1]), np.float32)
        _spread(words, words.view(np.float64), members, found)
        return found


@dataclass(frozen=True)
class Layout:
    """What the entries of a game's observation and of its action mask stand for."""

    parts: Mapping[str, Part]
    actions: tuple[str, ...]  # their names, by number
    numbers: Mapping[str, int] = field(repr=False)  # the reverse

    def split(self, observation: Array) -> dict[str, Array]:
        """The parts of an observation, or of an array of them, each in its shape."""
        rows = observation.shape[:-1]
        return {
            name: observation[..., part.slice].reshape(rows + part.shape)
            for name, part in self.parts.items()
        }

    def mask(self, legal: Iterable[str] | str) -> Array:
        """The action mask for these names, which may be one text with commas."""
        mask = np.zeros(len(self.actions), np.int8)
        for name in legal.split(",") if isinstance(legal, str) else legal:
            if name not in self.numbers:
                raise unknown("action", name, self.actions)
            mask[self.numbers[name]] = 1
        return mask
