"""A stored game: its review as a sentence, a table and JSON."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from knocklab.games import find_game
from knocklab.lab.answer import Answer, Block, figure_keys
from knocklab.model.game import Game
from knocklab.model.request import ReviewRequest
from knocklab.play.result import records
from knocklab.play.table.human_game import actions_in
from knocklab.questions.review import wording
from knocklab.questions.review.findings import Review
from knocklab.questions.review.leaks import luck_and_play
from knocklab.store.entries import Entry
from knocklab.verdicts.words import counted

COLUMNS = [
    *("round", "step", "turn", "decision", "habit", "played", "better", "grade"),
    *("mean", "low", "high", "reason", "first_try", "standard"),
]


@lru_cache(1024)  # the coach reads every game at every redraw
def review_in(body: str) -> Review:
    return Review.model_validate_json(body)


def request_of(entry: Entry) -> ReviewRequest:
    return ReviewRequest.model_validate_json(entry.specification)


class Reviewed(Answer):
    @cached_property
    def game(self) -> Game:
        outline = self.review.outline
        return outline.game if outline and not self.question else find_game(self.entry.game)

    @cached_property
    def played(self) -> ReviewRequest:
        """The game as it is stored, which may have gone on since it was asked for."""
        return request_of(self.entry)

    @cached_property
    def request(self) -> ReviewRequest:
        return self.played

    @property
    def review(self) -> Review:
        return review_in(self.entry.body)

    @property
    def begun(self) -> datetime:
        return self.entry.created or datetime.now(UTC)

    @property
    def state(self) -> str:
        moves = counted(len(actions_in(self.played.moves)), "move")
        told = self.review.ending.capitalize() or f"Not finished, after {moves}"
        return f"{told}." + f" Played by {self.played.player}." * bool(self.played.player)

    @property
    def has_figures(self) -> bool:
        return self.entry.done or bool(self.review.rounds)

    @property
    def opponents(self) -> str:
        return self.against(
            self.names.of_all(self.played.strategies[self.game.seats_per_side - 1 :])
        )

    def verdict(self) -> str:
        return wording.verdict(self.game, self.review.standing)

    def rows(self) -> pd.DataFrame:
        """A row a decision. `mean` is what it lost."""
        rows = [
            (
                *(round.number, it.step, it.turn, it.decision, it.habit, it.played.action),
                *(it.better.action if it.better else "", it.grade(self.game), *it.loss),
                *(it.reason, round.first_try, it.standard),
            )
            for round in self.review.standing
            for it in round.decisions
        ]
        return pd.DataFrame(rows, columns=COLUMNS)

    def keys(self) -> dict[str, Any]:
        rounds = [
            {"round": it.number, "payoff": it.payoff, "lost": figure_keys(it.lost)}
            for it in self.review.standing
        ]
        told = self.played.model_dump(mode="json", include={"player", "deal", "seat", "moves"})
        ending = self.review.ending or None
        return told | {"ending": ending, "rounds": rounds, "decisions": records(self.rows())}

    @property
    def luck(self) -> str:
        par = self.review.par
        return luck_and_play(self.game, [(it, par) for it in self.review.standing if par])

    @property
    def method(self) -> str:
        if self.game.adviser:
            return "Each move is rated by the game's search. In a chance, a draw counts half."
        if not self.review.assumed:
            return ""
        mine, *theirs = self.names.of_all(self.review.assumed)
        return (
            "Each decision is played out on many guesses at the hidden cards, with "
            f"{mine} playing on for you {self.against(theirs)}. The best other play is picked on "
            "one set of guesses and measured on another."
        )

    def blocks(self) -> Iterable[Block]:
        yield self.verdict()
        game, standing = self.game, self.review.standing
        graded = [(it, round) for round in standing for it in round.graded(game)]
        rows = [
            (round.number + 1, it.grade(game), f"“{it.played.words}” {wording.remark(game, it)}")
            for it, round in sorted(graded, key=lambda each: -each[0].loss.value)
        ]
        yield pd.DataFrame(rows, columns=["Round", "Grade", "Play"])
        yield self.luck
        yield self.method * bool(standing)
