"""What is tried beside the play, on copies of each position."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from knocklab.contract.bench import Bench, Row, stream_of
from knocklab.contract.cells import differing
from knocklab.contract.findings import BrokenError, Check
from knocklab.contract.secrecy import Secrecy
from knocklab.contract.settings import Setting, other_values
from knocklab.kernel.records import NOBODY
from knocklab.model.facts import facts_named, facts_of, has_facts
from knocklab.model.parameters import as_text, packed, with_defaults
from knocklab.model.strategy import KNOCK
from knocklab.model.views import Move
from knocklab.play.table.snapshot import Snapshot
from knocklab.plugins.faults import Place
from knocklab.plugins.parts import board_in


@dataclass(frozen=True)
class Step:
    """A deal or a move, and what it made of the state."""

    before: Row
    seat: int  # NOBODY for a deal
    given: int  # the action, or the key of the deal's stream
    after: Row
    moves: tuple[Move, ...]  # of the round, with this one

    def call(self, rules: Any) -> tuple[Row, Any, Any]:
        if self.seat == NOBODY:
            return self.before, rules.deal, lambda: (stream_of(self.given),)
        return self.before, rules.apply, lambda: (self.given,)


class Probes:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._game, self.secrecy = bench, bench.game, Secrecy(bench)
        self._board = board_in(self._game.package)
        self._alike: tuple[Step | None, list[tuple[int, Row, Row]]] = None, []  # for the board

    def observing(self, setting: Setting, step: Step) -> None:
        """Looking must change nothing but the view, and no view may keep a part of another."""
        bench, observe = self._bench, self._bench.rules.observe
        seats, shared = range(len(setting.strategies)), bench.states.record(step.after)
        for seat in [*seats, 0]:
            before = bench.states.read(shared)
            view = bench.observe(shared, seat)
            first = bench.states.place_in(shared, view, 0)
            own = range(0) if first is None else range(first, first + len(bench.views.cells))
            for cell in (
                it for it in differing(before, bench.states.read(shared)) if it not in own
            ):
                place = bench.writer(bench.states, before, cell, observe, seat)
                cause = f"observe changes state.{bench.states.cells[cell].name}, outside the view."
                raise BrokenError(Check.READING, place or Place.of(observe), cause)
            for cell in differing(bench.views.read(view), bench.view(step.after, seat)):
                rows = ((row, it) for row in (before, step.after) for it in seats if own)
                places = (bench.writer(bench.states, a, own[cell], observe, b) for a, b in rows)
                cause = (
                    f"view.{bench.views.cells[cell].name} depends on who looked before. "
                    "observe must set it anew for every seat."
                )
                raise BrokenError(
                    Check.READING, next(filter(None, places), Place.of(observe)), cause
                )

    def facts(self, setting: Setting, step: Step) -> None:
        if step.seat == NOBODY or not has_facts(self._game):
            return
        bench, view = (
            self._bench,
            self._bench.views.record(self._bench.view(step.before, step.seat)),
        )
        decision = self._game.decisions.names[bench.read(Check.RUNS, self._game.decisions.at, view)]
        asked = next((it for it in facts_of(self._game).QUESTIONS if decision in it.covers), None)
        for fact in facts_named(self._game.package).values():
            if fact.suits(asked.name) if asked else not fact.of_action:
                given = [bench.read(Check.FACTS, fact.given, view)] if fact.given else []
                for more in [(it, *given) for it in bench.legal(view)] if fact.of_action else [()]:
                    bench.read(Check.FACTS, fact.compute, view, *more)

    def only_knock(self, setting: Setting, step: Step) -> None:
        if step.seat == NOBODY or KNOCK not in self._game.decisions.offers:
            return
        bench, decisions = self._bench, self._game.decisions
        side, view = setting.experiment.sides[step.seat], bench.view(step.before, step.seat)
        strategy = self._game.strategy(side.strategy)
        decision = decisions.names[bench.call(Check.RUNS, decisions.at, bench.views.record(view))]
        for declared in (it for it in strategy.parameters if it.only_knock):
            key, answers = self.secrecy.lots.getrandbits(64), {}
            usual = with_defaults(strategy.parameters, side.parameters)
            for value in [usual.get(declared.name), *other_values(declared)]:
                if value is None or not declared.is_only_knock(value):
                    continue
                values = {it: usual[it] for it in usual if it != declared.rival}
                values[declared.name] = value
                tables, stream = strategy.tables(values), stream_of(key)
                given = (
                    packed(strategy.parameters, values)[0],
                    stream,
                    tables if tables is None else tables[0],
                )
                action = bench.call(Check.RUNS, strategy.choose, bench.views.record(view), *given)
                if decision != KNOCK or action != decisions.offers[KNOCK]:
                    answers[action, int(stream["state"])] = as_text(value)
                if len(answers) > 1:
                    told = (f"{bench.named([it])} at {text}" for (it, _), text in answers.items())
                    is_lot = len({action for action, _ in answers}) == 1
                    what = (
                        "draws other random numbers" if is_lot else f"chooses {' and '.join(told)}"
                    )
                    cause = f"{declared.name} has only_knock=True, but {strategy.name} {what}."
                    raise bench.refusal(Check.ONLY_KNOCK, strategy.choose, cause)

    def hidden(self, setting: Setting, step: Step) -> None:
        if step.seat == NOBODY:
            self.secrecy.check_deal(step.before, step.given, step.after)
        self._alike = step, list(self._twins(setting, step))

    def _twins(self, setting: Setting, step: Step) -> Iterator[tuple[int, Row, Row]]:
        """A viewer, with states before and after the step that it cannot tell from the real."""
        bench, seats = self._bench, len(setting.strategies)
        other = (step.seat + self.secrecy.lots.randrange(1, seats)) % seats
        for seat in (step.seat, other) if step.seat != NOBODY else ():
            if (twin := self.secrecy.twin(step.before, seat, step.seat)) is None:
                continue
            if self._game.is_open:
                twin = self.secrecy.with_other_chance(twin)
            state = bench.states.record(twin)
            if bench.to_act(state) != step.seat:
                continue
            if step.given in bench.legal(bench.observe(state, step.seat)):
                twin = bench.states.read(state)
                after = bench.after(twin, bench.rules.apply, step.given)
                calls = [step.call(bench.rules), (twin, *step.call(bench.rules)[1:])]
                if self.secrecy.compare(step.after, after, seat, calls):
                    yield seat, twin, after

    def _snapshot(self, setting: Setting, step: Step, before: Row, after: Row) -> Snapshot:
        def moment(state: Row, moves: tuple[Move, ...], previous: Snapshot | None) -> Snapshot:
            record, sides = self._bench.states.record(state), setting.experiment.sides
            labels = tuple(setting.strategies)
            return Snapshot(setting.experiment, record, labels, sides, moves, previous=previous)

        return moment(
            after, step.moves, moment(before, step.moves[:-1], None) if step.moves else None
        )

    def board(self, setting: Setting, step: Step) -> None:
        bench, board = self._bench, self._board
        now, state = (
            self._snapshot(setting, step, step.before, step.after),
            bench.states.record(step.after),
        )
        seat = bench.to_act(state)
        actions = [] if seat == NOBODY else bench.legal(bench.observe(state, seat))
        for viewer in None, len(step.moves) % len(setting.strategies):
            if not isinstance(bench.call(Check.BOARD, board.draw, now, viewer), str):
                raise bench.refusal(Check.BOARD, board.draw, "draw must return HTML, as a str.")
        legal = list(map(self._game.notation.action_name, actions))
        calls: list[tuple[Any, ...]] = [(board.name, now, action) for action in legal]
        calls += [(board.turn, now), (board.pause, now)] if legal else [(board.outcome, now)]
        if step.moves:
            calls += [(board.describe, step.moves[-1]), (board.remarks, now, None)]
        elif board.guide:
            calls.append((board.guide, now.rules))
        for call in calls:
            bench.call(Check.BOARD, *call)
        for viewer, before, after in self._alike[1] if self._alike[0] is step else ():
            twin = self._snapshot(setting, step, before, after)
            for function in board.draw, board.remarks:
                real, other = (bench.call(Check.BOARD, function, it, viewer) for it in (now, twin))
                if real != other:
                    who = self._game.seat_name(viewer)
                    cause = f"What {function.__name__} shows {who} changes with the hidden cards."
                    raise BrokenError(Check.BOARD, Place.of(function), cause)
