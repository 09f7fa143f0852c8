"""What a solving found, as it is stored, and in words."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import pandas as pd

from knocklab.games import find_game
from knocklab.games.rummy.solver.card import Card
from knocklab.games.rummy.solver.strategy import GROUP_NAMES
from knocklab.lab.answer import Answer, Block, figure_keys
from knocklab.model.experiment import pairs_text
from knocklab.model.frozen import Frozen
from knocklab.model.request import SolveRequest
from knocklab.model.study import Figure
from knocklab.verdicts import words

GAIN_COLUMNS = ("held", "turn", "deadwood", "visits", "mean", "low", "high")
THIN_MARK, NEVER_MARK = "*", "–"


class Solution(Frozen):
    """Every figure is from deals that no limit was fitted to."""

    request: SolveRequest  # with its rounds, and the rules that differ from the usual ones
    base: str  # labels: of the request's strategy, and of whom `score` is against
    opponent: str
    strategy: str
    # [cards held][turn at the table]: it knocks with 0, and above the floor up to the limit.
    floors: tuple[tuple[int, ...], ...]
    limits: tuple[tuple[int, ...], ...]
    known_turns: tuple[tuple[int, int] | None, ...]  # by cards held: the first and last with data
    gains: tuple[tuple[int, int, int, int, float, float, float], ...]  # rows of GAIN_COLUMNS
    score: Figure
    experiment: str  # the stored match behind it
    gain: Figure | None = None  # of a best reply, over the base's own knock
    exploitability: Figure | None = None  # of an equilibrium: what `reply` wins from it
    reply: str | None = None
    steps: int = 1
    settled: bool | None = None
    card: Card
    card_strategy: str
    card_cost: Figure

    @property
    def gain_table(self) -> pd.DataFrame:
        """What a knock gains over playing on, in the situations that came up often enough."""
        return pd.DataFrame(self.gains, columns=GAIN_COLUMNS)

    @property
    def _a_round(self) -> str:
        return f"{find_game(self.request.game).unit} a round"

    @property
    def table_text(self) -> str:
        rules = words.listed(pairs_text(self.request.rules))
        rules = f"house rules {rules}" if rules else "the usual rules"
        return f"{find_game(self.request.game).title}, {self.request.players} players, {rules}"

    @property
    def verdict(self) -> str:
        score = f"{words.signed(*self.score)} {self._a_round} against {self.opponent}"
        if self.exploitability is None:
            assert self.gain is not None
            lead = f"With the best knock, {self.base} scores {score}, on fresh deals."
            if self.base == self.opponent:
                return lead
            return f"{lead} Its gain over its own knock is {words.signed(*self.gain)}."
        left = f"{words.signed(*self.exploitability)} {self._a_round}"
        lead = (
            f"The replies settled in step {self.steps}. The best reply to this knock"
            if self.settled
            else f"The replies did not settle in {self.steps} steps, so this is no equilibrium: "
            "they go round in a circle, or need more rounds. This knock was the hardest of them to "
            "beat. The best reply to it"
        )
        return f"{lead} scores {left}, on fresh deals. The knock itself scores {score}."

    @property
    def scope(self) -> str:
        who = "Everybody" if self.exploitability else "It"
        return (
            f"{who} draws and discards like {self.base}. The claim covers knocks that go by a "
            "range of deadwood, set for each turn at the table and each number of cards from the "
            "pile that the opponents hold, and it counts single rounds. A player who reads more, "
            "or draws or discards otherwise, may do better."
        )

    @property
    def data_text(self) -> str:
        spans = [
            f"{'none' if span is None else '–'.join(map(str, dict.fromkeys(span)))} with {held}"
            for held, span in zip(GROUP_NAMES, self.known_turns, strict=True)
        ]
        return (
            f"Turns at the table with enough data, by what the opponents hold: {', '.join(spans)}. "
            "Elsewhere a limit leans on its neighbours."
        )

    @property
    def _card_has_ranges(self) -> bool:
        return any(band and band[0] for row in self.card.bands for band in row)

    @property
    def card_table(self) -> pd.DataFrame:
        def cell(band: tuple[int, int] | None, is_thin: bool) -> str:
            if band is None:
                return NEVER_MARK
            ends = dict.fromkeys(band if self._card_has_ranges else band[1:])
            return "–".join(map(str, ends)) + THIN_MARK * is_thin

        card = self.card
        rows = [
            [turns, *map(cell, bands, thin)]
            for turns, bands, thin in zip(card.turns, card.bands, card.thin, strict=True)
        ]
        return pd.DataFrame(rows, columns=[card.turn_heading, *card.held])

    @property
    def card_rule(self) -> str:
        if self._card_has_ranges:
            return "Knock if your deadwood is 0, or within this range. With less, wait for 0."
        return "Knock if your deadwood is this or less. Otherwise play on."

    @property
    def card_notes(self) -> list[str]:
        cells = [each for row in self.card.bands for each in row]
        marks = [f"{THIN_MARK} rests on few rounds."] * any(map(any, self.card.thin))
        marks += [f"{NEVER_MARK} cannot happen."] * (None in cells)
        opponent = "players who knock just as well" if self.exploitability else self.opponent
        return [
            f"For a player who draws and discards like {self.base}, against {opponent}.",
            f"Rounding to this card costs {words.amount(*self.card_cost)} {self._a_round}.",
            *([" ".join(marks)] if marks else []),
        ]


class Solved(Answer):
    @cached_property
    def solution(self) -> Solution:
        return Solution.model_validate(self.body)

    def verdict(self) -> str:
        return self.solution.verdict

    def keys(self) -> dict[str, Any]:
        found = self.solution
        keys = found.model_dump(mode="json", exclude={"gains", "score", "card_cost", "base"})
        for name in ("gain", "exploitability"):
            keys[name] = (figure := getattr(found, name)) and figure_keys(figure)
        keys["card"] |= {
            "strategy": keys.pop("card_strategy"),
            "cost": figure_keys(found.card_cost),
        }
        return {**keys, **figure_keys(found.score), "covers": found.scope}

    def rows(self) -> pd.DataFrame:
        keys = self.as_json()
        names = ("id", "strategy", "mean", "low", "high", "experiment", "steps", "settled")
        row = {name: keys[name] for name in names}
        for name in ("gain", "exploitability"):
            row |= {f"{name}_{end}": number for end, number in (keys[name] or {}).items()}
        table = pd.DataFrame([row])
        table.attrs = keys | {"gains": self.solution.gain_table.to_dict("records")}
        return table

    def blocks(self) -> Iterable[Block]:
        found = self.solution
        yield f"{found.verdict}\n{found.scope}"
        yield f"{found.strategy}\n{found.data_text}"
        yield f"{found.table_text}. {found.card_rule}\n{found.card.held_heading}:"
        yield found.card_table
        yield "\n".join(found.card_notes)
