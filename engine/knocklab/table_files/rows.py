"""From text to rows of cells."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator

from knocklab.model.limits import MAX_UPLOAD_BYTES

csv.field_size_limit(MAX_UPLOAD_BYTES)


def rows_in(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """With the line on which each starts, from 1: a quoted cell may run over several."""
    rows, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    for row in rows:
        yield line, row
        line = rows.line_num + 1


def separator_of(text: str, among: str = "\t;|,") -> str:
    """The first that splits the most rows, and the most of them alike. Empty if none splits any."""

    def fit(separator: str) -> int:
        rows = rows_in(io.StringIO(text, None), separator)
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        return widths.total() + max(widths.values(), default=0)

    return best if fit(best := max(among, key=fit)) else ""
