"""The query behind a picture of stored results, which pools only what may be pooled."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from knocklab.exploring.fields import Fields, number_in, sql_of
from knocklab.model.errors import InputError, quoted
from knocklab.model.measures import PAYOFF
from knocklab.play.estimates import BRIEF_MEASURES
from knocklab.store.frames import from_store, literal
from knocklab.verdicts.words import counted

# Results that differ in these columns are different points, unless somebody asks for an average.
APART = (
    *("name", "strategy", "opponent", "rules", "players", "whole_games"),
    *("version", "opponent_version", "game_version"),
)
AVERAGES = {
    "opponents": ("opponent", "opponent_version"),
    "parameters": ("strategy",),
    "rules": ("rules",),
    "players": ("players",),
    "versions": ("version", "opponent_version", "game_version"),
}

_QUERY = """\
WITH runs AS (  -- Runs with one seed share their deals, so only the longest counts.
  SELECT {across} AS across, {colour} AS colour, *
  FROM results
  WHERE {where}
    AND low IS NOT NULL AND NOT until_decided
  QUALIFY row_number() OVER (
    PARTITION BY setup, seed ORDER BY rounds DESC, experiment, matchup, side) = 1
), weighed AS (  -- Seeds weigh by their length. In an average, all setups weigh the same.
  SELECT *, hash({point}) AS point,
    count(DISTINCT setup) OVER (PARTITION BY point) AS setups,
    count / sum(count) OVER (PARTITION BY point, setup) / setups AS weight
  FROM runs
), seeds AS (  -- On the same deals, errors may all point one way, so they are added.
  SELECT {point}, seed, setups,
    sum(weight * mean) AS part, sum(rounds) AS played,
    sum(weight * (mean - low)) AS below, sum(weight * (high - mean)) AS above,
    max({{'n': rounds, 'id': experiment, 'at': matchup, 'of': side}}) AS longest
  FROM weighed GROUP BY ALL
)  -- Those of different seeds are independent, so their squares are added.
SELECT across, sum(part) AS mean,
  mean - sqrt(sum(below * below)) AS low, mean + sqrt(sum(above * above)) AS high,
  colour, sum(played)::BIGINT AS rounds, count(*) AS seeds, setups,
  {apart},
  max(longest).id AS experiment, max(longest).at AS matchup, max(longest).of AS side
FROM seeds GROUP BY {point}, setups
ORDER BY {point}"""


def kept_conditions(keep: Iterable[str], sql: Callable[[str], str]) -> list[str]:
    """Of texts like `players=3`. A result needs one of the values that a field is given."""
    values = defaultdict[str, list[str]](list)
    for key, is_pair, value in (text.partition("=") for text in keep):
        if not is_pair:
            raise InputError(f"keep cannot be {quoted(key)}: it takes a field, = and a value.")
        values[key].append(literal(value))
    return [f"{sql(key)} IN ({', '.join(texts)})" for key, texts in values.items()]


class LeftOut(NamedTuple):
    """Numbers of results. The unchecked ones are not left out."""

    unfitting: int
    decided: int
    short: int
    lacking: int
    lacking_in: Sequence[str]  # experiments
    unchecked: int

    @property
    def warnings(self) -> list[str]:
        reasons = {
            "in which the strategy or its opponent has no such parameter": self.unfitting,
            "that stopped once the winner was clear, which exaggerates the edge": self.decided,
            "with too few deals for an interval": self.short,
            "played without this measure, to save time": self.lacking,
        }
        said = [f"Left out: {counted(n, 'result')} {why}." for why, n in reasons.items() if n]
        if self.unchecked:
            said.append(
                f"From a bundle, and not checked here: {counted(self.unchecked, 'result')}."
            )
        return said


@dataclass(frozen=True)
class Results:
    """What somebody picked."""

    fields: Fields
    across: str
    colour: str = ""
    measure: str = PAYOFF.name
    keep: Sequence[str] = ()
    average: Sequence[str] = ()

    def _value(self, key: str) -> str:
        values = self.fields.values.get(key, ())
        is_whole = key.startswith(("first.", "second.", "rule.")) or key == "players"
        is_whole &= bool(values) and all(number_in(it) % 1 == 0 and "." not in it for it in values)
        return f"{sql_of(key)}::BIGINT".replace("::VARCHAR", "") if is_whole else sql_of(key)

    def _where(self, measure: str, *more: str) -> str:
        kept = kept_conditions(self.keep, sql_of)
        conditions = [f"measure = {literal(measure)}", *self.fields.conditions, *kept, *more]
        return "\n    AND ".join(conditions)

    @cached_property
    def _has_fields(self) -> list[str]:
        """Not every strategy has every parameter."""
        return [f"{sql_of(key)} IS NOT NULL" for key in (self.across, self.colour) if "." in key]

    @cached_property
    def apart(self) -> list[str]:
        averaged = {column for each in self.average for column in AVERAGES[each]}
        return [column for column in APART if column not in averaged]

    @cached_property
    def sql(self) -> str:
        apart = "\n    ".join(textwrap.wrap(", ".join(self.apart), 70))
        return _QUERY.format(
            across=self._value(self.across),
            colour=self._value(self.colour) if self.colour else "''",
            where=self._where(self.measure, *self._has_fields),
            point=f"across, colour, {apart}",
            apart=apart,
        )

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each point."""
        return from_store(self.fields.lab.database, self.sql)

    @property
    def is_detail(self) -> bool:
        return self.measure not in BRIEF_MEASURES

    @cached_property
    def left_out(self) -> LeftOut:
        database, fits = self.fields.lab.database, " AND ".join(self._has_fields) or "true"
        *counts, unchecked = from_store(
            database,
            f"""SELECT count(*) FILTER (NOT fits), count(*) FILTER (fits AND until_decided),
                       count(*) FILTER (fits AND low IS NULL AND NOT until_decided),
                       count(*) FILTER (fits AND unchecked)
                FROM (SELECT *, {fits} AS fits FROM results WHERE {self._where(self.measure)})""",
        ).iloc[0]
        unfitting, decided, short = counts
        if not self.is_detail:
            return LeftOut(unfitting, decided, short, 0, (), unchecked)
        lacking = from_store(
            database,
            f"""SELECT experiment, count(*) AS results FROM results
                WHERE {self._where(PAYOFF.name, fits, "NOT (detailed OR until_decided)")}
                GROUP BY ALL ORDER BY ALL""",
        )
        number, ids = int(lacking["results"].sum()), lacking["experiment"].tolist()
        return LeftOut(unfitting, decided, short, number, ids, unchecked)
