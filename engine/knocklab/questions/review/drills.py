"""Positions to practise on: a player's own mistakes, and fresh ones of the same kind."""

import math
import random
import re
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError, quoted
from knocklab.model.experiment import Side
from knocklab.play.table.human_game import Decision, actions_in, actions_text
from knocklab.play.table.snapshot import Snapshot
from knocklab.play.table.stepping import Table
from knocklab.questions.review.answer import Reviewed
from knocklab.questions.review.findings import Judged
from knocklab.questions.review.judging import Judge, answered, assumed_at, parting
from knocklab.questions.review.question import Reviewing
from knocklab.questions.review.wording import SHY
from knocklab.store.documents import Document

KIND = "drill"
# A missed drill comes back after so many others, or after so long.
GAP, PAUSE = 3, timedelta(hours=1)
SEARCH_SECONDS = 10.0
LOOKS_A_DEAL = 2
EFFORT = 1.0  # of a hint's


class Drill(NamedTuple):
    """The position after these moves, on a deal at the table of a stored game."""

    source: str  # that game's id. Deleting the game deletes the documents whose keys start with it
    deal: int
    moves: str

    @property
    def key(self) -> str:
        return f"{self.source}/{self.deal}/{self.moves}"

    @classmethod
    def of(cls, key: str) -> Self:
        if not (found := re.fullmatch(r"(\w+)/([0-9]{1,16})/(.*)", key)):
            raise InputError(f"drill cannot be {quoted(key)}.")
        return cls(found[1], int(found[2]), found[3])

    def position(self, table: Reviewing) -> Snapshot:
        if (now := table.replayed(self.moves, self.deal).now).seat is None:
            raise InputError("The game is over after the moves of this drill.")
        return now


def mistakes(games: Sequence[Reviewed]) -> dict[Drill, Judged]:
    """The worst first."""
    found = {
        Drill(it.id, it.played.deal, actions_text(actions_in(round.moves)[: each.made])): each
        for it in games
        for round in it.review.rounds
        for each in round.graded(it.game)
    }
    return dict(sorted(found.items(), key=lambda each: -each[1].loss.value))


def tries(lab: Lab, games: Sequence[Reviewed]) -> dict[Drill, Document]:
    """How each drill went the last time, the latest first."""
    ids, found = {each.id for each in games}, lab.documents.list(KIND)
    return {drill: it for key, it in found.items() if (drill := Drill.of(key)).source in ids}


def _positions(table: Reviewing, playing_on: Side, deal: int) -> Iterator[tuple[Drill, Snapshot]]:
    """Those of a first round in which this strategy takes the person's seat."""
    match, seat = table.table.but(sides=[playing_on, *table.table.sides[1:]]), table.request.seat
    stepping, moves = Table(match, 0, deal, seat % match.rotations), list[str]()
    while stepping.seat is not None:
        if is_own := stepping.seat == seat:
            yield Drill(table.id, deal, actions_text(moves)), Snapshot.of(stepping)
        moves += [stepping.play().action] * is_own


def fresh(table: Reviewing, decision: str, threads: int, chance: random.Random) -> Drill | None:
    """One action is surely best, and the next, which differs in this decision, is no blunder.

    A lot decides whether to look for a yes or a no, or the stock would nearly always be right.
    """
    judge = Judge(assumed_at(table.table), threads, "select", EFFORT)
    least, _, most = table.game.showcase.grades
    wants_yes, spare, deadline = chance.random() < 0.5, None, math.inf
    while time.monotonic() < deadline:
        positions = [
            (drill, now)
            for drill, now in _positions(table, judge.assumed.sides[0], chance.randrange(10**9))
            if len(now.legal) > 1 and any(decision in answered(now, it) for it in now.legal)
        ]
        for drill, now in chance.sample(positions, min(LOOKS_A_DEAL, len(positions))):
            best, second, *_ = judge.ranked(now)
            kind, habit = parting(now, second.action, best.action)
            if kind == decision and not second.close and least <= second.cost.value <= most:
                if not habit or habit.endswith(SHY) == wants_yes:
                    return drill
                spare = drill
        deadline = min(deadline, time.monotonic() + SEARCH_SECONDS)  # compiling takes none of it
    return spare


def next_drill(
    lab: Lab, games: Sequence[Reviewed], leak: str, chance: random.Random
) -> Drill | None:
    """A missed one that is due, or else an own mistake and a fresh one like it by turns.

    `games` can be replayed, and come latest first. `leak` is the decision that costs the most.
    """
    tried, own = tries(lab, games), mistakes(games)
    missed = [drill for drill, it in tried.items() if it["missed"]]
    long_ago, recent = (datetime.now(UTC) - PAUSE).isoformat(), list(tried)[:GAP]
    if due := [it for it in missed if it not in recent or tried[it]["at"] < long_ago]:
        return due[-1]
    waiting = [drill for drill in own if drill not in tried]
    last = own.get(recent[0]) if recent else None
    if waiting and not last:
        return waiting[0]
    table = Reviewing(games[0].played)
    found = fresh(table, last.decision if last else leak, lab.cores.here, chance)
    return found or next(iter([*waiting, *reversed(missed)]), None)


def judged(table: Reviewing, now: Snapshot, action: str, threads: int) -> Judged:
    """On other guesses than those that made the position a drill."""
    return Judge(assumed_at(table.table), threads, KIND, EFFORT)(Decision(now, action, 0))


def note(lab: Lab, games: Sequence[Reviewed], drill: Drill, *, missed: bool) -> None:
    """A second answer straight after the first was given with the solution known."""
    last, then = next(iter(tries(lab, games).items()), (None, {}))
    now = datetime.now(UTC)
    if last != drill or then["at"] < (now - PAUSE).isoformat():
        lab.documents.put(KIND, drill.key, {"missed": missed, "at": now.isoformat()})
