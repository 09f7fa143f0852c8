"""A bundle: one answer, whole, in a ZIP of JSON and CSV. docs/store.md has the format."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import IO, Any, TypeAlias, cast

import numpy as np
import pandas as pd
from pydantic import Field, ValidationError

from knocklab.exchange.bundle_checks import check_keys, check_specification, check_sums, damaged
from knocklab.games import GAMES
from knocklab.kernel.records import SUMS
from knocklab.lab.answer import Answer
from knocklab.lab.lab import Lab
from knocklab.lab.planning import replayable
from knocklab.lab.question import Inquiry
from knocklab.model import limits
from knocklab.model.errors import InputError, explained
from knocklab.model.experiment import ID_LENGTH, Experiment
from knocklab.model.frozen import Frozen
from knocklab.model.league import League
from knocklab.model.notes import Notes
from knocklab.model.request import FORMS
from knocklab.play.estimates import is_brief
from knocklab.play.passes import allows_passes
from knocklab.play.result import Result, Status
from knocklab.questions.kinds import kind_named
from knocklab.store.entries import EXPERIMENT_KINDS, Entry, gathering_id

# Formats. Every release can read the first.
WHOLE, ANSWER, BRIEF, REPORT = 1, 2, 3, 4
MOST_WHOLE_CELLS = 2601  # the details of a larger grid take minutes, and may pass the import limits
MOST_PARTS = 200
AN_ID = f"^[0-9a-f]{{{ID_LENGTH}}}$"
MOST_MANIFEST_BYTES = 4 * limits.MAX_DOCUMENT_BYTES  # with a body, which is indented here
MANIFEST = "knocklab.json"
LEAGUE = "league.json"  # apart from the manifest, so that every release can read that
TABLES = {
    "tallies.csv": ["matchup", "side", "measure", "bucket", *SUMS],
    "rounds.csv": ["matchup", "deal", "rotation", "payoff", "turns"],
}


class Manifest(Frozen):
    format: int
    id: str
    done: bool
    created: datetime | None = None
    notes: Notes


class OfExperiment(Manifest):
    experiment: Experiment


class OfAnswer(Manifest):
    """Of any other kind. Each of its parts that was begun lies in the folder parts/ID."""

    id: str = Field(pattern=AN_ID)
    kind: str
    description: str
    strategies: tuple[str, ...]
    request: dict[str, Any]
    parts: tuple[str, ...] = Field(max_length=MOST_PARTS)
    body: dict[str, Any]


class OfReport(Manifest):
    """See report_bundles.py."""

    id: str = Field(pattern=AN_ID)
    pins: dict[str, dict[str, str]]


Unpacked: TypeAlias = tuple[Entry | None, list[Result]]  # an experiment, or an answer and its parts


def _tables(lab: Lab, result: Result) -> tuple[int, pd.DataFrame, pd.DataFrame]:
    """With their format."""
    experiment = result.experiment
    if replayable(experiment) is None:  # it cannot play what it lacks
        is_short = bool(result.lacking)
    else:
        is_short = len(experiment.matchups) > MOST_WHOLE_CELLS and allows_passes(experiment)
    if is_short:
        return BRIEF, result.tallies[is_brief(result.tallies)], pd.DataFrame()
    whole = lab.whole(result)
    return WHOLE, whole.tallies, lab.kept(whole)


def pack(answer: Answer, notes: Notes | None = None) -> bytes:
    """With these `notes`, or its own. What people wrote on a part stays behind."""
    entry, packed = replace(answer.entry, notes=notes or answer.notes), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as bundle:

        def write(folder: str, manifest: Manifest) -> None:
            bundle.writestr(
                folder + MANIFEST, manifest.model_dump_json(indent=2, exclude_none=True)
            )

        for result in answer.results.values():
            folder = "" if entry.is_experiment else f"parts/{result.id}/"
            notes = entry.notes if entry.is_experiment else Notes()
            format, *tables = _tables(answer.lab, result)
            keys = {"id": result.id, "done": result.status == "done", "created": result.created}
            write(
                folder,
                OfExperiment.of(format=format, notes=notes, experiment=result.experiment, **keys),
            )
            if result.league != League():
                bundle.writestr(folder + LEAGUE, result.body)
            for (name, columns), table in zip(TABLES.items(), tables, strict=True):
                bundle.writestr(folder + name, table.reindex(columns=columns).to_csv(index=False))
        if not entry.is_experiment:
            keys = {name: getattr(entry, name, None) for name in OfAnswer.model_fields}
            found = {"request": json.loads(entry.specification), "body": answer.body}
            write("", OfAnswer.of(**{**keys, **found, "format": ANSWER}))
    return packed.getvalue()


def check_size(*bundles: zipfile.ZipFile) -> None:
    if sum(it.file_size for each in bundles for it in each.infolist()) > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"This bundle unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES:,} bytes."
        )


@contextmanager
def opened(data: bytes) -> Iterator[tuple[zipfile.ZipFile, str, Manifest]]:
    """With the folder of its manifest. Nothing in it is ever run or written to disk."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as bundle:
            check_size(bundle)
            # A folder around the files, as unpacking and packing again adds, does no harm.
            found = [name for name in bundle.namelist() if name.rpartition("/")[2] == MANIFEST]
            root = min(found, key=len, default="").removesuffix(MANIFEST)
            yield bundle, root, _manifest(bundle, root)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        ValueError,
        OverflowError,
        RuntimeError,
    ) as error:
        raise damaged(str(error).partition("\n")[0][:200]) from None


@np.errstate(invalid="ignore")  # pandas warns of an "inf" before it refuses it
def unpack(data: bytes) -> Unpacked:
    with opened(data) as (bundle, root, manifest):
        if not isinstance(manifest, OfAnswer):
            return None, [_result(bundle, root)]
        folders, names = (f"{root}parts/{id}/" for id in manifest.parts), set(bundle.namelist())
        parts = [_result(bundle, it) for it in dict.fromkeys(folders) if it + MANIFEST in names]
        return _entry(manifest, parts), parts


def member(bundle: zipfile.ZipFile, name: str) -> IO[bytes]:
    if name not in bundle.namelist():
        raise InputError(f"This is not a Knocklab bundle: it lacks {name}.")
    return bundle.open(name)


def _manifest(bundle: zipfile.ZipFile, folder: str) -> Manifest:
    keys = json.loads(data := member(bundle, folder + MANIFEST).read(MOST_MANIFEST_BYTES))
    version = keys.get("format") if isinstance(keys, dict) else None
    if isinstance(version, int) and version > REPORT:
        raise InputError(
            f"This bundle has format {version}, from a newer Knocklab. Upgrade Knocklab."
        )
    model: Any = OfAnswer if version == ANSWER else OfReport if version == REPORT else OfExperiment
    if model is OfExperiment and len(data) > limits.MAX_MANIFEST_BYTES:
        raise damaged(f"its specification is past the limit of {limits.MAX_MANIFEST_BYTES:,} bytes")
    try:
        return cast(Manifest, model.model_validate_json(data))
    except ValidationError as error:
        raise damaged(str(explained(error, model.model_fields)).rstrip(".")) from None


def _entry(manifest: OfAnswer, parts: list[Result]) -> Entry:
    is_outlined = "outline" in manifest.body or any(it.experiment.outline for it in parts)
    if manifest.kind not in FORMS or not (is_outlined or manifest.request.get("game") in GAMES):
        raise InputError(
            "This bundle holds a kind of answer or a game that this Knocklab lacks. Upgrade "
            "Knocklab."
        )
    if manifest.kind in EXPERIMENT_KINDS or not {it.id for it in parts} <= set(manifest.parts):
        raise damaged("the experiments in it do not match its list of parts")
    request, body = FORMS[manifest.kind].model.of(**manifest.request), json.dumps(manifest.body)
    is_inquiry = issubclass(kind_named(manifest.kind), Inquiry)
    if not is_inquiry and manifest.id != gathering_id(manifest.kind, manifest.parts, body):
        raise damaged("its parts do not match its id")
    is_whole = sum(each.status == "done" for each in parts) == len(set(manifest.parts))
    return replace(
        Entry.of_request(manifest.id, request, "", manifest.strategies),
        description=manifest.description,
        parts=manifest.parts,
        body=body,
        done=manifest.done and is_whole,
        unchecked=is_inquiry,
        notes=manifest.notes,
        created=manifest.created,
    )


def _result(bundle: zipfile.ZipFile, folder: str) -> Result:
    if not isinstance(manifest := _manifest(bundle, folder), OfExperiment):
        raise damaged("one of its parts is not an experiment")
    check_specification(manifest.id, manifest.experiment)
    tallies, rounds = (
        pd.read_csv(
            member(bundle, folder + name),
            usecols=columns,
            dtype={column: "str" if column == "measure" else "int64" for column in columns},
            keep_default_na=False,
        )[columns]
        for name, columns in TABLES.items()
    )
    has_league = folder + LEAGUE in bundle.namelist()
    league = bundle.open(folder + LEAGUE).read(limits.MAX_DOCUMENT_BYTES) if has_league else "{}"
    status: Status = "done" if manifest.done else "interrupted"
    result = Result(
        manifest.experiment,
        status,
        tallies,
        manifest.notes,
        manifest.created,
        rounds,
        unchecked=True,
        body=League.model_validate_json(league).body,
    )
    check_keys(result, rounds)
    if manifest.format == BRIEF:
        result = replace(result, lacking={at: range(n) for at, n in enumerate(result.deals) if n})
    check_sums(result, rounds)
    return result
