"""The experiments behind one chart of curves, stored as one entry.

Each curve is an experiment of its own. One of them, the head, carries the title and the notes, and
a document under its id names the others and the view. Listings leave those others out, unless
somebody has written on them.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from knocklab.model.limits import MAX_TITLE_LENGTH
from knocklab.model.notes import Notes

if TYPE_CHECKING:
    from knocklab.lab.lab import Lab

KIND = "curve set"

View = dict[str, list[str]]  # the keys of the page's link


def part_ids(lab: "Lab") -> set[str]:
    sets = lab.documents.list(KIND)
    return {id for body in sets.values() for id in body["parts"]} - sets.keys()


def head_of(lab: "Lab", ids: Sequence[str]) -> str | None:
    sets = lab.documents.list(KIND).items()
    return next((head for head, body in sets if body["curves"] == list(ids)), None)


def head_showing(lab: "Lab", view: View) -> str | None:
    sets = lab.documents.list(KIND).items()
    return next((head for head, body in sets if body["view"] == view), None)


def view_of(lab: "Lab", head: str) -> View | None:
    body = lab.documents.get(KIND, head)
    return None if body is None else dict(body["view"])


def curves_under(lab: "Lab", head: str) -> list[str]:
    """The ids of a set's experiments, or none if this is no set's head."""
    return list((lab.documents.get(KIND, head) or {"curves": []})["curves"])


def gather(lab: "Lab", ids: Sequence[str], view: View, title: str) -> dict[str, Notes]:
    """Call it before the experiments are stored. Returns the notes to store the head with.

    An experiment that is an entry already stays one of its own.
    """
    hidden = part_ids(lab)
    stored = {id: lab.find(id, brief=True) for id in ids}
    own = [
        id for id, each in stored.items() if not each or (id in hidden and each.notes == Notes())
    ]
    if not own or head_of(lab, ids):
        return {}
    head, notes = own[0], Notes.of(title=title[:MAX_TITLE_LENGTH])
    lab.documents.put(KIND, head, {"view": view, "curves": list(ids), "parts": own[1:]})
    if stored[head]:
        lab.annotate(head, notes)
    return {head: notes}


def delete_parts(lab: "Lab", head: str) -> None:
    """Those that no other set draws on, and that nobody has written on."""
    if (body := lab.documents.get(KIND, head)) is None:
        return
    lab.documents.delete(KIND, head)
    needed = {id for other in lab.documents.list(KIND).values() for id in other["curves"]}
    for id in set(body["parts"]) - needed:
        if (
            (part := lab.find(id, brief=True))
            and part.notes == Notes()
            and part.status != "running"
        ):
            lab.delete(id)
