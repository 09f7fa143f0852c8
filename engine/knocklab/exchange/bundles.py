"""A bundle: one experiment, whole, in a ZIP of JSON and CSV. docs/store.md has the format."""

import io
import json
import zipfile
import zlib
from dataclasses import replace
from datetime import datetime
from math import comb, prod

import numpy as np
import pandas as pd
from pydantic import ValidationError

from knocklab.games import GAMES
from knocklab.kernel.records import SUMS, TABLE_SIDE
from knocklab.model import limits
from knocklab.model.errors import InputError, explained
from knocklab.model.experiment import Experiment
from knocklab.model.frozen import Frozen
from knocklab.model.notes import Notes
from knocklab.play.result import Result

FORMAT = 1
MANIFEST = "knocklab.json"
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
    experiment: Experiment


def pack(result: Result, rounds: pd.DataFrame) -> bytes:
    manifest = Manifest(
        format=FORMAT,
        id=result.id,
        done=result.status == "done",
        created=result.created,
        notes=result.notes,
        experiment=result.experiment,
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr(MANIFEST, manifest.model_dump_json(indent=2, exclude_none=True))
        for (name, columns), table in zip(TABLES.items(), (result.tallies, rounds), strict=True):
            bundle.writestr(name, table.reindex(columns=columns).to_csv(index=False))
    return packed.getvalue()


@np.errstate(invalid="ignore")  # pandas warns of an "inf" before it refuses it
def unpack(data: bytes) -> Result:
    """Nothing in a bundle is ever run or written to disk."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as bundle:
            # A folder around the files, as unpacking and packing again adds, does no harm.
            members = {info.filename.rpartition("/")[2]: info for info in bundle.infolist()}
            if missing := {MANIFEST, *TABLES} - members.keys():
                raise InputError(f"This is no Knocklab bundle: it lacks {min(missing)}.")
            size = sum(members[name].file_size for name in TABLES)
            if (
                size > limits.MAX_UNPACKED_BYTES
                or members[MANIFEST].file_size > limits.MAX_MANIFEST_BYTES
            ):
                raise InputError(
                    f"It unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES:,} bytes."
                )
            with bundle.open(members[MANIFEST]) as file:
                manifest = _manifest(file.read(limits.MAX_MANIFEST_BYTES))
            tallies, rounds = (
                pd.read_csv(
                    bundle.open(members[name]),
                    usecols=columns,
                    dtype={column: "str" if column == "measure" else "int64" for column in columns},
                    keep_default_na=False,
                )[columns]
                for name, columns in TABLES.items()
            )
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
        raise _damaged(str(error).partition("\n")[0][:200]) from None
    result = Result(manifest.experiment, "done" if manifest.done else "interrupted", tallies)
    _check(result, rounds)
    return replace(result, notes=manifest.notes, created=manifest.created, kept=rounds)


def _damaged(cause: str) -> InputError:
    return InputError(f"This bundle is damaged: {cause}.")


def _manifest(data: bytes) -> Manifest:
    keys = json.loads(data)
    if isinstance(keys, dict) and isinstance(keys.get("format"), int) and keys["format"] > FORMAT:
        raise InputError(
            f"This bundle has format {keys['format']}, from a newer Knocklab. Upgrade."
        )
    try:
        manifest = Manifest.model_validate_json(data)
    except ValidationError as error:
        raise _damaged(str(explained(error, Manifest.model_fields)).rstrip(".")) from None
    experiment = manifest.experiment
    if experiment.id != manifest.id:
        raise _damaged("its specification does not match its id")
    lengths = [len(axis.values) for axis in (experiment.x, experiment.y) if axis]
    players = [n for axis in experiment.axes if axis.varies == "players" for n in axis.values]
    most_sides = limits.MAX_FIELD if experiment.is_round_robin else TABLE_SIDE
    most_sides = limits.MAX_IMPORTED_NAMES if experiment.imported else most_sides
    players += [] if experiment.players is None else [experiment.players]
    met = list((experiment.imported and experiment.imported.met) or ())
    every = range(comb(len(experiment.sides), 2))
    if met != sorted(set(met)) or not all(place in every for place in met):
        raise _damaged("its pairs do not fit its names")
    if not (
        1
        <= (max(lengths, default=1) if experiment.together else prod(lengths))
        <= limits.MAX_MATCHUPS
        and (not experiment.together or len(set(lengths)) == 1 < len(lengths))
        and (experiment.kind == "sweep") == (experiment.x is not None)
        and 2 <= len(experiment.sides) <= most_sides
        and all(count in range(2, TABLE_SIDE + 1) for count in players)
        and len(met or every) <= limits.MAX_IMPORTED_PAIRS
        and 1 <= experiment.deals <= limits.MAX_ROUNDS
        and 0 <= experiment.keep <= limits.MAX_ROUNDS
        and 0 <= experiment.seed <= limits.MAX_SEED
    ):
        raise _damaged("its specification is past Knocklab's limits")
    if experiment.game not in GAMES and not experiment.imported:
        raise InputError("This bundle is of a game that this Knocklab lacks. Upgrade.")
    return manifest


def _check(result: Result, rounds: pd.DataFrame) -> None:
    experiment, tallies = result.experiment, result.tallies
    last = len(experiment.matchups) - 1
    planned, rotations, kept_deals = np.array(
        [(each.deals, each.rotations, each.kept_deals) for each in experiment.matchups]
    ).T
    sides = np.maximum(rotations, 2)
    fits = bool(
        tallies["matchup"].between(0, last).all()
        and (
            tallies["side"].between(0, sides[tallies["matchup"]] - 1)
            | (tallies["side"] == TABLE_SIDE)
        ).all()
        and (tallies["count"] > 0).all()
        and rounds["matchup"].between(0, last).all()
        and rounds["rotation"].between(0, rotations[rounds["matchup"]] - 1).all()
        and (rounds[["payoff", "turns"]].abs() < 2**31).all(axis=None)
        and not tallies.duplicated(["matchup", "side", "measure", "bucket"]).any()
        and (tallies["bucket"].abs() < 2**31).all()
    )
    known = {} if experiment.imported else result.game.measures
    for name, buckets in tallies.groupby("measure")["bucket"]:
        fits &= name not in known or bool(buckets.isin(known[str(name)].buckets).all())
    if not fits:
        raise _damaged("its tables do not fit its specification")
    deals = np.array(result.deals)
    complete = (deals > 0 if experiment.until or experiment.imported else deals == planned).all()
    kept = (np.minimum(deals, kept_deals) * rotations).sum()
    if (deals > planned).any() or len(rounds) != kept or (result.status == "done" and not complete):
        raise _damaged("rounds are missing or too many")
