"""Takes a file into the store: a bundle, a report, or results that were played elsewhere."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from knocklab.exchange import bundles, report_bundles
from knocklab.exchange.bundle_checks import damaged
from knocklab.exchange.files import decoded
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
from knocklab.questions.report.keeping import Written, id_for, keep
from knocklab.questions.report.markdown import tidied
from knocklab.store.entries import Entry

RESULT_EXTENSIONS = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".ndjson", ".pgn")
REPORT_EXTENSIONS = (".md", ".markdown")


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


def _adopt(lab: Lab, answers: Sequence[bundles.Unpacked]) -> bool:
    kinds = (whole.kind if whole else parts[0].experiment.kind for whole, parts in answers)
    return lab.adopt_all(
        (*each, kind_named(kind).continues) for each, kind in zip(answers, kinds, strict=True)
    )


def _outcome(lab: Lab, id: str, *, was_stored: bool, gained: bool) -> Import:
    answer = opened(lab, id)
    answer.reused = was_stored
    return Import(answer, gained)


def _report(lab: Lab, written: Written, id: str = "", notes: Notes | None = None) -> Import:
    before = lab.find(id := id_for(lab, written.text, id))
    keep(lab, written, id, notes, imported=True)
    return _outcome(lab, id, was_stored=bool(before), gained=lab.entry(id) != before)


def _bundle(lab: Lab, data: bytes) -> Import:
    report = report_bundles.unpack(data)
    answers = report.answers if report else [bundles.unpack(data)]
    for whole, parts in answers:
        if whole:
            _check_that_it_shows(lab, whole, parts)
    if report:
        gained, manifest = _adopt(lab, answers), report.manifest
        found = _report(lab, report.written, manifest.id, manifest.notes)
        return replace(found, gained=gained or found.gained)
    [(whole, parts)] = answers
    was_stored = lab.find(id := (whole or parts[0]).id) is not None
    return _outcome(lab, id, was_stored=was_stored, gained=_adopt(lab, answers))


def _results(lab: Lab, path: PurePath, data: bytes, choices: Choices) -> Import:
    games, reading = read_games(table_of(data, choices), choices)
    result = tournament_of(games, path.stem.encode(errors="replace").decode(), reading)
    is_reread = False
    if stored := lab.find(result.id):
        result = replace(result, notes=Notes())  # a file's name is nobody's note
        read, before = result.league, League.model_validate_json(stored.body)
        read = read.model_copy(update={"history": read.history or before.history})
        if is_reread := read != before:
            lab.set_body(result.id, read.body)
    return _outcome(lab, result.id, was_stored=bool(stored), gained=lab.adopt(result) or is_reread)


def import_file(lab: Lab, name: str, data: bytes, choices: Choices | None = None) -> Import:
    """A bundle, a report's Markdown, or a file of results. It plays nothing."""
    path = PurePath(name)
    try:
        if len(data) > MAX_UPLOAD_BYTES:
            raise InputError(f"The file is larger than the limit of {MAX_UPLOAD_BYTES:,} bytes.")
        if (extension := path.suffix.lower()) in REPORT_EXTENSIONS:
            return _report(lab, Written(text=tidied(decoded(data))))
        refuse_own_export(name, data)
        if extension == ".zip":
            return _bundle(lab, data)
        if extension in RESULT_EXTENSIONS:
            return _results(lab, path, data, choices or Choices())
        raise InputError(
            "Import takes a .zip bundle, a report as .md, or results as "
            f"{', '.join(RESULT_EXTENSIONS)}."
        )
    except InputError as error:
        error.args = (f"{path.name}: {error}",)
        raise
