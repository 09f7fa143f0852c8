"""The champion, the policy network that it plays worlds out with, and its training."""

from knocklab.games.klaverjas.strategies.champion.strategy import STRATEGY

__all__ = ["STRATEGY"]
