"""Takes a file into the store: a bundle, or results that were played elsewhere."""

import json
from dataclasses import dataclass, replace
from pathlib import PurePath

from knocklab.exchange import bundles
from knocklab.exchange.bundle_checks import damaged
from knocklab.exchange.imported_results import tournament_of
from knocklab.exchange.own_exports import refuse_own_export
from knocklab.exchange.result_files.reading import read_games, table_of
from knocklab.exchange.result_files.roles import Choices
from knocklab.lab.answer import Answer
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError
from knocklab.model.league import League
from knocklab.model.limits import MAX_UPLOAD_BYTES
from knocklab.model.notes import Notes
from knocklab.play.result import Result
from knocklab.questions.kinds import kind_named, opened
from knocklab.store.entries import Entry

RESULT_EXTENSIONS = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".ndjson", ".pgn")


@dataclass(frozen=True)
class Import:
    answer: Answer  # as it is stored
    gained: bool  # the store did, by this file


def _check_that_it_shows(lab: Lab, whole: Entry, parts: list[Result]) -> None:
    """Its kind alone knows what its body must hold, and one that fails would break the list."""
    kind = kind_named(whole.kind)
    results = {part.id: part for part in parts}
    answer = kind.answer_type(lab, replace(whole, created=None), kind, None, results)
    try:
        json.dumps([answer.sentence, answer.as_json()])
        list(answer.blocks() if answer.has_figures else ())
    except (ValueError, LookupError, TypeError, AttributeError, AssertionError) as error:
        raise damaged(f"its {whole.kind} cannot be read ({type(error).__name__})") from None


def import_file(lab: Lab, name: str, data: bytes, choices: Choices | None = None) -> Import:
    """A bundle, or a file of results."""
    path, choices, whole = PurePath(name), choices or Choices(), None
    is_bundle, is_reread = path.suffix.lower() == ".zip", False
    try:
        if len(data) > MAX_UPLOAD_BYTES:
            raise InputError(f"The file is larger than the limit of {MAX_UPLOAD_BYTES:,} bytes.")
        refuse_own_export(name, data)
        if is_bundle:
            whole, results = bundles.unpack(data)
            if whole:
                _check_that_it_shows(lab, whole, results)
        elif path.suffix.lower() in RESULT_EXTENSIONS:
            games, reading = read_games(table_of(data, choices), choices)
            results = [tournament_of(games, path.stem.encode(errors="replace").decode(), reading)]
        else:
            raise InputError(
                f"Import takes a .zip bundle, or results as {', '.join(RESULT_EXTENSIONS)}."
            )
    except InputError as error:
        error.args = (f"{path.name}: {error}",)
        raise
    stored = lab.find(id := (whole or results[0]).id)
    if stored and not is_bundle:  # a file's name is nobody's note
        results = [replace(results[0], notes=Notes())]
        read, before = results[0].league, League.model_validate_json(stored.body)
        read = read.model_copy(update={"history": read.history or before.history})
        if is_reread := read != before:
            lab.set_body(id, read.body)
    kind = kind_named(whole.kind if whole else results[0].experiment.kind)
    gained = lab.adopt(*results, whole=whole, continues=kind.continues)
    answer = opened(lab, id)
    answer.reused = stored is not None
    return Import(answer, gained or is_reread)
