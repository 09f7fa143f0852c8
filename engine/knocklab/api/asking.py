"""The functions that ask a question. Their keywords are the fields of its request."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast, get_args

import pandas as pd

from knocklab.api.frames import Db, Stored, id_of
from knocklab.exchange import files
from knocklab.lab.answer import Answer
from knocklab.lab.asking import ask
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError, quoted, unknown
from knocklab.model.notes import Notes
from knocklab.model.parameters import as_text
from knocklab.model.request import (
    FORM_OF,
    Asked,
    CurvesRequest,
    ExplainRequest,
    Request,
    ReviewRequest,
    SolveRequest,
    StudyRequest,
    TuneRequest,
)
from knocklab.questions.kinds import opened, question_for
from knocklab.questions.match import Match, Requirement
from knocklab.questions.tournament.question import PlayingTournament
from knocklab.user_strategies.loading import up_to_date

# "knock=0:60:5", or ("knock", range(0, 61, 5)).
AxisValues: TypeAlias = str | tuple[str, Iterable[Any]]
Function = TypeVar("Function", bound=Callable[..., pd.DataFrame])

RUNNING = ("db", "threads", "scheduler", "time_limit")


def _asks(function: Function) -> Function:
    """Gives a function the keywords of its request, for `help` to list and to check them by."""
    form, signature = FORM_OF[function.__name__], inspect.signature(function)
    *own, _ = signature.parameters.values()
    names = [
        it
        for it in (*form.keywords, *Notes.model_fields, *RUNNING)
        if it not in signature.parameters
    ]
    more = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in names]

    @wraps(function)
    def checked(*arguments: Any, **keys: Any) -> pd.DataFrame:
        for key in keys.keys() - {*signature.parameters, *names}:
            raise unknown("keyword", key, names)
        return function(*arguments, **keys)

    vars(checked)["__signature__"] = signature.replace(parameters=[*own, *more])
    return cast(Function, checked)


def _split(model: type[Asked], keys: dict[str, Any]) -> tuple[Lab, Any, Notes]:
    lab = Lab(**{key: keys.pop(key, None) for key in RUNNING})
    notes = Notes.of(**{key: keys.pop(key, None) for key in Notes.model_fields})
    return lab, model.of(**keys), notes


def _ask(model: type[Asked], **keys: Any) -> Answer:
    lab, request, notes = _split(model, keys)
    return ask(lab, question_for(lab, request), notes)


def _axis(axis: AxisValues | None) -> str | None:
    if axis is None or isinstance(axis, str):
        return axis
    if not (isinstance(axis, tuple | list) and len(axis) == 2 and isinstance(axis[1], Iterable)):
        raise InputError(f'An axis is "knock=0:60:5" or ("knock", values), not {quoted(axis)}.')
    name, values = axis
    return f"{name}={','.join(as_text(tuple(v) if isinstance(v, list) else v) for v in values)}"


@_asks
def match(
    game: str, *strategies: str, require: Requirement | None = None, **keys: Any
) -> pd.DataFrame:
    """Play strategies at one table. One row, with the first strategy's figures.

    With `require`, the column `met` says whether it was `better`, or `no-worse`.
    """
    if require not in (None, *get_args(Requirement)):
        raise unknown("requirement", require, get_args(Requirement))
    answer = cast(Match, _ask(Request, game=game, strategies=strategies, **keys))
    return answer.as_frame().assign(met=answer.meets(require)) if require else answer.as_frame()


@_asks
def sweep(
    game: str, first: str, second: str, x: AxisValues, y: AxisValues | None = None, **keys: Any
) -> pd.DataFrame:
    """A row a matchup. An axis's key is `first.NAME`, `second.NAME`, `rule.NAME` or `players`.

    A bare name is the first strategy's along `x`, and the second's along `y`.
    """
    keys |= {"strategies": (first, second), "x": _axis(x), "y": _axis(y)}
    return _ask(Request, game=game, **keys).as_frame()


@_asks
def tournament(
    game: str,
    *strategies: str,
    folder: str | Path | None = None,
    base: str | None = None,
    **keys: Any,
) -> pd.DataFrame:
    """Play every pair on common deals. A row a matchup; `ranking` gives the standings.

    With no names, all the bots in `folder` play. Those that fail are in `attrs["forfeits"]`.
    `base` takes the place of every bot's own.
    """
    if not all(isinstance(each, str) for each in strategies):
        raise InputError(
            "Give each strategy as a string. To pass a list of them, unpack it: *names."
        )
    keys |= {"game": game, "strategies": strategies, "tournament": True}
    lab, request, notes = _split(Request, keys)
    question = PlayingTournament.of_bots(lab, request, [folder] if folder else [], base)
    return ask(lab, question, notes).as_frame()


@_asks
def curves(game: str, *strategies: str, **keys: Any) -> pd.DataFrame:
    """Score per turn, with each strategy at a table of its own. A row for each curve and turn."""
    return _ask(CurvesRequest, game=game, strategies=strategies, **keys).as_frame()


@_asks
def tune(game: str, strategy: str | None = None, **keys: Any) -> pd.DataFrame:
    """Search a strategy's parameters. A row a rung; `mean` is from fresh deals."""
    return _ask(TuneRequest, game=game, strategy=strategy, **keys).as_frame()


@_asks
def solve(game: str, strategy: str, **keys: Any) -> pd.DataFrame:
    """The best knock for a draw and discard. One row; `attrs` has the `card` and the `gains`."""
    return _ask(SolveRequest, game=game, strategy=strategy, **keys).as_frame()


@_asks
def explain(game: str, first: str, second: str, **keys: Any) -> pd.DataFrame:
    """Each decision's share of an edge, a row each. `attrs` has the rest of `explain --json`."""
    return _ask(ExplainRequest, game=game, first=first, second=second, **keys).as_frame()


@_asks
def study(game: str | None = None, **keys: Any) -> pd.DataFrame:
    """Play a game's published claims again. A row a claim, with its verdict."""
    return _ask(StudyRequest, game=game, **keys).as_frame()


@_asks
def review(game: str, *strategies: str, **keys: Any) -> pd.DataFrame:
    """Store a game that you played against these. A row a decision; `mean` is what it lost."""
    return _ask(ReviewRequest, game=game, strategies=strategies, **keys).as_frame()


def run(
    file: str | Path,
    *,
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Ask what an experiment file describes."""
    request, notes = files.read_experiment(Path(file), seed, rules)
    lab = Lab(db, threads=threads, scheduler=scheduler, time_limit=time_limit)
    return ask(lab, question_for(lab, request), notes).as_frame()


def report(
    file: str | Path,
    out: str | Path | None = None,
    *,
    title: str | None = None,
    notes: str | None = None,
    tags: Sequence[str] | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Play what a Markdown report lacks, and write it to `out`. A row for each answer in it."""
    from knocklab_dashboard.reports import building

    lab = Lab(db, threads=threads, scheduler=scheduler, time_limit=time_limit)
    page, noted = Path(out) if out else None, Notes.of(title=title, notes=notes, tags=tags)
    answer = ask(lab, building.checked(lab, Path(file), page), noted)
    if page:
        building.write(answer, page)
    return answer.as_frame()


def resume(
    id: Stored,
    *,
    threads: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Finish an interrupted answer."""
    lab = Lab(db, threads=threads, scheduler=scheduler, time_limit=time_limit)
    answer = opened(lab, id_of(id))
    answer.reused = answer.status == "done"
    if not answer.reused and answer.entry.game:
        up_to_date(answer.entry.game, answer.entry.strategies)
    return (answer if answer.reused else ask(lab, answer.again())).as_frame()
