"""Gin rummy's strongest player. docs/gin.md says how it thinks and how it was trained."""

from knocklab.games.gin.strategies.champion.strategy import STRATEGY

__all__ = ["STRATEGY"]
