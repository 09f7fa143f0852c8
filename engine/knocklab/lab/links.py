"""A request as the query of a link, and as the command that plays it."""

import shlex
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from knocklab.games import find_game
from knocklab.model.errors import InputError
from knocklab.model.experiment import pairs_text
from knocklab.model.limits import MAX_LINK_LENGTH
from knocklab.model.parameters import as_text
from knocklab.model.request import Request
from knocklab.model.text import parts_of, read_pairs, strategy_named
from knocklab.user_strategies.loading import LOADED

Query: TypeAlias = dict[str, list[str]]

_SINGLE = tuple(key for key in Request.model_fields if key not in ("strategies", "rules"))
REQUEST_KEYS = (*_SINGLE, "s", "rule")


def _given(request: Request) -> dict[str, str]:
    return {
        key: as_text(value)
        for key, value in request.model_dump(exclude_defaults=True).items()
        if key in _SINGLE
    }


def query_of(request: Request) -> Query:
    game, *rest = ((key, [value]) for key, value in _given(request).items())
    query = dict([game, ("s", list(request.strategies)), *rest])
    return query | {"rule": pairs_text(request.rules)} if request.rules else query


def request_in(query: Mapping[str, Sequence[str]]) -> Request | None:
    """None if the link carries no specification."""
    if sum(len(key) + len(value) for key in query for value in query[key]) > MAX_LINK_LENGTH:
        raise InputError(f"It is longer than the limit of {MAX_LINK_LENGTH:,} characters.")
    if not query.keys() & set(REQUEST_KEYS) - {"game"}:
        return None
    if "s" not in query or "game" not in query:
        raise InputError("It names no game or no strategies. It may have been cut off.")
    keys = {key: query[key][-1] for key in _SINGLE if key in query}
    return Request.of(**keys, strategies=query["s"], rules=read_pairs(query.get("rule", [])))


def command_of(request: Request) -> str:
    flags = _given(request)
    strategies = list(request.strategies)
    name = "tournament" if flags.pop("tournament", None) else "sweep" if request.x else "match"
    if name == "sweep" and len(strategies) > 2 and len(set(strategies[1:])) == 1:
        strategies, flags["players"] = strategies[:2], str(len(strategies))
    game, files = flags.pop("game"), user_files(request.game, strategies)
    keys = {**flags, "together": request.together, "rule": pairs_text(request.rules)}
    return flags_text([name, game, *strategies], **keys, strategies=files)


def flags_text(words: Sequence[str], /, **flags: object) -> str:
    """A command. A list repeats its flag, True is a flag alone, and None and False are left out."""
    line = ["knocklab", *words]
    for key, value in flags.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if item is not None and item is not False:
                line += [f"--{key}"] if item is True else [f"--{key}", str(item)]
    return shlex.join(line)


def user_files(game: str, texts: Sequence[str]) -> list[str]:
    """The files that hold those of these strategies that are a user's, as they were named."""
    heads = (part.head for text in texts for part in parts_of(text))
    found = (strategy_named(find_game(game), head).python for head in heads)
    files = dict.fromkeys(python.file for python in found if python)
    return list(dict.fromkeys(LOADED[it].given if it in LOADED else str(it) for it in files))
