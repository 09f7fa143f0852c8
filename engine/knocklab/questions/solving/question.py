"""Solves the knock of a game: a best reply, or the equilibrium of replies."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from knocklab.analysis.intervals import t_quantile
from knocklab.games import find_game
from knocklab.kernel.records import Array
from knocklab.lab.house_rules import changed_rules
from knocklab.lab.lab import Lab
from knocklab.lab.links import Query, query_of
from knocklab.lab.planning import planned
from knocklab.lab.question import Inquiry, figure_of
from knocklab.lab.work import Work
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.limits import MAX_SEED, MAX_SOLVE_ROUNDS
from knocklab.model.notes import Notes
from knocklab.model.request import Request, SolveRequest
from knocklab.model.study import Figure
from knocklab.model.text import read_side
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.play.simulation import plays_python
from knocklab.questions.scouting import NEVER, NoKnockError, best_knock, knock_of, scouted
from knocklab.questions.solving.answer import Solution, Solved
from knocklab.solver import strategy as solved
from knocklab.solver.card import ENOUGH_VISITS, knock_card, visits_near
from knocklab.solver.stopping import (
    Gains,
    Rounds,
    gains_under,
    improved,
    stops_of,
)
from knocklab.solver.terms import LEVELS, Terms

ROUNDS_FACTOR = 5  # times the game's usual rounds
PYTHON_ROUNDS = 20_000
LEAST_ROUNDS = 1000
MOST_STEPS = 10
FIRST_DEALS = 24
REPLY_WORK, EQUILIBRIUM_WORK = (7, 1), (25, 3)  # about: plain matches, and seconds of fitting
SETTLED = 0.001  # what a reply may still gain, in standard deviations of one knock's gain
FEWEST_SHOWN = 20  # visits, for a situation's gain to be shown
SEED_SHIFT = 41  # the seed's bits from here on tell the steps' deals from the fresh ones


def usual_rounds(game: Game) -> int:
    return game.showcase.rounds * ROUNDS_FACTOR


def _gain_rows(gains: Gains, terms: Terms) -> list[tuple[Any, ...]]:
    """With the best hand the solver always knocks, so there it has nothing to compare."""
    shown = (gains.visits >= FEWEST_SHOWN) & (np.arange(LEVELS) > 0)
    held, turn, level = np.nonzero(shown)
    visits = gains.visits[shown]
    mean = gains.total[shown] / visits
    variance = np.maximum(gains.squares[shown] - visits * mean**2, 0) / (visits - 1)
    half = t_quantile(visits - 1) * np.sqrt(variance / visits)
    figures = (each.round(2) for each in (mean, mean - half, mean + half))
    columns = (held, turn + 1, terms.number(level), visits.astype(np.int64), *figures)
    return list(zip(*(each.tolist() for each in columns), strict=True))


class _Step(NamedTuple):
    """The best reply to opponents who all knock by `policy`."""

    policy: Array
    gains: Gains  # of a knock, for one who plays on by `policy` too
    reply: Array
    lead: float  # of the reply, on the deals that it was fitted to


class Solving(Inquiry[SolveRequest]):
    answer_type, page, id_key = Solved, "knock", "solving"

    def __init__(self, request: SolveRequest) -> None:
        self.game = game = find_game(request.game)
        knock = knock_of(game)
        if request.equilibrium == (request.against is not None):
            raise InputError(
                "Ask for one of the two: the best reply with --against OPPONENT, or --equilibrium."
            )
        self.request, self._terms = request, knock.terms
        asked = planned(self._request(request.strategy, request.against or request.strategy))
        base, opponent = asked.sides[:2]
        usual = PYTHON_ROUNDS if plays_python(asked) else usual_rounds(game)
        rounds = usual if request.rounds is None else request.rounds
        if not LEAST_ROUNDS <= rounds <= MAX_SOLVE_ROUNDS:
            raise InputError(
                f"A solving takes from {LEAST_ROUNDS:,} to {MAX_SOLVE_ROUNDS:,} rounds, "
                f"not {rounds:,}."
            )
        self.request = request = request.but(
            game=game.name,
            strategy=base.text,
            against=request.against and opponent.text,
            rounds=rounds,
            rules=changed_rules(game, request.rules),
        )
        self._base, self._opponent = base, opponent
        read_side(game, self._text(NEVER))  # it may have no room for another part
        self.work, self.further_seconds = REPLY_WORK if request.against else EQUILIBRIUM_WORK
        self.experiments = [self._match(base.text, opponent.text)]
        self.method = knock.hands, request.equilibrium  # other hands, another solution
        self.subject = f"Best knock for {base.label} against {opponent.label}"
        if request.equilibrium:
            self.subject = f"Equilibrium knock for {base.label}"

    @property
    def link(self) -> Query:
        keys = query_of(self.request)
        return keys | {"find": ["equilibrium"]} if keys.pop("equilibrium", None) else keys

    def _request(self, first: str, others: str) -> Request:
        keys = self.request.model_dump(include={"game", "players", "rules", "seed"})
        return Request.of(**keys, strategies=[first, others])

    def _match(self, first: str, others: str, step: int = 0) -> Experiment:
        """Step 0 has the fresh deals: those that `match` plays with the same seed."""
        seed = (self.request.seed ^ step << SEED_SHIFT) & MAX_SEED
        return planned(self._request(first, others).but(rounds=self.request.rounds, seed=seed))

    def _text(self, policy: Array) -> str:
        return solved.solved_text(policy, self._base.text, self._terms)

    def see_through(self, lab: Lab, notes: Notes | None, progress: Progress) -> bool:
        """Only play shows that there is no knock to solve, and then nothing must be stored."""
        if lab.find(self.id) is None and not lab.database.read_only:
            whole = self._match(self._text(NEVER), self._opponent.text, 1)
            with suppress(CancelledError):
                try:
                    scouted(lab, whole.but(deals=FIRST_DEALS), progress.aside())
                except NoKnockError:
                    scouted(lab, whole, progress.aside())
        return super().see_through(lab, notes, progress)

    def work_out(self, work: Work) -> Solution:
        is_reply, progress = not self.request.equilibrium, work.progress
        part = progress.steps(4 if is_reply else MOST_STEPS + 5)

        def against(opponent: str, step: int) -> Rounds:
            return scouted(work.lab, self._match(self._text(NEVER), opponent, step), part())

        def tried(first: str, others: str) -> Result:
            return work.tried(self._match(first, others), part())

        opponent, found = self._opponent.text, dict[str, Any]()
        policy, gains = best_knock(self.game, against(opponent, 1))
        if not is_reply:
            steps = list(_replies(self.game, policy, lambda at, n: against(self._text(at), n + 2)))
            best = steps[-1] if _is_settled(steps[-1]) else min(steps, key=lambda each: each.lead)
            policy, gains, reply = best.policy, best.gains, self._text(best.reply)
            progress.done = max(progress.done, MOST_STEPS)
            exploited = work.kept(self._match(reply, self._text(policy)), part())
            left = Figure.of(exploited.matchups.iloc[0])
            is_small = left.low <= 2 * SETTLED * gains.deviation
            found = {"exploitability": left, "reply": reply, "steps": len(steps)}
            found["settled"] = _is_settled(best) and is_small

        strategy = self._text(policy)
        result = work.kept(self._match(strategy, opponent), part())
        card, card_policy = knock_card(policy, gains.visits, self.request.players, self._terms)
        card_strategy = self._text(card_policy)
        by_card = tried(card_strategy, opponent)
        if is_reply:
            is_self_play = self.experiments[0].matchups[0].is_self_play
            own = 0 if is_self_play else tried(self._base.text, opponent).blocks[0]
            found["gain"] = figure_of(result.blocks[0] - own)
            cost = figure_of(result.blocks[0] - by_card.blocks[0])
        else:
            cost = Figure.of(tried(card_strategy, strategy).matchups.iloc[0]).times(-1)
        known = [np.flatnonzero(row >= ENOUGH_VISITS) for row in visits_near(policy, gains.visits)]
        return Solution(
            request=self.request,
            terms=self._terms,
            base=self._base.label,
            opponent=self._opponent.label,
            strategy=strategy,
            floors=self._terms.number(policy[0]).tolist(),
            limits=self._terms.number(policy[1]).tolist(),
            known_turns=tuple(
                (int(at[0]) + 1, int(at[-1]) + 1) if len(at) else None for at in known
            ),
            gains=tuple(_gain_rows(gains, self._terms)),
            score=Figure.of(result.matchups.iloc[0]),
            experiment=result.id,
            card=card,
            card_strategy=card_strategy,
            card_cost=cost,
            card_score=Figure.of(by_card.matchups.iloc[0]),
            **found,
        )


def _is_settled(step: _Step) -> bool:
    return step.lead <= SETTLED * step.gains.deviation


def _replies(game: Game, policy: Array, against: Callable[[Array, int], Rounds]) -> Iterator[_Step]:
    """Replies overshoot, so each step goes by its reply's gains and half of the earlier steps'."""
    totals: Array | None = None
    for number in range(MOST_STEPS):
        rounds = against(policy, number)
        own = gains_under(rounds, stops_of(policy, LEVELS))
        reply, gains = best_knock(game, rounds)
        yield (step := _Step(policy, own, reply, gains.payoff - own.payoff))
        if _is_settled(step):
            return
        totals = gains.total if totals is None else (totals + gains.total) / 2
        policy = improved(totals, gains)
