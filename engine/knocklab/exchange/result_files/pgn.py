"""Chess games in PGN, as a table of their tags. The moves are skipped."""

import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

import chess.pgn
import numpy as np

from knocklab.exchange.result_files.tables import CELLS_AT_ONCE, PREVIEW_ROWS, Column, column_of
from knocklab.model.errors import InputError

TAGS = ["White", "Black", "Result"]
UNKNOWN = "?"


class _Tags(chess.pgn.BaseVisitor[list[str]]):
    """Several times as fast as `read_headers`, which checks and keeps every tag."""

    _unused = chess.pgn.Headers({})

    def begin_headers(self) -> chess.pgn.Headers:
        self._row = [""] * len(TAGS)
        return self._unused

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        if tagname in TAGS:
            if self._row[at := TAGS.index(tagname)]:
                raise InputError(f"it has two {tagname} tags. Put a blank line between games.")
            self._row[at] = tagvalue

    def end_headers(self) -> chess.pgn.SkipType:
        return chess.pgn.SKIP

    def result(self) -> list[str]:
        return self._row


def _tag_sections(text: io.TextIOWrapper) -> Iterator[str]:
    """Each game's, without the moves and the other tags, which would take most of the time.

    The library would take a game with no blank line before it for more moves.
    """
    section, wanted = "", tuple(f"[{tag} " for tag in TAGS)
    for line in filter(None, map(str.strip, text)):
        is_tag = line[0] == "[" and line.endswith('"]')
        if section and (line.startswith("[Event ") if is_tag else line[0] not in "%;"):
            yield section
            section = ""
        if is_tag and (line.startswith(wanted) or line.count('"') > 2):
            if line[: len("[White ")] in section:  # games with neither an event nor moves
                yield section
                section = ""
            section += line + "\n"
    yield section


@lru_cache(2**16)
def _row(section: str) -> list[str]:
    row = chess.pgn.read_game(io.StringIO(section), Visitor=_Tags) or []
    return [*row[:2], "*"] if UNKNOWN in row[:2] else row


class PgnTable:
    header, separator = TAGS, ""

    def __init__(self, data: bytes, encoding: str) -> None:
        self._data, self._encoding = data, encoding

    def _games(self) -> Iterator[list[str]]:
        text, count = io.TextIOWrapper(io.BytesIO(self._data), self._encoding), 0
        try:
            for row in filter(any, map(_row, _tag_sections(text))):
                count += 1
                yield row
        except InputError as error:
            raise InputError(f"{self.place(count)}: {error}") from None

    def place(self, row: int) -> str:
        return f"Game {row + 1}"

    def preview(self) -> list[list[str]]:
        return list(islice(self._games(), PREVIEW_ROWS))

    def columns(self, positions: Sequence[int]) -> list[Column]:
        games, parts = self._games(), []
        while rows := list(islice(games, CELLS_AT_ONCE // 100)):
            cells = np.array(rows, object)
            parts.append([column_of(cells[:, at]) for at in positions])
        return [Column.of(part[index] for part in parts) for index in range(len(positions))]
