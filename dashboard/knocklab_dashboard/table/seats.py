"""Who sits where, as the person at the table would say it. Boards speak of seats by their names."""

import html
import re
from zlib import crc32

from knocklab.kit.board import Board
from knocklab.lab.answer import Answer
from knocklab.play.table.snapshot import PERSON, Snapshot
from knocklab.verdicts.names import table_line
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls.house_rules import rules_told
from knocklab_dashboard.display import terms

YOU = "You"
_IRREGULAR = {"has": "have", "is": "are", "goes": "go", "passes": "pass", "flies": "fly"}


def _strategies(now: Snapshot) -> list[str]:
    """By seat: the name of the strategy there, if any."""
    labels = [label for label in now.strategies if label not in ("", PERSON)]
    names = dict(zip(labels, lab().names(now.game.name).of_all(labels), strict=True))
    return [names.get(label, "") for label in now.strategies]


def players(now: Snapshot) -> list[str]:
    """By seat. Where seats have only numbers, a strategy that sits there alone names its seat."""
    own, names = _strategies(now), list(map(now.game.seat_name, now.seats))
    for seat in now.seats:
        if now.strategies[seat] == PERSON:
            names[seat] = YOU
        elif own[seat] and own.count(own[seat]) == 1 and not now.game.seat_names:
            names[seat] = own[seat]
    return names


def _label(now: Snapshot, seat: int) -> str:
    name = players(now)[seat]
    other = now.game.seat_name(seat) if name != now.game.seat_name(seat) else _strategies(now)[seat]
    remark = html.escape(f" · {other}" * bool(other))
    return f'<b class="{"acting" * (now.seat == seat)}">{html.escape(name)}</b>{remark}'


def moment_id(now: Snapshot) -> int:
    return crc32(now.key)


def picture(board: Board, now: Snapshot, viewer: int | None) -> str:
    """The drawing with its players, and its moment's id, so that only that one's hint is marked."""
    drawn = board.draw(now, viewer)
    seated = re.sub(r'<b data-seat="(\d)">[^<]*</b>', lambda it: _label(now, int(it[1])), drawn)
    return f'<div data-moment="{moment_id(now)}">{seated}</div>'


def _plain_verb(found: re.Match[str]) -> str:
    return _IRREGULAR.get(found[0], found[0][:-1])


def addressed(now: Snapshot, text: str) -> str:
    """A board's sentences with the players in place of the seats: "You draw", "Thumb draws"."""
    names = dict(zip(map(now.game.seat_name, now.seats), players(now), strict=True))
    if own := next((seat for seat, name in names.items() if name == YOU), None):
        clause = rf"(?<={own}) [a-z]+s\b[^.:]*"
        verbs = r"(?:(?<=^ )|(?<= and ))[a-z]+s\b"
        text = re.sub(clause, lambda found: re.sub(verbs, _plain_verb, found[0]), text)

    def named(found: re.Match[str]) -> str:
        if names[found[1]] != YOU:
            return names[found[1]] + (found[2] or "")
        begins = text[: found.start()].rstrip()[-1:] in ("", ".")
        return (YOU if begins else YOU.lower()) + "r" * bool(found[2])

    return re.sub(rf"\b({'|'.join(names)})('s)?\b", named, text)


def setting(now: Snapshot) -> str:
    """The line under a table's headline. It makes the strategies' names known to the page."""
    names, seated = lab().names(now.game.name), zip(now.strategies, now.sides, strict=False)
    terms.know(names, {label: side.text for label, side in seated if label != PERSON})
    sides, rules = now.experiment.rotations, rules_told(now.game, now.experiment.rules)
    own = now.strategies.index(PERSON) % sides if PERSON in now.strategies else None
    others = [name for seat, name in enumerate(_strategies(now)[:sides]) if seat != own and name]
    if not now.sides:  # a typed position, whose opponents are assumed
        others = names.of_all([side.label for side in now.experiment.sides])[1:]
        terms.know(names, {side.label: side.text for side in now.experiment.sides})
    who = " v ".join(others) if own is None else Answer.against(others) * bool(others)
    return table_line(now.game, sides, who, rules)
