"""Pictures of one matchup's decisions. A deal is one observation, however many it holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from knocklab.exploring.picture import (
    FIGURES,
    Picture,
    close_calls,
    figure_in_words,
    plot_of,
)
from knocklab.exploring.results import kept_conditions
from knocklab.lab.links import command_line
from knocklab.model.errors import InputError, quoted
from knocklab.model.experiment import Matchup
from knocklab.model.parameters import uncapital, with_defaults
from knocklab.model.plot import Kind
from knocklab.store.frames import from_table, literal
from knocklab.verdicts.names import Names, rules_in_words, table_line
from knocklab.verdicts.words import capital, listed

FILE = "decisions.parquet"
FEWEST_DEALS = 5  # behind a point: from here on, the series below gives Student's quantile
FEW_ACTIONS = 12  # of a decision whose every action has a measure
MOST_VALUES = 20  # along an axis, before they are taken in steps
STEPS = (1, 2, 5, 10, 20, 50, 100, 1000)
NO_FIELDS = ("matchup", "deal", "rotation", "side", "strategy", "decision", "declined", "payoff")

_QUERY = """\
WITH deals AS (  -- The decisions of one deal share their luck, so they are one observation.
  SELECT {across} AS across, {colour} AS colour, deal,
    count(*) AS n, sum({value})::DOUBLE AS total
  FROM "{file}"
  WHERE {where}
  GROUP BY ALL
), cells AS (
  SELECT across, colour, sum(n)::BIGINT AS decisions, sum(total) / sum(n) AS mean,
    sum(n) ^ 2 / sum(n * n) AS deals,  -- as many of equal size would say as much
    sum(total * total) - 2 * mean * sum(n * total) + mean ^ 2 * sum(n * n) AS residual
  FROM deals GROUP BY across, colour
), errors AS (  -- A point needs {fewest} deals. t is the 97.5% quantile of Student.
  SELECT *, CASE WHEN deals >= {fewest} THEN deals - 1 END AS df,
    sqrt(CASE WHEN residual > 1e-9 THEN residual ELSE 0 END * deals / df) / decisions AS stderr,
    1.959964 + 2.372272 / df + 2.8225 / df ^ 2 + 2.55585 / df ^ 3 + 1.58953 / df ^ 4 AS t
  FROM cells
){ending}
ORDER BY across, colour"""
_MEAN = """
SELECT across, colour, mean, mean - t * stderr AS low, mean + t * stderr AS high, decisions
FROM errors"""
_RATE = """, wilson AS (
  SELECT *, CASE WHEN stderr > 0 THEN (t * stderr) ^ 2 / (mean * (1 - mean))
                 WHEN stderr = 0 THEN 1.959964 ^ 2 / deals END AS w,
    sqrt(w * mean * (1 - mean) + w * w / 4) AS half
  FROM errors
)
SELECT across, colour, mean,
  CASE WHEN mean > 0 OR w IS NULL THEN (mean + w / 2 - half) / (1 + w) ELSE 0 END AS low,
  CASE WHEN mean < 1 OR w IS NULL THEN (mean + w / 2 + half) / (1 + w) ELSE 1 END AS high, decisions
FROM wilson"""


def title(column: str) -> str:
    return capital(column.removeprefix("fact_").replace("_", " "))


def _is_rate(measure: str) -> bool:
    return measure == "yes" or measure.startswith("is:")


class Axis(NamedTuple):
    key: str
    sql: str
    step: int  # so many values are taken together

    @property
    def title(self) -> str:
        example = f" ({self.step} stands for {self.step} to {2 * self.step - 1})"
        return title(self.key) + example * (self.step > 1)

    def phrase(self, value: Any) -> str:
        end = f" to {value + self.step - 1}" if self.step > 1 else ""
        return f"{uncapital(title(self.key))} {value}{end}"


@dataclass(frozen=True)
class Decisions:
    """One strategy's decisions of one kind. An offer, like the knock, includes those declined."""

    table: pd.DataFrame  # of the whole matchup
    source: tuple[str, int]  # the experiment and the matchup
    matchup: Matchup
    names: Names
    strategy: str
    decision: str

    @cached_property
    def _rows(self) -> pd.DataFrame:
        table = self.table
        is_at = (table["decision"] == self.decision) | (table["declined"] == self.decision)
        return table[is_at & (table["strategy"] == self.strategy)]

    @property
    def _is_offer(self) -> bool:
        return self.names.game is not None and self.decision in self.names.game.decisions.offers

    @cached_property
    def values(self) -> dict[str, list[object]]:
        """By field, in order. The fields that vary come first, and the facts first among those."""
        rows = self._rows.drop(columns=list(NO_FIELDS)).dropna(axis="columns", how="all")
        found = {str(name): sorted(rows[name].dropna().unique().tolist()) for name in rows}
        own = list(self.table.columns[: list(self.table).index("payoff")])
        keys = sorted(found, key=lambda key: (len(found[key]) == 1, key in own))
        return {
            key: [int(it) if isinstance(it, float) else it for it in found[key]] for key in keys
        }

    @cached_property
    def measures(self) -> dict[str, str]:
        """Their titles by key. `is:ACTION` and `yes` are rates, and the others are columns."""
        actions = self.values.get("action", [])
        rates = {f"is:{it}": f"How often it chooses {it}" for it in actions}
        if self._is_offer:
            rates = {"yes": f"How often it {self.decision}s"}
        means = {key: f"Average {uncapital(title(key))}" for key in self.values if key != "action"}
        rates = rates if len(rates) <= FEW_ACTIONS else {}
        return rates | {"payoff": "What the round then pays"} | means

    @property
    def usual_axes(self) -> list[str]:
        """Two where it is known which go well together, and else one."""
        knock = self.names.game.knock if self.names.game else None
        usual = ["own_turn", *([knock.terms.key] if knock else [])]
        known = [key for key in usual if key in self.values]
        return known or [next(key for key in self.values if key != "action")]

    def _column(self, key: str) -> str:
        if key not in self.values:
            raise InputError(f"These decisions have no field {quoted(key)}.")
        return f'"{key}"' + "::BIGINT" * (key != "action")

    def _axis(self, key: str, every: bool) -> Axis:
        column, numbers = self._column(key), [n for n in self.values[key] if isinstance(n, int)]
        fitting = (it for it in STEPS if len({n // it for n in numbers}) <= MOST_VALUES)
        if every or (step := next(fitting, STEPS[-1])) == 1:
            return Axis(key, column, 1)
        return Axis(key, f"(floor({column} / {step}) * {step})::BIGINT", step)

    def _value(self, measure: str) -> str:
        if measure == "yes":
            return f"(decision = {literal(self.decision)})::INTEGER"
        if measure.startswith("is:"):
            return f"(action = {literal(measure.removeprefix('is:'))})::INTEGER"
        return measure if measure == "payoff" else self._column(measure)

    def _sql(self, measure: str, axes: Sequence[Axis], keep: Sequence[str]) -> str:
        value, columns = self._value(measure), [axis.sql for axis in axes]
        across, colour, *_ = *columns, "''", "''"
        where = [
            f"strategy = {literal(self.strategy)}",
            f"{literal(self.decision)} IN (decision, declined::VARCHAR)",
            *kept_conditions(keep, lambda key: f"{self._column(key)}::VARCHAR"),
            *(f"{it} IS NOT NULL" for it in (value, *columns)),
        ]
        return _QUERY.format(
            across=across,
            colour=colour,
            value=value,
            file=FILE,
            where="\n    AND ".join(where),
            fewest=FEWEST_DEALS,
            ending=_RATE if _is_rate(measure) else _MEAN,
        )

    def picture(
        self,
        measure: str,
        keys: Sequence[str],
        keep: Sequence[str] = (),
        kind: Kind = "heatmap",
        every: bool = False,
    ) -> Picture | None:
        """`keys`: across, and perhaps the colour. None if no point has deals enough."""
        axes = [self._axis(key, every) for key in keys]
        found = from_table(FILE, self.table, sql := self._sql(measure, axes, keep))
        if (cells := found.dropna(subset="low").reset_index(drop=True)).empty:
            return None
        titles = dict(zip(("across", "colour"), (axis.title for axis in axes), strict=False))
        table = cells[[*titles, *FIGURES, "decisions"]].rename(columns=titles)
        name, deals = self.names.of(self.strategy), self.table["deal"].nunique()
        kept = (uncapital(title(it)).replace("=", " ") for it in keep)
        whose = f"{name}: its {self.decision} decisions in {deals:,} deals"
        setting = " · ".join([whose, *self._table_line(), *kept])
        rare = len(found) - len(cells)
        note = f"Left out, for fewer than {FEWEST_DEALS} deals: {rare:,} of {len(found):,} points."
        columns, up = (titles["across"], titles.get("colour"), None), self.measures[measure]
        plot = plot_of(kind, columns, _is_rate(measure), up, setting, note * bool(rare))
        sentence = self._sentence(cells, measure, axes, keep)
        return Picture(table, plot, sentence, setting, sql, self._command(sql))

    def _table_line(self) -> list[str]:
        if (game := self.names.game) is None:
            return []
        matchup, others = self.matchup, list(self.matchup.labels)
        others.remove(self.strategy)
        against = listed(self.names.of_all(list(dict.fromkeys(others))))
        usual = with_defaults(game.house_rules, {})
        changed = {key: it for key, it in matchup.rules.items() if it != usual.get(key)}
        rules = ", ".join(rules_in_words(game, changed)) or "the usual rules"
        return [table_line(game, len(matchup.labels), f"against {against}", rules)]

    def _sentence(
        self, cells: pd.DataFrame, measure: str, axes: Sequence[Axis], keep: Sequence[str]
    ) -> str:
        is_rate, name = _is_rate(measure), self.names.of(self.strategy)
        # Many points may be at 100%. The surest of them says the most.
        place = int(cells["low" if is_rate else "mean"].argmax())
        columns = zip(axes, ("across", "colour"), strict=False)
        where = " and ".join(axis.phrase(cells[column][place]) for axis, column in columns)
        figure, up = figure_in_words(top := cells.iloc[place], is_rate), self.measures[measure]
        if is_rate:
            does = up.removeprefix("How often it ")
            whole = from_table(FILE, self.table, self._sql(measure, (), keep)).iloc[0]
            share = figure_in_words(whole, is_rate)
            said = f"{name} {does} {share} of the time{' when it may' * self._is_offer}"
            if top["low"] <= cells["high"].min():
                return said + ", and no point surely differs from another" * (len(cells) > 1) + "."
            return f"{said}, and most surely with {where}: {figure}."
        end = close_calls(cells, top)
        return f"For {name}, “{uncapital(up)}” is highest with {where}: {figure}{end}"

    def _command(self, sql: str) -> str:
        id, matchup = self.source
        write = command_line("knocklab", "decisions", id, "--matchup", str(matchup), "--out", FILE)
        then = "# Then run this query on that file with DuckDB, which is a program of its own:"
        return "\n".join([write, then, command_line("duckdb", "-csv", "-c", sql)])
