"""How a table is drawn. It names columns and holds no figures."""

from typing import Annotated, Literal

from pydantic import Field

from knocklab.model.frozen import Frozen
from knocklab.model.limits import MAX_QUERY_LENGTH

MOST_COLUMNS = 250
LONGEST_TEXT = MAX_QUERY_LENGTH  # a column without a name is called by its expression

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Kind = Literal["line", "bars", "points", "heatmap"]


class Plot(Frozen):
    """A series is the rows that agree in `by` and `apart`. A heatmap has a row for each series."""

    kind: Kind
    across: Text
    # The figures. With several columns, as in a wide table, each has series of its own.
    up: Annotated[tuple[Text, ...], Field(min_length=1, max_length=MOST_COLUMNS)]
    by: Text | None = None  # gives the colour
    apart: Text | None = None  # tells series of one colour apart
    # For columns of `up`: the columns with the low and the high end of the interval.
    intervals: Annotated[dict[Text, tuple[Text, Text]], Field(max_length=MOST_COLUMNS)] = {}
    percent: bool = False  # the figures are shares of 1
    # Without these, the columns' names serve.
    title: Text = ""
    across_title: Text = ""
    up_title: Text = ""
    by_title: Text = ""
    caption: Text = ""  # where the figures come from, and what the intervals mean
    note: Text = ""  # what the table leaves out, said on the picture
