"""A report's row in the store. Its text can change under its id, and no write loses another."""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import count

from knocklab.lab.lab import Lab
from knocklab.model.experiment import id_from
from knocklab.model.frozen import Frozen
from knocklab.model.notes import Notes
from knocklab.questions.report.markdown import UNTITLED, read, tidied
from knocklab.questions.report.plan import Pins, plan
from knocklab.store import entries
from knocklab.store.entries import REPORT, Entry


class Written(Frozen):
    text: str
    pins: dict[str, dict[str, str]] = {}

    @classmethod
    def kept_in(cls, entry: Entry) -> "Written":
        return cls.model_validate_json(entry.body)


def id_for(lab: Lab, text: str, wished: str = "") -> str:
    """That of the stored report with this very text, or else a free one."""
    for entry in lab.of_kind(REPORT):
        if Written.kept_in(entry).text == text:
            return entry.id
    ids = (wished * (n == 0) or id_from(json.dumps([REPORT, text, max(n, 1)])) for n in count())
    return next(id for id in ids if id not in lab.ids())


def entry_of(lab: Lab, id: str, text: str, pins: Pins) -> Entry:
    planned = plan(lab, text, pins)
    parts = list(dict.fromkeys(id for each in planned for id in each.ids.values()))
    asked = {it.id for each in planned for it in each.questions.values()}
    done = {each.id for each in lab.several(list(asked)) if each.done} if asked else set()
    pinned = {it.block.source: it.ids for it in planned if it.ids}
    return Entry(
        id=id,
        kind=REPORT,
        game="",
        description=read(text).heading or UNTITLED,
        specification="{}",
        strategies=[],
        players=None,
        rules="",
        seed=0,
        parts=parts,
        body=Written.of(text=text, pins=pinned).model_dump_json(),
        done=done == asked and not any(it.fault for it in planned),
    )


def revise(lab: Lab, id: str, change: Callable[[str], str] = str, pins: Pins | None = None) -> None:
    """`change` gets the text as it is stored now. `pins` replace those that its blocks had."""
    while True:
        written = Written.kept_in(before := lab.entry(id))
        new = entry_of(lab, id, tidied(change(written.text)), {**written.pins, **(pins or {})})
        columns = {name: getattr(new, name) for name in ("description", "parts", "body", "done")}
        if replace(before, **columns) == before:
            return None
        with lab.database.transaction(write=True) as connection:
            if (now := entries.get(connection, id)).body == before.body:
                return entries.update(connection, now, **columns)


def keep(
    lab: Lab, written: Written, id: str = "", notes: Notes | None = None, *, imported: bool = False
) -> str:
    """Stores a report, with whatever faults it has, beside any other text that has this `id`."""
    text = tidied(written.text)
    new = entry_of(lab, id := id_for(lab, text, id), text, written.pins)
    with lab.database.transaction(write=True) as connection:
        if (stored := entries.find(connection, id)) is None:
            stored = entries.add(connection, replace(new, unchecked=imported))
        entries.update(connection, stored, notes=stored.notes.joined(notes or Notes()))
    revise(lab, id)
    return id
