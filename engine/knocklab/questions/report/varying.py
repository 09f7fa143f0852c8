"""`--vary KEY=VALUES`: one request for each value, with the keys of a sweep's axis."""

from typing import Any

from knocklab.lab.catalogue import games_named
from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.parameters import Integer, as_text, by_name, uncapital
from knocklab.model.planning import axis_in, players_parameter
from knocklab.model.request import Asked, Request
from knocklab.model.text import Typed, read_axis_among, strategy_named

COUNTS = {
    "seed": Integer(name="seed", help="", default=None, low=0, high=limits.MAX_SEED),
    "rounds": Integer(name="rounds", help="", default=None, low=1, high=limits.MAX_ROUNDS),
    "games": Integer(name="games", help="", default=None, low=1, high=limits.MAX_ROUNDS),
}
WHOSE = {"first": "Player", "second": "Opponent", "rule": "House rule"}


def _seats(request: Asked, side: str) -> dict[str, Any]:
    """By field of the request, where its first strategy is, or its opponents."""
    keys = request.model_dump()
    if side == "first":
        named = [key for key in ("strategies", "strategy", "first") if keys.get(key)]
        return dict.fromkeys(named, slice(1))
    if "against" in keys or "second" in keys:
        return {key: slice(None) for key in ("against", "second") if keys.get(key)}
    return {"strategies": slice(1, None)} if keys.get("strategies", ())[1:] else {}


def _texts(request: Asked, key: str) -> list[str]:
    return [given] if isinstance(given := getattr(request, key), str) else list(given)


def _seated(request: Asked, side: str) -> list[str]:
    return [text for key, at in _seats(request, side).items() for text in _texts(request, key)[at]]


def _with_parameter(game: Game, request: Asked, side: str, name: str, value: str) -> Asked:
    for key, at in _seats(request, side).items():
        texts = _texts(request, key)
        texts[at] = [
            it.giving(strategy_named(game, it.head), it.given | {name: value}).text
            for it in map(Typed.of, texts[at])
        ]
        request = request.but(
            **{key: texts[0] if isinstance(getattr(request, key), str) else texts}
        )
    return request


def varied(request: Asked, vary: str) -> dict[str, Asked]:
    """By what the slider says at each value."""
    game, key = games_named(request.game or None)[0], vary.partition("=")[0].strip().lower()
    if counted := (COUNTS | {"players": players_parameter(game)}).get(key):
        values = read_axis_among([counted], "key", vary).values
        return {f"{counted.title}: {it:,}": request.but(**{key: it}) for it in values}
    side = key.partition(".")[0] if "." in key else "first"
    if side in ("first", "second") and not _seated(request, side):
        raise InputError(f"This command names no {side} strategy whose parameter could vary.")
    texts = [*(_seated(request, "first") or [""])[:1], *_seated(request, "second")]
    axis = axis_in(game, Request.of(game=game.name, strategies=texts), texts, vary, "first")
    name, found = axis.parameter, {}
    declared = game.house_rules
    if side != "rule":
        declared = strategy_named(game, Typed.of(_seated(request, side)[0]).head).parameters
    for value in map(as_text, axis.values):
        label = f"{WHOSE[side]}: {uncapital(by_name(declared)[name].phrase(value))}"
        if side == "rule":
            found[label] = request.but(rules=request.rules | {name: value})
        else:
            found[label] = _with_parameter(game, request, side, name, value)
    return found
