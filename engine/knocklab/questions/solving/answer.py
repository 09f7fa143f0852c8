"""What a solving found, as it is stored, and in words."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, cast

import pandas as pd
from pydantic import SerializerFunctionWrapHandler, model_serializer

from knocklab.games import GAMES
from knocklab.lab.answer import Answer, Block, figure_keys
from knocklab.model.frozen import Frozen
from knocklab.model.request import SolveRequest
from knocklab.model.study import Figure
from knocklab.questions.solving.card import KnockCard
from knocklab.solver.card import Card
from knocklab.solver.strategy import GROUP_NAMES, GROUPS, HANDS
from knocklab.solver.terms import DEADWOOD, Terms
from knocklab.verdicts import words
from knocklab.verdicts.names import Names


class Solution(Frozen):
    """Every figure is from deals that no limit was fitted to."""

    request: SolveRequest  # with its rounds, and the rules that differ from the usual ones
    terms: Terms = DEADWOOD  # so that it can be told without its game
    base: str  # labels: of the request's strategy, and of whom `score` is against
    opponent: str
    strategy: str
    # [group][turn at the table]: it knocks with the best hand, and past the floor as far as the
    # limit. A group is a number of cards held, for each of the game's kinds of hand in turn.
    floors: tuple[tuple[int, ...], ...]
    limits: tuple[tuple[int, ...], ...]
    known_turns: tuple[tuple[int, int] | None, ...]  # by group: the first and last with data
    gains: tuple[tuple[int, int, int, int, float, float, float], ...]  # rows of `gain_table`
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
    card_score: Figure | None = None  # as `score`, of the card itself

    @model_serializer(mode="wrap")
    def _as_stored(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A rummy's has no terms, which an earlier Knocklab would refuse."""
        return {k: v for k, v in dump(self).items() if k != "terms" or not self.terms.is_rummy}

    @property
    def gain_table(self) -> pd.DataFrame:
        """What a knock gains over playing on, in the situations that came up often enough."""
        columns = "held", "turn", "number", "visits", "mean", "low", "high"
        return pd.DataFrame(self.gains, columns=columns)

    @property
    def hands(self) -> tuple[str, ...]:
        """The kinds of hand that it tells apart."""
        return tuple(HANDS.values()) if len(self.limits) > GROUPS else ("",)

    @property
    def prefixes(self) -> list[str]:
        """Of each hand's keys and figures."""
        return [f"{prefix}_".lstrip("_") for prefix in HANDS][: len(self.hands)]

    @property
    def unit(self) -> str:
        return f"{self.terms.unit} a round"

    def verdict(self, names: Names) -> str:
        if self.exploitability is not None:
            left = words.worth(*self.exploitability, self.unit, "+")
            if self.settled:
                return f"No other knock gains much on this one. The best reply to it scores {left}."
            return (
                f"No stable knock was found: the replies did not settle in {self.steps} steps. "
                f"This one was the hardest to beat. The best reply to it scores {left}."
            )
        score, opponent = self.card_score or self.score, names.as_knockers(self.opponent)
        who = "Knocking by this card" if self.card_score else "The solved knock"
        who += f", {names.of(self.base)}" * (self.base != self.opponent)
        if score.low > 0:
            return f"{who} wins {words.worth(*score, self.unit)} from {opponent}."
        if score.high < 0:
            return f"{who} still loses {words.worth(*score.times(-1), self.unit)} to {opponent}."
        figure = words.worth(*score, self.unit, "+")
        return f"{who} scores {figure} against {opponent}: too close to call."

    def findings(self, names: Names) -> str:
        """Of the full table of limits, which the card rounds."""
        text = (
            f"The full table of limits scores {words.worth(*self.score, self.unit, '+')} against "
            f"{names.of(self.opponent)}, on fresh deals."
        )
        if self.gain and self.base != self.opponent:
            text += (
                f" That is {words.signed(*self.gain)} over the own knock of {names.of(self.base)}."
            )
        return f"{text} Rounding it to the card costs {words.amount(*self.card_cost)}."

    def scope(self, base: str) -> str:
        who = "Everybody" if self.exploitability else "It"
        loose = " It also counts the loose cards." * bool(self.hands[1:])
        return (
            f"{who} draws and discards like {base}. The claim covers knocks that go by a "
            f"range of {self.terms.name}, set for each turn at the table and each number of cards "
            "from the pile that the opponents hold, and it counts single rounds. A player who "
            f"reads more, or draws or discards otherwise, may do better.{loose}"
        )

    def data_text(self) -> str:
        spans = [
            f"{'none' if span is None else '–'.join(map(str, dict.fromkeys(span)))} with {held}"
            for held, span in zip(GROUP_NAMES, self.known_turns, strict=False)
        ]
        return (
            f"Turns at the table with enough data, by what the opponents hold: {', '.join(spans)}. "
            "Elsewhere a limit leans on its neighbours."
        )


class Solved(Answer):
    @cached_property
    def solution(self) -> Solution:
        return Solution.model_validate(self.body)

    @cached_property
    def card(self) -> KnockCard:
        found, game = self.solution, GAMES.get(self.entry.game)
        knock = game.knock if game else None
        remarks = (knock.counting, knock.proviso(found.request.rules)) if knock else ("", "")
        own = f"For a player who draws and discards like {self.names.of(found.base)}."
        return KnockCard(
            found.card,
            found.terms,
            found.hands,
            found.request.players,
            self.setting(),
            *remarks,
            own,
        )

    @property
    def labels(self) -> dict[str, str]:
        solved = [self.solution.strategy] if self.has_figures else []
        return super().labels | dict(zip(solved, solved, strict=True))

    @property
    def opponents(self) -> str:
        against = cast(SolveRequest, self.request).against
        return self.against(
            [self.names.of(against) if against else "players who knock just as well"]
        )

    def verdict(self) -> str:
        return self.solution.verdict(self.names)

    def keys(self) -> dict[str, Any]:
        found = self.solution
        left_out = {"gains", "score", "card_cost", "card_score", "base", "terms"}
        keys = found.model_dump(mode="json", exclude=left_out)
        for name in ("floors", "limits", "known_turns"):
            rows = keys[name]
            keys |= {it + name: rows[n * GROUPS :][:GROUPS] for n, it in enumerate(found.prefixes)}
        for name in ("gain", "exploitability"):
            keys[name] = (figure := getattr(found, name)) and figure_keys(figure)
        keys["card"] |= {
            "strategy": keys.pop("card_strategy"),
            "cost": figure_keys(found.card_cost),
            "score": found.card_score and figure_keys(found.card_score),
        }
        return {**keys, **figure_keys(found.score), "covers": found.scope(found.base)}

    def rows(self) -> pd.DataFrame:
        keys = self.as_json()
        names = ("id", "strategy", "mean", "low", "high", "experiment", "steps", "settled")
        row = {name: keys[name] for name in names}
        for name in ("gain", "exploitability"):
            row |= {f"{name}_{end}": number for end, number in (keys[name] or {}).items()}
        table = pd.DataFrame([row])
        gains = self.solution.gain_table
        table.attrs.update(keys.items())
        for hand, prefix in enumerate(self.solution.prefixes):
            own = gains[gains["held"] // GROUPS == hand]
            own = own.assign(held=own["held"] % GROUPS)
            named = own.rename(columns={"number": self.solution.terms.key})
            table.attrs[f"{prefix}gains"] = named.to_dict("records")
        return table

    def blocks(self) -> Iterable[Block]:
        found, card = self.solution, self.card
        yield self.verdict()
        yield f"{card.setting}\n{card.rule}\n{card.held_heading}:"
        for hand, table in card.tables.items():
            yield hand
            yield table
        yield "\n".join([*card.waiting, *card.notes, card.example])
        yield f"{found.findings(self.names)}\n{found.scope(self.names.of(found.base))}"
        yield f"{found.strategy}\n{found.data_text()}"
