"""Results to and from files. The HTML report is the dashboard's, since it needs the figures."""

from dataclasses import dataclass, replace
from pathlib import PurePath

import pandas as pd
import tomli_w

from knocklab.exchange import bundles
from knocklab.exchange.imported_results import tournament_of
from knocklab.exchange.own_exports import refuse_own_export
from knocklab.exchange.result_files.layout import Choices
from knocklab.exchange.result_files.reading import Reading, read_games, table_in
from knocklab.lab.lab import Lab, replayable
from knocklab.model.errors import InputError
from knocklab.model.limits import MAX_UPLOAD_BYTES
from knocklab.model.parameters import as_text
from knocklab.play.result import Result

RESULT_EXTENSIONS = (".csv", ".tsv", ".txt", ".pgn")


def matchup_rows(result: Result) -> pd.DataFrame:
    table = result.matchups.copy()
    labels = table.pop("strategies")
    for axis in {"x", "y"} & set(table):
        if table[axis].dtype == object:
            table[axis] = table[axis].map(as_text)
    front = {
        "id": result.id,
        "title": result.notes.title,
        "game": result.experiment.game,
        "matchup": table.pop("matchup"),
        "first": [names[0] for names in labels],
        "second": [" v ".join(names[1:]) for names in labels],
    }
    return pd.concat([pd.DataFrame(front), table], axis=1)


def as_toml(result: Result) -> bytes:
    request = replayable(result.experiment)
    if request is None:
        raise InputError("This Knocklab cannot play that experiment, so it has no TOML. Use .zip.")
    keys = result.notes.model_dump(exclude_defaults=True) | request.model_dump(
        exclude_defaults=True
    )
    return tomli_w.dumps({**keys, "seed": request.seed}).encode()


@dataclass(frozen=True)
class Import:
    result: Result  # as it is stored
    gained: bool  # the store did, by this file
    reading: Reading | None  # of results that were played elsewhere


def import_file(lab: Lab, name: str, data: bytes, choices: Choices | None = None) -> Import:
    """A bundle, or a file of results."""
    path, reading = PurePath(name), None
    try:
        if len(data) > MAX_UPLOAD_BYTES:
            raise InputError(f"It is larger than the limit of {MAX_UPLOAD_BYTES:,} bytes.")
        refuse_own_export(name, data)
        if path.suffix.lower() == ".zip":
            result = bundles.unpack(data)
        elif path.suffix.lower() in RESULT_EXTENSIONS:
            games, reading = read_games(table_in(data), choices or Choices())
            result = tournament_of(games, path.stem)
        else:
            raise InputError(
                "Import takes a .zip bundle, or results as .csv, .tsv, .txt or .pgn. From a "
                "spreadsheet, save them as CSV."
            )
    except InputError as error:
        raise type(error)(f"{path.name}: {error}") from None
    had = lab.find(result.id, brief=True) is not None
    gained = lab.adopt(result, notes_if_new=reading is not None)  # a file's name is nobody's note
    return Import(replace(lab.result(result.id, brief=True), reused=had), gained, reading)
