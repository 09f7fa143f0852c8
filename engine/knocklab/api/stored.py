"""The functions that read and change a store."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from knocklab.api.frames import Db, Stored, id_of
from knocklab.exchange import files, imports
from knocklab.exchange.result_files.roles import Blank, Choices, Listed, Meaning
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError, UnclearError
from knocklab.model.limits import MAX_UPLOAD_BYTES
from knocklab.model.notes import Notes
from knocklab.play.estimates import BRIEF_MEASURES
from knocklab.play.probes import decision_times as timing
from knocklab.play.progress import Progress
from knocklab.play.result import LEARNED_TURNS
from knocklab.play.simulation import check_playable
from knocklab.questions.kinds import opened, shown_as


def list_experiments(*, db: Db = None) -> pd.DataFrame:
    """The stored answers, newest first."""
    return Lab(db).listing()


def show(id: Stored, *, db: Db = None) -> pd.DataFrame:
    """A stored answer, as the function that asked it gave it."""
    return opened(Lab(db), id_of(id)).as_frame()


def ranking(id: Stored, *, db: Db = None) -> pd.DataFrame:
    """A tournament's standings, best first. Its cycles are in `attrs["cycles"]`."""
    from knocklab.verdicts.ranking import ranking_of

    found = ranking_of(Lab(db).result(id_of(id), brief=True))
    standings = found.standings.reset_index(drop=True)
    standings.attrs["cycles"] = found.cycles
    return standings


def decision_times(id: Stored, *, time_limit: float | None = None, db: Db = None) -> pd.DataFrame:
    """Each side's CPU seconds for one decision, measured now on some of an experiment's deals."""
    lab = Lab(db, time_limit=time_limit)
    experiment = lab.result(id_of(id), brief=True).experiment
    check_playable(experiment)
    return pd.DataFrame(lab.cores.guarding(Progress(), timing.decision_times, experiment))


def delete(id: Stored, *, db: Db = None) -> None:
    """Delete a stored answer."""
    Lab(db).delete(id_of(id))


def annotate(
    id: Stored,
    *,
    title: str | None = None,
    notes: str | None = None,
    tags: Sequence[str] | None = None,
    db: Db = None,
) -> None:
    """Set a stored answer's title, notes or tags. What is left out stays."""
    Lab(db).annotate(id_of(id), Notes.of(title=title, notes=notes, tags=tags))


def export(
    id: Stored | Sequence[Stored], out: str | Path, *, standings: bool = False, db: Db = None
) -> None:
    """Write a .html, .csv, .parquet, .toml or .zip. `standings`: a tournament's, for its pairs.

    A list of ids goes into one .html.
    """
    from knocklab_dashboard.reports import exporting

    ids, lab = [id] if isinstance(id, str | pd.DataFrame) else id, Lab(db)
    exporting.export([opened(lab, id_of(each)) for each in ids], Path(out), standings=standings)


def import_file(
    file: str | Path,
    *,
    first: str | None = None,
    second: str | None = None,
    result: str | None = None,
    first_score: str | None = None,
    second_score: str | None = None,
    columns: Mapping[str | int, str] | None = None,
    read_as: Meaning | None = None,
    lowest_wins: bool | None = None,
    listed: Listed | None = None,
    blank: Blank | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Store a .zip bundle, a report's .md, or results, which `attrs["reading"]` explains."""
    choices = Choices.of(**{key: it for key, it in locals().items() if key in Choices.model_fields})
    data = files.read_bytes(Path(file), MAX_UPLOAD_BYTES)
    try:
        found = imports.import_file(Lab(db), Path(file).name, data, choices)
    except UnclearError as error:
        raise InputError(f"{error} Say which with the keyword {', '.join(error.keys)}.") from None
    table = found.answer.as_frame()
    table.attrs.setdefault("reading", None)
    return table


def sql(query: str, *, db: Db = None) -> pd.DataFrame:
    """Ask the store's views. A query can only read, within the limits of `knocklab sql`."""
    answer = Lab(db).query(query)
    if answer.cut_short:
        warnings.warn(f"only the first {len(answer.rows):,} rows are returned", stacklevel=2)
    return answer.frame


def measure(id: Stored, name: str, *, matchup: int | None = None, db: Db = None) -> pd.DataFrame:
    """One measure, like `payoff_spread` or `seat_payoff`, by matchup, side and bucket."""
    result = Lab(db).result(id_of(id), brief=name in BRIEF_MEASURES, matchup=matchup)
    return result.measure(name, matchup)


def curve(id: Stored, *, matchup: int | None = None, db: Db = None) -> pd.DataFrame:
    """The score after each turn, and the share of the rounds still going."""
    return Lab(db).result(id_of(id), matchup=matchup).curve(matchup)


def rounds(id: Stored, *, matchup: int | None = None, db: Db = None) -> pd.DataFrame:
    """The single rounds that were stored."""
    return Lab(db).rounds(id_of(id), matchup)


def decisions(
    id: Stored,
    *,
    matchup: int | None = None,
    observations: bool = False,
    time_limit: float | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """A row for each decision of the kept rounds: its facts, the action and the round's payoff."""
    from knocklab.exchange.decisions import decisions_of

    lab = Lab(db, time_limit=time_limit)
    result = lab.result(id_of(id), brief=True)
    return decisions_of(lab, result, matchup, observations=observations)


def learn(
    id: Stored, *, matchup: int = 0, side: int = 0, turns: int = LEARNED_TURNS, db: Db = None
) -> str:
    """The strategy learned from a stored score-per-turn curve, as text for `match`."""
    return Lab(db).result(id_of(id), matchup=matchup).learned(matchup, side, turns)


def figure(
    id: Stored | Sequence[Stored], name: str | None = None, *, matchup: int = 0, db: Db = None
) -> Any:
    """One of the dashboard's Plotly figures, with title and caption. By default the main one.

    A list of ids gives their figure side by side.
    """
    from knocklab_dashboard import gallery

    if isinstance(id, str | pd.DataFrame):
        found = gallery.of_answer(opened(lab := Lab(db), shown_as(lab, id_of(id))), matchup)
    else:
        found = gallery.of_several(Lab(db), [id_of(each) for each in id])
    return gallery.pick(found, name)
