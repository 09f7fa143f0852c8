"""Knocklab from Python. These names are the public API; every module below is private."""

# ruff: noqa: F403, F405

from importlib import import_module
from typing import TYPE_CHECKING, Any

# fmt: off
__all__ = [
    "ClusterError", "InputError", "KnocklabError", "Move", "StoreError", "StrategyError", "Table",
    "advise", "analyze", "annotate", "check", "choice", "curve", "curves", "decision_times",
    "decisions", "delete", "env", "explain", "export", "facts", "figure", "formula", "formulas",
    "import_file", "integer", "integers", "layout", "learn", "list_experiments", "load_game",
    "load_strategies", "match", "measure", "new", "ranking", "real", "report", "resume", "review",
    "rounds", "run", "show", "solve", "sql", "strategies", "strategy", "study", "sweep", "switch",
    "table", "theory", "tournament", "tune", "vector_env",
]
# fmt: on

if TYPE_CHECKING:
    from knocklab.api import *


def __getattr__(name: str) -> Any:
    """Loaded on first use: the command and the contest bot import this package too."""
    if name not in __all__:
        raise AttributeError(f"module 'knocklab' has no attribute {name!r}")
    # A worker process only declares strategies, and starts sooner without the store.
    declares = name in ("strategy", "integer", "integers", "real", "switch", "choice")
    module = "user_strategies.declaring" if declares else "api"
    return getattr(import_module(f"knocklab.{module}"), name)


def __dir__() -> list[str]:
    return __all__
