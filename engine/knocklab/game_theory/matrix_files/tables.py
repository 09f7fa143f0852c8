"""A matrix with a row on each line: typed, pasted from a spreadsheet, or saved as CSV."""

import re
from itertools import dropwhile, takewhile
from operator import not_

from knocklab.game_theory.matrix_files.cells import SPACED_NUMBER, Grid, is_cell
from knocklab.model.errors import InputError, quoted
from knocklab.table_files.rows import rows_in, separator_of

_NO_NUMBER = r"(?i:[-+]?(?:nan|inf)|#?n/a)|#[A-Z]+(?:/0)?[!?]"  # as programs and sheets say it
_RULE = re.compile(r"[\s|:+=-]*(--|==)[\s|:+=-]*|sep=.")
_COMMENT = re.compile(rf"(?m)^[ \t]*(?!{_NO_NUMBER})#(?!\d).*")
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
    (r"(?m)^[ \t]*\[([^\[\]\n]*)\],?[ \t]*$", r"\1"),  # a row in brackets
]
_TIGHT_PAIR = r"([-+]?[\d.]+)[;|:\\]([-+]?[\d.]+)"  # like 3;5
_TIGHT_ROW = rf"(\D*\s|(\D+\d+|[^;|]*:)\s+)?{_TIGHT_PAIR}(\s+(?!\d{{3}}\b){_TIGHT_PAIR})+\s*"
_TOTAL = re.compile(r"(?i)(grand )?totals?|sum|(row|col|column) (min|max|mean|average|total)\w*")
_GAP = re.compile(r"(?<=[\d.)])\s+(?=[-+$€£(.]*\d)(?![^()]*\))")  # between two cells
# Nothing between parentheses separates cells, so stand-ins are there while a line is split.
_HIDE = str.maketrans(" ,|\t;", "\ue000\ue001\ue002\ue003\ue004")
_SHOW = {stand_in: mark for mark, stand_in in _HIDE.items()}


class Line:
    """A `name` from before a colon, and then `fields`: first `labels`, and then `cells`."""

    def __init__(self, text: str, after_blank: bool, separator: str, parted: bool = False) -> None:
        self.text, self.after_blank = text.translate(_SHOW), after_blank
        if text.count('"') % 2:
            raise InputError(f"{quoted(self.text)} has a quotation mark that is never closed.")
        name, _, body = text.rpartition(":")
        is_inside = separator != " " and separator_of(name.strip(), f"|\t;{separator}")
        if (is_inside or name.count('"') % 2) and not re.match(r"\s*[-+(\d.]", body):
            name, body = "", text  # the colon belongs to a column's name
        fields = _fields(body, separator)
        if parted:
            fields = [part for field in fields for part in _parted(field)]
        self.name = name.translate(_SHOW).strip(' \t|"')
        self.fields = list(dropwhile(not_, fields)) if self.name or separator == " " else fields
        self.filled = list(filter(None, fields))
        self.labels = list(takewhile(lambda field: not is_cell(field), self.fields))
        self.cells = self.fields[len(self.labels) :]
        self.is_named = bool(self.name or any(self.labels))


def _fields(text: str, separator: str) -> list[str]:
    has_ampersands = separator == "&" or re.search(r"&\s*[-+(.$\d]", text)  # and not only R&D
    walls = "|\t;&" if has_ampersands else "|\t;"  # a typist may mix them
    if separator != "," and separator_of(re.sub('"[^"]*"', "0", text).strip(), walls):
        text = re.sub(f'("[^"]*")|[{walls}]', lambda it: it[1] or "\t", re.sub(r"^\s*\|", "", text))
        separator = "\t"
    elif separator == " ":
        joint = (", " if ", " in text else ",").translate(_HIDE)
        text = re.sub(r"\s*,\s*", joint, text.strip()).replace(")(", ") (")
    rows = rows_in([text.rstrip(f"{separator} \t")], separator)
    return [field.translate(_SHOW).strip() for _, row in rows for field in row]


def _parted(field: str) -> list[str]:
    return _GAP.split(field) if is_cell(field) and not SPACED_NUMBER.fullmatch(field) else [field]


def _lines(text: str) -> tuple[list[Line], str]:
    """Those that hold names or payoffs, and their separator."""
    found, blank = [], False
    for each in text.replace("[", "(").replace("]", ")").splitlines():
        if re.fullmatch(_TIGHT_ROW, each):
            each = re.sub(_TIGHT_PAIR, r"(\1, \2)", each)
        each = re.sub(r"\(([^()]|\([^()]*\))*\)", lambda group: group[0].translate(_HIDE), each)
        if not each.strip(' \t,;|"'):
            blank = True
        elif not (_RULE.fullmatch(each.strip()) or _COMMENT.match(each)):
            found.append((each, blank))
            blank = False
    if len(found) == 1:  # `1 2; 3 4` has two rows
        rows = found[0][0].split(";")
        widths = {len(re.sub(r",\s+", ",", row).split()) for row in rows}
        found = [(row, False) for row in rows] if len(widths) == 1 and min(widths) > 1 else found
    # The last line is neither a title nor names. Commas join payoffs in `up: 1, 2` and `1,2 3,4`.
    last = re.sub(r'"[^"]*"|& ?[A-Za-z]+', "0", found[-1][0] if found else "").rpartition(":")[2]
    is_one_column = all(re.fullmatch(r'[^,]*(:[^,"]*,[^,]*)?', each) for each, _ in found)
    among = "&|\t;" if is_one_column or _GAP.search(last) else "&|\t;,"
    separator = separator_of(last.strip(), among) or " "
    if separator == "," and re.search(r"\d,[-\d]", last) and re.search(r"\d, ", last):
        found, separator = [(re.sub(r",\s+", "|", each), blank) for each, blank in found], "|"
    # Spaces separate cells beside a wall like | too, unless each cell is a pair like `3 0`.
    cells = Line(*found[-1], separator).cells if found and separator not in ", " else []
    parted = any(len(_parted(cell)) != 2 for cell in cells)
    return [Line(*each, separator, parted) for each in found], separator


def _counts_up(texts: list[str]) -> bool:
    return any(texts == [str(start + n) for n in range(len(texts))] for start in (0, 1))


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
    if _counts_up(first.cells) and len(first.cells) == len(rest) > 1:
        # It alone has wide gaps, and not to line up with the rows.
        is_aligned = len({len(line.text.rstrip()) for line in (first, *rest)}) == 1
        spread = [line for line in (first, *rest) if "  " in line.text.strip()]
        if spread == [first] and not is_aligned:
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
    return len(first.filled) not in (width, width + 1) and (stands_apart or len(first.filled) <= 1)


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
    text = re.sub(r'(?m)(?:^|(?<=[,;\t]))"[^"]*"', lambda cell: " ".join(cell[0].split()), text)
    for pattern, plain in _MARKS:
        text = re.sub(pattern, plain, text)
    lines, separator = _lines(text)
    if not any(line.cells for line in lines):
        raise InputError("The matrix has no payoffs. Type each row on a line, like 3, 3 | 0, 5.")
    for label in (label for line in lines if line.cells for label in line.labels):
        if re.fullmatch(_NO_NUMBER, label):
            raise InputError(f"{quoted(label)} is not a number. Every cell needs a payoff.")
    ignored = _COMMENT.findall(text)
    while len(lines) > 1 and lines[-1].cells and _is_title(lines[0], lines[1:]):
        ignored.append(lines.pop(0).text.strip(' \t,;"'))
    has_heading = not lines[0].cells or _is_numbered_heading(lines[0], lines[1:])
    heading, rows = lines[0] if has_heading else None, lines[has_heading:]
    for position, line in enumerate(rows, 1):
        if not line.cells:
            raise InputError(f"Row {position}: {quoted(line.text.strip())} has no payoffs.")
    _refuse_two_blocks(rows)
    names = [[*filter(None, line.labels)] for line in rows]
    names = [[" ".join(each)] if separator == " " else each or [""] for each in names]
    grid = Grid(
        cells=[line.labels * bool(line.name) + line.cells for line in rows],
        rows=[line.name or each[-1] for line, each in zip(rows, names, strict=True)],
        from_spreadsheet=separator in ",;\t",
        ignored=ignored + [label for each in names for label in each[:-1]],
    )
    if heading is not None:
        grid.columns, is_numbered = _column_names(heading, rows)
        if is_numbered:
            grid.rows = [cells.pop(0) for cells in grid.cells]
        if heading.cells:
            grid.remarks.append("The first line is read as the columns' names.")
    elif len(rows) == len(grid.cells[0]) + 1 > 2 and (rows[0].labels or _counts_up(grid.cells[0])):
        mend = "If it names the columns, name the rows too and leave the corner empty."
        grid.remarks.append(f"The first line is read as payoffs. {mend}")
    for name in filter(_TOTAL.fullmatch, [*grid.rows[-1:], *grid.columns[-1:]]):
        raise InputError(f"{quoted(name)} looks like a summary, not a choice. Remove or rename it.")
    return grid
