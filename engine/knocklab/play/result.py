"""An experiment with what has been played of it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from knocklab.analysis.intervals import Floats
from knocklab.games import game_of
from knocklab.kernel.records import TABLE_SIDE
from knocklab.model import first_release
from knocklab.model.errors import InputError, look_up
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.league import League
from knocklab.model.limits import MAX_LIST_LENGTH
from knocklab.model.notes import Notes
from knocklab.play import estimates

Status = Literal["done", "running", "interrupted"]
LEARNED_TURNS = 9


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows that are valid JSON: null where a figure is missing."""
    return list(json.loads(table.to_json(orient="records", date_format="iso", double_precision=15)))


def unmeasured(game: Game, experiment: Experiment) -> list[str]:
    """The measures that the game has gained since the experiment was played."""
    later = first_release.later_measures(game.name, game.measures)
    return [name for name in later if name not in (experiment.later_measures or ())]


@dataclass(frozen=True, eq=False)
class Result:
    experiment: Experiment
    status: Status
    tallies: pd.DataFrame
    notes: Notes = field(default_factory=Notes.of)
    created: datetime | None = None  # None while it is not stored
    kept: pd.DataFrame | None = None  # its single rounds, while it is not stored
    reused: bool = False  # it was asked for, and the store had it already
    unchecked: bool = False  # it came in a bundle, and has not been played here
    body: str = "{}"  # of its answer
    # By matchup: the deals that only a pass has played, so that their details are still to come.
    lacking: Mapping[int, range] = field(default_factory=dict)
    knock_names: Callable[[], Mapping[str, str]] = dict  # its store's, for showing

    @cached_property
    def league(self) -> League:
        return League.model_validate_json(self.body)

    @property
    def id(self) -> str:
        return self.experiment.id

    @property
    def game(self) -> Game:
        return game_of(self.experiment)

    @property
    def unmeasured(self) -> list[str]:
        return [] if self.experiment.imported else unmeasured(self.game, self.experiment)

    def as_asked(self, experiment: Experiment) -> "Result":
        """With labels as they are spelled now, not as they were first stored."""
        if experiment.later_measures != (measured := self.experiment.later_measures):
            experiment = experiment.but(later_measures=measured)
        return replace(self, experiment=experiment)

    @property
    def unit(self) -> str:
        """Of a mean payoff. What imported scores count is not known."""
        return "a game" if self.experiment.imported else f"{self.game.unit} a round"

    @property
    def deals(self) -> list[int]:
        """How many were played, by matchup."""
        played = self.matchups["games" if self.experiment.whole_games else "rounds"]
        pairs = zip(played.tolist(), self.experiment.matchups, strict=True)
        return [count // matchup.rotations for count, matchup in pairs]

    @cached_property
    def columns(self) -> estimates.Columns:
        return estimates.columns_of(self.tallies)

    @cached_property
    def matchups(self) -> pd.DataFrame:
        """A row a matchup, with the first strategy's figures."""
        experiment, matchups = self.experiment, self.experiment.matchups
        table = estimates.headlines(experiment, self.columns, range(len(matchups)))
        table.insert(1, "strategies", pd.Series([matchup.labels for matchup in matchups]))
        if experiment.y:
            table.insert(2, "y", pd.Series([matchup.y for matchup in matchups]))
        if experiment.x:
            table.insert(2, "x", pd.Series([matchup.x for matchup in matchups]))
        return table

    @cached_property
    def blocks(self) -> Floats:
        return estimates.block_means(self.tallies, len(self.experiment.matchups))

    def measure(
        self, name: str, matchup: int | None = None, *, as_share: bool = False
    ) -> pd.DataFrame:
        """A row for each side and bucket. A fact about the round has no side and no strategy."""
        measure = look_up("measure", name, self.game.measures)
        if measure.name in self.unmeasured:
            raise InputError(
                f"This result was played before Knocklab counted {measure.name}. "
                "Play it again with another seed or number of rounds."
            )
        is_lacking = bool(self.lacking) if matchup is None else matchup in self.lacking
        assert measure.name in estimates.BRIEF_MEASURES or not is_lacking, "it needs its details"
        tallies = self.tallies
        if matchup is not None:
            self.experiment.matchup(matchup)
            tallies = tallies[tallies["matchup"] == matchup]
        table = estimates.estimates(tallies, measure, as_share=as_share)
        labels = {index: self.experiment.matchups[index].labels for index in set(table["matchup"])}
        strategies = [
            None if side == TABLE_SIDE else labels[index][side]
            for index, side in zip(table["matchup"], table["side"], strict=True)
        ]
        table.insert(2, "strategy", pd.Series(strategies, dtype="str"))
        return table.assign(side=table["side"].astype("Int64").mask(table["side"] == TABLE_SIDE))

    def curve(self, matchup: int | None = None) -> pd.DataFrame:
        """The score after each turn, with the share of the rounds that it rests on."""
        name = self.game.curve_measure.name
        going = self.measure(name, matchup, as_share=True)
        table = self.measure(name, matchup).rename(columns={"bucket": "turn"})
        return table.assign(going=going["mean"], going_low=going["low"], going_high=going["high"])

    def learned(self, matchup: int = 0, side: int = 0, turns: int = LEARNED_TURNS) -> str:
        """The strategy that plays by one side's curve."""
        learn = self.game.curve.learn
        if learn is None:
            raise InputError(f"{self.game.title} has no strategy that is learned from a curve.")
        if not 1 <= turns <= MAX_LIST_LENGTH:
            raise InputError(f"turns must be from 1 to {MAX_LIST_LENGTH}, not {turns}.")
        curve = self.curve(matchup)
        means = curve[(curve["side"] == side) & curve["turn"].between(1, turns)]["mean"]
        if means.empty:
            raise InputError(f"Side {side} of matchup {matchup} has played no turn to learn from.")
        return learn(means.tolist())
