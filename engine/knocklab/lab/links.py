"""A request as the query of a link, and as the command that asks it."""

import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeAlias, TypeVar, get_origin

import mslex

from knocklab.games import GAMES, PLUGINS, find_game
from knocklab.model.errors import InputError
from knocklab.model.experiment import pairs_text
from knocklab.model.formula import Formula
from knocklab.model.game import Game
from knocklab.model.limits import MAX_LINK_LENGTH
from knocklab.model.parameters import as_text
from knocklab.model.request import FORMS, Asked, Request
from knocklab.model.strategy import Strategy
from knocklab.model.text import parts_of, read_pairs
from knocklab.verdicts.words import listed

Query: TypeAlias = dict[str, list[str]]
Asking = TypeVar("Asking", bound=Asked)

_KEYS = {"strategies": "s", "rules": "rule"}  # where a link's key is not the field's name
REQUEST_KEYS = tuple(_KEYS.get(name, name) for name in Request.model_fields)
# The fields of requests, and the keys of links, that hold strategies.
STRATEGY_KEYS = ("strategies", "s", "strategy", "against", "first", "second", "mine", "theirs")


def _given(request: Asked) -> dict[str, list[str]]:
    """By field, as text: what is not at its default. The house rules come last."""
    keys = request.model_dump(exclude_defaults=True, exclude={"rules"})
    found = {k: list(v) if isinstance(v, tuple) else [as_text(v)] for k, v in keys.items()}
    return found | {"rules": pairs_text(request.rules)} if request.rules else found


def query_of(request: Asked) -> Query:
    return {_KEYS.get(name, name): texts for name, texts in _given(request).items()}


def request_in(model: type[Asking], query: Mapping[str, Sequence[str]], **usual: object) -> Asking:
    """`usual`: the page's own values for what the link leaves out."""
    if sum(len(key) + len(value) for key in query for value in query[key]) > MAX_LINK_LENGTH:
        raise InputError(f"It is longer than the limit of {MAX_LINK_LENGTH:,} characters.")
    if "strategies" in model.model_fields and not query.keys() >= {"game", "s"}:
        raise InputError("It names no game or no strategies. It may have been cut off.")
    keys = dict(usual)
    for name, declared in model.model_fields.items():
        if texts := query.get(_KEYS.get(name, name)):
            is_list = get_origin(declared.annotation) is tuple
            keys[name] = list(filter(None, texts)) if is_list else texts[-1]
    return model.of(**keys | {"rules": read_pairs(query.get("rule", []))})


def _loaded(game: Game, keys: Mapping[str, Sequence[str]]) -> list[Strategy]:
    """Those of the strategies under these keys that a user's file or code has made known."""
    texts = (text for key in STRATEGY_KEYS for text in keys.get(key, ()))
    heads = dict.fromkeys(part.head.strip().lower() for text in texts for part in parts_of(text))
    known = {each.name: each for each in game.strategies if not each.is_built_in}
    return [known[head] for head in heads if head in known]


def portable(query: Query) -> Query:
    """For any Knocklab: with the text of each formula from a file. Raises why no link can do."""
    if "game" in query:
        game = find_game(query["game"][-1])
        formulas = {each.name: each.formula for each in _loaded(game, query)}
        if in_python := [name for name, text in formulas.items() if text is None]:
            raise InputError(
                f"A link never carries code, and {listed(in_python)} is written in Python."
            )
        spelled = partial(with_formulas, game, formula_named=formulas.get)
        query = {k: list(map(spelled, v)) if k in STRATEGY_KEYS else v for k, v in query.items()}
        size = sum(len(key) + len(text) for key in query for text in query[key])
        if size > MAX_LINK_LENGTH and query.keys() & set(STRATEGY_KEYS):
            raise InputError(
                f"The link would be longer than the limit of {MAX_LINK_LENGTH:,} characters."
            )
    return query


def with_formulas(game: Game, text: str, formula_named: Callable[[str], str | None]) -> str:
    """A strategy's text, with a formula's own text wherever that knows its name."""
    parts = []
    for head, decides, pairs in parts_of(text):
        if not head.startswith("{"):
            head = formula_named(head.strip().lower()) or head
        elif base := (formula := Formula.of_text(game, head)).base:
            spelled = with_formulas(game, base, formula_named)
            head = head if spelled == base else formula.model_copy(update={"base": spelled}).text
        parts.append(head + f"[{decides}]" * (decides is not None) + f":{pairs}" * bool(pairs))
    return "@".join(parts)


def command_words(request: Asked) -> list[str]:
    form, flags = FORMS[request.kind], _given(request)
    loaded = _loaded(GAMES[request.game], flags) if request.game in GAMES else ()
    homes = [it.python.home for it in loaded if it.python]
    if request.kind == "sweep" and len(seats := flags["strategies"]) > 2 and len({*seats[1:]}) == 1:
        flags |= {"strategies": seats[:2], "players": [str(len(seats))]}
    line = ["knocklab", form.command]
    line += [text for name in form.arguments for text in flags.pop(name, ())]
    for name in sorted((it for it in flags if it not in form.left_out), key="rules".__eq__):
        flag = f"--{_KEYS.get(name, name)}"
        is_switch = getattr(request, name) is True
        line += [flag] if is_switch else [word for text in flags[name] for word in (flag, text)]
    if (source := PLUGINS.get(request.game)) and source.given:
        line += ["--plugin", source.given]
    for file in dict.fromkeys(home.given or str(home.file) for home in homes):
        line += ["--strategies", file]
    return line


def command_line(*words: str) -> str:
    return mslex.join(list(words)) if sys.platform == "win32" else shlex.join(words)


def command_of(request: Asked) -> str:
    return command_line(*command_words(request))
