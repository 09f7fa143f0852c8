"""Weights for the chain, such that its guesses have the traits of hands from real play."""

from typing import NamedTuple

import numpy as np

from knocklab.games.rummy.sampling.chain import TRAITS, UNIT, guess, new_scratch, note_traits
from knocklab.games.rummy.sampling.layouts import THROWN, hide
from knocklab.kit import STREAM, Array, Record, below, inline, kernel

# The examples and the length of each step of Newton's method. The last ones even out the noise.
STEPS = ((200, 0.7),) * 7 + ((500, 1.0),) * 5 + ((1500, 1.0), (1500, 0.7), (1500, 0.5), (1500, 0.4))
RIDGE = 0.03


class Recall(NamedTuple):
    """How much of the round a position tells. The examples are made to tell as much."""

    pile: int  # in quarters: the share of its cards that are listed
    throwers: int  # and of the opponents' listed discards, those that are said to be theirs
    last: bool
    all_takes: bool  # or only those of the next player


@inline
def _some(cards: int, quarters: int, stream: Record) -> int:
    kept = 0
    while cards:
        kept |= cards & -cards if below(stream, 4) < quarters else 0
        cards &= cards - 1
    return kept


@kernel
def _forget(
    layouts: Array, pile: int, throwers: int, last: bool, all_takes: bool, stream: Record
) -> None:
    for layout in layouts:
        layout.last *= last
        layout.pile = _some(layout.pile, pile, stream) | layout.last & layout.pile
        layout.fixed = layout.places[0] | layout.last
        for seat in range(layout.players):
            if seat > 1 and not all_takes:
                layout.taken[seat] = 0
            listed = layout.places[THROWN + seat] & layout.pile
            layout.fixed |= layout.taken[seat]
            layout.fixed |= _some(listed, throwers if seat else 4 * all_takes, stream)


@kernel
def _note_all(layouts: Array, stage: int, traits: Array) -> None:
    for index in range(len(layouts)):
        for seat in range(layouts[index].players):
            note_traits(layouts[index], seat, stage, traits[index, seat])


@kernel
def _guess_all(layouts: Array, stage: int, weights: Array, stream: Record, scratch: Array) -> None:
    for layout in layouts:
        hide(layout)
        guess(layout, stage, weights, stream, scratch)


def _traits(layouts: Array, stage: int) -> Array:
    traits = np.zeros((len(layouts), layouts[0]["players"], TRAITS), np.int64)
    _note_all(layouts, stage, traits)
    return traits.reshape(len(layouts), -1)


def fitted(examples: Array, stage: int, recall: Recall) -> Array:
    """By seat and trait. Each step moves the guesses' mean traits towards the real ones."""
    stream, weights = np.zeros(1, STREAM)[0], np.zeros((examples[0]["players"], TRAITS), np.int64)
    start = 0
    for size, length in STEPS if stage else ():
        real = examples.take(range(start, start := start + size), mode="wrap")
        _forget(real, *recall, stream)
        _guess_all(guessed := real.copy(), stage, weights, stream, new_scratch())
        gaps = (_traits(real, stage) - _traits(guessed, stage)).astype(float)
        spread = gaps.T @ gaps / size + RIDGE * np.eye(gaps.shape[1])
        step = np.linalg.solve(spread, 2 * gaps.mean(axis=0))
        weights += np.rint(UNIT * length * step).astype(np.int64).reshape(weights.shape)
    return weights
