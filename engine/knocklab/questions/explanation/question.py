"""Explains one strategy's edge over another: by decision, by starting hand and by single moves."""

from collections.abc import Mapping, Sequence

import numpy as np

from knocklab.analysis import shapley
from knocklab.analysis.best import block_mean
from knocklab.analysis.intervals import Floats
from knocklab.analysis.shapley import Team
from knocklab.games import find_game
from knocklab.lab.house_rules import changed_rules
from knocklab.lab.links import Query, query_of
from knocklab.lab.planning import planned
from knocklab.lab.question import Inquiry, figure_of
from knocklab.lab.work import Work
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.limits import MAX_COSTLIEST
from knocklab.model.request import ExplainRequest, Request
from knocklab.model.study import Figure
from knocklab.model.text import hybrid
from knocklab.play.simulation import plays_python
from knocklab.questions.explanation.answer import Explained, Explanation, Part
from knocklab.questions.explanation.costly_decisions import costliest
from knocklab.questions.explanation.disagreements import Comparison, compare

METHOD = 2  # changes when the same request would get another explanation
PYTHON_ROUNDS = 10_000
LEAST_ROUNDS = 10
ADVISER_SECONDS = 5
HYBRID_WORK, COMPARING_WORK = 1.5, 8  # about, in plain matches
ONLY_LOTS = 1e-5  # the tail beyond which a share is more than luck of the draw


def _split(names: Sequence[str], worth: Mapping[Team, Floats], seen: Comparison) -> list[Part]:
    """Two that decide alike by lot use up their lots differently in a hybrid, which is only noise.

    So a decision on which they never disagreed, and whose share is no more than that, is left out.
    """
    shares = shapley.shares(names, worth)

    def is_noise(name: str) -> bool:
        estimate = block_mean(shares[name], ONLY_LOTS)
        return bool(seen.always_agree(name) and estimate.low <= 0 <= estimate.high)

    differing = [name for name in names if not is_noise(name)]
    if 0 < len(differing) < len(names):
        whole = {frozenset(differing): worth[frozenset(names)]}
        shares = shapley.shares(differing, {**worth, **whole})
    return [
        Part(decision=name, share=figure_of(shares[name]) if name in shares else Figure.exact(0))
        for name in names
    ]


class Explaining(Inquiry[ExplainRequest]):
    answer_type, page, id_key = Explained, "compare", "explanation"

    def __init__(self, request: ExplainRequest) -> None:
        self.game = game = find_game(request.game)
        self.request = request
        asked = self._match(request.first)
        if request.rounds is not None and request.rounds < LEAST_ROUNDS:
            raise InputError(
                f"An explanation needs {LEAST_ROUNDS} rounds or more, not {request.rounds}."
            )
        if not 0 <= request.costliest <= MAX_COSTLIEST:
            raise InputError(
                f"costliest must be from 0 to {MAX_COSTLIEST}, not {request.costliest}."
            )
        self._first, self._second = first, second = asked.sides[:2]
        usual = min(game.showcase.rounds, PYTHON_ROUNDS) if plays_python(asked) else None
        self.request = request.but(
            game=game.name,
            first=first.text,
            second=second.text,
            rounds=request.rounds or usual,
            rules=changed_rules(game, request.rules),
        )
        *mixed, _ = list(shapley.teams(game.decisions.names))[1:]
        self._hybrids = {
            team: self._match(hybrid(game, first, team, second).text).but(keep=0) for team in mixed
        }
        self.work = 1 + HYBRID_WORK * len(mixed) + COMPARING_WORK
        self.further_seconds = ADVISER_SECONDS if request.costliest else 0
        self.experiments, self.method = [self._match(first.text)], (METHOD, request.costliest)
        self.subject = f"The edge of {first.label} over {second.label}"

    @property
    def link(self) -> Query:
        """Compare's controls show its match."""
        keys = query_of(self.request)
        seats = keys.pop("first") + keys.pop("second")
        return keys | {"s": seats}

    def _match(self, first: str) -> Experiment:
        keys = self.request.model_dump(include={"game", "players", "rules", "rounds", "seed"})
        return planned(Request.of(**keys, strategies=[first, self.request.second]))

    def work_out(self, work: Work) -> Explanation:
        names, step = self.game.decisions.names, work.progress.steps(len(self._hybrids) + 4)
        result = work.kept(asked := self.experiments[0], step())
        experiment, cores = result.experiment, work.lab.cores
        whole = result.blocks[0]
        # The second against itself scores exactly 0, since every deal is played from each seat.
        worth = {frozenset(): np.zeros_like(whole), frozenset(names): whole}
        for team, match in self._hybrids.items():
            worth[team] = work.tried(match, step()).blocks[0]
        deals = min(experiment.deals, -(-self.game.showcase.rounds // experiment.rotations))
        seen = compare(asked, deals, cores, step())
        judged = costliest(asked, self.request.costliest, cores, step)
        return Explanation(
            request=self.request,
            first=self._first.label,
            second=self._second.label,
            experiment=experiment.id,
            edge=Figure.of(result.matchups.iloc[0]),
            parts=tuple(_split(names, worth, seen)),
            compared_rounds=deals * experiment.rotations,
            by_hand=tuple(seen.by_hand()),
            disagreements=tuple(sorted(seen.disagreements(), key=lambda each: -each.times)),
            **judged._asdict(),
        )
