"""A match for each value of a parameter, or for each pair of values."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from knocklab.lab.answer import Block
from knocklab.model.parameters import as_text
from knocklab.questions.experiment import Played, Playing
from knocklab.verdicts.sweep_verdict import sweep_verdict


class Sweep(Played):
    def verdict(self) -> str:
        return sweep_verdict(self.result).sentence

    def tables(self) -> Iterable[Block]:
        experiment, table = self.result.experiment, self.result.matchups
        if not ((x := experiment.x) and (y := experiment.y) and not experiment.together):
            yield from super().tables()
            return
        unsure = ~((table["low"] > 0) | (table["high"] < 0))
        cells = [f"{mean:+.2f}{'~' * it}" for mean, it in zip(table["mean"], unsure, strict=True)]
        grid = pd.DataFrame(
            np.reshape(cells, (len(x.values), -1)), columns=[*map(as_text, y.values)]
        )
        grid.insert(0, f"x={x.key} \\ y={y.key}", [*map(as_text, x.values)])
        yield grid
        widest = (table["high"] - table["mean"]).max()
        yield f"95% intervals are ± {widest:.2g} at most; ~ marks one that includes zero."


class Sweeping(Playing):
    answer_type, page = Sweep, "heatmap"


QUESTION = Sweeping
