"""Score per turn for several strategies, each at a table of its own."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from knocklab.games import find_game
from knocklab.lab.answer import Answer, Block
from knocklab.lab.house_rules import changed_rules
from knocklab.lab.planning import planned
from knocklab.lab.question import Question
from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.request import CurvesRequest, Request
from knocklab.play.result import records
from knocklab.verdicts import words
from knocklab.verdicts.curves import Line, curve_verdict, curves_of

ITSELF = "itself"


def full_length(game: Game, request: Request) -> Request:
    """The same table under rules that let no round end early. Those rounds are far longer."""
    rounds = min(request.rounds or game.showcase.rounds, game.showcase.rounds)
    rules = {**request.rules, **game.curve.full_length_rules}
    return request.but(rules=rules, rounds=max(rounds // 4, 1), games=None, until=None, margin=None)


class CurveSet(Answer):
    @property
    def has_figures(self) -> bool:
        played = [result for result in self.results.values() if len(result.tallies)]
        return len(played) == len(set(self.entry.parts))

    @cached_property
    def lines(self) -> tuple[list[Line], list[Line]]:
        """The curves, and the same under rules that let no round end early if the game has any."""
        asked = {each.id: each for each in self._asked.experiments} if self._asked else {}
        results = (self.results[id] for id in self.entry.parts)
        named = (replace(it, knock_names=self.names.tables) for it in results)
        lines = [Line(it.as_asked(asked.get(it.id, it.experiment))) for it in named]
        own = len(lines) // 2 if self.game.curve.full_length_rules else len(lines)
        return lines[:own], lines[own:]

    @cached_property
    def drawn(self) -> list[pd.DataFrame]:
        return [curves_of(lines) for lines in self.lines if lines]

    @property
    def opponents(self) -> str:
        lines = self.lines[0] if self.has_figures else []
        tables = [result.experiment.matchups[0] for result, _, _ in lines]
        if all(each.is_self_play for each in tables):
            return "each against itself"
        return self.against([self.names.of(tables[0].labels[1])])

    def verdict(self) -> str:
        return curve_verdict(self.game, *self.drawn)

    def rows(self) -> pd.DataFrame:
        tables = [
            result.curve(0).query("side == 0").assign(full_length=is_full, experiment=result.id)
            for is_full, lines in zip((False, True), self.lines, strict=True)
            for result, _, _ in lines
        ]
        return pd.concat(tables, ignore_index=True).drop(columns=["matchup", "side"])

    def keys(self) -> dict[str, Any]:
        return {"experiments": list(self.entry.parts), "curves": records(self.rows())}

    def blocks(self) -> Iterable[Block]:
        yield self.verdict()
        titles = "Among the rounds still going", self.game.curve.full_length_label
        for title, curves in zip(titles, self.drawn, strict=False):
            texts = list(map(words.amount, curves["mean"], curves["low"], curves["high"]))
            table = curves.assign(text=texts).pivot(index="turn", columns="name", values="text")
            yield f"{title}:"
            yield table[curves["name"].unique()].fillna("").reset_index().rename_axis(columns=None)


class Curving(Question[CurvesRequest]):
    answer_type, page, id_key, is_live = CurveSet, "turns", "curves", True

    def __init__(self, request: CurvesRequest) -> None:
        game = find_game(request.game)
        game.check_curve()
        against = request.against or game.curve.against or ITSELF
        field = Request.of(**request.model_dump(exclude={"against"}))
        if not 0 < len(field.strategies) <= limits.MAX_FIELD:
            raise InputError(f"Name from 1 to {limits.MAX_FIELD} strategies.")
        tables = [
            field.but(strategies=[text, text if against == ITSELF else against])
            for text in field.strategies
        ]
        own = {planned(table).id: table for table in tables}.values()
        unended = [full_length(game, table) for table in own if game.curve.full_length_rules]
        self.experiments = list(map(planned, [*own, *unended]))
        sides = [each.sides for each in self.experiments[: len(own)]]
        self.subject = f"Score per turn: {words.listed([seated[0].label for seated in sides])}"
        self.request = request.but(
            game=game.name,
            strategies=[seated[0].text for seated in sides],
            against=request.against and (ITSELF if against == ITSELF else sides[0][1].text),
            rules=changed_rules(game, request.rules),
        )


QUESTION = Curving
