"""Positions from real play against the assumed opponents, and the weights that they teach."""

from collections.abc import Callable
from threading import Lock

import numpy as np
from cachetools import LRUCache

from knocklab.games.rummy.sampling.fitting import Recall, fitted
from knocklab.games.rummy.sampling.layouts import LAYOUT, read_layouts
from knocklab.kit import Array
from knocklab.model.game import Assumed

MOST_STAGE = 15
KEPT = 3000  # examples of one stage
ENOUGH = 600  # with fewer, the next stages lend theirs
FEWEST = 20  # with a knock, to learn what it means
Lasts = Callable[[Array], Array]  # of states: the card that was last put on the pile


def layouts_of(states: Array, lasts: Lasts) -> Array:
    layouts = np.zeros(len(states), LAYOUT)
    read_layouts(states, lasts(states), layouts)
    return layouts


def stage_of(turn: Array, players: int) -> Array:
    """The turns that the previous player has had."""
    return np.asarray(np.minimum((turn + players - 2) // players, MOST_STAGE))


class Examples:
    def __init__(self, assumed: Assumed, lasts: Lasts) -> None:
        pages = (page[~page["seen"]["has_drawn"]] for page in assumed.rehearse())
        found = np.concatenate([layouts_of(page, lasts) for page in pages])
        stages = stage_of(found["turn"], len(assumed.seats))
        groups = found["knocker"] * (MOST_STAGE + 1) + stages
        kept = np.concatenate([np.flatnonzero(groups == it)[:KEPT] for it in np.unique(groups)])
        self.layouts, self._stages = found[kept], stages[kept]
        self.stand_for = np.maximum(np.bincount(groups) / KEPT, 1)[groups[kept]]  # so many each
        self._weights: dict[tuple[int, int, Recall], Array] = {}

    def like(self, knocker: int, stage: int | None) -> Array:
        """The indexes of those with this knocker, at this stage or as near it as need be."""
        alike = np.flatnonzero(self.layouts["knocker"] == knocker)
        alike = alike if len(alike) >= FEWEST else np.arange(len(self.layouts))
        if stage is None:
            return alike
        distance = np.abs(self._stages[alike] - stage)
        return alike.compress(distance <= np.sort(distance)[:ENOUGH][-1])

    def weights(self, knocker: int, stage: int, recall: Recall) -> Array:
        if (key := (knocker, stage, recall)) not in self._weights:
            mixed = np.random.default_rng(0).permutation(self.like(knocker, stage))
            self._weights[key] = fitted(self.layouts[mixed], stage, recall)
        return self._weights[key]


_known: LRUCache[str, Examples] = LRUCache(8)
_knowing = Lock()


def examples_for(assumed: Assumed, lasts: Lasts) -> Examples:
    with _knowing:
        found = _known.get(assumed.key)
    found = found or Examples(assumed, lasts)
    with _knowing:
        return _known.setdefault(assumed.key, found)
