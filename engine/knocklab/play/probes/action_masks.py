"""The legal actions of many views, as zeros and ones over a game's actions."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from knocklab.kernel.interface import Rules
from knocklab.kernel.jit import kernel_for
from knocklab.kernel.records import MAX_ACTIONS, Array
from knocklab.model.errors import InputError
from knocklab.model.game import Game


@cache
def _bind(rules: Rules) -> Callable[[Array, Array, Array, Array, Array], bool]:
    def mark_legal(views: Array, acting: Array, numbers: Array, legal: Array, masks: Array) -> bool:
        for row in range(len(views)):
            for index in range(rules.legal(views[row], legal) if acting[row] else 0):
                action = legal[index]
                if not 0 <= action < len(numbers) or numbers[action] < 0:
                    return False
                masks[row, numbers[action]] = 1
        return True

    return kernel_for(rules, mark_legal)


@lru_cache(16)
def _numbers(game: Game) -> Array:
    """An environment's number for each of the rules' own actions."""
    numbers = np.full(max(game.actions) + 1, -1)
    numbers[game.action_codes] = range(len(game.actions))
    return numbers


def action_masks(game: Game, views: Array, acting: Array) -> Array:
    """A new array with a row for each view, which is blank where its seat is not `acting`."""
    masks = np.zeros((len(views), len(game.actions)), np.int8)
    legal = np.empty(MAX_ACTIONS + 1, np.int64)
    if not _bind(game.rules)(views, acting, _numbers(game), legal, masks):
        raise InputError(f"In {game.title}, `legal` gives an action that is not in ACTIONS.")
    return masks
