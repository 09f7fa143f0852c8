"""A formula strategy is data. As a file it is TOML, and as a strategy's text one TOML table."""

import hashlib
import json
import keyword
import math
import re
import weakref
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import StrictFloat, StrictInt, StrictStr

from knocklab.kernel.formulas import FORMULAS, MAX_PARAMETERS, bind_formula, bind_offer
from knocklab.kernel.records import Array
from knocklab.model import limits
from knocklab.model.errors import InputError, quoted, unknown
from knocklab.model.experiment import Side
from knocklab.model.expressions import RESERVED, Expression, plain
from knocklab.model.facts import facts_of
from knocklab.model.frozen import Frozen
from knocklab.model.game import Game
from knocklab.model.parameters import Integer, Parameter, Real, Value
from knocklab.model.strategy import KNOCK, Strategy, checked_name
from knocklab.model.toml_text import read_toml

SLIDER_STEPS = 100  # at least


class Slider(Frozen):
    default: StrictInt | StrictFloat
    low: StrictInt | StrictFloat
    high: StrictInt | StrictFloat
    help: StrictStr = ""

    def parameter(self, name: str) -> Parameter:
        """Whole numbers make an integer parameter."""
        default, low, high = self.default, self.low, self.high
        if not re.fullmatch(r"[a-z]\w{0,29}", name, re.ASCII):
            raise InputError(
                f"A parameter's name is a word like start or fall_2, not {quoted(name)}."
            )
        if name in RESERVED or keyword.iskeyword(name):
            raise InputError(f"{name} is a word of the formulas. Give the parameter another name.")
        if (
            not -limits.MAX_PARAMETER <= low <= default <= high <= limits.MAX_PARAMETER
            or low == high
        ):
            raise InputError(
                f"{name} needs a low below its high, a default between them, "
                f"and none past ±{limits.MAX_PARAMETER:,}."
            )
        if isinstance(default, int) and isinstance(low, int) and isinstance(high, int):
            return Integer(name=name, help=self.help, default=default, low=low, high=high)
        step = 10.0 ** math.floor(math.log10(max((high - low) / SLIDER_STEPS, 1e-9)))
        return Real(
            name=name, help=self.help, default=float(default), low=low, high=high, step=step
        )


def _lowered(table: Any, what: str) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise InputError(f"{what} must be a table, not {quoted(table)}.")
    lowered = {str(key).strip().lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise InputError(f"{what} has a key twice, in different letter case. Keep one.")
    return lowered


def _slider(name: str, table: object) -> Slider:
    what = f"The parameter {quoted(name)}"
    if not isinstance(table, Mapping):
        raise InputError(
            f"{what} is written {{ default = 25, low = 0, high = 100 }}. "
            "Any other line belongs above [parameters]."
        )
    try:
        slider = Slider.of(**_lowered(table, "It"))
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    slider.parameter(name)
    return slider


_LINE = re.compile(r"(\w+) *= *(\S+?)(?:,? +(?:from +|in +)?(\S+?) *(?: to |\.\.|…) *(\S+))?", re.I)


def parameters_in(lines: str) -> dict[str, Any]:
    """As people type them on a page: `start = 37 from 0 to 100  # its help`, one a line."""
    found: dict[str, Any] = {}
    for line in filter(str.strip, lines.splitlines()):
        typed, _, help = (part.strip() for part in line.partition("#"))
        parts = _LINE.fullmatch(typed)
        try:
            name, *texts = parts.groups() if parts else ("", "")
            default, *ends = (
                int(t) if t.lstrip("+-").isdigit() else float(t) for t in texts if t is not None
            )
        except ValueError:
            raise InputError(
                f"Cannot read the parameter {quoted(line.strip())}: write start = 37 from 0 to 100."
            ) from None
        if name.lower() in found:
            raise InputError(f"The parameter {name} is there twice. Keep one.")
        reach = max(2 * abs(default), 10)
        low, high = ends or (-reach if default < 0 else 0, reach)
        found[name.lower()] = {"default": default, "low": low, "high": high}
        found[name.lower()] |= {"help": help} if help else {}
    return found


def written(value: object) -> str:
    """TOML on one line, which no writer offers. JSON spells texts and numbers as it does."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_key(key)}={written(each)}" for key, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")


def _key(name: str) -> str:
    return name if re.fullmatch(r"\w+", name, re.ASCII) else written(name)


def toml_table(text: str) -> dict[str, Any]:
    return _lowered(read_toml(text), "A formula")


class Formula(Frozen):
    name: StrictStr
    summary: StrictStr = ""
    base: StrictStr | None = None  # takes the decisions that have no formula
    expressions: dict[str, str]  # by question
    parameters: dict[str, Slider] = {}

    @classmethod
    def of_table(cls, game: Game, table: Mapping[str, Any]) -> Self:
        """Checks its keys and parameters. `strategy` checks the expressions."""
        keys, questions = _lowered(table, "A formula"), [q.name for q in facts_of(game).QUESTIONS]
        if (named := str(keys.pop("game", game.name)).strip().lower()) != game.name:
            raise InputError(f"This formula is for {quoted(named)}, not for {game.name}.")
        known = ["name", "game", "summary", "base", *questions, "parameters"]
        for key in keys.keys() - known:
            raise unknown("key", key, known)
        typed = keys.pop("parameters", {})
        sliders = _lowered(parameters_in(typed) if isinstance(typed, str) else typed, "parameters")
        if len(sliders) > MAX_PARAMETERS:
            raise InputError(f"The limit is {MAX_PARAMETERS} parameters.")
        expressions = {name: keys.pop(name) for name in questions if name in keys}
        for name, text in expressions.items():
            if not isinstance(text, str | int | float):
                raise InputError(f'{name} takes a formula in quotes, as in {name} = "1 < 2".')
        given = {name: str(text) for name, text in expressions.items() if plain(str(text)).strip()}
        parameters = {name: _slider(name, each) for name, each in sliders.items()}
        if not given:
            raise InputError(f"It has no formula. Write one for {' or '.join(questions)}.")
        formula = cls.of(**{"name": "formula", **keys}, expressions=given, parameters=parameters)
        # Its file's name stands before a dot, where two files have given it one name.
        name = ".".join(map(checked_name, formula.name.strip().lower().split(".", 1)))
        return formula.model_copy(update={"name": name})

    @classmethod
    def of_text(cls, game: Game, text: str) -> Self:
        return cls.of_table(game, toml_table(f"formula = {text}")["formula"])

    @property
    def table(self) -> dict[str, Any]:
        keys = self.model_dump(exclude_defaults=True)
        expressions, parameters = keys.pop("expressions"), keys.pop("parameters", None)
        return {**keys, **expressions, **({"parameters": parameters} if parameters else {})}

    @property
    def text(self) -> str:
        return written(self.table)

    def file(self, game: Game) -> str:
        keys = {"name": self.name, "game": game.name, **self.table}
        parameters = keys.pop("parameters", {})
        tables = [
            "".join(f"{k} = {written(v)}\n" for k, v in t.items()) for t in (keys, parameters)
        ]
        return "\n[parameters]\n".join(filter(None, tables))

    def checked(self, game: Game) -> dict[str, Expression]:
        facts, parameters = facts_of(game).FACTS, list(self.parameters)
        return {key: Expression(facts, parameters, key, it) for key, it in self.expressions.items()}

    def strategy(self, game: Game, base: Side) -> Strategy:
        facts = facts_of(game)
        checked = self.checked(game)
        elsewhere = {name for key, it in checked.items() if key != KNOCK for name in it.parameters}
        parameters = tuple(
            replace(each.parameter(name), only_knock=name not in elsewhere)
            for name, each in self.parameters.items()
        )
        text = self.model_copy(update={"base": self.base and base.text}).text
        if len(text) > limits.MAX_FORMULA_LENGTH:
            raise InputError(
                f"It is longer than the limit of {limits.MAX_FORMULA_LENGTH:,} characters."
            )
        covered = {d for q in facts.QUESTIONS if q.name in checked for d in q.covers}
        decides = tuple(name for name in game.decisions.names if name in covered)

        tokens = {key: re.findall(r"[\w.]+|\S", plain(it)) for key, it in self.expressions.items()}
        deciding = [tokens, base.identity if len(decides) < len(game.decisions.names) else None]
        named = ((key, facts.FACTS.named[it]) for key in checked for it in checked[key].facts)
        deciding += [f"{fact.name} corrected" for key, fact in named if fact.corrected_in == key]
        return Strategy(
            name=self.name,
            summary=self.summary or "; ".join(f"{k}: {it}" for k, it in self.expressions.items()),
            version=hashlib.sha256(json.dumps(deciding).encode()).hexdigest()[:12],
            parameters=parameters,
            choose=bind_formula(game.rules, game.decisions.at),
            knock=bind_offer(game.rules, game.decisions.at),
            tables=lambda values: _tables(
                game, checked, [values[name] for name in self.parameters]
            ),
            decides=decides,
            base=base,
            formula=text,
        )


def _tables(game: Game, checked: Mapping[str, Expression], values: list[Value]) -> Array:
    from knocklab.kernel.machine_code import compiled  # it loads Numba

    tables, facts, decisions = np.zeros(1, FORMULAS), facts_of(game), game.decisions
    tables["parameters"][0, : len(values)] = values
    for question in (each for each in facts.QUESTIONS if each.name in checked):
        address, code = compiled(game.rules, facts, checked[question.name].program)
        weakref.finalize(tables, id, code)  # keeps the code for as long as the tables live
        for name in question.covers:
            asking = address, question.yes, name in decisions.offers
            tables["askings"][0, decisions.names.index(name)] = asking
    return tables
