"""What people write about an answer. It is no part of the answer's identity."""

import re
from collections.abc import Iterator
from typing import Any, Self

from pydantic import ValidationError, field_validator, model_validator

from knocklab.model import limits
from knocklab.model.errors import InputError, quoted
from knocklab.model.frozen import Frozen

OTHER_TITLE = "Also titled: "


class Notes(Frozen):
    title: str = ""
    notes: str = ""
    tags: tuple[str, ...] = ()

    @classmethod
    def of(cls, **keys: object) -> Self:
        try:
            return cls.model_validate({k: value for k, value in keys.items() if value is not None})
        except ValidationError as error:
            if (fault := error.errors()[0])["type"] == "value_error":
                raise InputError(str(fault["ctx"]["error"])) from None
        return super().of(**keys)

    @field_validator("tags", mode="before")
    @classmethod
    def _tidy(cls, tags: Any) -> Any:
        tags = tags.split(",") if isinstance(tags, str) else tags
        if isinstance(tags, list | tuple) and all(isinstance(tag, str) for tag in tags):
            return tuple(dict.fromkeys(tag.strip() for tag in tags if tag.strip()))
        return tags

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if excess := " ".join(self._excesses()):
            raise ValueError(excess)
        return self

    def _excesses(self) -> Iterator[str]:
        if re.search("[\ud800-\udfff]", "".join([self.title, self.notes, *self.tags])):
            yield "A title, note or tag holds a byte that is not UTF-8. Type it again."
        if (length := len(self.title)) > (most := limits.MAX_TITLE_LENGTH):
            yield f"A title takes at most {most} characters, and this one has {length:,}."
        if (length := len(self.notes)) > (most := limits.MAX_NOTES_LENGTH):
            yield f"Notes take at most {most:,} characters, and these have {length:,}."
        if len(self.tags) > limits.MAX_TAGS:
            yield f"There can be at most {limits.MAX_TAGS} tags, and there are {len(self.tags)}."
        if len(tag := max(self.tags, key=len, default="")) > (most := limits.MAX_TAG_LENGTH):
            yield f"A tag takes at most {most} characters, and {quoted(tag)} has {len(tag):,}."

    def over(self, older: "Notes") -> Self:
        """These, with the older ones wherever nothing was given."""
        return self.of(**{**older.model_dump(), **self.model_dump(exclude_unset=True)})

    def joined(self, other: "Notes") -> "Notes":
        """These, and what only the other has. Joining the same again changes nothing."""
        return merged(Notes(), self, other)


def merged(base: Notes, first: Notes, second: Notes) -> Notes:
    """Two edits of `base` as one. Where both changed a thing, both versions are kept.

    There is one title, so the second's then goes into the notes.
    """
    title = second.title if first.title == base.title else first.title or _new(base, second)
    if base.notes in (first.notes, second.notes):
        text = second.notes if first.notes == base.notes else first.notes
    else:
        text = with_paragraphs(first.notes, second.notes)
    if _new(base, second) not in ("", title):
        text = with_paragraphs(text, OTHER_TITLE + second.title)
    dropped = set(base.tags) - (set(first.tags) & set(second.tags))
    tags = [tag for tag in (*first.tags, *second.tags) if tag not in dropped]
    try:
        return Notes.of(title=title, notes=text, tags=tags)
    except InputError as error:
        raise InputError(
            "Together, the new notes and the stored ones would pass a limit, so nothing changed. "
            f"{error} Shorten one of the two, and ask again."
        ) from None


def _new(base: Notes, edit: Notes) -> str:
    return "" if edit.title == base.title else edit.title


def _lines(text: str) -> str:
    """A form in which `in` finds whole lines only, however they were ended or indented."""
    return "".join(f"\n{line.strip()}\n" for line in text.splitlines())


def with_paragraphs(text: str, more: str) -> str:
    if not text.strip():
        return more
    had = _lines(text)
    new = [each for each in re.split(r"\n\s*\n", more) if each.strip() and _lines(each) not in had]
    return "\n\n".join([text.rstrip(), *new]) if new else text
