"""The functions of `import knocklab`. docs/python.md shows them at work."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import pandas as pd

from engine.games import find_game
from engine.lab import catalogue, exchange, files, studies
from engine.lab.lab import Lab, planned
from engine.lab.result import LEARNED_TURNS, Result
from engine.model.errors import InputError, quoted, unknown
from engine.model.limits import MAX_UPLOAD_BYTES
from engine.model.notes import Notes
from engine.model.parameters import as_text
from engine.model.request import Request
from engine.model.tuning import TuneRequest
from engine.play import advice
from engine.play.progress import Progress
from engine.play.table import Table, whole_state
from engine.store import sandbox

Db: TypeAlias = str | Path | None
# An experiment's id, or a frame that `match`, `sweep`, `run` or `show` returned.
Stored: TypeAlias = str | pd.DataFrame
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
    db: Db


def _frame(result: Result) -> pd.DataFrame:
    table = result.matchups.copy()
    table.insert(0, "status", result.status)
    table.insert(0, "id", result.id)
    return table


def _id(stored: Stored) -> str:
    return stored if isinstance(stored, str) else str(stored["id"].iloc[0])


def _ask(options: Options, **request: object) -> pd.DataFrame:
    keys: dict[str, Any] = dict(options)
    for key in keys.keys() - Options.__annotations__:
        raise unknown("keyword", key, Options.__annotations__)
    lab = Lab(**{key: keys.pop(key, None) for key in ("db", "threads", "scheduler")})
    notes = Notes.of(**{key: keys.pop(key, None) for key in Notes.model_fields})
    return _frame(lab.run(planned(Request.of(**request, **keys)), notes))


def _axis(axis: AxisValues | None) -> str | None:
    if axis is None or isinstance(axis, str):
        return axis
    if not (isinstance(axis, tuple | list) and len(axis) == 2 and isinstance(axis[1], Iterable)):
        raise InputError(f'An axis is "knock=0:60:5" or ("knock", values), not {quoted(axis)}.')
    name, values = axis
    return f"{name}={','.join(as_text(tuple(v) if isinstance(v, list) else v) for v in values)}"


def match(game: str, *strategies: str, **options: Unpack[Options]) -> pd.DataFrame:
    """Play strategies at one table. One row, with the first strategy's figures."""
    return _ask(options, game=game, strategies=strategies)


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
    """Vary the first strategy along `x` and the second along `y`. A row a matchup."""
    strategies = (first, second)
    return _ask(
        options, game=game, strategies=strategies, x=_axis(x), y=_axis(y), together=together
    )


def tournament(game: str, *strategies: str, **options: Unpack[Options]) -> pd.DataFrame:
    """Play every pair on common deals. A row a matchup; `ranking` gives the standings."""
    return _ask(options, game=game, strategies=strategies, tournament=True)


def ranking(id: Stored, *, db: Db = None) -> pd.DataFrame:
    """A tournament's standings, best first. Its cycles are in `attrs["cycles"]`."""
    from engine.lab.ranking import ranking_of

    found = ranking_of(Lab(db).result(_id(id), brief=True))
    standings = found.standings.reset_index(drop=True)
    standings.attrs["cycles"] = found.cycles
    return standings


def tune(
    game: str,
    strategy: str | None = None,
    *,
    against: str | Sequence[str],
    free: str | Sequence[str] = (),
    trials: int | None = None,
    rounds: int | None = None,
    ladder: int | None = None,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Search a strategy's parameters. A row a rung; `mean` is from fresh deals."""
    given = dict(locals())
    from engine.lab.tuning import Tuning

    keys = {name: given[name] for name in TuneRequest.model_fields}
    keys |= {name: [keys[name]] for name in ("against", "free") if isinstance(keys[name], str)}
    tuning = Tuning(TuneRequest.of(**keys)).run(
        Lab(db, threads=threads, scheduler=scheduler), Progress()
    )
    rungs = pd.DataFrame([rung.as_json() for rung in tuning.rungs])
    return rungs.assign(tournament=tuning.tournament.id if tuning.tournament else None)


def study(
    game: str | None = None,
    *,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Play a game's published claims again. A row a claim, with its verdict."""
    found = catalogue.games_named(game)[0]
    runs = studies.experiments(found, rules, players, seed)
    results = studies.play(Lab(db, threads=threads, scheduler=scheduler), runs, Progress())
    return studies.as_frame(studies.findings(found, results))


def advise(
    game: str,
    position: Mapping[str, Any] | Table,
    *,
    opponent: str | None = None,
    playing_on: str | None = None,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    samples: int | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Each legal action's expected payoff, best first, in a typed position or at a table."""
    showcase = find_game(game).showcase
    if isinstance(position, Table):
        players, rules = position.experiment.rotations, position.experiment.rules
    assumed = [playing_on or showcase.continuation, opponent or showcase.assumed_strategy]
    experiment = planned(
        Request.of(game=game, strategies=assumed, players=players, rules=rules, seed=seed)
    )
    if not isinstance(position, Table):
        state = advice.state_at(experiment, position)
    elif position.experiment.game == experiment.game:
        state = whole_state(position)
    else:
        raise InputError(f"That table plays {position.experiment.game}, not {game}.")
    return advice.advise(experiment, state, showcase.samples if samples is None else samples)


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
    return _frame(Lab(db, threads=threads, scheduler=scheduler).run(planned(request), notes))


def resume(
    id: Stored, *, threads: int | None = None, scheduler: str | None = None, db: Db = None
) -> pd.DataFrame:
    """Finish an interrupted experiment."""
    lab = Lab(db, threads=threads, scheduler=scheduler)
    return _frame(lab.run(lab.result(_id(id), brief=True).experiment))


def list_experiments(*, db: Db = None) -> pd.DataFrame:
    """The stored experiments, newest first."""
    return Lab(db).listing()


def show(id: Stored, *, db: Db = None) -> pd.DataFrame:
    """A stored experiment, a row a matchup."""
    return _frame(Lab(db).result(_id(id), brief=True))


def delete(id: Stored, *, db: Db = None) -> None:
    """Delete a stored experiment."""
    Lab(db).delete(_id(id))


def annotate(
    id: Stored,
    *,
    title: str | None = None,
    notes: str | None = None,
    tags: Sequence[str] | None = None,
    db: Db = None,
) -> None:
    """Set a stored experiment's title, notes or tags. What is left out stays."""
    Lab(db).annotate(_id(id), Notes.of(title=title, notes=notes, tags=tags))


def export(id: Stored, out: str | Path, *, db: Db = None) -> None:
    """Write a .html, .csv, .parquet, .toml or .zip."""
    from dashboard import report

    report.export(Lab(db), _id(id), Path(out))


def import_file(file: str | Path, *, db: Db = None) -> pd.DataFrame:
    """Restore a .zip bundle, or store a .csv of first, second and score as a tournament."""
    data = files.read_bytes(Path(file), MAX_UPLOAD_BYTES)
    return _frame(exchange.import_file(Lab(db), Path(file).name, data)[0])


def sql(query: str, *, db: Db = None) -> pd.DataFrame:
    """Ask the store's views. A query can only read, within the limits of `knocklab sql`."""
    answer = sandbox.query(Lab(db).database, query)
    if answer.cut_short:
        warnings.warn(f"only the first {len(answer.rows):,} rows are returned", stacklevel=2)
    return answer.frame


def measure(id: Stored, name: str, *, matchup: int | None = None, db: Db = None) -> pd.DataFrame:
    """One measure, like `payoff_spread` or `seat_payoff`, by matchup, side and bucket."""
    return Lab(db).result(_id(id), matchup=matchup).measure(name, matchup)


def curve(id: Stored, *, matchup: int | None = None, db: Db = None) -> pd.DataFrame:
    """The score after each turn, and the share of the rounds still going."""
    return Lab(db).result(_id(id), matchup=matchup).curve(matchup)


def rounds(id: Stored, *, matchup: int | None = None, db: Db = None) -> pd.DataFrame:
    """The single rounds that were stored."""
    return Lab(db).rounds(_id(id), matchup)


def learn(
    id: Stored, *, matchup: int = 0, side: int = 0, turns: int = LEARNED_TURNS, db: Db = None
) -> str:
    """The strategy learned from a stored score-per-turn curve, as text for `match`."""
    return Lab(db).result(_id(id), matchup=matchup).learned(matchup, side, turns)


def strategies(game: str | None = None) -> pd.DataFrame:
    """The strategies of one game, or of all."""
    return pd.DataFrame(catalogue.strategy_rows(game))


def analyze(
    game: str, positions: Iterable[Mapping[str, Any]] | Mapping[str, Any] | str | Path
) -> pd.DataFrame:
    """A row of answers for each position, given as dicts or as a JSON Lines file."""
    found = find_game(game)
    if isinstance(positions, str | Path):
        with files.opened(Path(positions)) as file:
            return pd.DataFrame(list(files.answers(found, file)))
    listed = [positions] if isinstance(positions, Mapping) else positions
    return pd.DataFrame([files.answer(found, position) for position in listed])


def table(
    game: str,
    *strategies: str,
    deal: int = 0,
    rotation: int = 0,
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
    whole_game: bool = False,
) -> Table:
    """One round to step through, the same as in a match with this seed. It stores nothing."""
    request = Request.of(game=game, strategies=strategies, seed=seed, rules=rules)
    return Table(planned(request.but(games=1) if whole_game else request), 0, deal, rotation)
