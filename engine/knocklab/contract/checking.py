"""The whole check: first in plain Python, which knows its lines, and then compiled."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from knocklab.contract.bench import Bench, Row, stream_of, unheard
from knocklab.contract.cells import differing
from knocklab.contract.findings import BrokenError, Check, Fault, Findings
from knocklab.contract.interpreter import TooSlowError
from knocklab.contract.optional import missing_parts, needless_checks
from knocklab.contract.probes import Probes, Step
from knocklab.contract.referee import Referee
from knocklab.contract.settings import Setting, own_strategies, settings_of
from knocklab.games import BROKEN, GAMES, PLUGINS, find_game, load_game, reload_game
from knocklab.kernel.records import DEFER, NOBODY
from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.play.probes.fact_tables import facts_table
from knocklab.play.simulation import Simulation
from knocklab.play.table.stepping import MAX_DEAL
from knocklab.plugins.faults import GameError, Place

# The effort in plain Python, which the settings share. It is counted in lines of the game's.
LINES, LINES_A_CALL = 1_500_000, 60
RARE = 3  # so many moves of each kind are probed, even when a setting's share is used up
BULK_DEALS, BULK_SECONDS = 2048, 0.2  # of each setting, compiled


class _StoppedError(Exception):
    """After a fault that no round can go on from."""


class _Checker:
    def __init__(self, game: Game, settings: list[Setting], deal: int | None) -> None:
        self._game, self._settings, self._deal = game, settings, deal
        self._bench = Bench(game)
        self._probes = probes = Probes(self._bench)
        self._tries: dict[Check, Callable[[Setting, Step], None]] = {
            Check.READING: probes.observing,
            Check.HIDDEN: probes.hidden,
            Check.FACTS: probes.facts,
            Check.ONLY_KNOCK: probes.only_knock,
            Check.BOARD: probes.board,
        }
        self._first: list[
            tuple[Setting, list[Step], int | None, int]
        ] = []  # with the payoff and the deal
        self._most: float = 0  # lines, at which a deal is given up
        self._kinds = Counter[object]()
        self._rounds = self._moves = self._compiled_rounds = 0
        self.findings = Findings(game.title, missing=missing_parts(game))

    def _leave_out(self, reason: str, *checks: Check) -> None:
        for check in checks:
            self.findings.not_made.setdefault(check.name.lower(), reason)

    def _note(self, broken: BrokenError, *played: Any) -> None:
        """`played` is the setting, the deal and the referee, if it came up in play."""
        place = broken.place
        fault = Fault(broken.check.name.lower(), place.file, place.line, broken.cause, str(place))
        if played:
            (setting, deal, referee), source = played, PLUGINS[self._game.name]
            fault = replace(
                fault,
                setting=setting.described(deal)
                + f", round {referee.round + 1}" * bool(referee.round),
                moves=tuple(f"{self._game.seat_name(seat)} {name}" for seat, name in referee.moves),
                again=setting.command(source.given or source.name, deal),
            )
        if all(it.where != fault.where for it in self.findings.faults):
            self.findings.faults.append(fault)

    @contextmanager
    def _stopping(self, *played: Any) -> Iterator[None]:
        try:
            yield
        except BrokenError as broken:
            self._note(broken, *played)
            raise _StoppedError from None

    @property
    def _effort(self) -> int:
        return self._bench.python.lines + LINES_A_CALL * self._bench.python.runs

    def _probe(self, setting: Setting, step: Step, deal: int, referee: Referee) -> None:
        for check, probe in list(self._tries.items()):
            # So that the deal is probed alike when it is played alone.
            self._probes.secrecy.lots.seed(f"{deal} {referee.round} {len(step.moves)}")
            try:
                with unheard(check not in (Check.FACTS, Check.BOARD)):
                    probe(setting, step)
            except TooSlowError as slow:
                self._leave_out(f"{slow} It may be too slow for plain Python.", check)
            except BrokenError as broken:
                self._note(broken, setting, deal, referee)
                self._leave_out("A fault has stopped it.", check)
            else:
                continue
            del self._tries[check]

    def _play(self, setting: Setting, deal: int, referee: Referee, until: float) -> list[Step]:
        """It probes each position while the effort is under `until`, and those of a rare kind."""
        steps: list[Step] = []
        with self._stopping(setting, deal, referee):
            try:
                for step in referee.play(deal):
                    steps.append(step)
                    if until and (self._is_rare(steps) or self._effort < until):
                        self._probe(setting, step, deal, referee)
                    if self._bench.python.lines > self._most:
                        table = " v ".join(setting.strategies)
                        reason = f"In plain Python, {table} takes too long to finish."
                        self._leave_out(reason, Check.ENDS, Check.PAYOFFS)
                        break
            except TooSlowError as slow:
                if not referee.is_choosing:
                    raise BrokenError.of(Check.ENDS, slow) from None
                self._leave_out(f"{slow} Only compiled play can try it.", Check.STRATEGIES)
        return steps

    def _is_rare(self, steps: list[Step]) -> bool:
        """Whether few moves so far have changed the same fields as the last two."""
        cells = self._bench.states.cells
        changed = (differing(it.before, it.after) for it in steps[-2:])
        kind = tuple(frozenset(cells[at].field for at in each) for each in changed)
        self._kinds[kind] += 1
        return self._kinds[kind] <= RARE and self._effort < 3 * LINES

    def _parting(self, step: Step, other: Row, check: Check, how: str) -> BrokenError:
        """Of a step after which another play of the same deal has come to another state."""
        bench, (before, function, more) = self._bench, step.call(self._bench.rules)
        cell = differing(step.after, other)[0]
        place = bench.writer(bench.states, before, cell, function, *more()) or Place.of(function)
        name = bench.states.cells[cell].name
        return BrokenError(
            check, place, f"state.{name} is {step.after[cell]}, and {other[cell]} {how}."
        )

    def _other_choice(self, setting: Setting, step: Step, check: Check, how: str) -> BrokenError:
        strategy = self._game.strategy(setting.experiment.sides[step.seat].strategy)
        place = Place.of(strategy.choose if strategy.name != "random" else self._bench.rules.legal)
        chosen = self._bench.named([step.given])
        return BrokenError(check, place, f"{strategy.name} chooses {chosen}, and otherwise {how}.")

    def _repeat(self, setting: Setting, deal: int, steps: list[Step], referee: Referee) -> None:
        how = "when the deal is played again"
        with self._stopping(setting, deal, referee), unheard():
            for first, second in zip(steps, referee.play(deal), strict=False):
                if first.given != second.given:
                    raise self._other_choice(setting, first, Check.REPEATS, how)
                if first.after != second.after:
                    raise self._parting(first, second.after, Check.REPEATS, how)

    def play_plainly(self) -> None:
        for number, setting in enumerate(self._settings):
            share = LINES // len(self._settings) if self._deal is None else np.inf
            with self._stopping():
                referee, until = Referee(self._bench, setting), self._effort + share
            first = number * 1000 if self._deal is None else self._deal
            for deal in count(first):
                self._most = self._bench.python.lines + 2 * max(share, LINES)
                steps = self._play(setting, deal, referee, until)
                if deal == first:
                    payoff = referee.payoff if referee.is_finished else None
                    self._first.append((setting, steps, payoff, deal))
                self._rounds += referee.round + referee.is_finished
                self._moves += sum(it.seat != NOBODY for it in steps)
                if self._effort >= until or not referee.is_finished or self._deal is not None:
                    break
            self._repeat(setting, first, self._first[-1][1], referee)

    def compile(self) -> None:
        game, bench = self._game, self._bench
        steps = [it for _, played, *_ in self._first for it in played[:20] if it.seat != NOBODY]
        with unheard():
            views = [bench.views.record(bench.view(it.before, it.seat)) for it in steps]
        try:
            for setting in self._settings:
                Simulation(setting.experiment, setting.experiment.sides, range(0)).advance()
            actions = np.array([it.given for it in steps], np.int64)
            facts_table(game, np.array(views, game.rules.VIEW), actions)
            for view in views[:1]:
                game.decisions.at(view)
            for step in steps if game.imagine else ():
                worlds, imagine = np.array([bench.states.record(step.before)] * 8), game.imagine
                imagine(worlds, step.seat, None, stream_of(step.given))  # type: ignore[misc,arg-type]
        except GameError as error:
            self._note(BrokenError.of(Check.RUNS if error.in_play else Check.COMPILES, error))
            raise _StoppedError from None

    def _step_through(
        self, setting: Setting, steps: list[Step], payoff: int | None, deal: int
    ) -> None:
        experiment, how = setting.experiment, "when it is compiled"
        bulk, alone = (
            Simulation(experiment, experiment.sides, range(deal, deal + 1), 1) for _ in "ab"
        )
        alone.go_stepwise(0)
        referee = Referee(self._bench, setting)
        with self._stopping(setting, deal, referee), unheard():
            for step in steps:
                referee.moves = list(step.moves)
                seat = alone.advance(*[DEFER] * (step.seat != NOBODY))
                if self._game.history(alone.table) != step.moves:
                    raise self._other_choice(setting, step, Check.COMPILED, how)
                state = self._bench.states.record(step.after)
                if seat != NOBODY:  # the loop stops after it has observed
                    self._bench.observe(state, seat)
                step = replace(step, after=self._bench.states.read(state))
                if (compiled := self._bench.states.read(alone.table["state"])) != step.after:
                    raise self._parting(step, compiled, Check.COMPILED, how)
            bulk.advance()
            if payoff not in (None, found := bulk.kept["payoff"][0]):
                cause = f"The first seat's payoff is {payoff}, and {found} {how}."
                raise BrokenError(Check.COMPILED, Place.of(self._game.rules.payoff), cause)

    def _play_in_bulk(self, setting: Setting) -> None:
        experiment, started, first = setting.experiment, time.monotonic(), self._deal or 0
        deals = range(first, first + 1)
        while True:
            simulation = Simulation(experiment, experiment.sides, deals)
            try:
                simulation.advance()
            except GameError as error:
                deal, turn = int(simulation.table["deal"]), -int(simulation.table["rotation"])
                seated = [*setting.strategies[turn:], *setting.strategies[:turn]]
                setting = replace(setting, strategies=seated)
                self._most, referee = (
                    self._bench.python.lines + LINES,
                    Referee(self._bench, setting),
                )
                self._play(setting, deal, referee, 0)  # it stops at the fault, with the moves
                referee.moves = list(self._game.history(simulation.table))
                self._note(BrokenError.of(Check.RUNS, error), setting, deal, referee)
                raise _StoppedError from None
            self._compiled_rounds += len(deals) * experiment.rotations
            deals = range(deals.stop, 2 * deals.stop)
            is_late = time.monotonic() > started + BULK_SECONDS
            if is_late or deals.stop > BULK_DEALS or self._deal is not None:
                return

    def play_compiled(self) -> None:
        for setting in self._settings:
            self._play_in_bulk(setting)
        for first in self._first:
            try:
                self._step_through(*first)
            except GameError as error:
                self._note(BrokenError.of(Check.RUNS, error))
                raise _StoppedError from None
        for check in {Check.STRATEGIES, Check.ENDS, Check.PAYOFFS} - {*needless_checks(self._game)}:
            self.findings.not_made.pop(check.name.lower(), None)  # it was too slow before

    def run(self, plain: bool) -> Findings:
        compiled = Check.COMPILES, Check.COMPILED
        for check, reason in needless_checks(self._game).items():
            self._leave_out(reason, check)
        left: Sequence[Check] = list(Check)
        try:
            self.play_plainly()
            if self._game.imagine and not self._probes.secrecy.has_guessed:
                self._leave_out("imagine has changed no card in any position.", Check.HIDDEN)
            if plain:
                self._leave_out("This was plain Python only.", *compiled)
            elif self.findings.faults:
                self._leave_out("Mend the faults first.", *compiled)
            else:
                left = compiled
                self.compile()
                left = [Check.COMPILED]
                self.play_compiled()
        except _StoppedError:
            self._leave_out("A fault has stopped it.", *left)
        kind = "games" if self._game.whole_game else "rounds"
        self.findings.played = (
            f"Settings: {len(self._settings):,}. In plain Python: {self._rounds:,} rounds of "
            f"{self._moves:,} moves. Compiled: {self._compiled_rounds:,} {kind}."
        )
        return self.findings


def _game_at(folder: str | Path) -> Game:
    name = str(folder).lower()
    if (Path(folder) / "rules.py").is_file() or name not in {*GAMES, *BROKEN}:
        return load_game(folder)
    reload_game(name)
    if not (game := find_game(name)).is_plugin:
        raise InputError(f"{game.title} is a game of Knocklab's. Name the folder of one of yours.")
    return game


def check_game(
    folder: str | Path,
    plain: bool = False,
    deal: int | None = None,
    strategies: Sequence[str] = (),
    rules: Mapping[str, object] | None = None,
) -> Findings:
    game = _game_at(folder)
    if deal is not None and not 0 <= deal < MAX_DEAL:
        raise InputError(f"There is no deal {deal}: they run from 0 to {MAX_DEAL - 1}.")
    settings = settings_of(game, strategies, rules)[: None if deal is None else 1]
    known = ["random", *(it.name for it in own_strategies(game))]
    for side in settings[0].experiment.sides:
        if side.strategy not in known or side.base:
            raise InputError(f"A check plays the game's own strategies: {', '.join(known)}.")
    return _Checker(game, settings, deal).run(plain)
