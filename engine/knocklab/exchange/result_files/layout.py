"""Which columns of a table hold the names and the results, judged by its header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Literal, NamedTuple, get_args

from knocklab.model.errors import InputError, quoted, unknown

Meaning = Literal["margin", "wins", "points", "winner", "first-won"]
Blank = Literal["draw", "skip"]

MEANINGS: dict[Meaning, str] = {
    "margin": "What the first won from the second",
    "wins": "Only who won: 1, ½ and 0, or the higher score",
    "points": "The first's share of the points: 2-1-0, 3-1-0, or 0 to 1",
    "winner": "The winner's side: 1 or 2, or else 0 or 1",
    "first-won": "The first name won every game",
}

# The words by which two headers differ, for the first side and for the second.
SIDES = [
    pair.split("/")
    for pair in [
        "first/second",
        "1/2",
        "0/1",
        "a/b",
        "one/two",
        "white/black",
        "home/away",
        "home/visitor",
        "home/visiting",
        "home/road",
        "home/guest",
        "host/guest",
        "local/visitor",
        "h/a",
        "heim/gast",
        "thuis/uit",
        "weiß/schwarz",
        "wit/zwart",
        "left/right",
        "red/blue",
        "r/b",
        "x/o",
        "challenger/defender",
        "challenger/champion",
        "candidate/baseline",
        "new/base",
        "for/against",
        "/opponent",
        "/opp",
        "player/opponent",
        "team/opponent",
        "bot/opponent",
        "agent/opponent",
        "model/opponent",
        "engine/opponent",
        "strategy/opponent",
        "name/opponent",
        "team/opp",
        "my/opponent",
        "winner/loser",
        "winning/losing",
        "w/l",
        "chosen/rejected",
    ]
]
WINNERS_FIRST = {"winner", "winning", "w", "chosen"}
HOSTS = {"home", "host", "local", "h"}
NAMING_A_WINNER = ["winner", "victor", "preference", "verdict", "vote", "choice", "label"]
_NAMES = """name player team bot agent model engine strategy generator system fighter club side p
    competitor contestant participant entrant program username user ai tie neutral"""
_SCORES = """score scores points pts point goals goal runs reward payoff total final ft games sets
    wins win won winner result"""
# Two columns that say what the first side got, and what it gave away.
_FOR_AND_AGAINST = """wins/losses win/loss win/lose won/lost scored/conceded score/conceded
    score/against pf/pa"""
_FLAGS = ["won", "win", "wins"]  # which cannot tell a draw from a loss
_RESULTS = ["score", "result", "outcome", *NAMING_A_WINNER[:3], *_FLAGS, "margin", "payoff"]
_RESULTS += ["reward", "ftr", "res", "wl", "ergebnis", "uitslag", "ft", *NAMING_A_WINNER[3:]]
_FILLERS = "game match final full time name id is the model team player side"
_SHORT = {"fthg": "home goals", "ftag": "away goals", "hg": "home goals", "ag": "away goals"}
_SHORT |= {"gf": "goals for", "ga": "goals against", "w l": "wl", "w l d": "wl", "w d l": "wl"}
_SHORT |= {"hgoal": "home goals", "vgoal": "away goals"}
_KIN = {"home": "h", "away": "a", "visitor": "a", "first": "1", "second": "2", "opponent": "opp"}
_KIN |= {"winner": "w", "winning": "w", "loser": "l", "losing": "l", "against": "opp"}
DRAW_COLUMNS = {"draw", "tie", "is draw", "is tie", "drawn", "tied"}


class UnclearResultsError(InputError):
    """The reader must say which columns to take, or what they mean."""

    flags = "--first and --second, and --result or else --first-score and --second-score"


class UnclearMeaningError(UnclearResultsError):
    flags = "--read-as"


class UnclearBlankError(UnclearResultsError):
    flags = "--blank"


@dataclass(frozen=True)
class Choices:
    """What the reader says of a file. A column is given by its header, or by its number from 1."""

    first: str | None = None
    second: str | None = None
    result: str | None = None
    first_score: str | None = None
    second_score: str | None = None
    read_as: Meaning | None = None
    blank: Blank | None = None  # what an empty winner means

    def __post_init__(self) -> None:
        for kind, given, known in ("meaning", self.read_as, Meaning), ("blank", self.blank, Blank):
            if given not in (None, *get_args(known)):
                raise unknown(kind, given, get_args(known))


class Layout(NamedTuple):
    """Positions of columns."""

    first: int
    second: int
    results: tuple[int, ...]  # one for the game, one for each side, or none if the first won


def words_of(header: str) -> list[str]:
    """`HomeTeam`, `home_team` and `Home team` are the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", header)
    plain = " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.lower()))
    plain = re.sub(
        r"^(player|team|model|bot|score|home|away)(a|b|team|score|goals)$", r"\1 \2", plain
    )
    return _SHORT.get(plain, plain).split()


class Pair(NamedTuple):
    """Two columns that hold the same thing, one for each side."""

    columns: tuple[int, int]
    sides: tuple[str, str]
    rest: frozenset[str]  # the words that they share


def _pairs(header: Sequence[str]) -> Iterator[Pair]:
    words = [set(words_of(name)) for name in header[:200]]
    for one, other in permutations(range(len(words)), 2):
        rest = frozenset(words[one] & words[other])
        sides = [" ".join(words[one] - rest), " ".join(words[other] - rest)]
        if sides == ["winner tie", "loser tie"] or sides in SIDES:
            yield Pair((one, other), (sides[0].partition(" ")[0], sides[1]), rest)


def _bare(name: str) -> str:
    """pandas saves the second Score as Score.1."""
    return " ".join(words_of(name.removesuffix(".1")))


def _twins(header: Sequence[str]) -> Iterator[tuple[str, tuple[int, int]]]:
    """Two columns of one name, with that name."""
    names = list(map(_bare, header[:200]))
    for one, other in combinations(range(len(names)), 2):
        if names[one] == names[other]:
            yield names[one], (one, other)


def _name_pairs(header: Sequence[str]) -> list[Pair]:
    """The likeliest ones. A name goes before an id, and the seats before winner and loser."""

    def doubt(pair: Pair) -> tuple[bool, bool]:
        return pair.sides[0] in WINNERS_FIRST, "id" in pair.rest

    found = [
        pair
        for pair in _pairs(header)
        if pair.rest <= {*_NAMES.split(), "id"} and (pair.rest or len(pair.sides[1]) > 1)
    ]
    twins = [
        Pair(columns, ("first", "second"), frozenset())
        for word, columns in _twins(header)
        if word in _NAMES.split()
    ]
    return [pair for pair in found if doubt(pair) == min(map(doubt, found))] or twins


def is_header(cells: Sequence[str]) -> bool:
    return bool(_name_pairs(cells))


def sides_of(header: Sequence[str], layout: Layout) -> tuple[str, str]:
    """What the header calls the two sides, like home and away."""
    pairs = (pair for pair in _pairs(header) if set(pair.columns) == set(layout[:2]))
    if (pair := next(pairs, None)) is None:
        return "", ""
    return pair.sides if pair.columns[0] == layout.first else pair.sides[::-1]


def _go_together(names: Sequence[str], scores: Sequence[str]) -> bool:
    """`Home` and `Away` go with `H pts` and `A pts`; `Team` and `Opponent` with `GF` and `GA`."""
    ours, theirs = ([_KIN.get(side, side) for side in sides] for sides in (names, scores))
    return ours == theirs or ours[1] == theirs[1] == "opp"


def _score_pairs(header: Sequence[str], names: Layout) -> list[tuple[int, ...]]:
    sides, found = sides_of(header, names), list[tuple[int, ...]]()
    for pair in _pairs(header):
        if pair.rest & set(_SCORES.split()) and pair.rest <= {
            *_SCORES.split(),
            *_NAMES.split(),
            "count",
        }:
            found += [pair.columns] * _go_together(sides, pair.sides)
            found += [pair.columns[::-1]] * _go_together(sides[::-1], pair.sides)
    # Sports tables put a column of one name, like PTS, beside each team, or merge two headers.
    bare, (left, right) = list(map(_bare, header)), sorted(names[:2])
    merged = (
        [(bare[left + 1], (left + 1, left + 2))]
        if right - left == 3 and not bare[right - 1]
        else []
    )
    for word, (one, other) in [*_twins(header), *merged]:
        is_beside = abs(one - left) == abs(other - right) == 1
        if word in _SCORES.split() and (is_beside or sides[0] in WINNERS_FIRST):
            found.append((one, other) if left == names.first else (other, one))
    for words in (pair.split("/") for pair in _FOR_AND_AGAINST.split()):
        if set(words) <= set(bare):
            found.append(tuple(map(bare.index, words)))
    return list(dict.fromkeys(found))


def _result_columns(
    header: Sequence[str], names: Layout, scores: set[int]
) -> list[tuple[int, ...]]:
    allowed = {*_FILLERS.split(), *sides_of(header, names)}
    found = [
        (_RESULTS.index(rest[0]), column)
        for column, name in enumerate(header)
        if len(rest := [word for word in words_of(name) if word not in allowed]) == 1
        and rest[0] in _RESULTS
        and not (scores and rest[0] in _FLAGS)
        and column not in {*names[:2], *scores}
    ]
    for _, (one, other) in _twins(header):
        if other not in scores and any(column == one for _, column in found):
            raise UnclearResultsError(f"Two columns are named {quoted(header[one])}.")
    return [(column,) for _, column in sorted(found)]


def _position(header: Sequence[str], given: str) -> int:
    given = str(given)
    found = [at for at, name in enumerate(header) if name.casefold() == given.strip().casefold()]
    if len(found) == 1:
        return found[0]
    if re.fullmatch("[0-9]{1,9}", given) and 1 <= int(given) <= len(header):
        return int(given) - 1
    if found:
        raise InputError(
            f"Two columns are named {quoted(given)}. Give the column's number instead, counted "
            "from 1."
        )
    raise unknown("column", given, header)


def _names(header: Sequence[str], choices: Choices) -> Layout:
    if choices.first is not None and choices.second is not None:
        return Layout(_position(header, choices.first), _position(header, choices.second), ())
    if choices.first is not None or choices.second is not None:
        raise UnclearResultsError("Give the columns of both names, or of neither.")
    pairs = _name_pairs(header)
    if not pairs:
        raise UnclearResultsError("The header does not say which two columns hold the names.")
    if len(pairs) > 1:
        one, other = (" and ".join(quoted(header[at]) for at in pair.columns) for pair in pairs[:2])
        raise UnclearResultsError(f"The names may be in {one}, or in {other}.")
    return Layout(*pairs[0].columns, ())


def layouts(header: Sequence[str], choices: Choices) -> Iterator[Layout]:
    """The ways to read a table, the likeliest first. Its cells may rule some out."""
    names = _names(header, choices)
    given = [
        c for c in (choices.result, choices.first_score, choices.second_score) if c is not None
    ]
    if len(given) != (1 if choices.result is not None else 2 if given else 0):
        raise UnclearResultsError("Give one column for the result, or a score for each side.")
    chosen = tuple(_position(header, column) for column in given)
    if len({*names[:2], *chosen}) < 2 + len(chosen):
        raise UnclearResultsError(
            "The same column is given twice. Each name and each score or result needs a column of "
            "its own."
        )
    if chosen or choices.read_as == "first-won":
        yield names._replace(results=chosen)
        return
    scores = _score_pairs(header, names)
    winners_first = sides_of(header, names)[0] in WINNERS_FIRST
    singles = _result_columns(header, names, {column for pair in scores for column in pair})
    if not winners_first and not (scores and choices.read_as == "margin"):
        yield from (names._replace(results=single) for single in singles)
    if len(scores) > 1 and not winners_first:
        one, other = (" and ".join(quoted(header[at]) for at in pair) for pair in scores[:2])
        raise UnclearResultsError(f"The scores may be in {one}, or in {other}.")
    yield from (names._replace(results=pair) for pair in scores[:1])
    if winners_first:
        yield names
    elif not (singles or scores):
        raise UnclearResultsError("The header does not say which column holds the result.")
