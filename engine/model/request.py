"""An experiment as people ask for it: in a command, a file, a call or a link."""

from typing import Any, Literal, Self

from pydantic import FiniteFloat

from engine.model import limits
from engine.model.errors import InputError
from engine.model.experiment import Axis, Experiment, Frozen, Until
from engine.model.game import Game
from engine.model.parameters import read_values, with_defaults
from engine.model.text import axis_text, read_axis, read_side

DEFAULT_SEED = 1
DEFAULT_KEEP = 1000
DEFAULT_MARGIN = 0.1
UNTIL_PATIENCE = 1000  # a run with a goal ends after this many times the game's usual rounds


class Request(Frozen):
    """The keys of an experiment file."""

    game: str
    strategies: tuple[str, ...]
    rounds: int | None = None
    games: int | None = None
    players: int | None = None
    seed: int = DEFAULT_SEED
    keep: int = DEFAULT_KEEP
    rules: dict[str, Any] = {}
    x: str | None = None
    y: str | None = None
    together: bool = False
    tournament: bool = False
    until: FiniteFloat | Literal["decided"] | None = None
    margin: FiniteFloat | None = None

    def but(self, **changes: object) -> Self:
        return self.of(**{**self.model_dump(), **changes})


def plan(game: Game, request: Request) -> Experiment:
    """Check a request against its game and fill in everything that it leaves open."""
    texts = _seated(game, request)
    x, y = _axes(game, request, texts)
    count = _count(game, request)
    _within("The seed", request.seed, 0, limits.MAX_SEED)
    _within("keep", request.keep, 0, limits.MAX_KEPT_ROUNDS)

    cells = len(x.values) if x else 1
    if request.tournament:
        cells = len(texts) * (len(texts) - 1) // 2
    if y and not request.together:
        cells *= len(y.values)
    for amount, limit, what, mend in [
        (cells, limits.MAX_MATCHUPS, "matchups", "Take a larger step"),
        (cells * count, limits.MAX_TOTAL_ROUNDS, "rounds in all", "Ask for fewer"),
        (cells * min(count, request.keep), limits.MAX_KEPT_ROUNDS, "kept rounds", "Lower keep"),
    ]:
        if amount > limit:
            raise InputError(f"That is {amount:,} {what}, and the limit is {limit:,}. {mend}.")

    rules = read_values(game.rules, request.rules, f"{game.title} rule")
    return Experiment(
        kind="tournament" if request.tournament else "sweep" if x else "match",
        game=game.name,
        game_version=game.version,
        rules=with_defaults(game.rules, rules),
        sides=(read_side(game, texts[0], x), *(read_side(game, text, y) for text in texts[1:])),
        deals=-(-count // (2 if request.tournament else len(texts))),
        whole_games=request.games is not None,
        seed=request.seed,
        keep=request.keep,
        x=x,
        y=y,
        together=request.together or None,
        until=_until(request),
    )


def request_for(game: Game, experiment: Experiment) -> Request:
    """The request that plans this experiment again."""
    defaults = with_defaults(game.rules, {})
    count = experiment.deals * experiment.rotations
    until = experiment.until
    decided = until is not None and until.goal == "decided"
    return Request.of(
        game=experiment.game,
        strategies=[side.label_without(axis) for side, axis in experiment.sides_with_axes],
        **{"games" if experiment.whole_games else "rounds": count},
        seed=experiment.seed,
        keep=experiment.keep,
        rules={k: value for k, value in experiment.rules.items() if value != defaults.get(k)},
        x=experiment.x and axis_text(experiment.x),
        y=experiment.y and axis_text(experiment.y),
        together=experiment.together,
        tournament=experiment.kind == "tournament",
        until=until and ("decided" if decided else until.points),
        margin=until.points if until and decided else None,
    )


def _within(what: str, number: int, low: int, high: int) -> None:
    if not low <= number <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {number:,}.")


def _seated(game: Game, request: Request) -> list[str]:
    """The last strategy fills the seats that `players` adds."""
    texts = list(request.strategies)
    if request.tournament:
        if request.players is not None or request.x is not None:
            raise InputError("A tournament is played in pairs, with no players and no axes.")
        _within("The number of strategies in a tournament", len(texts), 2, limits.MAX_FIELD)
        return texts
    sides = len(texts) if request.players is None else request.players
    if sides not in game.sides or not texts:
        allowed = " to ".join(dict.fromkeys(map(str, (game.sides[0], game.sides[-1]))))
        raise InputError(f"{game.title} takes {allowed} strategies, not {sides if texts else 0}.")
    if sides < len(texts):
        raise InputError(f"{len(texts)} strategies do not fit {sides} players.")
    return texts + texts[-1:] * (sides - len(texts))


def _axes(game: Game, request: Request, texts: list[str]) -> tuple[Axis | None, Axis | None]:
    if request.x is None:
        if request.y is not None or request.together:
            raise InputError("A sweep needs x, the values to try for the first strategy.")
        return None, None
    first, *others = (game.strategy(text.partition(":")[0]) for text in texts)
    x = read_axis(first, request.x)
    y_text = request.x if request.together and request.y is None else request.y
    if y_text is None:
        return x, None
    y, *_ = [read_axis(strategy, y_text) for strategy in others]
    if request.together and len(x.values) != len(y.values):
        raise InputError(
            f"Axes that move together need equal lengths: x has {len(x.values)} values "
            f"and y has {len(y.values)}."
        )
    return x, y


def _until(request: Request) -> Until | None:
    if request.until == "decided":
        margin = DEFAULT_MARGIN if request.margin is None else request.margin
        until = Until(goal="decided", points=margin)
    elif request.margin is not None:
        raise InputError("A margin goes with until=decided.")
    elif request.until is None:
        return None
    else:
        until = Until(goal="precision", points=request.until)
    if until.points <= 0:
        raise InputError(f"A precision or a margin must be above 0, not {until.points:g}.")
    if request.games is not None:
        raise InputError("until judges the payoff a round. Give rounds, not games.")
    return until


def _count(game: Game, request: Request) -> int:
    if request.games is None:
        usual = game.showcase.rounds * (1 if request.until is None else UNTIL_PATIENCE)
        rounds = usual if request.rounds is None else request.rounds
        _within("The number of rounds", rounds, 1, limits.MAX_ROUNDS)
        return rounds
    if request.rounds is not None:
        raise InputError("Give a number of rounds or of games, not both.")
    if game.whole_game is None:
        raise InputError(f"A round of {game.title} is the whole game. Give a number of rounds.")
    _within("The number of games", request.games, 1, limits.MAX_ROUNDS)
    return request.games
