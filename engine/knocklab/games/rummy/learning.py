"""A small network in floating point, for the training of both rummies' champions."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from knocklab.kit import Array


class Learner:
    """Rectified layers, fitted by Adam (Kingma and Ba, 2015). A layer's last row is its bias."""

    def __init__(
        self,
        rng: Generator,
        sizes: tuple[int, ...],
        inputs: Array,
        link: Callable[[Array], Array] = np.asarray,
    ) -> None:
        """`inputs` set the scale of later ones. `link` turns an output into an estimate."""
        self._sizes, self._link = sizes, link
        self._centre = inputs.mean(axis=0).astype(np.float32)
        self._spread = np.maximum(inputs.std(axis=0), 1).astype(np.float32)
        ends = np.cumsum([(rows + 1) * columns for rows, columns in pairwise(sizes)])
        self._weights, self._slope, self._drift, self._power = np.zeros((4, ends[-1]), np.float32)
        self._layers, self._slopes = (
            [
                part.reshape(-1, size)
                for part, size in zip(np.split(flat, ends[:-1]), sizes[1:], strict=True)
            ]
            for flat in (self._weights, self._slope)
        )
        for layer in self._layers:
            layer[:-1] = rng.normal(0, len(layer) ** -0.5, layer[:-1].shape)
        self._updates = 0

    def examples(self, inputs: Array, targets: Array, counts: Array | float = 1) -> Array:
        """A row each: scaled inputs, targets, and how much each counts. NaN counts for nothing."""
        scaled = (inputs.astype(np.float32, copy=False) - self._centre) / self._spread
        return np.hstack([scaled, np.nan_to_num(targets), ~np.isnan(targets) * counts], dtype="f4")

    def fit(self, examples: Array, rate: float) -> None:
        width, outputs = self._sizes[0], self._sizes[-1]
        inputs, targets, counts = np.split(examples, [width, width + outputs], axis=1)
        signals = [inputs]
        for layer in self._layers[:-1]:
            signals.append(np.maximum(signals[-1] @ layer[:-1] + layer[-1], 0))
        last = self._layers[-1]
        error = (self._link(signals[-1] @ last[:-1] + last[-1]) - targets) * counts / len(examples)
        for depth in reversed(range(len(self._layers))):
            self._slopes[depth][:-1] = signals[depth].T @ error
            self._slopes[depth][-1] = np.ones(len(error), np.float32) @ error
            if depth:
                error = error @ self._layers[depth][:-1].T * (signals[depth] > 0)
        self._updates += 1
        self._slope += 1e-5 * self._weights  # decay, which also keeps the weights within int32
        self._drift += 0.1 * (self._slope - self._drift)
        self._power += 0.001 * (self._slope**2 - self._power)
        size = np.sqrt(self._power / (1 - 0.999**self._updates)) + 1e-8
        self._weights -= rate * self._drift / size

    def layers(self) -> list[Array]:
        """For inputs that are not scaled."""
        first, *later = (layer.astype(float) for layer in self._layers)
        first[:-1] /= self._spread[:, None]
        first[-1] -= self._centre @ first[:-1]
        return [first, *later]
