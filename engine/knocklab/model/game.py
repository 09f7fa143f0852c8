"""What the generic code knows of a game and of its strategies."""

import dataclasses
import importlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from knocklab.kernel import interface
from knocklab.kernel.cache import PLUGIN
from knocklab.kernel.jit import inline
from knocklab.kernel.records import MAX_SEATS, Array, Record
from knocklab.model.advice import Adviser, Reasons
from knocklab.model.errors import MissingPartError, look_up
from knocklab.model.lacks import NO_CURVE, NO_GUESS
from knocklab.model.measures import COMMON, Measure, Slots
from knocklab.model.observation import Layout, Observation
from knocklab.model.parameters import Parameter, Values
from knocklab.model.strategy import Strategy
from knocklab.model.study import Study
from knocklab.model.views import FactReader, HouseRules, Move, SeatView

if TYPE_CHECKING:
    from knocklab.solver.strategy import Solvable


class Assumed(NamedTuple):
    """Who is taken to sit at the table, for guessing at their cards."""

    seats: Sequence[tuple[Strategy, Values]]  # a hybrid is given as its base
    key: str  # equal where `rehearse` is
    # Plays some thousand rounds, and gives pages of the states in which the asker has to act.
    rehearse: Callable[[], Iterator[Array]]


class Standing(NamedTuple):
    """A whole game before its present round. The highest total at its end wins."""

    totals: Sequence[int]  # by side
    target: int | None = None  # a total that ends it
    rounds_left: int | None = None  # after this one


class Measuring(interface.Measuring, Protocol):
    """A game's `measures.py`."""

    SLOTS: Slots


class Notation(Protocol):
    """A game's `notation.py`. What reads a person's text raises InputError on a slip."""

    def action_name(self, action: int, /) -> str: ...

    def read_action(self, text: str, /) -> int: ...

    def readable_view(self, view: Record, /) -> SeatView:
        """All that the record holds, in immutable values."""


@inline
def _first(view: Record) -> int:
    return 0


@inline
def _nothing(view: Record) -> None:
    pass


@inline
def _never(view: Record, action: int) -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Decisions:
    """The kinds of decision in a game, which a hybrid can give to different strategies."""

    names: tuple[str, ...] = ("play",)
    at: Callable[[Record], int] = _first  # compiled: which of them a view is at
    # Those that are answered yes or no, each with the action that says yes.
    offers: Mapping[str, int] = field(default_factory=dict)
    # Compiled: whether an action turns an offer down. If so it takes the offer out of the view,
    # and the same move goes on to its next decision.
    decline: Callable[[Record, int], bool] = _never
    offer_again: Callable[[Record], None] = _nothing  # compiled: undoes that


@dataclass(frozen=True, kw_only=True)
class Curve:
    """The game's score-per-turn curve."""

    measure: str = ""  # none in a game that has no curve
    unit: str = ""  # where the measure's label does not say it
    against: str = ""  # the usual opponent, where a strategy against itself would always draw level
    # Rules under which no strategy can end a round early, and their name on a page.
    full_length_rules: Values = field(default_factory=dict)
    full_length_label: str = ""
    # From the curve's means after turns 1, 2, … to the text of a strategy that plays by them.
    learn: Callable[[Sequence[float]], str] | None = None
    learn_help: str = ""
    survivors: str = ""  # why rounds that go on look worse: "the good hands have knocked"


@dataclass(frozen=True)
class StartingHand:
    """The number by which an edge is told apart. Partners' numbers are added."""

    label: str
    of: Callable[[Record], int]  # compiled: of a seat's view after the deal


@dataclass(frozen=True)
class Contrast:
    """Says what one action does in place of another, for an example of a disagreement."""

    held: Callable[[Record], int]  # compiled: the cards in a view's hand
    # Of those cards and the two actions: their kind of difference, and this case of it in words.
    told: Callable[[int, int, int], tuple[str, str] | None]


@dataclass(frozen=True, kw_only=True)
class Showcase:
    """What the pages open with."""

    pair: tuple[str, str] = ("", "")
    field: tuple[str, ...] = ()
    swept: str = ""
    axis: str = ""  # none if no strategy has a parameter
    rounds: int = 20_000  # about a tenth of a second of play
    games: int = 0  # the Heatmap opens on so many whole games a cell, and not on single rounds
    replier: str = ""  # among whose parameters a best reply is searched; `swept` without it
    free: tuple[str, ...] = ()  # those parameters; its first without it
    # Strong strategies that compete for a best reply. Each plays one in so many of the rounds.
    rivals: Mapping[str, int] = dataclasses.field(default_factory=dict)
    assumed: str = ""  # a quick strategy, as an opponent and a base; the pair's first without it
    sound: str = ""  # a quick one that plays like a good player, for advice; else as `assumed`
    playing_on: str = ""  # how advice has its asker go on; as `sound` without it
    waiting: str = ""  # the asker in a rehearsal, which seldom ends a round; else as `playing_on`
    play_rules: tuple[str, ...] = ()  # as key=value, where a person wants others than a run
    # The least costs of an inaccuracy, a mistake and a blunder, in the game's points.
    grades: tuple[float, float, float] = (1, 3, 8)
    samples: int = 100  # guesses behind a piece of advice: about a second's worth at most

    @property
    def assumed_strategy(self) -> str:
        return self.assumed or self.pair[0]

    @property
    def sound_strategy(self) -> str:
        return self.sound or self.assumed_strategy

    @property
    def continuation(self) -> str:
        return self.playing_on or self.sound_strategy


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    name: str
    title: str
    version: str  # changes when its rules or its dealing do
    package: str
    sides: range  # how many strategies meet
    seats_per_side: int = 1
    seat_names: tuple[str, ...] = ()  # "Seat 1" and so on without them
    unit: str  # of the payoff
    house_rules: tuple[Parameter, ...]
    rules: interface.Rules
    measuring: Measuring
    notation: Notation
    observation: Observation
    actions: Sequence[int]  # all that can be legal. An environment numbers them in this order
    decisions: Decisions = Decisions()
    strategies: tuple[Strategy, ...]  # the first melts into the play loop, so it needs no tables
    outcomes: tuple[str, ...] = ()  # rates among those that a heatmap spells out in each cell
    curve: Curve
    whole_game: str | None  # a game of many rounds, with rules in braces: "game to {target}"
    showcase: Showcase
    starting_hand: StartingHand | None = None  # without it, the seat
    contrast: Contrast | None = None
    knock: "Solvable | None" = None
    # For advice: imagine(worlds, seat, assumed, stream) replaces what the seat that has to act
    # cannot know by a guess, in each of some copies of a state. Without it there is no advice,
    # unless the game declares that it is open.
    imagine: Callable[[Array, int, Assumed, Record], None] | None = None
    is_open: bool = False  # the state holds nothing that a player does not know, but for streams
    reasons: Reasons | None = None
    # adviser(state, samples), where a game has a better one than playouts. `samples` is its effort.
    adviser: Callable[[Record, int], Adviser] | None = None
    # Of states whose round is over, by seat or team: what it adds to the totals. Else the payoff.
    scores: Callable[[Array], Array] | None = None
    standing: Callable[[Record], Standing] | None = None  # with `scores`: advice plays for the game
    total_keys: tuple[str, ...] = ()  # of a typed position: with all of them, its totals are known
    # For the Advisor: sets up a freshly dealt state as a typed position says.
    read_position: Callable[[Mapping[str, Any], Record], None] | None = None
    # For `knocklab analyze`: picks an `Analysis` by the position's keys, and returns its answer.
    analyze: Callable[[Mapping[str, Any]], Mapping[str, Any]] | None = None
    why_illegal: Callable[[Record, int], str] | None = None  # of an action in a view
    dealt_moves: Callable[[Record], tuple[Move, ...]] = lambda _: ()  # that a state's deal made

    @property
    def is_plugin(self) -> bool:
        return self.package.startswith(PLUGIN)

    def lacks(self, what: str, purpose: str, part: str, file: str) -> MissingPartError:
        """A refusal, which tells the author of a game what to add."""
        mend = f" To {purpose}, declare {part} in {file}." * self.is_plugin
        return MissingPartError(f"{self.title} {what}.{mend}")

    @cached_property
    def measures(self) -> Mapping[str, Measure]:
        return {measure.name: measure for measure in (*COMMON, *self.measuring.SLOTS.measures)}

    @property
    def own_measures(self) -> list[Measure]:
        return list(self.measures.values())[len(COMMON) :]

    def whole_game_under(self, rules: Values) -> str:
        return re.sub(r"\{(\w+)\}", lambda it: str(rules.get(it[1], "")), self.whole_game or "")

    @property
    def no_advice(self) -> MissingPartError | None:
        if self.adviser or self.imagine or self.is_open:
            return None
        where = f"{NO_GUESS.file}, or IS_OPEN = True in rules.py if nothing is hidden"
        return self.lacks(*NO_GUESS._replace(file=where))

    def check_curve(self) -> None:
        if not self.curve.measure:
            raise self.lacks(*NO_CURVE)

    @property
    def curve_measure(self) -> Measure:
        self.check_curve()
        return self.measures[self.curve.measure]

    @cached_property
    def study(self) -> Study | None:
        """The published claims, in the game's `claims.py` if it has one."""
        name = f"{self.package}.claims"
        has_claims = not self.is_plugin and find_spec(name)
        return importlib.import_module(name).STUDY if has_claims else None

    @cached_property
    def layout(self) -> Layout:
        names = tuple(map(self.notation.action_name, self.actions))
        return Layout(self.observation.parts, names, {name: n for n, name in enumerate(names)})

    @cached_property
    def action_codes(self) -> Array:
        """The rules' own action for each of an environment's numbers."""
        return np.array(self.actions, np.int64)

    @cached_property
    def plain_strategy(self) -> Strategy:
        """The one that a name like "Knock under 25" means."""
        by_knock = (it for it in self.strategies if it.parameters and it.parameters[0].only_knock)
        return next((it for it in by_knock if not it.tabled), self.strategies[0])

    def strategy(self, name: str) -> Strategy:
        return look_up(f"{self.title} strategy", name, {s.name: s for s in self.strategies})

    def seat_name(self, seat: int) -> str:
        return self.seat_names[seat] if self.seat_names else f"Seat {seat + 1}"

    def history(self, table: Record) -> tuple[Move, ...]:
        """The moves of the round at one of the play loop's tables."""
        played = table["history"][: table["moved"]].tolist()
        return self.dealt_moves(table["state"]) + tuple(map(self._move, played))

    @cached_property
    def _move(self) -> Callable[[int], Move]:
        name = self.notation.action_name
        return cache(lambda noted: Move(noted % MAX_SEATS, name(noted // MAX_SEATS)))

    def view(self, record: Record, history: tuple[Move, ...], rules: HouseRules) -> SeatView:
        view = self.notation.readable_view(record)
        vars(view).update(history=history, rules=rules)  # `replace` would build it a second time
        words = self.notation.read_action, self.notation.action_name
        seen = record.tobytes(), record.dtype
        view.give_facts(FactReader(self.package, *seen, *words, self.observation))
        return view
