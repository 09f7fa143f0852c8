"""The base of values that people give or that are stored: checked, and never changed."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from knocklab.model.errors import explained


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="constants")

    def __copy__(self) -> Self:
        """For `model_copy`, which would keep what a cached property made of the old values."""
        twin = super().__copy__()
        for name in vars(self).keys() - type(self).model_fields.keys():
            del vars(twin)[name]
        return twin

    @classmethod
    def of(cls, **keys: object) -> Self:
        """A key that is None counts as left out."""
        try:
            return cls.model_validate({k: value for k, value in keys.items() if value is not None})
        except ValidationError as error:
            raise explained(error, cls.model_fields) from None
