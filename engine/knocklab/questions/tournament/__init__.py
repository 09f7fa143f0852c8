"""Every pair of a field, on common deals."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from knocklab.lab.answer import Block
from knocklab.questions.experiment import Played, Playing
from knocklab.verdicts.ranking import Ranking, is_rankable, ranking_of


class Tournament(Played):
    @cached_property
    def ranking(self) -> Ranking | None:
        return ranking_of(self.result) if is_rankable(self.result) else None

    def verdict(self) -> str:
        return self.ranking.verdict if self.ranking else "Too few rounds to rank."

    def keys(self) -> dict[str, Any]:
        standings = self.ranking.as_json() if self.ranking else {"ranking": [], "cycles": []}
        return super().keys() | standings

    def tables(self) -> Iterable[Block]:
        if (ranking := self.ranking) is None:
            yield from super().tables()
        else:
            yield ranking.readable
            yield "\n".join(["★ tied for best", *ranking.method, *ranking.cycle_sentences])


class PlayingTournament(Playing):
    answer_type, page = Tournament, "tournament"


QUESTION = PlayingTournament
