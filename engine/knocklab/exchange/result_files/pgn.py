"""Chess games in PGN, a row each. The patterns are possessive (*+), so the time is linear."""

import re
from collections.abc import Iterator

from knocklab.model.errors import InputError, quoted

TAGS = ["White", "Black", "Result", "Date", "Termination"]
_KEPT = {name.lower().encode(): name for name in [*TAGS, "UTCDate", "Event"]}
_SAME = {"½-½": "1/2-1/2", "1/2": "1/2-1/2", "+/-": "1-0", "-/+": "0-1"}
_OPEN, _SPACE = r'\[\s*+\w++\s*+"', r"[ \t]*+\r?+\n?+[ \t]*+"
_VALUE = rf'(?:[^"\\[\r\n]++|\\[^\r\n]|"(?!\s*+\])|(?!{_OPEN}(?!\s*+\]))\[)*+'
_TAG, _MOVE = rf'\[\s*+(\w++)\s*+"({_VALUE})"\s*+\]', r"[\d. ]*+\s*+[A-Z]?x?[a-h][1-8]\b"
# A comment that holds a tag and then another { has run on into the next game.
_COMMENT = rf"\{{(?:[^[}}]++|(?!{_OPEN})\[)*+[^{{}}]*+\}}|(?:;|%(?<![^\r\n]%))[^\r\n]*+"
# A token is the title, a tag, a comment, a stray bracket, or moves up to a ( or ) or the result.
_END = r"(?<![\w/-])(?:1-0|0-1|1/2-1/2|½-½)(?![\w/-])|\*"
_MOVES = rf"({_MOVE})?(?:[^][{{}}();%*01½]++|{_COMMENT}|(?!{_END})[%01½])*+(?:([()])|({_END}))?"
_TITLE = rf'(?!{_MOVE}|\[)(?:[^"{{\r\n]++|"[^"\r\n]*+"(?!\s*+\]))++(?![^{{\r\n])'
_HEAD = rf"\A(?:\xef\xbb\xbf|\s++|{_COMMENT}|{_TITLE})*+"
_TOKEN = rf"{_HEAD}|{_SPACE}(\s++)?(?:{_TAG}|{_COMMENT}|([][{{}}].{{,80}})|{_MOVES})".encode()
_PLAYER_AHEAD = re.compile(rf"(?i)\s*+(?:{_TAG}{_SPACE}){{,50}}?\[\s*+(White|Black)\b".encode())


def is_pgn(data: bytes) -> bool:
    return bool(re.match(rf'{_HEAD}{_OPEN}(?!"[^]]*""\])'.encode(), data[:8000]))  # CSV doubles "


def _row(tags: dict[str, str], end: str = "") -> list[str]:
    if (result := tags.get("Result", "")) in ("", "?", "*"):
        result = end
    elif end not in (result, "", "*") and _SAME.get(result, result) != _SAME.get(end, end):
        result = f"{result} in its tag and {end} after its moves"
    if "?" in (date := tags.get("Date") or "?"):
        date = "" if "?" in tags.get("UTCDate", "?") else tags["UTCDate"]
    white, black, how = tags.get("White", ""), tags.get("Black", ""), tags.get("Termination", "")
    return [white * (white != "?"), black * (black != "?"), result, date, how]


def games_in(data: bytes) -> Iterator[list[str]]:
    tags, number, depth, moved = dict[str, str](), 1, 0, False
    for token in re.finditer(_TOKEN, data):
        blank_line, name, value, fault, move, bracket, end = token.groups()
        moved = moved or move is not None
        if name:
            name = _KEPT.get(name.lower(), "")
            # A game without moves ends where the tags of other players begin.
            full = (blank_line or (name and name in tags)) and "White" in tags and "Black" in tags
            if (tags and moved) or (full and _PLAYER_AHEAD.match(data, token.start())):
                yield _row(tags)
                tags, number = {}, number + 1
            elif name and name in tags:
                raise InputError(f"Game {number}: it has two {name} tags.")
            value = re.sub(r'\\(["\\])', r"\1", text) if "\\" in (text := value.decode()) else text
            tags[name], depth, moved = value, 0, False
        elif text := fault and fault.decode(errors="ignore").splitlines()[0]:
            what = "comment lacks a brace" if text[0] in "{}" else "tag pair is damaged"
            number += moved and text[0] == "["  # after moves, a tag is the next game's
            raise InputError(f"Game {number}: a {what} at {quoted(text)}.")
        elif bracket:
            depth = depth + 1 if bracket == b"(" else max(depth - 1, 0)
        elif end and not depth and (tags or moved):
            yield _row(tags, end.decode())
            tags, number, moved = {}, number + 1, False
    if tags:
        yield _row(tags)
