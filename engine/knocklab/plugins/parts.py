"""Makes a `Game` of a folder, in which each file is a part. docs/kit.md lists the parts."""

import inspect
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, cast

import numpy as np

from knocklab.kernel.jit import Compiled
from knocklab.kernel.records import MAX_ACTIONS
from knocklab.kit import (
    MAX_SEATS,
    STREAM,
    Board,
    Curve,
    Decisions,
    Facts,
    InputError,
    Knock,
    Question,
    Showcase,
    Slots,
    Strategy,
)
from knocklab.model.errors import KnocklabError
from knocklab.model.formula import Formula
from knocklab.model.game import Game
from knocklab.model.observation import Observation
from knocklab.model.parameters import Parameter, record_of, usual_span
from knocklab.model.strategy import KNOCK
from knocklab.model.text import read_axis_among, read_side
from knocklab.plugins import defaults, faults
from knocklab.plugins.knocks import knock_chart, with_knock
from knocklab.plugins.outside import kept_inside
from knocklab.plugins.source import SOURCES, Source, usual_title
from knocklab.solver.strategy import NAME as SOLVED
from knocklab.solver.terms import LEVELS

_NEEDED: Any = object()
_NAME = r"[a-z][a-z0-9_]{0,49}"
_RULES = {
    "deal": "state, chance",
    "to_act": "state",
    "observe": "state, seat",
    "legal": "view, actions",
    "apply": "state, action",
    "payoff": "state, seat",
    "turns": "state",
}


class Part:
    """One file of a game, which may be missing. It checks the names that are taken from it."""

    def __init__(self, source: Source, name: str) -> None:
        self.module: Any = source.part(name)
        self._source, self._file = source, f"{name}.py"

    def fault(self, text: str, at: str = "") -> InputError:
        """`at` is a pattern that finds the line to blame."""
        lines = self._source.files.get(self._file, b"").decode(errors="replace").splitlines()
        found = (n for n, line in enumerate(lines, 1) if at and re.search(at, line))
        where = "".join(f", line {number}" for number in islice(found, 1))
        return InputError(f"{self._file}{where}: {text}")

    def get(self, name: str, kind: Any, default: Any = _NEEDED, *, words: str = "") -> Any:
        """A name without a default is needed, if the file is there at all."""
        words = words or f"a {kind.__name__}"
        if not hasattr(self.module, name):
            if default is _NEEDED and self.module:
                raise self.fault(f"Declare {name}, {words}.")
            return None if default is _NEEDED else default
        if not isinstance(value := getattr(self.module, name), kind):
            raise self.fault(f"{name} must be {words}.", rf"^{name}\b")
        return value

    def several(self, name: str, kind: type, default: Any = _NEEDED) -> tuple[Any, ...]:
        words = f"a list with a {kind.__name__} in each place"
        return self.listed(self.get(name, object, default, words=words) or (), name, kind)

    def listed(self, items: Any, name: str, kind: type[Any]) -> tuple[Any, ...]:
        if not (isinstance(items, list | tuple) and all(isinstance(it, kind) for it in items)):
            raise self.fault(f"{name} must be a list with a {kind.__name__} in each place.")
        names = [item.name for item in items]
        if len(set(names)) < len(names) or not all(re.fullmatch(_NAME, it) for it in names):
            raise self.fault(f"Each name in {name} must differ, and be of a to z, digits and _.")
        return tuple(self._parameter(it) if isinstance(it, Parameter) else it for it in items)

    def _parameter(self, given: Any) -> Any:
        """Checked, and with tuples for the lists that people write."""
        with self.blaming(given.name, rf"""name=["']{given.name}["']"""):
            lists = {key: tuple(it) for key, it in vars(given).items() if isinstance(it, list)}
            checked = replace(given, **lists)
            if not all(re.fullmatch(_NAME, str(it)) for it in getattr(checked, "options", ())):
                raise InputError(
                    "Each option must begin with a letter, and be of a to z, digits and _."
                )
            if not isinstance(checked.span, str):
                raise InputError('`span` must be text, like "0:10:1".')
            if checked.span:
                read_axis_among([checked], "parameter", f"{checked.name}={checked.span}")
            is_unset = checked.default is None and checked.rival
            return checked if is_unset else checked.preset(checked.read(checked.default))

    @contextmanager
    def blaming(self, name: str, at: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.fault(f"{name}: {str(error).removeprefix(f'{name} ')}", at) from None

    def function(self, name: str, takes: str, default: Any = _NEEDED) -> Any:
        found = self.get(name, object, default, words=f"a function {name}({takes}) under @inline")
        return found if found is default or not self.module else self.compiled(found, name, takes)

    def compiled(self, function: Any, name: str, takes: str) -> Any:
        if not inspect.isfunction(plain := inspect.unwrap(function)):
            raise self.fault(f"{name} must be a function {name}({takes}) under @inline.")
        code = plain.__code__
        where = self._source.place(code.co_filename, code.co_firstlineno) or self._file
        if not isinstance(function, Compiled):
            raise InputError(f"{where}: Put @inline above {plain.__name__}, to compile it.")
        if code.co_argcount != len(takes.split(",")):
            raise InputError(f"{where}: {plain.__name__} must take ({takes}).")
        return function


def _actions(rules: Part) -> dict[int, str]:
    words = "the names of the actions, as a list or as a dict by their numbers"
    given = rules.get("ACTIONS", list | tuple | Mapping, words=words)
    actions = dict(given if isinstance(given, Mapping) else enumerate(given))
    if not actions or not all(it in range(MAX_ACTIONS) for it in actions):
        raise rules.fault(f"ACTIONS needs actions, with numbers from 0 to {MAX_ACTIONS - 1}.")
    names = [it.lower() for it in actions.values() if isinstance(it, str) and len(it.split()) == 1]
    if len(set(names)) < len(actions) or any(re.search(r"[,.\s]", it) for it in names):
        raise rules.fault(
            "Each name in ACTIONS must differ, and have no space, dot or comma.", "^ACTIONS"
        )
    return actions


def _sides(rules: Part) -> range:
    words = f"a number from 2 to {MAX_SEATS}, or a range of them"
    given = rules.get("PLAYERS", int | range, 2, words=words)
    sides = range(given, given + 1) if isinstance(given, int) else given
    if not (sides and sides.step == 1 and 2 <= sides[0] <= sides[-1] <= MAX_SEATS):
        raise rules.fault(f"PLAYERS must be {words}.")
    return sides


def _check_fields(rules: Part, record: np.dtype[Any], may_draw: bool = False) -> None:
    for name in record.names or ():
        kind, at = record[name].base, rf"\b{name}\s*="
        if kind == STREAM and not (may_draw and record[name] == STREAM):
            raise rules.fault(f"{name}: a STREAM must be a field of STATE itself.", at)
        if not kind.names and kind.kind not in "biuf":
            raise rules.fault(f"{name} must hold numbers, a set or a record.", at)
        if kind != STREAM:
            _check_fields(rules, kind)


def _complete_rules(rules: Part, house_rules: tuple[Parameter, ...], whole_game: bool) -> None:
    """The loop calls the module's functions, so the missing ones are put there."""
    for name in ("STATE", "VIEW"):
        if not rules.get(name, np.dtype, words="a record(…)").names:
            raise rules.fault(f"{name} must be a record(…) with a field.")
    module = rules.module
    if "seat" not in module.VIEW.names or {"history", "rules"} & {*module.VIEW.names}:
        raise rules.fault("VIEW needs a field `seat`, and may have no `history` or `rules`.")
    if "view" in module.STATE.names:
        raise rules.fault("Numba cannot read a field named `view`. In STATE, call it `seen`.")
    if "observation" in module.VIEW.names:
        raise rules.fault("A view's `observation` is made of its fields. Rename that field.")
    for name, takes in _RULES.items():
        rules.function(name, takes)
    for kind in (module.STATE, module.VIEW):
        _check_fields(rules, kind, may_draw=kind is module.STATE)
    for number, name in enumerate(it for it in module.STATE.names if module.STATE[it] == STREAM):
        module.deal = defaults.seeding(module, module.deal, name, number)
    needs_start = house_rules or len(_sides(rules)) > 1
    start = rules.function(
        "start", "state, rules, seats", _NEEDED if needs_start else defaults.no_start
    )
    vars(module).update(
        RULES=record_of(house_rules),
        start=defaults.blank_start(module, start),
        game_over=rules.function(
            "game_over", "state", _NEEDED if whole_game else defaults.one_round
        ),
        won_game=rules.function(
            "won_game", "state, seat", _NEEDED if whole_game else defaults.won_round(module)
        ),
    )


def _decisions(rules: Part) -> Decisions:
    given: Decisions = rules.get("DECISIONS", Decisions, Decisions())
    rules.compiled(given.at, "The `at` of DECISIONS", "view")
    if not given.offers or given.decline is not Decisions.decline:
        return given
    offer, *others = given.offers
    if others or offer not in given.names:
        raise rules.fault("DECISIONS can have one offer, which must be among its names.")
    if (field := f"may_{offer}") not in rules.module.VIEW.names:
        raise rules.fault(f"VIEW needs a field `{field}`, which is true while that is on offer.")
    return defaults.declining(rules.module, given, field)


def _measuring(measures: Part, rules: Part) -> Any:
    module = measures.module or rules.module
    vars(module).update(
        SLOTS=measures.get("SLOTS", Slots) or Slots(),
        measure_move=measures.function(
            "measure_move", "state, seat, sheet", defaults.no_move_measures
        ),
        measure_round=measures.function(
            "measure_round", "state, sheet", defaults.no_round_measures
        ),
    )
    return module


def _curve(measures: Part, slots: Slots) -> Curve:
    curve: Curve = measures.get("CURVE", Curve, Curve())
    if curve.measure not in ["", *(it.name for it in slots.measures if len(it.buckets) > 1)]:
        raise measures.fault("CURVE must name a measure that has a bucket for each turn.")
    return curve


def _strategies(part: Part, random: Strategy) -> tuple[Strategy, ...]:
    own = part.several("STRATEGIES", Strategy)
    found = [random]
    for each in own:
        if each.name in (random.name, SOLVED):
            raise part.fault(f"Knocklab adds {each.name} itself. Give yours another name.")
        part.compiled(each.choose, "choose", "view, params, stream, tables")
        parameters = part.listed(each.parameters, f"The parameters of {each.name}", Parameter)
        found.append(replace(each, parameters=parameters))
    return tuple(found)


def _knock(part: Part, view: np.dtype[Any], decisions: Decisions) -> Knock | None:
    if (knock := part.get("KNOCK", Knock, None)) is None:
        return None
    if KNOCK not in decisions.offers:
        raise part.fault('KNOCK needs DECISIONS in rules.py, with "knock" among its offers.')
    for field in (knock.number, knock.turn, knock.taken):
        if field not in (view.names or ()) or view[field].kind not in "iu":
            raise part.fault(f"VIEW needs a field `{field}` that holds a whole number.")
    if not 0 < abs(knock.best - knock.worst) < LEVELS:
        raise part.fault(f"`best` and `worst` must lie from 1 to {LEVELS - 1} apart.")
    return cast(Knock, knock)


def _complete_facts(facts: Part, decisions: Decisions, knock: Knock | None) -> None:
    if declared := facts.get("FACTS", Facts):
        chart = partial(knock_chart, knock, declared) if knock else None
        questions = tuple(
            replace(
                it,
                chart=it.chart or (chart if it.name == KNOCK else None),
                starter="1" if it.starter == Question.starter else it.starter,
            )
            for it in facts.several("QUESTIONS", Question)
        )
        if any(name not in decisions.names for it in questions for name in it.covers):
            names = ", ".join(decisions.names)
            raise facts.fault(f"A question must be named after a decision: {names}.")
        vars(facts.module).update(QUESTIONS=questions, read=declared.reader())


def _showcase(part: Part, strategies: tuple[Strategy, ...]) -> Showcase:
    """What it leaves out is taken from the first strategy of its own."""
    given: Showcase = part.get("SHOWCASE", Showcase, Showcase(samples=1000))
    names = [it.name for it in (*strategies[1:], strategies[0])]
    first = next((it for it in strategies if it.parameters), strategies[0])
    swept = next((it for it in strategies if it.name == given.swept.partition(":")[0]), first)
    axes = (f"{it.name}={it.span or usual_span(it)}" for it in swept.parameters)
    return replace(
        given,
        pair=given.pair if all(given.pair) else (names[0], names[1 % len(names)]),
        field=given.field or tuple(names),
        swept=given.swept or swept.name,
        axis=given.axis or next(axes, ""),
    )


def _check_showcase(game: Game, part: Part) -> None:
    show = game.showcase
    with part.blaming("SHOWCASE", "^SHOWCASE"):
        for text in (*show.pair, *show.field, show.swept, show.sound_strategy, show.continuation):
            read_side(game, text)
        if show.axis and not show.axis.startswith(("rule.", "players=")):
            swept = game.strategy(read_side(game, show.swept).strategy)
            read_axis_among(swept.parameters, "parameter", show.axis)


def _game(source: Source) -> Game:
    rules, measures, strategies, facts, advice = (
        Part(source, name) for name in ("rules", "measures", "strategies", "facts", "advice")
    )
    house_rules = rules.several("HOUSE_RULES", Parameter, ())
    whole_game = rules.get("WHOLE_GAME", str, None)
    for name in {*re.findall(r"\{(\w+)\}", whole_game or "")} - {it.name for it in house_rules}:
        raise rules.fault(f"WHOLE_GAME names {name}, which is no house rule.", "^WHOLE_GAME")
    actions = _actions(rules)
    _complete_rules(rules, house_rules, bool(whole_game))
    measuring = _measuring(measures, rules)
    decisions = _decisions(rules)
    playing = _strategies(strategies, defaults.random_strategy(rules.module, len(actions)))
    knock = _knock(Part(source, "knock"), rules.module.VIEW, decisions)
    _complete_facts(facts, decisions, knock)
    Part(source, "board").get("BOARD", Board)
    imagine = advice.function("imagine", "state, seat, stream", None)
    game = Game(
        name=source.name,
        title=rules.get("TITLE", str, usual_title(source.name)),
        version=source.version,
        package=source.package,
        sides=_sides(rules),
        unit=rules.get("UNIT", str, "points"),
        house_rules=house_rules,
        rules=rules.module,
        measuring=measuring,
        notation=defaults.PlainNotation(rules.module, actions),
        observation=Observation(rules.module.VIEW),
        actions=sorted(actions),
        decisions=decisions,
        strategies=playing,
        curve=_curve(measures, measuring.SLOTS),
        whole_game=whole_game,
        showcase=_showcase(strategies, playing),
        is_open=rules.get("IS_OPEN", bool, False),
        imagine=imagine and defaults.imagining(rules.module, imagine),
        read_position=getattr(advice.module, "read_position", None),
        analyze=getattr(advice.module, "analyze", None),
    )
    game = with_knock(game, rules.module, knock) if knock else game
    _check_showcase(game, strategies)
    for question in getattr(facts.module, "QUESTIONS", ()):
        with facts.blaming(f"The starter of {question.name}", re.escape(question.starter)):
            read_side(
                game, Formula.of_table(game, {"name": "new", question.name: question.starter}).text
            )
    return game


_games: dict[str, Game] = {}  # by package, since its modules are completed only once


def game_in(source: Source) -> Game:
    if source.package not in _games:
        try:
            with kept_inside(source):
                game = _game(source)
            _games[source.package] = faults.with_guards(game)
        except (Exception, SystemExit) as error:
            source.forget()
            raise InputError(f"{source.name} cannot be loaded. {source.explained(error)}") from (
                None if isinstance(error, KnocklabError) else error
            )
    return _games[source.package]


def board_in(package: str) -> Board:
    board: Board | None = Part(SOURCES[package], "board").get("BOARD", Board)
    return board or defaults.PLAIN_BOARD
