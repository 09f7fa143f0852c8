"""A file that is read another way gets another id. Links to the deleted reading lead to it."""

from knocklab.lab.lab import Lab

KIND = "rereading"  # of a document. Its key is NEW/OLD, so it is deleted with the new answer


def _successors(lab: Lab) -> dict[str, str]:
    return {old: new for new, _, old in (key.partition("/") for key in lab.documents.list(KIND))}


def replace_misread(lab: Lab, old: str, new: str) -> None:
    for id in [old, *(earlier for earlier, later in _successors(lab).items() if later == old)]:
        lab.documents.put(KIND, f"{new}/{id}", {})
    lab.delete(old)


def latest_reading(lab: Lab, id: str) -> str:
    """The same id, unless that answer has been replaced."""
    return id if lab.find(id) else _successors(lab).get(id, id)
