"""Experiment files and position files, as people save them."""

import json
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import tomli_w

from knocklab.lab.answer import Answer
from knocklab.model.errors import InputError, look_up, quoted, unknown
from knocklab.model.game import Game
from knocklab.model.lacks import NO_ANALYSIS
from knocklab.model.limits import MAX_EXPERIMENT_FILE_BYTES, MAX_POSITION_BYTES
from knocklab.model.notes import Notes
from knocklab.model.request import FORMS, Asked
from knocklab.model.toml_text import read_toml

ENCODING = "utf-8-sig"  # UTF-8, with or without a byte-order mark


def _lowered(keys: Mapping[str, Any]) -> dict[str, Any]:
    lowered = {str(key).strip().lower(): value for key, value in keys.items()}
    if len(lowered) < len(keys):
        raise InputError("A key is given twice, in different letter case. Keep one.")
    return lowered


def decoded(data: bytes) -> str:
    try:
        return data.decode(ENCODING)
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text. Save it as UTF-8.") from None


def opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with opened(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes.")
    return data


def read_experiment(
    path: Path, seed: int | None = None, rules: Mapping[str, object] | None = None
) -> tuple[Asked, Notes]:
    """A seed or a rule that is given here wins over the file's."""
    data = read_bytes(path, MAX_EXPERIMENT_FILE_BYTES)
    try:
        keys = _lowered(read_toml(decoded(data)))
        model = look_up("kind", keys.pop("kind", "match"), FORMS).model
        known = ["kind", *model.model_fields, *Notes.model_fields]
        for key in keys.keys() - known:
            raise unknown("key", key, known)
        notes = Notes.of(**{key: keys.pop(key, None) for key in Notes.model_fields})
        request = model.of(**keys)
        for key in _lowered(request.rules).keys() & known:
            raise InputError(f"{key} is not a house rule. Move its line above [rules].")
        rules = _lowered(request.rules) | _lowered(rules or {})
        return request.but(rules=rules, **{} if seed is None else {"seed": seed}), notes
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def experiment_file(answer: Answer) -> bytes:
    if answer.question is None:
        raise InputError(
            "This Knocklab cannot play that answer again, so it cannot write an experiment file "
            "for it. Export it as .zip, or load its strategies with --strategies."
        )
    request = answer.question.request
    keys = {} if answer.entry.is_experiment else {"kind": request.kind}
    keys |= answer.notes.model_dump(exclude_defaults=True)
    keys |= request.model_dump(exclude_defaults=True)
    return tomli_w.dumps({**keys, "seed": request.seed}).encode()


def position_in(given: object) -> dict[str, Any]:
    """Its keys in lower case. It may be wrapped, as {"position": …, "expect": …}."""
    if not isinstance(given, Mapping):
        raise InputError("A position is a JSON object, in braces.")
    keys = _lowered(given)
    if not isinstance(keys.get("position"), Mapping):
        return keys
    for key in sorted(keys.keys() - {"position", "expect"}):
        raise InputError(
            f"The key {quoted(key)} is not read beside `position`. Move it inside, or leave it out."
        )
    return _lowered(keys["position"])


def analysis(game: Game, position: object) -> dict[str, Any]:
    if game.analyze is None:
        raise game.lacks(*NO_ANALYSIS)
    return dict(game.analyze(position_in(position)))


def answers(answer: Callable[[object], dict[str, Any]], file: BinaryIO) -> Iterator[dict[str, Any]]:
    """One for each line of JSON that is not blank."""
    for number, line in enumerate(iter(partial(file.readline, MAX_POSITION_BYTES + 1), b""), 1):
        try:
            if len(line) > MAX_POSITION_BYTES:
                raise InputError(f"It is longer than the limit of {MAX_POSITION_BYTES:,} bytes.")
            if text := decoded(line).strip():
                yield answer(_json(text))
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large")
        raise InputError(f"This line is not JSON ({cause}). Write one position a line.") from None


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that is there already stays as it is, unless all of the new one is written."""
    target = path.resolve()
    draft = target.with_name(f".knocklab-{uuid.uuid4().hex}")
    try:
        with draft.open("wb") as file:
            if target.is_file() or target.is_dir():
                target.open("ab").close()  # refuses a read-only file or a folder, before any work
                shutil.copymode(target, draft)
            yield file
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, data: bytes) -> None:
    with whole_file(path) as file:
        file.write(data)
