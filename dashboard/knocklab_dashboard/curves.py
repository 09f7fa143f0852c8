"""Score per turn of several tables, for its page and for a notebook. No Streamlit here."""

import pandas as pd

from knocklab.model.game import Game
from knocklab.verdicts.curves import FEW_LEFT
from knocklab_dashboard.figures import turns
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.panels import curve_title

STILL_GOING = "Share of the rounds still going"


class Curves:
    def __init__(self, game: Game, own: pd.DataFrame, unended: pd.DataFrame | None = None) -> None:
        """`unended`: the same strategies under rules that let no round end early."""
        self._game, self._measure = game, game.measures[game.curve.measure]
        self._end_apart = bool((own["going"] < 1).any())
        title = "Among the rounds still going" if self._end_apart else self._measure.label
        self.sets = {title: own}
        if unended is not None:
            self.sets[game.curve.full_length_label] = unended

    @property
    def are_played(self) -> bool:
        return not any(curves.empty for curves in self.sets.values())

    @property
    def caption(self) -> str:
        ends = f" A curve ends where under {FEW_LEFT:.0%} of the rounds are left, or levels out."
        return (
            "The pale band is the spread of single rounds, one standard deviation each way. The "
            "strong band, often thinner than the line, is the mean's 95% interval."
        ) + ends * self._end_apart

    def panels(self, title: str) -> list[Panel]:
        """One set's scores, and how many rounds they rest on. All sets share their axes."""
        curves, x_title = self.sets[title], self._measure.bucket_label
        ranges = turns.common_ranges(pd.concat(self.sets.values()))
        scores = turns.score_curves(curves, x_title, curve_title(self._game), ranges)
        found = [Panel(title, self.caption, scores)]
        if self._end_apart:
            going = turns.still_going(curves, x_title, ranges[0])
            found.append(Panel(STILL_GOING, f"{title}. Bands are 95% intervals.", going))
        return found
