"""Tunes a strategy on one set of deals, and reports it on another."""

from contextlib import closing
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache

from engine.analysis.best import block_mean
from engine.analysis.search import Point, search
from engine.games import find_game
from engine.lab import words
from engine.lab.lab import Lab, planned
from engine.lab.links import flags_text, own_files
from engine.lab.ranking import ranking_of
from engine.lab.result import Result
from engine.model.errors import InputError
from engine.model.experiment import Experiment, pairs_text
from engine.model.limits import MAX_SEED
from engine.model.notes import Notes
from engine.model.request import Request
from engine.model.study import Figure
from engine.model.tuning import TuneRequest, space_of
from engine.play import jobs
from engine.play.progress import Progress

FRESH_FACTOR = 10  # times a trial's rounds
FRESH_SEED_BIT = 1 << 40
LEAST_ROUNDS = 10


class _CancelledError(Exception):
    pass


@dataclass
class Rung:
    """One search. It fills while it runs, so that a page can show it."""

    against: tuple[str, ...]
    trials: list[tuple[str, Figure]] = field(default_factory=list)
    fresh: Figure | None = None
    gain: Figure | None = None  # over the strategy that it started from, on the fresh deals
    results: list[Result] = field(default_factory=list)

    @property
    def best(self) -> tuple[str, Figure]:
        return max(self.trials, key=lambda trial: trial[1].value)

    def as_json(self) -> dict[str, Any]:
        strategy, own = self.best
        keys: dict[str, Any] = {"strategy": strategy, "against": self.against}
        for prefix, figure in {"": self.fresh, "search_": own, "gain_": self.gain}.items():
            keys |= dict(
                zip(
                    (f"{prefix}{end}" for end in ("mean", "low", "high")),
                    figure or [None] * 3,
                    strict=True,
                )
            )
        return keys | {
            "trials": len(self.trials),
            "experiments": [each.id for each in self.results],
        }


def _pooled(results: list[Result], minus: list[Result] | None = None) -> Figure:
    """The mean over a field. All saw the same deals, so it is taken block by block."""
    if len(results) == 1 and minus is None:
        return Figure.of(results[0].matchups.iloc[0])
    blocks = np.mean([result.blocks[0] for result in results], axis=0)
    if minus is not None:
        blocks -= np.mean([result.blocks[0] for result in minus], axis=0)
    value, _, low, high = map(float, block_mean(blocks))
    return Figure(value, low, high)


class Tuning:
    def __init__(self, request: TuneRequest) -> None:
        """Checks all of the request, and plays nothing."""
        self.request, self.game = request, find_game(request.game)
        self.space = space_of(self.game, request)
        self.rounds = self.game.showcase.rounds if request.rounds is None else request.rounds
        if self.rounds < LEAST_ROUNDS:
            raise InputError(f"A trial needs {LEAST_ROUNDS} rounds or more, not {self.rounds}.")
        if request.ladder > 1 and (len(request.against) > 1 or (request.players or 2) > 2):
            raise InputError("A ladder of best replies starts from one opponent, with two players.")
        self.origin = self.space.origin.label
        self.against = tuple(
            planned(self._match(self.origin, each, fresh=True)).sides[1].label
            for each in request.against
        )
        planned(self._match(self.origin, self.origin, fresh=False))
        self.rungs: list[Rung] = []
        self.tournament: Result | None = None
        self.done = False

    def _match(self, strategy: str, opponent: str, *, fresh: bool) -> Request:
        request = self.request
        return Request.of(
            game=self.game.name,
            strategies=[strategy, opponent],
            players=request.players,
            rules=request.rules,
            rounds=self.rounds * (FRESH_FACTOR if fresh else 1),
            seed=(request.seed ^ FRESH_SEED_BIT) & MAX_SEED if fresh else request.seed,
            keep=None if fresh else 0,
        )

    @property
    def trial_experiments(self) -> list[Experiment]:
        return [planned(self._match(self.origin, each, fresh=False)) for each in self.against]

    @property
    def work(self) -> int:
        """The most that it plays, counted in trials."""
        return self.request.ladder * (self.request.trials + 2 * FRESH_FACTOR)

    def run(self, lab: Lab, progress: Progress) -> "Tuning":
        lab.database.check_writable()
        for experiment in self.trial_experiments:
            with closing(lab.cores.crew(experiment, progress)) as crew:
                crew.get_ready()
        progress.begin(0, self.work)
        try:
            against = self.against
            for _ in range(self.request.ladder):
                self.rungs.append(rung := Rung(against))
                self._search(lab, rung, progress)
                self._confirm(lab, rung, progress)
                progress.done = self.work * len(self.rungs) // self.request.ladder
                against = (rung.best[0],)
            if self.request.ladder > 1:
                self.tournament = self._round_robin(lab, progress)
            self.done = True
        except _CancelledError:
            pass
        return self

    def _finished(self, result: Result) -> Result:
        if result.status != "done":
            raise _CancelledError
        return result

    def _stored(self, lab: Lab, request: Request, notes: Notes, progress: Progress) -> Result:
        return self._finished(lab.run_noting_if_new(planned(request), notes, progress.aside()))

    def _tried(
        self, lab: Lab, strategy: str, rung: Rung, progress: Progress, fresh: bool
    ) -> list[Result]:
        requests = (self._match(strategy, opponent, fresh=fresh) for opponent in rung.against)
        return [self._finished(lab.try_out(planned(each), progress.aside())) for each in requests]

    def _search(self, lab: Lab, rung: Rung, progress: Progress) -> None:
        def score(point: Point) -> float:
            strategy = self.space.text(point)
            rung.trials.append(
                (strategy, _pooled(self._tried(lab, strategy, rung, progress, False)))
            )
            progress.done += 1
            return rung.trials[-1][1].value

        knobs = self.space.knobs
        start = tuple(knob.start for knob in knobs)
        search(
            score,
            [len(knob.values) for knob in knobs],
            start,
            self.request.trials,
            self.request.seed,
        )

    def _confirm(self, lab: Lab, rung: Rung, progress: Progress) -> None:
        strategy, own = rung.best
        notes = Notes.of(
            tags=["tuned"],
            notes=f"The best of {len(rung.trials)} trials, on fresh deals. "
            f"The search's own score was {words.signed(*own)}.\n{self.command}",
        )
        for opponent in rung.against:
            request = self._match(strategy, opponent, fresh=True)
            rung.results.append(self._stored(lab, request, notes, progress))
        rung.gain = _pooled(rung.results, minus=self._tried(lab, self.origin, rung, progress, True))
        rung.fresh = _pooled(rung.results)

    def _round_robin(self, lab: Lab, progress: Progress) -> Result | None:
        entries = list(dict.fromkeys([*self.against, *(rung.best[0] for rung in self.rungs)]))
        if len(entries) < 2:
            return None
        request = self._match(*entries[:2], fresh=True).but(
            strategies=entries, players=None, tournament=True
        )
        return self._stored(lab, request, Notes.of(tags=["tuned"]), progress)

    @property
    def command(self) -> str:
        request = self.request
        flags = request.model_dump(exclude_defaults=True, exclude={"game", "strategy", "rules"})
        files = own_files(self.game.name, [self.origin, *self.against])
        words = ["tune", self.game.name, self.origin]
        return flags_text(words, **flags, rule=pairs_text(request.rules), strategies=files)

    def verdict(self, rung: Rung) -> str:
        strategy, own = rung.best
        if rung.fresh is None:
            return f"Best so far, by the search's own score: {strategy}, at {words.signed(*own)}."
        return (
            f"{strategy} scores {words.signed(*rung.fresh)} {self.game.unit} a round against "
            f"{words.listed(rung.against)} on fresh deals. "
            f"The search's own score was {words.signed(*own)}."
        )

    def exploitability(self, rung: Rung) -> str:
        """A reply that was found is a lower bound: a better one may exist."""
        if rung.fresh is None or len(rung.against) > 1:
            return ""
        if rung.fresh.low <= 0:
            return (
                f"This search found no sure way to exploit {rung.against[0]}. One may still exist."
            )
        bound = words.amount(*rung.fresh).partition(" ")[0]
        low = f"{rung.fresh.low:.{len(bound.partition('.')[2])}f}"
        return f"So {rung.against[0]} can be exploited for {low} {self.game.unit} a round at least."

    def as_json(self) -> dict[str, Any]:
        rungs = [rung.as_json() for rung in self.rungs if rung.trials]
        keys = {"status": "done" if self.done else "interrupted", "command": self.command}
        ladder = (
            {"id": self.tournament.id, **ranking_of(self.tournament).as_json()}
            if self.tournament
            else None
        )
        return {**keys, **(rungs[0] if rungs else {}), "ladder": rungs, "tournament": ladder}


# Searches are not stored; their winners' matches are.
_started: LRUCache[str, Tuning] = LRUCache(20)
_starting = Lock()


def _key(lab: Lab, tuning: Tuning) -> str:
    """The ids bring in the versions, so an edited strategy is searched anew."""
    ids = [experiment.id for experiment in tuning.trial_experiments]
    return f"{lab.database.path}#{tuning.command}#{ids}"


def start_tuning(lab: Lab, tuning: Tuning) -> None:
    with _starting:
        key = _key(lab, tuning)
        if not ((job := jobs.find(key)) and job.running):
            _started[key] = tuning
            jobs.start(key, f"Tuning {tuning.origin}", lambda progress: tuning.run(lab, progress))


def known_tuning(lab: Lab, tuning: Tuning) -> tuple[Tuning, jobs.Job | None]:
    """The same run as it was started earlier, with its job, or else this one."""
    with _starting:
        key = _key(lab, tuning)
        return _started.get(key, tuning), jobs.find(key)
