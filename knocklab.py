"""Knocklab from Python. These names are the public API; `engine` and `dashboard` are private."""

from engine.lab.api import (
    analyze,
    curve,
    delete,
    learn,
    list_experiments,
    match,
    measure,
    resume,
    rounds,
    run,
    show,
    strategies,
    sweep,
    table,
)
from engine.model.errors import InputError, KnocklabError, StoreError
from engine.play.table import Move, Table

__all__ = [
    "InputError",
    "KnocklabError",
    "Move",
    "StoreError",
    "Table",
    "analyze",
    "curve",
    "delete",
    "learn",
    "list_experiments",
    "match",
    "measure",
    "resume",
    "rounds",
    "run",
    "show",
    "strategies",
    "sweep",
    "table",
]
