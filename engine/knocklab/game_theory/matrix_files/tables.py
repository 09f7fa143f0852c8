"""A matrix with a row on each line: typed, pasted from a spreadsheet, or saved as CSV."""

import re
from dataclasses import dataclass

from knocklab.game_theory.matrix_files.cells import Grid, is_cell, is_spaced_number
from knocklab.model.errors import InputError, quoted

_NO_NUMBER = r"(?i:[-+]?(nan|inf)|#?n/a)|#[A-Z]+(/0)?[!?]"  # as programs and spreadsheets say it
_RULES = re.compile(rf"[\s|:+=-]*(--|==)[\s|:+=-]*|sep=.|(?!{_NO_NUMBER})#(?!\d).*")
_CORNER = re.compile(
    r".*\\.*|.*\w ?/ ?\w.*|(?i:vs?\.?|strateg(y|ies)|index|(player|p) ?\w?)"
    r"|(?i:payoff|row|name|choice|action|move|option)s?"
)
# What other programs write, and its plain form.
_MARKS = [
    (r"\\(begin|end)\{\w+\*?\}(\{.*?\}(?!\S*\}))?|\\[a-z]+(line|rule)\b(\{.*?\})?|\*\*", ""),
    (r"\\\\[ \t]*\r?\n?", "\n"),
    (r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"\[,(\d+)\]", r"C\1"),  # R
    (r"(?m)^ *\[(\d+),\]", r"R\1"),
    (r'(?m)[$€£¥] *- *(?=[\t,;"\r]|$)', "0"),  # an accountant's zero
]
_TIGHT_PAIR = r"([-+]?[\d.]+)[;|:\\]([-+]?[\d.]+)"  # like 3;5
_TOTAL = re.compile(r"(?i)(grand )?totals?|sum|(row|col|column) (min|max|mean|average|total)\w*")
_WALLS = r"[|;\t&]"
_SPACES = r"\s+"
_GROUPS = r'"[^"]*"|\((?:[^()]|\([^()]*\))*\)'


@dataclass
class Line:
    text: str
    after_blank: bool
    name: str  # from before a colon
    fields: list[str]

    @property
    def labels(self) -> list[str]:
        """The fields before its first payoff."""
        first = next((at for at, text in enumerate(self.fields) if is_cell(text)), None)
        return self.fields[:first]

    @property
    def cells(self) -> list[str]:
        return self.fields[len(self.labels) :]

    @property
    def is_named(self) -> bool:
        return bool(self.name or any(self.labels))

    @property
    def filled(self) -> list[str]:
        return [text for text in self.fields if text]


def _split(text: str, separator: str) -> list[str]:
    """Not inside quotation marks or parentheses."""
    cuts = [each for each in re.finditer(f"{_GROUPS}|(?P<cut>{separator})", text) if each["cut"]]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    fields = (text[start:end].strip() for start, end in zip(starts, ends, strict=True))
    return [re.sub(r'^"(.*)"$', r"\1", field).replace('""', '"').strip() for field in fields]


def _separator(texts: list[str]) -> str:
    """Judged by the last rows, which are neither a title nor names."""
    sample = "\n".join(re.sub(_GROUPS, "(0)", text.rpartition(":")[2]) for text in texts[-2:])
    last = sample.splitlines()[-1].strip(" ") if sample.strip() else ""
    if re.search(r"[|;\t&]", last.strip()):
        return _WALLS
    if "," not in last or re.search(r"[\d.)] +[-+$€£(.]*\d", last):
        return _SPACES
    return r",\s+" if re.search(r"\d,[-\d]", last) and re.search(r"\d, ", last) else ","


def _line(text: str, after_blank: bool, separator: str) -> Line:
    name, _, body = text.rpartition(":")
    is_inside = name.count('"') % 2 or (separator != _SPACES and re.search(separator, name.strip()))
    if is_inside and not re.match(r"\s*[-+(\d.]", body):  # the colon belongs to a column's name
        name, body = "", text
    name = name.strip(' \t|"')
    if separator == _SPACES:
        spaced = re.sub(r"\s*,\s*", ",", re.sub(_WALLS, " ", body)).replace(")(", ") (")
        fields = _split(body if re.search(_WALLS, body.strip()) else spaced, _WALLS)
        if len(fields) == 1:
            fields = _split(re.sub(r"(?<=,)(?=\S)", " " * (", " in body), spaced), r"(?<!,)\s+")
    else:
        fields = _split(re.sub(r"^\s*\|", "", body), separator)
    while fields and not fields[-1]:
        fields.pop()
    if separator == _SPACES or name:
        fields = fields[next((at for at, field in enumerate(fields) if field), 0) :]
    return Line(text, after_blank, name, fields)


def _rows_of_one_line(text: str) -> list[str]:
    """`1 2; 3 4` has two."""
    rows = text.split(";")
    widths = {len(re.sub(r",\s+", ",", row).split()) for row in rows}
    return rows if len(widths) == 1 and min(widths) > 1 else [text]


def _lines(text: str) -> tuple[list[Line], str]:
    found, blank = [], False
    text = re.sub(r'(?m)(?:^|(?<=[,;\t]))"[^"]*"', lambda cell: " ".join(cell[0].split()), text)
    for pattern, plain in _MARKS:
        text = re.sub(pattern, plain, text)
    for each in text.splitlines():
        if re.fullmatch(rf"(\D*\s)?{_TIGHT_PAIR}(\s+(?!\d{{3}}\b){_TIGHT_PAIR})+\s*", each):
            each = re.sub(_TIGHT_PAIR, r"(\1, \2)", each)
        each = re.sub(r"^\s*\[([^\[\]]*)\],?\s*$", r"\1", each).replace("[", "(").replace("]", ")")
        if not each.strip(' \t,;|"'):
            blank = True
        elif not _RULES.fullmatch(each.strip()):
            found.append((each, blank))
            blank = False
    if len(found) == 1:
        found = [(row, False) for row in _rows_of_one_line(found[0][0])]
    separator = _separator([each for each, _ in found])
    if separator == "," and all(re.fullmatch(r"[^,]*(:[^,]*,[^,]*)?", each) for each, _ in found):
        separator = _SPACES  # `up: 1, 2` is one typed cell
    lines = [_line(*each, separator) for each in found]
    if separator == _WALLS:
        _part_spaced_cells(lines)
    return lines, separator


def _part_spaced_cells(lines: list[Line]) -> None:
    """Spaces part cells beside walls too, unless each cell is a pair like `3 0`."""

    def parted(field: str) -> list[str]:
        is_whole = not is_cell(field) or is_spaced_number(field)
        return [field] if is_whole else _split(field, r"(?<=[\d.)])\s+(?=[-+\d.(])")

    if any(len(parted(field)) != 2 for field in lines[-1].cells):
        for line in lines:
            line.fields = [part for field in line.fields for part in parted(field)]


def _counts_up(texts: list[str]) -> bool:
    return any(texts == [str(start + n) for n in range(len(texts))] for start in (0, 1))


def _is_spread(first: Line, rest: list[Line]) -> bool:
    """It alone has wide gaps, and not to line up with the rows."""
    has_gaps = ["  " in line.text.strip() for line in (first, *rest)]
    is_aligned = len({len(line.text.rstrip()) for line in (first, *rest)}) == 1
    return has_gaps[0] and not any(has_gaps[1:]) and not is_aligned


def _is_numbered_heading(first: Line, rest: list[Line]) -> bool:
    """Whether a first line that has numbers holds the columns' names."""
    if not rest or first.name:
        return False
    if first.is_named:
        corner, names = first.labels[-1], first.cells
        if all(map(is_cell, names)) and _CORNER.fullmatch(corner) and corner == first.filled[0]:
            return not any(_CORNER.fullmatch("".join(line.labels)) for line in rest)
        if all(not line.is_named and len(line.cells) == len(names) + 1 for line in rest):
            return len(rest) > 1 and not re.search(r"\d", corner)
        if _counts_up(names) and len(names) == len(rest) > 1:
            raise InputError(
                f"The first line may be a row named {quoted(corner)}, or the columns' names. Put a "
                "colon after a row's name, and leave the corner above the rows' names empty."
            )
        return len(first.fields) == len(rest[-1].cells) and all(line.is_named for line in rest)
    has_pairs = [any("," in cell for cell in line.cells) for line in (first, *rest)]
    if all(line.is_named for line in rest):
        return not has_pairs[0] or first.fields[0] == ""
    if not has_pairs[0] and all(has_pairs[1:]):
        return all("," in cell for line in rest for cell in line.cells[1:]) and (
            _counts_up(first.cells) or len(rest) > 1
        )
    if _counts_up(first.cells) and len(first.cells) == len(rest) > 1 and _is_spread(first, rest):
        return True
    is_short = all(len(line.cells) == len(first.cells) + 1 for line in rest)
    return is_short and len(rest) > 1 and (first.fields[0] == "" or first.text[0] == " ")


def _is_title(first: Line, rest: list[Line]) -> bool:
    second, width = rest[0], len(rest[-1].cells)
    stands_apart = second.after_blank or not second.cells
    if first.cells:
        is_wordy = 2 * sum(map(is_cell, first.cells)) <= len(first.filled)
        return stands_apart and is_wordy and len(first.cells) != width and not first.name
    if not second.cells or _is_numbered_heading(second, rest[1:]):
        return True
    return len(first.filled) not in (width, width + 1) and (stands_apart or len(first.filled) == 1)


def _column_names(heading: Line, rows: list[Line]) -> tuple[list[str], bool]:
    """And whether each row starts with a number that is its name."""
    names, width = heading.filled, len(rows[-1].cells)
    if len(names) == 1 < width:
        names = re.split(r"[\s,]+", names[0])
    if len(names) > width and len(wide := re.split(r"\s\s+", heading.text.strip())) >= width:
        names = wide
    if all(line.is_named for line in rows) or all("," in c for c in rows[-1].cells[:1]):
        return names[len(names) == width + 1 :], False
    is_corner = _CORNER.fullmatch(names[0]) or (heading.is_named and heading.cells == names[1:])
    if len(names) == width > 1 and is_corner and not _CORNER.fullmatch(names[1]):
        return names[1:], True
    has_corner = heading.fields[:1] == [""] or heading.text[0] == " "
    return names, has_corner and len(names) == width - 1


def _refuse_two_blocks(rows: list[Line]) -> None:
    starts = [at for at, line in enumerate(rows) if line.after_blank and at]
    halves = [len(rows) / 2], [1, (len(rows) + 1) / 2]  # lrsnash puts the size above them
    if starts in halves and len(rows) >= 4 and "," not in rows[0].cells[0]:
        raise InputError(
            "A blank line separates two blocks of the same shape. Remove it if they are one "
            "matrix. If each player has a matrix, write A = [[…]] and B = [[…]], or put both "
            "payoffs in each cell."
        )


def read_table(text: str) -> Grid:
    lines, separator = _lines(text)
    if not any(line.cells for line in lines):
        raise InputError("The matrix has no payoffs. Type each row on a line, like 3, 3 | 0, 5.")
    for label in (label for line in lines if line.cells for label in line.labels):
        if re.fullmatch(_NO_NUMBER, label):
            raise InputError(f"{quoted(label)} is not a number. Every cell needs a payoff.")
    titles = []
    while len(lines) > 1 and lines[-1].cells and _is_title(lines[0], lines[1:]):
        titles.append(lines.pop(0).text.strip(' \t,;"'))
    has_heading = not lines[0].cells or _is_numbered_heading(lines[0], lines[1:])
    heading, rows = lines[0] if has_heading else None, lines[has_heading:]
    for position, line in enumerate(rows, 1):
        if not line.cells:
            raise InputError(f"Row {position}: {quoted(line.text.strip())} has no payoffs.")
    _refuse_two_blocks(rows)
    joined = " ".join if separator == _SPACES else lambda labels: ["", *filter(None, labels)][-1]
    grid = Grid(
        cells=[line.labels * bool(line.name) + line.cells for line in rows],
        rows=[line.name or joined(line.labels) for line in rows],
        from_spreadsheet=separator == ","
        or (separator == _WALLS and not re.search("[|&]", rows[-1].text)),
    )
    grid.remarks += [f"{quoted(title)} is left out as a title." for title in titles]
    if heading is not None:
        grid.columns, is_numbered = _column_names(heading, rows)
        if is_numbered:
            grid.rows = [cells.pop(0) for cells in grid.cells]
        if heading.cells:
            grid.remarks.append("The first line is read as the columns' names.")
    elif _counts_up(grid.cells[0]) and len(rows) == len(grid.cells[0]) + 1 > 2:
        grid.remarks.append(
            "The first line is read as payoffs. If it names the columns, name the rows too."
        )
    elif rows[0].labels and len(rows) == len(grid.cells[0]) + 1 > 2:
        grid.remarks.append(
            f"{quoted(grid.rows[0])} is read as a row. If that line names the columns, leave its "
            "first cell empty."
        )
    for name in filter(_TOTAL.fullmatch, [*grid.rows[-1:], *grid.columns[-1:]]):
        raise InputError(f"{quoted(name)} looks like a summary, not a choice. Remove or rename it.")
    return grid
