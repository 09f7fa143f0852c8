"""The champion, its value network, and the training of that. docs/champion.md explains them."""

from knocklab.games.ninecard.strategies.champion.strategy import STRATEGY

__all__ = ["STRATEGY"]
