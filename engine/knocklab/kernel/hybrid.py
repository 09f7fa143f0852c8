"""A hybrid: each decision of a turn from another strategy, and a base for what they leave."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from knocklab.kernel.addresses import ask, call_back
from knocklab.kernel.copying import copy_record
from knocklab.kernel.interface import Choose, Rules
from knocklab.kernel.jit import kernel_for
from knocklab.kernel.records import DECLINE, DEFER, FAILED, MAX_DECISIONS, PLAYER, Record, record


@cache
def hybrid_record(inlined_params: np.dtype[Any]) -> np.dtype[Any]:
    """A part that is left empty is the base's, and an empty base is the inlined strategy."""
    return record(
        parts=(PLAYER, MAX_DECISIONS),
        base=PLAYER,
        inlined_params=inlined_params,
        decided=np.int64,  # decisions so far
        by_parts=np.int64,  # those that were not left to the base
    )


@cache
def bind_hybrid(
    rules: Rules,
    decision: Callable[[Record], int],
    decline: Callable[[Record, int], bool],
    offer_again: Callable[[Record], None],
    inlined: Choose,
) -> Choose:
    def hybrid(view: Record, params: Record, stream: Record, tables: Record) -> int:
        """Each strategy is asked once a move, so one that has all the parts plays as itself."""
        asked, answer, by_base, declined = 0, DEFER, DEFER, False
        while True:
            part = tables.parts[np.uint64(decision(view))]
            if part.params != asked or answer == DECLINE:
                asked, answer = part.params, ask(part, view, stream) if part.choose else DEFER
            if answer == DEFER and by_base == DEFER:
                if tables.base.choose:
                    by_base = ask(tables.base, view, stream)
                else:
                    by_base = inlined(view, tables.inlined_params, stream, None)
            tables.decided += 1
            tables.by_parts += answer != DEFER
            action = by_base if answer == DEFER else answer
            if action == FAILED or not decline(view, action):
                break
            declined = True
        if declined:
            offer_again(view)
        return action

    return kernel_for(rules, hybrid)


@cache
def python_record(rules: Rules) -> np.dtype[Any]:
    return record(seen=rules.VIEW, callback=np.int64, action=np.int64)


@cache
def bind_python(rules: Rules) -> Choose:
    """The compiled face of a part in Python, which reads `seen` and writes `action`."""

    def in_python(view: Record, params: Record, stream: Record, tables: Record) -> int:
        copy_record(tables.seen, view)
        tables.action = FAILED
        call_back(tables.callback)
        return int(tables.action)

    return kernel_for(rules, in_python)
