"""Plays by formulas. It is compiled once a game, and calls each formula's own code by address."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from knocklab.kernel.interface import Choose, Rules
from knocklab.kernel.jit import inline, intrinsic, kernel_for
from knocklab.kernel.records import DECLINE, MAX_ACTIONS, MAX_DECISIONS, Array, Record, record
from knocklab.kernel.streams import below

MAX_PARAMETERS = 16
SCORED = -1  # in place of the action that says yes

ASKING = record(score=np.int64, yes=np.int64, is_offer=np.bool_)
# What a question of yes or no needs lies together: a pass asks hundreds of these in turn.
FORMULAS = record(
    action=np.int64,
    score=np.float64,
    parameters=(np.float64, MAX_PARAMETERS),
    askings=(ASKING, MAX_DECISIONS),
    actions=(np.int64, MAX_ACTIONS),
    scores=(np.float64, MAX_ACTIONS),
)


def _scoring(*fields: str) -> Callable[[int, Record, Record, int], None]:
    """With these fields of a FORMULAS record for the actions and for their scores."""

    def typed(_context: Any, address: Any, view: Any, tables: Any, count: Any) -> Any:
        from llvmlite import ir
        from numba import types
        from numba.core import callconv, cgutils

        def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            parameters, actions, scores = (
                cgutils.get_record_member(builder, values[2], tables.offset(name), cgutils.int8_t)
                for name in ("parameters", *fields)
            )
            arguments = [values[1], parameters, actions, values[3], scores]
            kind = ir.FunctionType(callconv.excinfo_ptr_t, [each.type for each in arguments])
            raised = builder.call(builder.inttoptr(values[0], kind.as_pointer()), arguments)
            with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, raised)):
                status = context.call_conv._get_return_status(
                    builder, callconv.RETCODE_USEREXC, raised
                )
                context.call_conv.return_status_propagate(builder, status)
            return context.get_dummy_value()

        return types.none(types.int64, view, tables, types.int64), generate

    scoring: Callable[[int, Record, Record, int], None] = intrinsic(typed)
    return scoring


# Each fills the first so many scores, for as many actions.
score, _score_one = _scoring("actions", "scores"), _scoring("action", "score")


@inline
def _score_of(asking: Record, view: Record, tables: Record, action: int) -> float:
    tables.action = action
    _score_one(asking.score, view, tables, 1)
    return float(tables.score)


@cache
def bind_formula(rules: Rules, decision: Callable[[Record], int]) -> Choose:
    def by_formula(view: Record, params: Record, stream: Record, tables: Record) -> int:
        asking, actions = tables.askings[np.uint64(decision(view))], tables.actions
        if asking.yes != SCORED:
            says_yes = _score_of(asking, view, tables, asking.yes) != 0
            if asking.is_offer:
                return int(asking.yes if says_yes else DECLINE)
            for index in range(rules.legal(view, actions)):
                if (actions[index] == asking.yes) == says_yes:
                    return int(actions[index])
            return int(actions[0])

        found = rules.legal(view, actions)
        score(asking.score, view, tables, found)
        most, tied = -np.inf, 0
        for index in range(np.uint64(found)):
            most = max(most, tables.scores[index])
        for index in range(np.uint64(found)):
            actions[np.uint64(tied)] = actions[index]
            tied += tables.scores[index] == most
        return int(actions[below(stream, tied)])

    return kernel_for(rules, by_formula)


@cache
def bind_offer(rules: Rules, decision: Callable[[Record], int]) -> Choose:
    def take_or_decline(view: Record, params: Record, stream: Record, tables: Record) -> int:
        """`by_formula` at an offer, without its cost of being ready for every decision."""
        asking = tables.askings[np.uint64(decision(view))]
        return int(asking.yes if _score_of(asking, view, tables, asking.yes) != 0 else DECLINE)

    return kernel_for(rules, take_or_decline)


@cache
def bind_answers(rules: Rules) -> Callable[[Array, int, Array, Array], Array]:
    def answers(formulas: Array, decision: int, views: Array, actions: Array) -> Array:
        """What one formula makes of an action in each of some views, for showing."""
        tables, found = formulas[0], np.empty(len(views))
        for row in range(len(views)):
            found[row] = _score_of(tables.askings[decision], views[row], tables, actions[row])
        return found

    return kernel_for(rules, answers)
