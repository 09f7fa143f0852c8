"""The points of stored results as series with names: one for each way in which they were played."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import pandas as pd

from knocklab.exploring.fields import LABELS, in_order, number_in, other_pairs, without
from knocklab.exploring.picture import (
    FIGURES,
    Picture,
    close_calls,
    figure_in_words,
    plot_of,
)
from knocklab.exploring.results import Results
from knocklab.lab.links import command_line
from knocklab.model.measures import PAYOFF
from knocklab.model.plot import Kind
from knocklab.verdicts.words import capital, counted, distinct, listed

MOST_LINES, MOST_ROWS = 30, 201  # series of a chart, and of a heatmap
MOST_NAMES, MOST_NUMBERS = 40, 201  # values across
FEW_LINES = 8  # more colours than these make a heatmap
NO_OTHER_RULE = "no other house rule"
# The columns that may tell two series apart, and what they stand for.
TRAITS = {
    "strategy": "the strategy",
    "opponent": "the opponent",
    "rules": "the house rules",
    "players": "the number of players",
    "whole_games": "the way to play",
    "version": "the version",
    "opponent_version": "the version",
    "game_version": "the version",
}


def _texts(values: pd.Series) -> pd.Series:
    if values.dtype == bool:
        return values.map({True: "true", False: "false"})
    return values.astype("str")


def _each(values: pd.Series, change: Callable[[Sequence[str]], Sequence[object]]) -> pd.Series:
    """`change` sees every value once, and in order."""
    known = in_order(values.unique().tolist())
    return values.map(dict(zip(known, change(known), strict=True)))


def _is_numbers(texts: pd.Series) -> bool:
    return all(math.isfinite(number_in(text)) for text in texts.unique().tolist())


def _fullest(points: pd.DataFrame, key: str, most: int, among: str) -> pd.DataFrame:
    """The groups with the most points. The values of `among` take turns, so each gets some."""
    sizes = points.groupby(key).agg(
        n=("rounds", "size"), sum=("rounds", "sum"), of=(among, "first")
    )
    sizes = sizes.sort_values(["n", "sum"], ascending=False, kind="stable")
    kept = sizes.groupby("of").cumcount().sort_values(kind="stable").index[:most]
    return points[points[key].isin(kept)]


@dataclass
class Series:
    """Of results that have at least one point."""

    results: Results
    chosen: Kind | None = None  # set it before asking for the points

    def _picked(self, owner: str) -> list[str]:
        keys = (key.partition(".") for key in (self.results.across, self.results.colour))
        return [name for of, _, name in keys if of == owner and name]

    @cached_property
    def is_mirror(self) -> bool:
        """Every strategy plays itself, so the opponent goes without saying."""
        table, keys = self.results.table, (self.results.across, self.results.colour)
        if any(key.startswith(("opponent", "second.")) for key in keys):
            return False
        return {"strategy", "opponent"} <= {*table} and table["opponent"].equals(table["strategy"])

    def _traits(self, table: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
        """Each without what the axis and the colour say already."""
        own = table["strategy" if "strategy" in table else "name"]
        first, second, rules = map(self._picked, ("first", "second", "rule"))
        for column in TRAITS:
            if column in (self.results.across, self.results.colour):
                continue
            if column == "strategy":
                yield column, own.map({it: without(it, first) for it in own.unique().tolist()})
            elif column not in table or (self.is_mirror and "opponent" in column):
                continue
            elif column == "opponent":
                yield (
                    column,
                    _each(table[column], lambda known: [without(it, second) for it in known]),
                )
            elif column == "rules":
                yield (
                    column,
                    _each(table[column], lambda known: [other_pairs(it, rules) for it in known]),
                )
            elif column in ("version", "opponent_version"):
                labels = table["name" if column == "version" else "opponent"]
                heads = labels.str.replace(r":[^@ ]*", "", regex=True)
                has_several = table[column].groupby(heads).transform("nunique") > 1
                yield column, table[column].where(has_several, "")
            else:
                yield column, _texts(table[column])

    @cached_property
    def _all(self) -> tuple[pd.DataFrame, list[str]]:
        """Every point with the number of its `series`, and the traits that it has columns for."""
        table = self.results.table
        traits = dict(self._traits(table))
        kept = table[[*FIGURES, "rounds", "seeds", "setups", "experiment", "matchup", "side"]]
        points = kept.assign(
            across=_texts(table["across"]), colour=_texts(table["colour"]), **traits
        )
        series = points.groupby(["colour", *traits]).ngroup()
        return points.assign(series=series), list(traits)

    @cached_property
    def _is_scale(self) -> bool:
        return self.results.across not in LABELS and _is_numbers(self._all[0]["across"])

    @cached_property
    def usual_kind(self) -> Kind:
        points = self._all[0]
        colours, series, columns = (points[it].nunique() for it in ("colour", "series", "across"))
        if FEW_LINES < colours == series and len(points) > colours * columns / 2 and columns > 2:
            return "heatmap"
        return "line" if self._is_scale else "points"

    @cached_property
    def points(self) -> pd.DataFrame:
        """Those that fit the picture, in its order."""
        is_heatmap = (self.chosen or self.usual_kind) == "heatmap"
        points = _fullest(self._all[0], "series", MOST_ROWS if is_heatmap else MOST_LINES, "colour")
        points = _fullest(
            points, "across", MOST_NUMBERS if self._is_scale else MOST_NAMES, "across"
        )
        if self.results.across in LABELS and points["series"].nunique() == 1:
            return points.sort_values("mean", ascending=False, kind="stable", ignore_index=True)
        columns = ["colour", *self._all[1]]
        columns = [*columns, "across"] if self._is_scale else ["across", *columns]
        return points.sort_values(columns, key=self._ranks, ignore_index=True)

    def _key(self, column: str) -> str:
        return {"across": self.results.across, "colour": self.results.colour}.get(column, column)

    def _ranks(self, values: pd.Series) -> pd.Series:
        """Strategies go by their names, which may spell out what their labels leave out."""
        if self._key(str(values.name)) in LABELS:
            values = _each(values, self.results.fields.labels)
        return _each(values, lambda known: range(len(known)))

    def _said(self, column: str) -> pd.Series:
        """In words, for each point."""
        values, phrases = (
            self.points[column],
            partial(self.results.fields.phrases, self._key(column)),
        )
        if self._picked({"strategy": "first", "opponent": "second"}.get(column, "")):
            # Named together, they would spell out the default of the parameter that was taken out.
            return _each(values, lambda known: [phrases([label])[0] for label in known])
        said = _each(values, phrases)
        if column == "rules" and self._picked("rule"):
            return said.where(values != "", NO_OTHER_RULE)
        return said.where(values != "", "") if column.endswith("version") else said

    @cached_property
    def differing(self) -> list[str]:
        """The traits that tell series apart, beyond the colour."""
        picked = {self.results.across, self.results.colour}
        implied = {"strategy": "name", "opponent": "opponent_name"}

        def differs(trait: str) -> bool:
            values = self.points[trait]
            if implied.get(trait) in picked:  # the axis or the colour has its name
                return bool(values.str.contains(":").any()) and values.nunique() > 1
            return values.nunique() > 1

        return list(filter(differs, self._all[1]))

    @property
    def differences(self) -> list[str]:
        """The same, in words."""
        is_imported = self.results.fields.names.game is None
        said = (
            "the file" if is_imported and "version" in it else TRAITS[it] for it in self.differing
        )
        return list(dict.fromkeys(said))

    @cached_property
    def _usual(self) -> dict[str, str]:
        """By trait that differs, the words that the setting says once for most series."""
        usual: dict[str, str] = {}
        for trait in (it for it in ("rules", "players", "whole_games") if it in self.differing):
            values = self.points[trait]
            # A changed rule is always named, or another would seem to come on top of it.
            is_usual = values == ("" if trait == "rules" else values.value_counts().idxmax())
            if is_usual.any():
                usual[trait] = self._said(trait)[is_usual].iloc[0]
        return usual

    def _setting(self) -> str:
        game, points = self.results.fields.names.game, self.points
        needless = ["game_version"] if game else ["rules", "players"]
        needless += ["whole_games"] * (points.get("whole_games", ["false"])[0] == "false")
        shared = (it for it in self._all[1] if points[it].nunique() == 1 and it not in needless)
        averaged = " and the ".join(self.results.average)
        said = [
            game.title if game else "Played elsewhere",
            *(self._said(trait)[0] for trait in shared),
            f"{', '.join(self._usual.values())}, unless a series says otherwise"
            * bool(self._usual),
            "against itself" * self.is_mirror,
            f"averaged over the {averaged}" * bool(averaged),
        ]
        return " · ".join(filter(None, said))

    def _marks(self, column: str) -> pd.Series:
        key = self._key(column)
        marks = _each(self.points[column], partial(self.results.fields.marks, key))
        return pd.to_numeric(marks) if key not in LABELS and _is_numbers(marks) else marks

    def _warnings(self) -> list[str]:
        said = []
        if self.differences:
            said.append(
                f"These results also differ in {listed(self.differences)}, so they are drawn apart."
            )
        if self.results.average:
            fewest, most = self.points["setups"].min(), self.points["setups"].max()
            said.append(
                f"A point averages {f'{fewest:,} to ' * int(fewest < most)}"
                f"{counted(most, 'matchup')}, and each weighs the same. "
                "Points that average different ones are not a fair comparison."
            )
        return [*said, *self.results.left_out.warnings]

    def _where(self, place: int) -> str:
        """How a point was played, for a sentence."""
        columns = filter(self._key, ["across", "colour", *self.differing])
        words = {self._key(column): self._said(column)[place] for column in columns}
        who = words.pop("strategy", words.pop("name", ""))
        if theirs := [words.pop(key) for key in list(words) if key.startswith("second.")]:
            shared = (
                self._said("opponent")[place] if "opponent" in self.points else "against opponents"
            )
            whom = words.pop("opponent", words.pop("opponent_name", shared))
            words["opponent"] = f"{whom} ({', '.join(theirs)})"
        how = ", ".join(it for it in words.values() if it not in ("", NO_OTHER_RULE))
        how = f"with {how}" if how and not how.startswith(("against ", "in ")) else how
        return f"for {who} {how}".strip() if who else how

    def _sentence(self) -> str:
        results, points = self.results, self.points
        fields, high = results.fields, int(points["mean"].argmax())
        measure, game, top = fields.measures[results.measure], fields.names.game, points.iloc[high]
        is_payoff, is_share = measure is PAYOFF, measure.kind != "mean"
        unit = f"{game.unit if game else 'points'} a round" * is_payoff
        said, figure = self._where(high), figure_in_words(top, is_share, unit, "+" * is_payoff)
        subject = "the payoff" if is_payoff else f"“{measure.label}”"
        if len(points) == 1:
            return f"{capital(said)}, {subject} is {figure}."
        subject = "of the points drawn, " * (len(points) < len(self._all[0])) + subject
        is_of_table = results.across.startswith("rule.") or results.across == "players"
        if not is_of_table or points["series"].nunique() > 1:
            return f"{capital(subject)} is highest {said}: {figure}{close_calls(points, top)}"
        # Nobody picks the rules to win, so the question is whether they matter.
        # The two points whose intervals lie furthest apart answer it.
        high, low = int(points["low"].argmax()), int(points["high"].argmin())
        if not (matters := points["low"][high] > points["high"][low]):
            low, *_, high = points["mean"].argsort()
        ends = (
            f"{figure_in_words(points.iloc[at], is_share, of, '+' * is_payoff)} {self._where(at)}"
            for at, of in ((high, unit), (low, ""))
        )
        title, span = (
            f"“{fields.title(results.across)}”",
            f"{subject} goes from {' to '.join(ends)}",
        )
        if matters:
            return f"{title} matters: {span}."
        return f"{title} may not matter: {span}, which is too close to call."

    def _played(self) -> list[str]:
        """For each point, what tells its series from the others of its colour."""
        parts = zip(*(self._said(trait).tolist() for trait in self.differing), strict=True)
        usual = list(self._usual.values())
        said = (", ".join(it for it in each if it and it not in usual) for each in parts)
        return [capital(it or ", ".join(usual)) for it in said]

    @cached_property
    def picture(self) -> Picture:
        results, points = self.results, self.points
        fields, said, warnings = results.fields, self._played(), self._warnings()
        across, colour = distinct(
            [it and fields.title(it) for it in (results.across, results.colour)]
        )
        table = pd.DataFrame({across: self._marks("across")})
        if results.colour:
            table[colour] = self._marks("colour")
        if said:
            table["played"] = pd.Series(said, dtype="str")
        table[[*FIGURES, "rounds", "seeds"]] = points[[*FIGURES, "rounds", "seeds"]]
        measure, setting, whole = (
            fields.measures[results.measure],
            self._setting(),
            len(self._all[0]),
        )
        unit = f" ({fields.names.game.unit})" if fields.names.game and measure is PAYOFF else ""
        plot = plot_of(
            self.chosen or self.usual_kind,
            (across, colour if results.colour else None, "played" if said else None),
            measure.kind != "mean",
            measure.label + unit,
            setting,
            f"Only the fullest series: {len(points):,} of {whole:,} points."
            * (len(points) < whole),
            warnings,
        )
        command = command_line("knocklab", "sql", results.sql)
        return Picture(table, plot, self._sentence(), setting, results.sql, command, warnings)
