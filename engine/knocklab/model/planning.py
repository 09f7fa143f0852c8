"""From a request to the experiment that it asks for, and back."""

from knocklab.model import first_release, limits
from knocklab.model.errors import InputError, look_up
from knocklab.model.experiment import Axis, Experiment, Until, Varied
from knocklab.model.game import Game
from knocklab.model.outline import Outline
from knocklab.model.parameters import Integer, by_name, read_values, with_defaults
from knocklab.model.request import DEFAULT_MARGIN, UNTIL_PATIENCE, Request
from knocklab.model.text import (
    axis_text,
    parts_of,
    read_axis,
    read_axis_among,
    read_side,
    strategy_named,
)


def plan(game: Game, request: Request) -> Experiment:
    """Check a request against its game and fill in everything that it leaves open."""
    texts = _seated(game, request)
    axes = _axes(game, request, texts)
    x, y, *_ = [*axes, None, None]
    players = request.players if request.tournament and request.players != 2 else None
    rotations = (players or 2) if request.tournament else len(texts)
    if any(axis.varies == "players" for axis in axes):
        texts, rotations = _seated(game, request.but(players=None)), 1
    count = _count(game, request)
    _within("The seed", request.seed, 0, limits.MAX_SEED)
    _within("keep", request.keep, 0, limits.MAX_KEPT_ROUNDS)

    cells = len(x.values) if x else 1
    if request.tournament:
        cells = len(texts) * (len(texts) - 1) // (1 if players else 2)
    if y and not request.together:
        cells *= len(y.values)
    for amount, limit, what, mend in [
        (cells, limits.MAX_MATCHUPS, "matchups", "Take a larger step" if x else "Enter fewer"),
        (cells * count, limits.MAX_TOTAL_ROUNDS, "rounds in all", "Ask for fewer"),
        (cells * min(count, request.keep), limits.MAX_KEPT_ROUNDS, "kept rounds", "Lower keep"),
    ]:
        if amount > limit:
            raise InputError(f"That is {amount:,} {what}, and the limit is {limit:,}. {mend}.")

    rules = read_values(game.house_rules, request.rules, f"{game.title} rule")
    rules |= {axis.parameter: axis.values[0] for axis in axes if axis.varies == "rule"}
    first, second = ([axis for axis in axes if axis.varies == of] for of in ("first", "second"))
    return Experiment(
        kind="tournament" if request.tournament else "sweep" if x else "match",
        game=game.name,
        game_version=game.version,
        rules=with_defaults(game.house_rules, rules),
        sides=(
            read_side(game, texts[0], *first),
            *(read_side(game, t, *second) for t in texts[1:]),
        ),
        deals=-(-count // rotations),
        whole_games=request.games is not None,
        seed=request.seed,
        keep=request.keep,
        x=x and _placed(x, "first"),
        y=y and _placed(y, "second"),
        together=request.together or None,
        until=_until(request),
        players=players,
        implied_rules=first_release.later_defaults(
            game.house_rules, first_release.RULES.get(game.name, "")
        ),
        later_measures=first_release.later_measures(game.name, game.measures) or None,
        outline=Outline.of_game(game),
    )


def request_for(game: Game, experiment: Experiment) -> Request:
    """The request that plans this experiment again."""
    implied = with_defaults(game.house_rules, {})
    implied |= {axis.parameter: axis.values[0] for axis in experiment.axes if axis.varies == "rule"}
    count = experiment.deals * experiment.rotations
    until = experiment.until
    decided = until is not None and until.goal == "decided"
    return Request.of(
        game=experiment.game,
        strategies=[
            side.text_without([axis.parameter for axis in experiment.varied(index)])
            for index, side in enumerate(experiment.sides)
        ],
        **{"games" if experiment.whole_games else "rounds": count},
        players=experiment.players,
        seed=experiment.seed,
        keep=experiment.keep,
        rules={k: value for k, value in experiment.rules.items() if value != implied.get(k)},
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
        if request.x is not None:
            raise InputError("A tournament has no axes.")
        if request.players is not None:
            _seated(game, request.but(tournament=False, strategies=texts[:1]))
        _within("The number of strategies in a tournament", len(texts), 2, limits.MAX_FIELD)
        return texts
    sides = len(texts) if request.players is None else request.players
    if sides not in game.sides or not texts:
        allowed = " to ".join(dict.fromkeys(map(str, (game.sides[0], game.sides[-1]))))
        raise InputError(f"{game.title} takes {allowed} strategies, not {sides if texts else 0}.")
    if sides < len(texts):
        raise InputError(f"{len(texts)} strategies do not fit {sides} players.")
    return texts + texts[-1:] * (sides - len(texts))


def _axes(game: Game, request: Request, texts: list[str]) -> list[Axis]:
    if request.x is None:
        if request.y is not None or request.together:
            raise InputError("A sweep needs x, the values to try for the first strategy.")
        return []
    x = axis_in(game, request, texts, request.x, "first")
    if request.y is not None:
        y = axis_in(game, request, texts, request.y, "second")
    elif not request.together:
        return [x]
    elif x.varies in ("first", "second"):
        other: Varied = "second" if x.varies == "first" else "first"
        y = axis_in(game, request, texts, axis_text(x.model_copy(update={"varies": other})), other)
    else:
        raise InputError(f"Say which y moves together with {x.key}.")
    if x.key == y.key:
        raise InputError(f"Both axes vary {x.key}. Give one of them another key.")
    if request.together and len(x.values) != len(y.values):
        raise InputError(
            f"Axes that move together need equal lengths: x has {len(x.values)} values "
            f"and y has {len(y.values)}."
        )
    return [x, y]


def axis_in(game: Game, request: Request, texts: list[str], text: str, usual: Varied) -> Axis:
    """Its key is `first.NAME`, `second.NAME`, `rule.NAME`, `players`, or the usual side's NAME."""
    key, equals, listed = text.partition("=")
    prefix, dot, name = (part.strip().lower() for part in key.rpartition("."))
    text, places = f"{name}{equals}{listed}", ("first", "second", "rule")
    of = look_up("kind of axis", prefix, {each: each for each in places}) if dot else usual
    if of == "rule":
        axis = read_axis_among(game.house_rules, f"{game.title} rule", text)
        return axis.model_copy(update={"varies": of})
    chosen = texts[:1] if of == "first" else texts[1:]
    strategies = [strategy_named(game, parts_of(each)[0].head) for each in chosen]
    if not dot and name not in by_name(strategies[0].parameters):
        if name == "players":
            players = players_parameter(game, len(request.strategies))
            return read_axis_among([players], "key", text).model_copy(update={"varies": "players"})
        if name in by_name(game.house_rules):
            raise InputError(f"{name} is a house rule. Write the axis as rule.{name}.")
    axis, *_ = [read_axis(strategy, text) for strategy in strategies]
    return axis.model_copy(update={"varies": of})


def players_parameter(game: Game, seated: int = 0) -> Integer:
    least = max(game.sides[0], seated)
    return Integer(
        name="players",
        label="Number of players",
        says="{} players",
        help="",
        default=least,
        low=least,
        high=game.sides[-1],
    )


def _placed(axis: Axis, usual: Varied) -> Axis:
    """However it was spelled, one axis has one id."""
    return axis.model_copy(update={"varies": None}) if axis.varies == usual else axis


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
