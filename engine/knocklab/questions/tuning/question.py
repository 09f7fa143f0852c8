"""Tunes a strategy on one set of deals, and reports it on another."""

import hashlib
import json
import time
from contextlib import closing, suppress
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache

from knocklab.analysis.best import block_mean
from knocklab.analysis.search import Point, search
from knocklab.games import find_game
from knocklab.lab import rechecking
from knocklab.lab.lab import Lab, planned
from knocklab.lab.links import flags_text, user_files
from knocklab.model.errors import InputError
from knocklab.model.experiment import ID_LENGTH, Experiment, pairs_text
from knocklab.model.limits import MAX_SEED
from knocklab.model.notes import Notes
from knocklab.model.request import Request
from knocklab.model.study import Figure
from knocklab.model.text import read_side
from knocklab.model.tuning import TuneRequest, space_of
from knocklab.play import jobs
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.questions.tuning.answer import Rung, TuningRecord, store_tuning, stored_tuning
from knocklab.verdicts import words
from knocklab.verdicts.ranking import ranking_of

FRESH_FACTOR = 10  # times a trial's rounds
FRESH_SEED_BIT = 1 << 40
LEAST_ROUNDS = 10
STORE_SECONDS = 10.0  # the most of a search that a kill loses


class _CancelledError(Exception):
    pass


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
        self.origin = self.space.origin.text
        self.against = tuple(
            planned(self._match(self.origin, each, fresh=True)).sides[1].text
            for each in request.against
        )
        planned(self._match(self.origin, self.origin, fresh=False))
        self.tournament: Result | None = None
        self._earlier: TuningRecord | None = None
        self._store_at = 0.0

    @cached_property
    def id(self) -> str:
        """The trials' ids bring in the versions, so an edited strategy is searched anew."""
        knobs = [(it.parameter, list(it.values), it.start, it.in_list) for it in self.space.knobs]
        ids = [experiment.id for experiment in self.trial_experiments]
        decisive = ids, knobs, self.request.trials, self.request.ladder
        return hashlib.sha256(json.dumps(decisive).encode()).hexdigest()[:ID_LENGTH]

    @cached_property
    def record(self) -> TuningRecord:
        free = words.listed(list(dict.fromkeys(knob.parameter for knob in self.space.knobs)))
        against = words.listed(self._labels(self.against))
        return TuningRecord(
            id=self.id,
            request=self.request,
            question=f"Which {free} should {self.space.origin.label} use against {against}?",
            unit=self.game.unit,
            command=self.command,
        )

    @property
    def rungs(self) -> list[Rung]:
        return self.record.begun

    def _labels(self, texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(read_side(self.game, text).label for text in texts)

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
            with closing(lab.cores.executor(experiment, progress)) as executor:
                executor.get_ready()
        progress.begin(0, self.work)
        self._earlier = stored_tuning(lab, self.id)
        self._store_at = time.monotonic() + STORE_SECONDS
        try:
            with suppress(_CancelledError):
                self._climb(lab, progress)
        finally:
            self._store(lab)
        return self

    def _climb(self, lab: Lab, progress: Progress) -> None:
        against, record = self.against, self.record
        for number in range(self.request.ladder):
            record.rungs.append(rung := Rung(against=against, opponents=self._labels(against)))
            self._search(lab, rung, self._known_trials(number), progress)
            self._confirm(lab, rung, progress)
            progress.done = self.work * (number + 1) // self.request.ladder
            against = (rung.strategy,)
        if self.request.ladder > 1:
            self.tournament = self._round_robin(lab, progress)
            record.tournament = self.tournament.id if self.tournament else None
        record.done = True

    def _store(self, lab: Lab) -> None:
        """Unless the store has more of it."""

        def reach(record: TuningRecord | None) -> tuple[bool, int]:
            trials = sum(len(rung.trials) for rung in record.rungs) if record else 0
            return bool(record and record.done), trials

        if self.record.done or reach(self.record) > reach(self._earlier):
            store_tuning(lab, self.record)
        self._store_at = time.monotonic() + STORE_SECONDS

    def _known_trials(self, rung: int) -> dict[str, Figure]:
        """Those of a search that broke off. A strategy in Python may have changed unseen."""
        earlier = self._earlier
        if not earlier or earlier.done or rung >= len(earlier.rungs):
            return {}
        in_python = any(map(rechecking.sides_in_python, self.trial_experiments))
        return {} if in_python else dict(earlier.rungs[rung].trials)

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

    def _search(self, lab: Lab, rung: Rung, known: dict[str, Figure], progress: Progress) -> None:
        def score(point: Point) -> float:
            [label] = self._labels((text := self.space.text(point),))
            figure = known.get(label) or _pooled(self._tried(lab, text, rung, progress, False))
            if not rung.trials or figure.value > rung.best[1].value:
                rung.strategy = text
            rung.trials.append((label, figure))
            progress.done += 1
            if time.monotonic() > self._store_at:
                self._store(lab)
            return figure.value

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
        _, own = rung.best
        notes = Notes.of(
            tags=["tuned"],
            notes=f"The best of {len(rung.trials)} trials, on fresh deals. "
            f"The search's own score was {words.signed(*own)}.\n{self.command}",
        )
        requests = (self._match(rung.strategy, opponent, fresh=True) for opponent in rung.against)
        results = [self._stored(lab, request, notes, progress) for request in requests]
        rung.experiments = [result.id for result in results]
        rung.gain = _pooled(results, minus=self._tried(lab, self.origin, rung, progress, True))
        rung.fresh = _pooled(results)

    def _round_robin(self, lab: Lab, progress: Progress) -> Result | None:
        entries = list(dict.fromkeys([*self.against, *(rung.strategy for rung in self.rungs)]))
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
        files = user_files(self.game.name, [self.origin, *self.against])
        words = ["tune", self.game.name, self.origin]
        return flags_text(words, **flags, rule=pairs_text(request.rules), strategies=files)

    def as_json(self) -> dict[str, Any]:
        rungs = [rung.as_json() for rung in self.rungs]
        status = "done" if self.record.done else "interrupted"
        keys = {"id": self.id, "status": status, "command": self.command}
        ladder = (
            {"id": self.tournament.id, **ranking_of(self.tournament).as_json()}
            if self.tournament
            else None
        )
        return {**keys, **(rungs[0] if rungs else {}), "ladder": rungs, "tournament": ladder}


def is_repeatable(record: TuningRecord) -> bool:
    """Whether its strategies are here, in the versions that it was searched with."""
    try:
        return Tuning(record.request).id == record.id
    except InputError:
        return False


_started: LRUCache[str, Tuning] = LRUCache(20)
_starting = Lock()


def _key(lab: Lab, tuning: Tuning) -> str:
    return f"{lab.database.path}#tuning-{tuning.id}"


def start_tuning(lab: Lab, tuning: Tuning) -> None:
    with _starting:
        key = _key(lab, tuning)
        if not ((job := jobs.find(key)) and job.running):
            _started[key] = tuning
            title = f"Tuning {tuning.space.origin.label}"
            jobs.start(key, title, lambda progress: tuning.run(lab, progress))


def known_tuning(lab: Lab, tuning: Tuning) -> tuple[TuningRecord, jobs.Job | None]:
    """What has been found so far, by a job that runs or by any earlier one."""
    with _starting:
        key = _key(lab, tuning)
        if (job := jobs.find(key)) and job.running:
            return _started.get(key, tuning).record, job
    return stored_tuning(lab, tuning.id) or tuning.record, job
