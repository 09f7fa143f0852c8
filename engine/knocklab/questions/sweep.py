"""A match for each value of a parameter, or for each pair of values."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from knocklab.lab.answer import Block
from knocklab.model.parameters import as_text
from knocklab.model.text import axis_text
from knocklab.questions.experiment import Played, Playing
from knocklab.verdicts.matches import STOPPED_EARLY
from knocklab.verdicts.scales import Scale
from knocklab.verdicts.sweep_verdict import sweep_verdict
from knocklab.verdicts.words import NO_FIGURE


class Sweep(Played):
    def verdict(self) -> str:
        return sweep_verdict(self.result).sentence

    def tables(self) -> Iterable[Block]:
        experiment, scale = self.result.experiment, Scale.of_payoffs(self.result)
        for place, axis in sweep_verdict(self.result).wider.items():
            yield f"To look beyond the edge: --{place} {axis_text(axis)}"
        if not ((x := experiment.x) and (y := experiment.y) and not experiment.together):
            yield from super().tables()
            return
        figures = zip(scale.cells["mean"], scale.is_unsure, strict=True)
        cells = [
            NO_FIGURE if np.isnan(mean) else scale.label(mean, 2) + "~" * int(it)
            for mean, it in figures
        ]
        grid = pd.DataFrame(
            np.reshape(cells, (len(x.values), -1)), columns=[*map(as_text, y.values)]
        )
        grid.insert(0, f"x={x.key} \\ y={y.key}", [*map(as_text, x.values)])
        yield grid
        yield f"{scale.doubt('~')} {STOPPED_EARLY * scale.is_biased}".strip()


class Sweeping(Playing):
    answer_type, page = Sweep, "heatmap"


QUESTION = Sweeping
