"""A chart, table or position that no command draws, held in the report's own text.

It may come from a stranger, so reading it leaves nothing that could run or fetch.
"""

import json
import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, ValidationError, model_validator

from knocklab.model.errors import InputError, explained
from knocklab.model.frozen import Frozen

TRACES = ("scatter", "scattergl", "bar", "heatmap")
_ACTIVE_KEYS = {"images", "source", "template", "__proto__", "constructor", "prototype"}
_ACTIVE_TAG = re.compile(r"<(?!/?(?:b|i|br|sub|sup|extra)>)")


def _inert(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _inert(each) for key, each in part.items() if key not in _ACTIVE_KEYS}
    if isinstance(part, list):
        return list(map(_inert, part))
    return _ACTIVE_TAG.sub("&lt;", part) if isinstance(part, str) else part


def _drawable(figure: dict[str, Any]) -> dict[str, Any]:
    try:
        layout, meta = figure["layout"], figure["layout"].get("meta", {})
        narrow = meta.get("narrow", {}).get("data", [])
        kinds = {each.get("type", TRACES[0]) for each in [*figure["data"], *narrow]}
        sizes = meta.get("least_width", 0), meta.get("whole_height", 0), layout.get("height", 0)
        sum(sizes, layout.get("margin", {}).get("t", 0))  # they must be numbers
    except (LookupError, TypeError, AttributeError):
        raise ValueError("it is no figure of Plotly's") from None
    if not kinds <= set(TRACES):
        raise ValueError(f"it may hold only {', '.join(TRACES)}")
    return {key: _inert(figure[key]) for key in ("data", "layout")}


def _still(picture: str) -> str:
    """It is shown in a sandbox, which stops all but these."""
    if re.search(r"<(a|area|link|meta|base|i?frame)\b", picture, re.IGNORECASE):
        raise ValueError("it may not refer to other pages")
    return picture


class Clipping(Frozen):
    title: str = ""
    sentence: str = ""
    setting: str = ""
    caption: str = ""
    source: str = ""  # the command that gives its numbers, or else its page's address
    table: tuple[tuple[str, ...], ...] | None = None  # its header first
    figure: Annotated[dict[str, Any], AfterValidator(_drawable)] | None = None
    picture: Annotated[str, AfterValidator(_still)] | None = None  # HTML

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(map(bool, (self.table, self.figure, self.picture))) != 1:
            raise ValueError("it takes a table, a figure or a picture")
        if len(set(map(len, self.table or ()))) > 1:
            raise ValueError("the rows of its table differ in length")
        return self

    @property
    def text(self) -> str:
        return json.dumps(self.model_dump(exclude_defaults=True), separators=(",", ":"))

    @classmethod
    def read(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            is_json = error.errors()[0]["type"] != "json_invalid"
            cause = explained(error, cls.model_fields) if is_json else "It may have been cut off."
            raise InputError(f"This clipping is damaged. {cause} Add it again.") from None
