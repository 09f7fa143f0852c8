"""Results to and from files. The HTML report is the dashboard's, since it needs the figures."""

from pathlib import PurePath

import pandas as pd
import tomli_w

from engine.lab import bundles
from engine.lab.files import decoded
from engine.lab.lab import Lab, replayable
from engine.lab.outside import tournament_of
from engine.lab.result import Result
from engine.model.errors import InputError
from engine.model.limits import MAX_UPLOAD_BYTES
from engine.model.parameters import as_text
from engine.store.result_csv import read_results

_FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"


def as_csv(table: pd.DataFrame) -> bytes:
    """A spreadsheet would run text that starts like a formula, so that gets an apostrophe."""

    def harmless(texts: pd.Series) -> pd.Series:
        is_text = texts.map(lambda value: isinstance(value, str)).astype(bool)
        return texts.mask(is_text, texts[is_text].astype(object).replace(_FORMULA, "'", regex=True))

    header = harmless(pd.Series(table.columns, dtype=object)).tolist()
    return (
        table.astype(object).apply(harmless).to_csv(index=False, header=header).encode("utf-8-sig")
    )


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


def import_file(lab: Lab, name: str, data: bytes) -> tuple[Result, bool]:
    """A bundle or a CSV of results. Returns it as stored, and whether the store gained by it."""
    path = PurePath(name)
    try:
        if len(data) > MAX_UPLOAD_BYTES:
            raise InputError(f"It is larger than the limit of {MAX_UPLOAD_BYTES:,} bytes.")
        if path.suffix.lower() == ".zip":
            result = bundles.unpack(data)
        elif path.suffix.lower() in (".csv", ".tsv", ".txt"):
            result = tournament_of(read_results(decoded(data)), path.stem)
        else:
            raise InputError("Import takes a .zip bundle or a .csv of results; `run` takes TOML.")
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    is_new = lab.adopt(result)
    return lab.result(result.id, brief=True), is_new
