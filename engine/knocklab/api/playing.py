"""The functions that play an experiment."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import pandas as pd

from knocklab.api.frames import Db, Stored, frame_of, id_of
from knocklab.exchange import files
from knocklab.lab.kept_formulas import lab_with_formulas
from knocklab.lab.lab import Lab, planned
from knocklab.model.errors import InputError, quoted, unknown
from knocklab.model.notes import Notes
from knocklab.model.parameters import as_text
from knocklab.model.request import Request
from knocklab.play.result import Result
from knocklab.questions import gates, leagues

# "knock=0:60:5", or ("knock", range(0, 61, 5)).
AxisValues: TypeAlias = str | tuple[str, Iterable[Any]]


class Options(TypedDict, total=False):
    """The keywords of every function that plays; the commands' flags of the same names."""

    rounds: int
    games: int
    players: int
    until: float | Literal["decided"]
    margin: float
    seed: int
    rules: Mapping[str, Any]
    keep: int
    title: str
    notes: str
    tags: Sequence[str]
    threads: int
    scheduler: str
    time_limit: float
    db: Db


def _asked(options: Options, **request: object) -> tuple[Lab, Request, Notes]:
    keys: dict[str, Any] = dict(options)
    for key in keys.keys() - Options.__annotations__:
        raise unknown("keyword", key, Options.__annotations__)
    running = {key: keys.pop(key, None) for key in ("db", "threads", "scheduler", "time_limit")}
    notes = Notes.of(**{key: keys.pop(key, None) for key in Notes.model_fields})
    return lab_with_formulas(**running), Request.of(**request, **keys), notes


def _ask(options: Options, **request: object) -> Result:
    lab, asked, notes = _asked(options, **request)
    return lab.run(planned(asked), notes)


def _axis(axis: AxisValues | None) -> str | None:
    if axis is None or isinstance(axis, str):
        return axis
    if not (isinstance(axis, tuple | list) and len(axis) == 2 and isinstance(axis[1], Iterable)):
        raise InputError(f'An axis is "knock=0:60:5" or ("knock", values), not {quoted(axis)}.')
    name, values = axis
    return f"{name}={','.join(as_text(tuple(v) if isinstance(v, list) else v) for v in values)}"


def match(
    game: str,
    *strategies: str,
    require: gates.Requirement | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Play strategies at one table. One row, with the first strategy's figures.

    With `require`, the column `met` says whether it was `better`, or `no-worse`.
    """
    require = require and gates.checked(require)
    table = frame_of(result := _ask(options, game=game, strategies=strategies))
    return table.assign(met=gates.meets(result, require)) if require else table


def sweep(
    game: str,
    first: str,
    second: str,
    x: AxisValues,
    y: AxisValues | None = None,
    *,
    together: bool = False,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """A row a matchup. An axis's key is `first.NAME`, `second.NAME`, `rule.NAME` or `players`.

    A bare name is the first strategy's along `x`, and the second's along `y`.
    """
    strategies = (first, second)
    axes = {"x": _axis(x), "y": _axis(y), "together": together}
    return frame_of(_ask(options, game=game, strategies=strategies, **axes))


def tournament(
    game: str, *strategies: str, folder: str | Path | None = None, **options: Unpack[Options]
) -> pd.DataFrame:
    """Play every pair on common deals. A row a matchup; `ranking` gives the standings.

    With no names, all the bots in `folder` play. Those that fail are in `attrs["forfeits"]`.
    """
    if not all(isinstance(each, str) for each in strategies):
        raise InputError("Give each strategy as text, and a list of them as *names.")
    names, forfeits = leagues.entrants(game, strategies, [folder] if folder else [])
    lab, request, notes = _asked(options, game=game, strategies=names, tournament=True)
    league = leagues.play_league(lab, request, forfeits, lambda each: lab.run(each, notes))
    table = frame_of(league.result)
    table.attrs["forfeits"] = league.forfeit_rows
    return table


def run(
    file: str | Path,
    *,
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Play the experiment that a TOML file describes."""
    request, notes = files.read_experiment(Path(file), seed, rules)
    lab = lab_with_formulas(db, threads, scheduler)
    return frame_of(lab.run(planned(request), notes))


def resume(
    id: Stored, *, threads: int | None = None, scheduler: str | None = None, db: Db = None
) -> pd.DataFrame:
    """Finish an interrupted experiment."""
    lab = Lab(db, threads=threads, scheduler=scheduler)
    return frame_of(lab.run(lab.result(id_of(id), brief=True).experiment))
