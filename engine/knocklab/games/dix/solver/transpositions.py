"""The solver's transposition table, of a fixed size.

An entry holds bounds for a whole family of layouts: those with its `key` that agree with its
`planes` on the `decisive` cards. This is partition search (Ginsberg, 1996).
"""

import numpy as np

from knocklab.kernel.streams import fork
from knocklab.kit import Record, inline, record

ENTRIES = 1 << 18
BUCKETS = 1 << 18
KEY_WORDS = 2
PLANES = 3
OPEN = -1  # in place of a value: not settled yet
UNBOUNDED = 1 << 14

ENTRY = record(
    key=(np.int64, KEY_WORDS),
    planes=(np.int64, PLANES),
    decisive=np.int64,
    older=np.int32,  # the next entry of its bucket; entry 0 is never used and ends the chain
    low=np.int16,
    high=np.int16,
    terms=np.int16,
    lead=np.int16,
)
TABLE = record(entries=(ENTRY, ENTRIES), newest=(np.int32, BUCKETS), used=np.int64)


@inline
def clear(table: Record) -> None:
    if table.used:
        for bucket in range(BUCKETS):
            table.newest[bucket] = 0
        table.used = 0


@inline
def _covers(entry: Record, layout: Record) -> bool:
    differences = 0
    for plane in range(PLANES):
        differences |= entry.planes[plane] ^ layout.planes[plane]
    differences &= entry.decisive
    for word in range(KEY_WORDS):
        differences |= entry.key[word] ^ layout.key[word]
    return bool(differences == 0 and entry.terms == layout.terms)


@inline
def look_up(table: Record, layout: Record) -> tuple[int, int]:
    """A bound that settles the layout's `need`, with its decisive cards; or OPEN."""
    layout.bucket = fork(fork(layout.key[0], layout.terms), layout.key[1]) & BUCKETS - 1
    index = table.newest[layout.bucket]
    while index:
        entry = table.entries[np.uint32(index)]
        if _covers(entry, layout):
            if entry.low >= layout.need:
                return entry.low, entry.decisive
            if entry.high < layout.need:
                return entry.high, entry.decisive
            if layout.hint == OPEN:
                layout.hint = entry.lead
        index = entry.older
    return OPEN, 0


@inline
def store(table: Record, layout: Record, value: int, decisive: int, lead: int) -> None:
    """Keep the bound of a layout that `look_up` left open. A full table starts afresh."""
    if table.used == ENTRIES - 1:
        clear(table)
    table.used += 1
    entry = table.entries[table.used]
    for word in range(KEY_WORDS):
        entry.key[word] = layout.key[word]
    for plane in range(PLANES):
        entry.planes[plane] = layout.planes[plane]
    entry.terms, entry.decisive, entry.lead = layout.terms, decisive, lead
    entry.low = value if value >= layout.need else 0
    entry.high = UNBOUNDED if value >= layout.need else value
    entry.older = table.newest[layout.bucket]
    table.newest[layout.bucket] = table.used
