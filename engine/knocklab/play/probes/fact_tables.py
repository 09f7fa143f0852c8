"""The facts of positions, for Python."""

from collections.abc import Callable
from functools import cache

import numpy as np

from knocklab.kernel.interface import FactReading
from knocklab.kernel.jit import kernel_for
from knocklab.kernel.records import Array, Record
from knocklab.model.facts import COMPILED, facts_of, has_facts
from knocklab.model.game import Game


@cache
def _bind(facts: FactReading, decision: Callable[[Record], int]) -> Callable[..., None]:
    def fill(views: Array, actions: Array, wanted: Array, givens: Array, found: Array) -> None:
        for row in range(len(views)):
            view = views[row]
            for fact in range(len(givens)):
                if wanted[decision(view), fact]:
                    given = facts.read(givens[fact], view, 0, 0)
                    found[fact, row] = facts.read(fact, view, actions[row], given)

    return kernel_for(facts, fill)


def facts_table(game: Game, views: Array, actions: Array) -> dict[str, Array]:
    """A column a fact, for each view and one action in it. NaN where a fact has no meaning."""
    if not has_facts(game):
        return {}
    module = facts_of(game)
    facts, asked = list(module.FACTS), {d: q for q in module.QUESTIONS for d in q.covers}
    wanted = [
        [fact.suits(asked[name].name) if name in asked else not fact.of_action for fact in facts]
        for name in game.decisions.names
    ]
    givens = [module.FACTS.functions.index(fact.given) if fact.given else -1 for fact in facts]
    found = np.full((len(facts), len(views)), np.nan)
    arrays = np.ascontiguousarray(views), np.ascontiguousarray(actions, np.int64)
    _bind(module, game.decisions.at)(*arrays, np.array(wanted), np.array(givens), found)
    return {fact.name: found[n] for n, fact in enumerate(facts) if COMPILED not in fact.only}
