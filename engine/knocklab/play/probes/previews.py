"""What a formula does before it plays: its answers in sample positions, and in made-up ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knocklab.kernel.formulas import SCORED, bind_answers
from knocklab.kernel.records import DEFER, MAX_ACTIONS, NOBODY, Array
from knocklab.model.experiment import Side
from knocklab.model.facts import Chart, Question, facts_of
from knocklab.model.formula import Formula
from knocklab.model.game import Game
from knocklab.model.planning import plan
from knocklab.model.request import Request
from knocklab.model.text import strategy_of
from knocklab.model.views import SeatView
from knocklab.play.probes.fact_tables import facts_table
from knocklab.play.simulation import Simulation

SAMPLES = 4
DEALS = 40  # at most: in some games a decision is rare


@dataclass(frozen=True)
class Sample:
    view: SeatView
    facts: dict[str, int]  # those that the formula names, and that hold for every action
    answer: bool | list[tuple[str, float]]  # or each legal action's score, the highest first


def _legal(game: Game, views: Array) -> list[int]:
    actions = np.empty(MAX_ACTIONS, np.int64)
    found: list[int] = actions[: game.rules.legal(views[0], actions)].tolist()
    return found


@lru_cache(16)
def _positions(game: Game) -> dict[str, list[Array]]:
    """By question: a view from each of some deals, ever later in the round, with a real choice."""
    sides = [game.showcase.assumed_strategy] * 2
    experiment = plan(game, Request.of(game=game.name, strategies=sides))
    asked = {d: question.name for question in facts_of(game).QUESTIONS for d in question.covers}
    found: dict[str, list[Array]] = {question: [] for question in asked.values()}
    for deal in range(DEALS):
        simulation = Simulation(experiment, experiment.sides, range(deal, deal + 1))
        simulation.go_stepwise(rotation=0)
        met: dict[str, list[Array]] = {question: [] for question in found}
        for views in _views_of_round(game, simulation):
            decision = game.decisions.names[game.decisions.at(views[0])]
            if decision in asked and len(_legal(game, views)) > 1:
                met[asked[decision]].append(views)
        for question, views_met in met.items():
            if views_met and (taken := len(found[question])) < SAMPLES:
                found[question].append(views_met[(2 * taken + 1) * len(views_met) // (2 * SAMPLES)])
        if all(len(each) == SAMPLES for each in found.values()):
            break
    return found


def _views_of_round(game: Game, simulation: Simulation) -> list[Array]:
    """Each as an array of one. A view at an offer comes a second time, with the offer declined."""
    found, seat = [], simulation.advance()
    while seat != NOBODY:
        found.append(np.array([game.rules.observe(simulation.table["state"], seat)]))
        if game.decisions.decline((declined := found[-1].copy())[0], _legal(game, declined)[0]):
            found.append(declined)
        seat = simulation.advance(DEFER)
    return found


class Preview:
    def __init__(self, game: Game, side: Side) -> None:
        strategy = strategy_of(game, side)
        assert strategy.formula is not None
        self._game, self._tables = game, strategy.tables(side.parameters)
        self._checked = Formula.of_text(game, strategy.formula).checked(game)
        self.questions = [q for q in facts_of(game).QUESTIONS if q.name in self._checked]

    def _values(self, question: Question, views: Array, actions: Sequence[int]) -> Array:
        """Views and actions are paired, and one of either goes with all of the other."""
        game, decision = self._game, self._game.decisions.names.index(question.covers[0])
        assert self._tables is not None
        paired = np.resize(views, rows := max(views.size, len(actions))), np.resize(actions, rows)
        return bind_answers(game.rules)(self._tables, decision, *paired)

    def named(self, question: Question) -> list[str]:
        """The facts that its formula names."""
        return self._checked[question.name].facts

    def samples(self, question: Question) -> list[Sample]:
        return [self._sample(question, each) for each in _positions(self._game)[question.name]]

    def _sample(self, question: Question, views: Array) -> Sample:
        game, legal, scored = self._game, _legal(self._game, views), question.yes == SCORED
        facts = facts_table(game, views, np.array([legal[0] if scored else question.yes]))
        declared = facts_of(game).FACTS.named
        named = [name for name in self.named(question) if not (scored and declared[name].of_action)]
        answer: bool | list[tuple[str, float]]
        if scored:
            names, values = (
                map(game.notation.action_name, legal),
                self._values(question, views, legal),
            )
            scores = zip(names, values.tolist(), strict=True)
            answer = sorted(scores, key=lambda pair: -pair[1])
        else:
            answer = bool(self._values(question, views, [question.yes])[0])
        view = game.notation.readable_view(views[0])
        return Sample(view, {name: int(facts[name][0]) for name in named}, answer)

    def chart(self, question: Question) -> tuple[Chart, dict[str, Array]] | None:
        """Where it says yes, as [y, x], in each case that the formula can tell from the first."""
        if question.chart is None:
            return None
        chart = question.chart(_positions(self._game)[question.name][0])
        cases = {
            label: self._values(question, views, [question.yes]).reshape(views.shape) != 0
            for label, views in chart.views.items()
            if label == next(iter(chart.views))
            or not chart.cases_matter.isdisjoint(self.named(question))
        }
        return chart, cases
