"""What a column holds, by the words of its header or as the reader says."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Literal, NamedTuple

from knocklab.model.errors import InputError, quoted, unknown
from knocklab.model.frozen import Frozen

Meaning = Literal["margin", "wins", "points", "winner", "first-won", "running"]
Blank = Literal["draw", "skip"]
Listed = Literal["once", "twice"]
_FLAGGED = {"first": "name 1", "second": "name 2", "result": "result"}
_FLAGGED |= {"first_score": "score 1", "second_score": "score 2"}
_LISTS = tomllib.loads((files("knocklab_data") / "headers.toml").read_text("utf-8"))
WORDS, KINDS = ({k: set(v.split()) for k, v in _LISTS[it].items()} for it in ("words", "kinds"))
KIN = {word: side for side, words in _LISTS["sides"].items() for word in words.split()}
FAMILIES = [[str(number) for number in range(start, 101)] for start in (0, 1)]
FAMILIES += [each.split("/") for each in _LISTS["families"]]
SIDES = {side for family in FAMILIES for side in family}
_RUN_TOGETHER = "^(player|team|model|bot|score|home|away)([ab]|team|score|goals)$"


class Role(NamedTuple):
    kind: str = ""  # empty if the header is not known
    side: str = ""
    seat: str = ""  # which tells partners apart


def words_of(header: str) -> list[str]:
    """`HomeTeam`, `home_team` and `Home team` are the same. pandas saves a twin as `Score.1`."""
    header = re.sub(r"(?i)/(tie|neutral)$|(?<=[a-z])\.\d$", "", header)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", header)
    plain = " ".join(re.findall(r"\d(?:st|nd|rd|th)\b|[^\W\d_]+|\d+", spaced.lower()))
    plain = re.sub(_RUN_TOGETHER, r"\1 \2", plain)
    return str(_LISTS["short"].get(plain, plain)).split()


def role_of(header: str) -> Role:
    words = [KIN.get(word, word) for word in words_of(header)]
    # In `player1_team2` and `player 1 home` the side comes last.
    marks = [(at, word) for at, word in enumerate(words) if word in SIDES]
    after_team = {at + 1 for at, word in enumerate(words) if word in WORDS["teams"]}
    marks.sort(key=lambda mark: mark[0] not in after_team and mark[1] not in ("h", "opp"))
    side, *seat = [word for _, word in marks] or [""]
    seat += [word for word in words if word in WORDS["seats"]]
    rest = set(words) - SIDES
    for kind, known in KINDS.items():
        if rest & known and rest <= known | WORDS["fillers"] | KINDS["name"]:
            return Role("score" if side and kind == "games" else kind, side, " ".join(seat))
    if side and rest <= {"id", "total", "final"}:
        return Role("score" if rest - {"id"} else "name", side, " ".join(seat))
    return Role()


class Choices(Frozen):
    """What the reader says. A column is given by its header, or by its number from 1."""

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
