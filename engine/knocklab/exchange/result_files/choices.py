"""What the reader says of a file. A column is given by its header, or by its number from 1."""

from collections.abc import Sequence
from typing import Literal

from knocklab.exchange.result_files.headers import Role, role_of
from knocklab.model.errors import InputError, quoted, unknown
from knocklab.model.frozen import Frozen

Meaning = Literal["margin", "wins", "points", "winner", "first-won", "running"]
Blank = Literal["draw", "skip"]
Listed = Literal["once", "twice"]
_FLAGGED = {"first": "name 1", "second": "name 2", "result": "result"}
_FLAGGED |= {"first_score": "score 1", "second_score": "score 2"}


class Choices(Frozen):
    first: str | int | None = None
    second: str | int | None = None
    result: str | int | None = None
    first_score: str | int | None = None
    second_score: str | int | None = None
    columns: dict[str | int, str] = {}  # what each holds, in the words of a header
    read_as: Meaning | None = None
    blank: Blank | None = None  # what an empty winner means
    lowest_wins: bool | None = None
    listed: Listed | None = None  # how often each game is
    encoding: str | None = None
    sheet: str | None = None

    def roles(self, header: Sequence[str]) -> dict[int, Role]:
        flagged = [(getattr(self, key), role) for key, role in _FLAGGED.items()]
        found: dict[int, Role] = {}
        for column, text in [*self.columns.items(), *(it for it in flagged if it[0] is not None)]:
            role = Role(text) if text in ("ignore", "person", "team") else role_of(text)
            if not role.kind:
                raise InputError(f"A column cannot hold {quoted(text)}. Try 'name 1' or 'ignore'.")
            if found.setdefault(_position(header, str(column)), role) != role:
                raise InputError(f"The column {quoted(column)} is given twice.")
        return found


def _position(header: Sequence[str], given: str) -> int:
    found = [at for at, name in enumerate(header) if name.casefold() == given.strip().casefold()]
    if len(found) == 1:
        return found[0]
    if given in (numbers := [str(at + 1) for at in range(len(header))]):
        return numbers.index(given)
    if found:
        raise InputError(f"Two columns are named {quoted(given)}. Give its number, counted from 1.")
    raise unknown("column", given, header)
