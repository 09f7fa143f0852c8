"""Tunes a strategy on one set of deals, and reports it on another."""

import json
import statistics
import timeit
from contextlib import suppress
from functools import cached_property
from math import comb, prod
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from knocklab.analysis.search import Point, search, search_in_batches
from knocklab.games import find_game
from knocklab.lab.house_rules import changed_rules
from knocklab.lab.lab import Lab
from knocklab.lab.links import Query
from knocklab.lab.planning import planned
from knocklab.lab.question import Inquiry, figure_of
from knocklab.lab.work import Work
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment, id_from
from knocklab.model.limits import MAX_SEED
from knocklab.model.parameters import by_name
from knocklab.model.request import Request, TuneRequest
from knocklab.model.study import Figure
from knocklab.model.text import parts_of, read_side, strategy_of
from knocklab.play.executors.cores import Cores
from knocklab.play.forecast import Forecast, forecast
from knocklab.play.passes import allows_passes
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.questions.scouting import NEVER, NoKnockError, best_knock, knock_of, scouted
from knocklab.questions.tuning.answer import Rung, Search, Tuned
from knocklab.questions.tuning.space import space_of
from knocklab.solver.strategy import solved_text
from knocklab.verdicts import words

FRESH_FACTOR = 10  # times a trial's rounds
FRESH_SEED_BIT = 1 << 40
SCOUTING_SEED_BIT = 1 << 41
LEAST_ROUNDS, FEWEST_FOR_A_RIVAL = 10, 100
SOLVING_WORK = 8  # about, in trials
FEWEST_FOR_BATCHES = 20  # trials
TRIALS_A_MATCH = 10  # about: in passes, so many take as long as one match
TIMED_TRIALS = 3
SHORT_TRIAL_SECONDS = 0.2


def _pooled(results: list[Result], minus: list[Result] | None = None) -> list[Figure]:
    """By matchup, the mean over a field. All saw the same deals, so it is taken block by block."""
    if len(results) == 1 and minus is None:
        return [Figure.of(row) for row in results[0].matchups.to_dict("records")]
    blocks = np.mean([result.blocks for result in results], axis=0)
    if minus is not None:
        blocks -= np.mean([result.blocks for result in minus], axis=0)
    return list(map(figure_of, blocks))


@cached(LRUCache(64), lambda _, cores, experiment: (cores, experiment.id), Lock())
def _trial_forecast(lab: Lab, cores: Cores, experiment: Experiment) -> Forecast:
    """A short trial is timed whole: starting and summing it up rival its play, and use one core."""
    expected = forecast(experiment, cores)
    if not expected.is_within(SHORT_TRIAL_SECONDS):
        return expected
    seconds = timeit.repeat(lambda: lab.try_out(experiment).matchups, repeat=TIMED_TRIALS, number=1)
    return Forecast(statistics.median(seconds))


class Tuning(Inquiry[TuneRequest]):
    answer_type, page = Tuned, "tune"

    def __init__(self, request: TuneRequest) -> None:
        request = request.but(reply=request.reply or request.strategy is None)
        self.request, self.game = request, find_game(request.game)
        self.space = space_of(self.game, request)
        self.rounds = self.game.showcase.rounds if request.rounds is None else request.rounds
        if self.rounds < LEAST_ROUNDS:
            raise InputError(f"A trial needs {LEAST_ROUNDS} rounds or more, not {self.rounds}.")
        if request.ladder > 1 and (len(request.against) > 1 or (request.players or 2) > 2):
            raise InputError("A ladder of best replies starts from one opponent, with two players.")
        origin = self.space.origin
        self._rivals = self.game.showcase.rivals if request.reply else {}
        fresh = (self._match(origin.text, each, fresh=True) for each in request.against)
        against = tuple(each.sides[1].text for each in fresh)
        self.experiments = [self._match(origin.text, each, fresh=False) for each in against]
        self._match(origin.text, origin.text, fresh=False)
        rules = changed_rules(self.game, request.rules)
        self.request = request.but(
            game=self.game.name, strategy=origin.text, against=against, rules=rules
        )
        free = words.listed(list(dict.fromkeys(knob.parameter for knob in self.space.knobs)))
        opponents = words.listed(self._labels(against))
        self.subject = f"Which {free} should {origin.label} use against {opponents}?"
        declared = by_name(strategy_of(self.game, origin).parameters)
        titles = words.listed(
            list({f"“{declared[it.parameter].title}”": 0 for it in self.space.knobs})
        )
        self.question = f"How should {origin.label} set {titles} against {opponents}?"
        self._sizes = [len(knob.values) for knob in self.space.knobs]
        self._takes_passes = (
            request.trials >= FEWEST_FOR_BATCHES
            and all(
                declared[it.parameter].is_only_knock(v)
                for it in self.space.knobs
                for v in it.values
            )
            and all(map(allows_passes, self.experiments))
        )
        if request.reply:
            self.subject = self.question = f"What is the best reply to {opponents}?"

    @cached_property
    def id(self) -> str:
        knobs = [(it.parameter, list(it.values), it.start, it.in_list) for it in self.space.knobs]
        ids = [experiment.id for experiment in self.experiments]
        method = [*self._rivals]
        # Only a box that is tried whole gives the same trials either way.
        if self._takes_passes and self.request.trials < prod(self._sizes):
            method.append("in batches")
        return id_from(json.dumps([ids, knobs, self.request.trials, self.request.ladder, *method]))

    @property
    def link(self) -> Query:
        keys = super().link
        return keys | {"goal": ["reply"]} if keys.pop("reply", None) else keys

    def _labels(self, texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(read_side(self.game, text).label for text in texts)

    def _slowness(self, *texts: str) -> int:
        heads = (part.head.strip().lower() for text in texts for part in parts_of(text))
        return max(self._rivals.get(head, 1) for head in heads)

    def _rounds(self, *strategies: str) -> int:
        """Of a trial. A rival that is slower than all that was asked for plays fewer."""
        asked = self._slowness(self.space.origin.text, *self.request.against)
        fewer = self.rounds * asked // max(self._slowness(*strategies), asked)
        return max(fewer, min(self.rounds, FEWEST_FOR_A_RIVAL))

    def _match(
        self, *strategies: str, fresh: bool, tournament: bool = False, like: str | None = None
    ) -> Experiment:
        """`like`: as long as a match of that strategy."""
        request, rounds = self.request, self._rounds(*strategies, *filter(None, [like]))
        asked = Request.of(
            game=self.game.name,
            strategies=strategies,
            players=request.players,
            rules=request.rules,
            rounds=rounds * (FRESH_FACTOR if fresh else 1),
            seed=(request.seed ^ FRESH_SEED_BIT) & MAX_SEED if fresh else request.seed,
            keep=None if fresh else 0,
            tournament=tournament,
        )
        return planned(asked)

    def forecast(self, lab: Lab, cores: Cores, progress: Progress | None = None) -> Forecast:
        """With the winners' fresh deals, and a ladder's tournament."""
        rungs = self.request.ladder
        trials = min(self.request.trials, prod(self._sizes)) / (
            TRIALS_A_MATCH if self._takes_passes else 1
        )
        fresh = 2 * rungs + (comb(rungs + 1, 2) if rungs > 1 else 0)
        one = sum((_trial_forecast(lab, cores, each) for each in self.experiments), Forecast(0))
        rivals = (
            self._match(it, each, fresh=False)
            for it in self._rivals
            for each in self.request.against
        )
        contest = [_trial_forecast(lab, cores, each) for each in rivals]
        if contest:  # the slowest is likely to win, and to play the fresh deals
            contest += [contest[-1].times(FRESH_FACTOR), one.times(SOLVING_WORK)]
        return one.times(rungs * trials + fresh * FRESH_FACTOR) + sum(contest, Forecast(0)).times(
            rungs
        )

    def work_out(self, work: Work) -> Search:
        request, against, progress = self.request, self.request.against, work.progress
        found = Search(request=request, question=self.subject, unit=self.game.unit)
        earlier = Search.model_validate(work.earlier).rungs if work.earlier else []
        each_rung = request.trials + len(self._rivals) + 2 * FRESH_FACTOR  # counted in trials
        progress.begin(0, request.ladder * each_rung)
        for number in range(request.ladder):
            found.rungs.append(rung := Rung(against=against, opponents=self._labels(against)))
            self._search(work, found, dict(earlier[number].trials) if earlier[number:] else {})
            self._confirm(work, rung)
            progress.done, against = each_rung * (number + 1), (rung.strategy,)
        field = dict.fromkeys([*request.against, *(rung.strategy for rung in found.rungs)])
        if request.ladder > 1 and len(field) > 1:
            tournament = self._match(*field, fresh=True, tournament=True)
            found.tournament = work.kept(tournament, progress.aside()).id
        return found

    def _tried(self, work: Work, strategies: list[str], rung: Rung, *, fresh: bool) -> list[Result]:
        """A result for each opponent, with a matchup for each strategy."""
        like = rung.strategy if fresh else None
        matches = [self._match(strategies[0], it, fresh=fresh, like=like) for it in rung.against]
        if len(strategies) > 1:
            entrants = [read_side(self.game, text) for text in strategies]
            matches = [it.but(entrants=entrants) for it in matches]
        return [work.tried(match, work.progress.aside()) for match in matches]

    def _search(self, work: Work, found: Search, known: dict[str, Figure]) -> None:
        """Fills the last rung. `known`: the trials of a search that broke off."""
        rung = found.rungs[-1]

        def scores(texts: list[str]) -> list[float]:
            labels = self._labels(tuple(texts))
            new = {text: it for text, it in zip(texts, labels, strict=True) if it not in known}
            played = _pooled(self._tried(work, list(new), rung, fresh=False)) if new else []
            figures = dict(zip(new.values(), played, strict=True))
            for text, label in zip(texts, labels, strict=True):
                figure = figures.get(label) or known[label]
                if not rung.trials or figure.value > rung.best[1].value:
                    rung.strategy = text
                rung.trials.append((label, figure))
            work.progress.done += len(texts)
            if new:
                work.so_far(found)
            return [figure.value for _, figure in rung.trials[-len(texts) :]]

        def score(text: str) -> float:
            return scores([text])[0]

        def at(points: list[Point]) -> list[float]:
            return scores(list(map(self.space.text, points)))

        start = tuple(knob.start for knob in self.space.knobs)
        box = self._sizes, start, self.request.trials, self.request.seed
        if self._takes_passes:
            search_in_batches(at, *box)
        else:
            search(lambda point: at([point])[0], *box)
        quick = {rung.strategy: rung.best[1].value}
        for rival, slowness in self._rivals.items():
            value = score(rival)
            quick |= {rival: value} if slowness == 1 else {}
        if self.request.reply and self.game.knock:
            with suppress(NoKnockError):
                score(self._solved(work, max(quick, key=quick.__getitem__), rung.against[0]))

    def _solved(self, work: Work, base: str, opponent: str) -> str:
        """The best knock for this draw and discard, fitted on deals that no trial plays."""
        terms = knock_of(self.game).terms
        match = self._match(solved_text(NEVER, base, terms), opponent, fresh=False)
        match = match.but(seed=(match.seed ^ SCOUTING_SEED_BIT) & MAX_SEED)
        policy, _ = best_knock(self.game, scouted(work.lab, match, work.progress.aside()))
        return solved_text(policy, base, terms)

    def _confirm(self, work: Work, rung: Rung) -> None:
        matches = (self._match(rung.strategy, opponent, fresh=True) for opponent in rung.against)
        results = [work.kept(match, work.progress.aside()) for match in matches]
        rung.experiments = [result.id for result in results]
        before = self._tried(work, [self.space.origin.text], rung, fresh=True)
        [rung.gain], [rung.fresh] = _pooled(results, minus=before), _pooled(results)
