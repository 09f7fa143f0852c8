"""One table of strategies, and whether the first did as well as a CI job requires."""

from typing import Literal

from knocklab.questions.experiment import Played, Playing
from knocklab.verdicts import matches

Requirement = Literal["better", "no-worse"]


class Match(Played):
    def verdict(self) -> str:
        return matches.verdict(self.result, 0)

    def meets(self, requirement: Requirement) -> bool:
        """A run that was to go on until decided must have been. No interval meets nothing."""
        row = self.result.matchups.iloc[0]
        if self.status != "done" or requirement == "better":
            return self.status == "done" and bool(row["low"] > 0)
        return row["verdict"] in ("better", "equal") if "verdict" in row else bool(row["high"] >= 0)


class PlayingMatch(Playing):
    answer_type, page = Match, "compare"


QUESTION = PlayingMatch
