"""Worlds that fit a position. Whatever a typed one leaves out is drawn anew for each."""

import numpy as np

from knocklab.games.rummy.sampling.chain import guess, new_scratch
from knocklab.games.rummy.sampling.examples import (
    Examples,
    Lasts,
    examples_for,
    layouts_of,
    stage_of,
)
from knocklab.games.rummy.sampling.fitting import Recall
from knocklab.games.rummy.sampling.layouts import (
    STOCK,
    THROWN,
    hide,
    lay_out,
    pick_own_takes,
    size_pile,
)
from knocklab.kernel.streams import fork, restart
from knocklab.kit import STREAM, Array, Record, below, count, kernel, record
from knocklab.model.game import Assumed

GRAIN = 1 << 30
# How fast an example loses its likeness: by a point of own deadwood, and by an opponent's take.
BY_DEADWOOD, BY_TAKE = 1 / 6, 1.5
PAST = record(turn=np.int64, pile=np.int64, own_takes=np.int64)  # `pile`: the number of its cards


def _counts(cards: Array) -> Array:
    return np.bitwise_count(cards).astype(np.int64)


def _pasts(known: Record, state: Record, examples: Examples, least: int) -> tuple[Array, Array]:
    """Ways in which the round may have gone, from examples like it, and how likely each is.

    A person lists none of the pile, all of it, or any part. `least` cards stay in the stock.
    """
    listed, players, any_turn = (
        known["pile"].item().bit_count(),
        known["players"],
        state["any_turn"],
    )
    stage = None if any_turn else int(stage_of(known["turn"], players))
    like = examples.layouts[picked := examples.like(known["knocker"], stage)]
    pasts = np.zeros(len(like), PAST)
    pasts["turn"] = np.maximum(like["turn"], known["turn"]) if any_turn else known["turn"]
    takes, own_takes = _counts(known["taken"]), _counts(like["taken"][:, 0])
    # Each turn adds a card to the pile, unless it took one.
    pile = _counts(like["pile"]) + _counts(like["taken"][:, 1]) - takes.sum()
    pile += pasts["turn"] - like["turn"]
    most = 52 - known["sizes"][:THROWN].sum() - least
    pasts["pile"] = np.clip(pile, listed, most)
    pasts["own_takes"] = np.clip(own_takes - pasts["pile"] + pile, 0, own_takes)

    listing = (listed <= 1) + (pile == listed) + (pile > listed) / np.maximum(pile, 1)
    distance = BY_DEADWOOD * np.abs(like["deadwood"] - known["deadwood"])
    distance += BY_TAKE * np.abs(_counts(like["taken"][:, 1]) - takes[1])
    is_late_enough = (like["turn"] >= known["turn"]) | (not any_turn)
    odds = examples.stand_for[picked] * np.exp(-distance) * (listing * is_late_enough + 1e-9)
    return pasts, odds / odds.sum()


def _recall(known: Record, pile: float) -> Recall:
    listed = (known["pile"] & ~known["last"]).item().bit_count()
    share = listed / max(pile - bool(known["last"]), 1)
    theirs = _counts(known["places"][THROWN + 1 : STOCK] & ~known["last"]).sum()
    throwers = min(theirs / max(listed * (1 - 1 / known["players"]), 1), 1)
    return Recall(2 * round(2 * share), 2 * round(2 * throwers), bool(known["last"]), False)


@kernel
def _draw_lots(stream: Record, streams: Array, lots: Array) -> None:
    """A stream for each guess, so that no guess depends on how many are made at once."""
    for index in range(len(lots)):
        restart(streams[index], fork(below(stream, GRAIN), below(stream, GRAIN)))
        lots[index] = below(streams[index], GRAIN) / GRAIN


@kernel
def _fill_in(layouts: Array, pasts: Array, streams: Array) -> None:
    for index in range(len(layouts)):
        layout, past, stream = layouts[index], pasts[index], streams[index]
        layout.turn, hand = past.turn, layout.places[0]
        takes = min(past.own_takes, count(hand & ~layout.taken[0]))
        size_pile(layout, past.pile, takes, stream)
        pick_own_takes(layout, takes, stream)


@kernel
def _imagine_some(
    worlds: Array,
    layouts: Array,
    streams: Array,
    some: Array,
    stage: int,
    weights: Array,
    scratch: Array,
) -> None:
    for index in some:
        guess(layouts[index], stage, weights, streams[index], scratch)
        lay_out(layouts[index], worlds[index], streams[index])


def imagine(worlds: Array, assumed: Assumed, stream: Record, lasts: Lasts, least: int) -> Array:
    """For whoever has to act. Returns each guess's stream, for what the game has yet to draw."""
    examples, [known] = examples_for(assumed, lasts), layouts_of(worlds[:1], lasts)
    hide(known)
    layouts = np.repeat(np.array([known]), len(worlds))
    streams, lots = np.zeros(len(worlds), STREAM), np.zeros(len(worlds))
    _draw_lots(stream, streams, lots)
    recall = Recall(4, 4, bool(known["last"]), True)
    if worlds[0]["recalled"]:
        pasts, chances = _pasts(known, worlds[0], examples, least)
        recall = _recall(known, chances @ pasts["pile"])
        _fill_in(layouts, pasts[np.searchsorted(chances.cumsum()[:-1], lots)], streams)
    stages = stage_of(layouts["turn"], known["players"])
    for stage in np.unique(stages).tolist():
        weights = examples.weights(known["knocker"], stage, recall)
        some = np.flatnonzero(stages == stage)
        _imagine_some(worlds, layouts, streams, some, stage, weights, new_scratch())
    return streams
