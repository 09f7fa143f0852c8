"""The `signals` strategy, and its Kripke endgame."""

from knocklab.games.klaverjas.strategies.signals.strategy import STRATEGY

__all__ = ["STRATEGY"]
