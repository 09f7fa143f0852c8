"""A game's spaces, which both environments share."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, Space

from knocklab.model.game import Game


def observation_space(game: Game) -> Space[Any]:
    low, high = game.observation.bounds
    mask = Box(0, 1, (len(game.actions),), np.int8)
    return Dict({"observation": Box(low, high, dtype=np.float32), "action_mask": mask})


def action_space(game: Game) -> Space[Any]:
    return Discrete(len(game.actions))
