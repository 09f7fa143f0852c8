"""Which columns hold the names and the results. What could be read in two ways is asked."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple

from knocklab.exchange.result_files.cells import FORFEIT, UNPLAYED
from knocklab.exchange.result_files.roles import FAMILIES, WORDS, Choices, Role, role_of, words_of
from knocklab.exchange.result_files.tables import NUMBER, Table
from knocklab.model.errors import UnclearError, quoted
from knocklab.verdicts.words import listed

KEYS = {"names": ("first", "second", "columns"), "results": ("result", "columns")}
COUNTS, WINNER = ("wins", "losses", "draws"), Role("name", "w")
_LETTERS = {"W": "wins", "D": "draws", "T": "draws", "L": "losses"}
_FORFEIT, _NO_VALUE = re.compile(f"(?i){FORFEIT}"), re.compile(f"(?i)x|{UNPLAYED}|{FORFEIT}")


class Outcome(NamedTuple):
    kind: str  # result, score, place, counts, order (the names stand in it), or unclear
    columns: tuple[int, ...] = ()


def _are_numbers(cells: list[str]) -> bool:
    return 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > len(cells)


def counts_up(cells: list[str]) -> bool:
    steps = [a.isdecimal() and b == str(int(a[:9]) + 1) for a, b in pairwise(cells)]
    return cells[:1] in (["0"], ["1"]) and 3 * sum(steps) > 2 * len(steps)


class Layout:
    """Positions of columns. A table with a row for each person has only one side."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.choices, self.header = table, choices, table.header
        self.given, self.roles = choices.roles(self.header), list(map(role_of, self.header))
        self.words = [set(words_of(name)) for name in self.header]
        columns = list(zip(*table.sample, strict=True))
        self.cells = [[cell for cell in each if not _NO_VALUE.fullmatch(cell)] for each in columns]
        self.numeric = list(map(_are_numbers, self.cells))
        self.roles = [self.given.get(at) or self._role(at, it) for at, it in enumerate(columns)]
        self.sides, self.is_sheet = self._given_sides() or self._sides(), False
        labels = {str(number): label for number, label in enumerate(self.sides, 1)}
        for at, role in self.given.items():
            self.roles[at] = role._replace(side=labels.get(role.side, role.side))
        if self._has_a_row_for_each_side():
            self.sides = {"": self.sides.get("") or list(chain(*self.sides.values()))}
        self.names = list(chain(*self.sides.values()))
        self.outcomes = self._outcomes() if self.sides else []  # the one to use comes first

    def of(self, *kinds: str) -> list[int]:
        return [at for at, role in enumerate(self.roles) if role.kind in kinds]

    def said(self, columns: Iterable[int]) -> str:
        return listed([quoted(self.header[at] or f"column {at + 1}") for at in columns], 1000)

    def _role(self, at: int, sample: Iterable[str]) -> Role:
        """The header's, corrected by what stands under it."""
        role, words, cells = self.roles[at], self.words[at], self.cells[at]
        if words == {"id"} and len(set(cells)) < len(cells):
            return Role("game")
        if not self.numeric[at]:
            if role.side and role != WINNER and cells and set(cells) <= set(self.header):
                return Role("note")  # like a sheet's Loser
            if role.kind in ("place", "count", "games") and not NUMBER.match("".join(cells)):
                return Role("name", role.side) if role.side else Role("note")
            return Role("note") if not role.kind and any(map(_FORFEIT.fullmatch, sample)) else role
        if role.kind == "count" and counts_up(cells):
            return Role()
        are_ids = all(self.numeric[it] for it in self.of("name"))
        if (are_ids and role.side not in ("we", "they")) or words == {"winner"}:
            return role
        if counts := _LETTERS.get(self.header[at].upper()):
            return Role(counts)
        if role.kind == "name":  # like NS beside North and South, or a team's id
            is_score = role.side and not (role.seat or "id" in words or self.of("score"))
            return Role("score", role.side) if is_score else Role()
        is_merged = not words and self.roles[at - 1] == Role("score")  # one header over two columns
        return Role("score") if is_merged else role

    def _given_sides(self) -> dict[str, list[int]]:
        """They keep the header's labels, so that `home` still fits in a cell or a header."""
        given = [at for at in self.of("name") if at in self.given]
        marks = sorted({self.roles[at].side for at in given})
        if len(marks) == 1 and marks != [""]:
            raise UnclearError("Give the columns of both names, or of neither.", *KEYS["names"])
        sides = [[at for at in given if self.roles[at].side == mark] for mark in marks]
        labels = ["/".join({role_of(self.header[at]).side for at in side}) for side in sides]
        is_family = any(len(set(labels) & set(it)) == len(sides) > 1 for it in FAMILIES)
        return dict(zip(labels if is_family else marks, sides, strict=True))

    def _sides(self) -> dict[str, list[int]]:
        roles, names, found = self.roles, self.of("name"), []
        marks = {roles[at].side for at in self.of("name", "score")}
        for at in names:
            side, twins = roles[at].side, [it for it in names if self.words[it] == self.words[at]]
            if len(twins) > 1 and not side:  # Team,Score,Score,Team
                roles[at] = Role("name", str(twins.index(at) + 1))
            elif "ns" in marks and side in ("north", "east", "south", "west"):
                roles[at] = Role("name", "ns" if side in ("north", "south") else "ew", side)
            elif "opp" in marks and side.isdigit():  # player1,player2,opponent1,opponent2
                roles[at] = Role("name", "", side)
        for family in FAMILIES:
            sides = {side: [at for at in names if roles[at].side == side] for side in family}
            if all(sides[side] for side in family[:2]) and not (family[0] == "1" and "0" in marks):
                found.append({side: self._partners(it) for side, it in sides.items() if it})
        if len(found := [each for each in found if "w" not in each] or found) > 1:
            one, other = (self.said(chain(*each.values())) for each in found[:2])
            raise UnclearError(f"The names may be in {one}, or in {other}.", *KEYS["names"])
        alone = [at for at in names if not (found or roles[at].side)]
        people = [at for at in alone if not WORDS["teams"] & self.words[at]] or alone
        for at in set(alone) - set(people):
            roles[at] = Role("team")
        return found[0] if found else {"": self._partners(people)} if people else {}

    def _has_a_row_for_each_side(self) -> bool:
        """Each game has two rows, and each of them one score that is no margin."""
        games = self.of("game", "date")
        keys = Counter(tuple(row[at] for at in games) for row in self.table.sample)
        scores = [cell for at in self.of("score") for cell in self.cells[at]]
        has_one = [self.roles[at] for at in self.of("score", "result")] == [Role("score")]
        are_points = all(map(str.isdecimal, scores)) and any(len(it) > 1 for it in scores)
        return has_one and are_points and bool(games) and median(keys.values()) == 2

    def _partners(self, columns: list[int]) -> list[int]:
        """A name goes before an id or `first_player`, and a team's members before its name."""
        for word in "id", "username", "first", "seat":
            columns = [at for at in columns if word not in self.words[at]] or columns
        seated = [at for at in columns if self.roles[at].seat]
        columns = seated if len(seated) > 1 else columns
        if len({self.roles[at].seat for at in columns}) < len(columns):
            raise UnclearError(f"{self.said(columns)} may or may not be partners.", *KEYS["names"])
        return columns

    def _for_each_side(self, among: list[int], kind: str) -> list[Outcome]:
        sides = {at: self.roles[at].side for at in among if self.roles[at].kind == kind}
        by_side = [[at for at in sides if sides[at] == side] for side in self.sides]
        names, twins = [it[0] for it in self.sides.values()], [at for at in sides if not sides[at]]
        kind = "place" if kind == "place" else "score"
        if not all(by_side):  # columns of one name may stand beside the names
            beside = dict(zip(sorted(names), twins, strict=False))
            is_beside = "w" in self.sides or all(abs(at - it) == 1 for at, it in beside.items())
            fits = len(twins) == len(names) and is_beside
            return [Outcome(kind, tuple(map(beside.__getitem__, names)))] if fits else []
        shared = set.intersection(*({w for at in it for w in self.words[at]} for it in by_side))
        found = [at for it in by_side for at in [at for at in it if shared & self.words[at]] or it]
        found += [at for at in sides if sides[at] not in ("", *self.sides)]
        return [Outcome(kind if len(found) == len(names) else "unclear", tuple(found))]

    def _is_doubtful(self, at: int) -> bool:
        """As the one result. A margin may lack its sign, and 3-1 may put the winner first."""
        pairs = (re.fullmatch(r"(\d{1,9})\W+(\d{1,9})", cell) for cell in self.cells[at])
        if self.roles[at] == WINNER:
            return len(self.cells[at]) < len(self.table.sample)  # a blank may be a draw
        is_number = self.roles[at].kind == "score" or "margin" in self.words[at]
        is_one_sided = all(it and int(it[1]) >= int(it[2]) for it in pairs)
        return self.roles[at].kind == "wins" or (self.numeric[at] and is_number) or is_one_sided

    def _outcomes(self) -> list[Outcome]:
        kinds, roles, choices = ("score", "place", "result", *COUNTS), self.roles, self.choices
        among = [at for at in self.of(*kinds) if at in self.given]
        among = among or [at for at in self.of(*kinds, "name") if at not in self.names]
        each = [outcome for kind in kinds[:3] for outcome in self._for_each_side(among, kind)]
        among = [at for at in among if not any(at in outcome.columns for outcome in each)]
        sides = ("", "w", *self.sides) if len(self.sides) == 2 else ("", "w")
        tallies, scores, results = (
            [at for at in among if roles[at].kind in wanted and roles[at].side in sides]
            for wanted in (COUNTS, ["score"], ["result"])
        )
        counts = [Outcome("counts", tuple(tallies))] * (len(self.sides) == 2 and bool(tallies))
        single = [*scores, *results, *(at for at in among if roles[at] == WINNER)]
        single += [at for at in tallies if roles[at].kind == "wins" and len(tallies) == 1]
        early = [Outcome("result", (at,)) for at in single if not self._is_doubtful(at)]
        late = [Outcome("result", (at,)) for at in single[::-1] if self._is_doubtful(at)]
        if len(rivals := [at for at in scores if self.numeric[at]]) > 1:
            late = [Outcome("unclear", tuple(rivals))]
        if choices.read_as == "first-won":
            return [*counts * (tallies == self.of("draws")), Outcome("order")]
        if counts and any(re.match(r"[2-9]|1\d", it) for at in tallies for it in self.cells[at]):
            told = [at for at in results if not self.numeric[at]]
            return [Outcome("unclear", (*tallies, *told))] if told else counts
        if "w" in self.sides:
            return [*(it for it in each if it.kind == "score"), *counts, Outcome("order")]
        if len(self.sides) != 2:
            is_order = any({"third", "3rd"} & self.words[at] for at in self.names)
            has_games = len(self.sides) > 1 or bool(self.of("game", "date"))
            return [*each, *late[::-1], *early, *[Outcome("order")] * is_order] * has_games
        wants_scores = choices.read_as == "margin" or choices.lowest_wins is not None
        return [*each * wants_scores, *early, *each, *late, *counts]
