"""Which answers each block of a report stands for. Nothing here plays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from knocklab.lab.kept_formulas import spelled_out
from knocklab.lab.lab import Lab
from knocklab.lab.question import Question
from knocklab.model import limits
from knocklab.model.errors import InputError, quoted
from knocklab.questions.kinds import question_for
from knocklab.questions.report.clipping import Clipping
from knocklab.questions.report.commands import Command, read_command
from knocklab.questions.report.markdown import CLIPPING, Block, read
from knocklab.questions.report.varying import varied
from knocklab.store.entries import REPORT, Entry

# By a block's source: the ids of its answers, by their labels on its slider.
Pins: TypeAlias = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Planned:
    block: Block
    content: Command | Clipping | None = None  # None with a fault
    ids: Mapping[str, str] = field(default_factory=dict)
    questions: Mapping[str, Question[Any]] = field(default_factory=dict)  # unless it is pinned
    fault: str = ""

    @property
    def chart(self) -> str | None:
        return self.content.chart if isinstance(self.content, Command) else None

    def at_line(self, cause: object) -> str:
        return f"Line {self.block.line}: {cause}"


def _shown(lab: Lab, name: str) -> Entry:
    found = [entry] if (entry := lab.find(name)) else lab.titled(name)
    if len(found) > 1:
        ids = ", ".join(each.id for each in found[:5])
        raise InputError(f"Several answers are titled {quoted(name)}. Give one id: {ids}.")
    entry = found[0] if found else lab.entry(name)
    if entry.kind == REPORT:
        raise InputError(f"{entry.id} is a report, and one report cannot show another.")
    return entry


def _questions(lab: Lab, command: Command, room: int) -> dict[str, Question[Any]]:
    assert command.request is not None
    asked = {"": command.request}
    if command.vary is not None:
        asked = varied(spelled_out(lab, command.request), command.vary)
    if len(asked) > room:
        raise _too_many()
    found = {label: question_for(lab, request) for label, request in asked.items()}
    if len({each.id for each in found.values()}) < len(found):
        raise InputError(
            f"--vary {quoted(command.vary)} gives the same answer for several values. Vary "
            "something that this command does not sweep or set itself."
        )
    return found


def _too_many() -> InputError:
    return InputError(
        f"A report shows at most {limits.MAX_REPORT_ANSWERS} answers, and each value of a slider "
        "is one. Take a larger step, or split the report."
    )


def _planned(lab: Lab, block: Block, pins: Pins, known: Mapping[str, Entry], room: int) -> Planned:
    if block.fault:
        raise InputError(block.fault)
    if block.kind == CLIPPING:
        return Planned(block, Clipping.read(block.source))
    command, pinned = read_command(block.source), pins.get(block.source, {})
    if max(len(pinned), len(command.shown), 1) > room:
        raise _too_many()
    stored = [known[id] for id in pinned.values() if id in known]
    is_there = bool(pinned) and len(stored) == len(pinned)
    if is_there and (command.shown or all(each.done for each in stored)):
        return Planned(block, command, pinned)
    if command.shown:
        return Planned(block, command, {name: _shown(lab, name).id for name in command.shown})
    try:
        questions = _questions(lab, command, room)
    except InputError:
        if is_there:  # as far as it got, with strategies that are not here
            return Planned(block, command, pinned)
        raise
    return Planned(block, command, {label: it.id for label, it in questions.items()}, questions)


def plan(lab: Lab, text: str, pins: Pins) -> list[Planned]:
    """A block keeps the answers that it is pinned to, whatever has changed since they played."""
    found, room = [], limits.MAX_REPORT_ANSWERS
    stored = lab.several([id for each in pins.values() for id in each.values()]) if pins else []
    known = {each.id: each for each in stored if each.kind != REPORT}
    for block in read(text).blocks:
        try:
            found.append(_planned(lab, block, pins, known, room))
        except InputError as error:
            found.append(Planned(block, fault=str(error)))
        room -= len(found[-1].ids)
    return found
