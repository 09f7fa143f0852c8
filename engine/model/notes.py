"""What people write about an experiment. It is no part of the experiment's identity."""

from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, field_validator

from engine.model import limits
from engine.model.experiment import Frozen

Tag = Annotated[str, StringConstraints(max_length=limits.MAX_TAG_LENGTH)]


class Notes(Frozen):
    title: str = Field("", max_length=limits.MAX_TITLE_LENGTH)
    notes: str = Field("", max_length=limits.MAX_NOTES_LENGTH)
    tags: tuple[Tag, ...] = Field((), max_length=limits.MAX_TAGS)

    @field_validator("tags", mode="before")
    @classmethod
    def _tidy(cls, tags: Any) -> Any:
        tags = tags.split(",") if isinstance(tags, str) else tags
        if isinstance(tags, list | tuple) and all(isinstance(tag, str) for tag in tags):
            return tuple(dict.fromkeys(tag.strip() for tag in tags if tag.strip()))
        return tags

    def over(self, older: "Notes") -> Self:
        """These, with the older ones wherever nothing was given."""
        return self.of(**{**older.model_dump(), **self.model_dump(exclude_unset=True)})
