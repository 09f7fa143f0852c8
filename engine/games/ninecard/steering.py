"""Lets a strategy in Python take some of the three decisions, and its base the others."""

from collections.abc import Callable, Collection
from typing import Any

from engine.games.ninecard.rules import KNOCK
from engine.kernel.records import NOBODY, OWN_CHOICE, Record
from engine.model.errors import InputError, quoted

DECISIONS = ("knock", "draw", "discard")


def steer(
    view: Record,
    hooks: Collection[str],
    ask: Callable[[str, Record], Any],
    read: Callable[[object], int],
    base: Callable[[Record], int],
) -> int:
    """knock answers yes or no, draw stock or pile, discard a card. None leaves it to the base."""
    if view["has_drawn"]:
        card = ask("discard", view) if "discard" in hooks else None
        return OWN_CHOICE if card is None else read(card)

    may_knock = view["knocker"] == NOBODY and view["knocking"]
    knocks = ask("knock", view) if may_knock and "knock" in hooks else None
    if knocks not in (True, False, None):
        raise InputError(f"It returned {quoted(knocks)}, and knock takes True or False")
    if knocks:
        return KNOCK
    if knocks is None and "draw" not in hooks:
        return OWN_CHOICE
    for_base = view.copy()
    for_base["knocking"] &= knocks is None
    action = base(for_base)
    if action == KNOCK or "draw" not in hooks:
        return action
    source = ask("draw", view) if view["top"] else "stock"
    return action if source is None else read(source)
