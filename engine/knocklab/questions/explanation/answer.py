"""What an explanation found, as it is stored, and in words."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self
from urllib.parse import urlencode

import pandas as pd

from knocklab.kit.card_words import with_suits
from knocklab.lab.answer import Answer, Block, figure_keys
from knocklab.model.frozen import Frozen
from knocklab.model.game import Game
from knocklab.model.request import ExplainRequest
from knocklab.model.study import Figure
from knocklab.verdicts import words
from knocklab.verdicts.names import Names

PLAY_ON, ANOTHER = "play on", "another"


class Part(Frozen):
    decision: str
    share: Figure

    @property
    def is_alike(self) -> bool:
        return not any(self.share)


class Hands(Frozen):
    hands: str
    rounds: int
    share: Figure  # of all rounds
    edge: Figure  # the first's payoff with such a hand, less the second's with the same


class Disagreement(Frozen):
    decision: str
    first: str  # what it does
    second: str  # would do
    example: str = ""  # a typical case, where those two do not name the actions
    turns: str
    times: int
    rate: Figure  # among the first's decisions of this kind in those turns
    each: Figure  # the first's gain by one of them
    a_round: Figure


class Mistake(Frozen):
    deal: int
    rotation: int
    step: int  # the moves before it
    action: str
    better: str | None  # None: the second look cleared it
    first_loss: Figure  # by the guesses that picked it, so it flatters
    loss: Figure  # by fresh ones


class Explanation(Frozen):
    request: ExplainRequest
    first: str  # labels
    second: str
    experiment: str  # the stored match
    edge: Figure
    parts: tuple[Part, ...]
    compared_rounds: int  # behind the next two
    by_hand: tuple[Hands, ...]
    disagreements: tuple[Disagreement, ...]  # the most frequent first
    judged: int  # decisions, from which the costliest were picked
    adviser: str  # or why there is none
    stand_ins: dict[str, str]  # who plays on for a slow strategy, as keys of Replay's link
    costliest: tuple[Mistake, ...]
    _game: Game

    @property
    def unit(self) -> str:
        return self._game.unit

    @property
    def hand_label(self) -> str:
        hand = self._game.starting_hand
        return hand.label if hand else "Seat"

    def named(self, names: Names) -> Self:
        """For showing: with names in place of its labels."""
        first, second = names.of_all([self.first, self.second])
        heads = set(re.findall(r"(?:which|against) ([\w.]+)", self.adviser))
        return self.model_copy(
            update={"first": first, "second": second, "adviser": names.in_text(self.adviser, heads)}
        )

    @property
    def verdict(self) -> str:
        lead = f"{self.first} scores {words.worth(*self.edge, f'{self.unit} a round', '+')}"
        differing = sorted(
            (part for part in self.parts if not part.is_alike),
            key=lambda part: -abs(part.share.value),
        )
        shares = [f"{words.signed(*part.share)} from the {part.decision}" for part in differing]
        sentence = f"{lead} against {self.second}{': ' * bool(shares)}{words.listed(shares)}."
        alike = words.listed([f"the {part.decision}" for part in self.parts if part.is_alike])
        return f"{sentence} On these deals nothing comes from {alike}." if alike else sentence

    @property
    def parts_table(self) -> pd.DataFrame:
        rows = [(p.decision, "0" if p.is_alike else words.signed(*p.share)) for p in self.parts]
        rows.append(("in all", words.signed(*self.edge)))
        return pd.DataFrame(rows, columns=["decision", f"{self.unit} a round"])

    @property
    def hands_caption(self) -> str:
        return (
            f"What {self.first} makes of a start, less what {self.second} makes of the very same, "
            f"in the first {self.compared_rounds:,} rounds."
        )

    @property
    def hands_table(self) -> pd.DataFrame:
        rows = [(h.hands, words.percent(*h.share), words.signed(*h.edge)) for h in self.by_hand]
        columns = [self.hand_label.lower(), "share of rounds", f"edge in {self.unit} a round"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def disagreements_caption(self) -> str:
        if not self.disagreements:
            return f"They never disagreed in the first {self.compared_rounds:,} rounds."
        return (
            f"The most frequent come first. A gain is that of {self.first}'s action over "
            f"{self.second}'s when {self.second} plays on from there, so below 0 it is a cost. "
            "These gains add up to the edge too, but split it in another way."
        )

    @property
    def disagreements_table(self) -> pd.DataFrame:
        def choice(each: Disagreement) -> str:
            if each.example:
                return f"for example, {with_suits(each.example)}"
            first, second = (
                "something else" if name == ANOTHER else name for name in (each.first, each.second)
            )
            if first == second:
                return "a different one"
            if PLAY_ON in (first, second):
                does = "plays on" if first == PLAY_ON else f"{first}s"
                return f"{does} where {self.second} would {second}"
            return with_suits(f"{first} where {self.second} picks {second}")

        rows = [
            (
                *(f"{each.decision.capitalize()}: {choice(each)}", words.signed(*each.a_round)),
                *(
                    each.turns,
                    words.percent(*each.rate),
                    words.signed(*each.each),
                    f"{each.times:,}",
                ),
            )
            for each in self.disagreements
        ]
        columns = [f"What {self.first} does", "Gain a round", "In turns", "How often"]
        return pd.DataFrame(rows, columns=[*columns, "Gain each time", "Times"])

    @property
    def costliest_caption(self) -> str:
        if not self.judged:
            return f"No decision was judged. {self.adviser * bool(self.request.costliest)}".strip()
        lead = f"The first {self.judged:,} choices of {self.first} were judged by {self.adviser}."
        if not self.costliest:
            return f"{lead} It found no better action for any."
        return (
            f"{lead} The largest of many noisy losses flatters itself, so these were judged "
            "again, afresh. Trust the second look."
        )

    @property
    def costliest_table(self) -> pd.DataFrame:
        def loss(figure: Figure) -> str:
            if figure.low == figure.high:
                return f"{figure.value:g}"
            if self._game.adviser:  # a search has bounds, and no interval
                return f"about {figure.value:z.2f}, not proved"
            return words.amount(*figure)

        rows = [
            (
                with_suits(m.action),
                with_suits(m.better or "none"),
                loss(m.loss),
                loss(m.first_loss),
                m.deal,
                m.step + 1,
            )
            for m in self.costliest
        ]
        columns = ["Played", "Better", "Loss at second look", "Loss at first look", "Deal", "Move"]
        return pd.DataFrame(rows, columns=columns)

    def replay_keys(self, mistake: Mistake) -> dict[str, object]:
        """Of the link that opens Replay there."""
        where = mistake.model_dump(include={"deal", "rotation", "step"})
        return {"id": self.experiment, **where, "show": "one", "panel": "advice", **self.stand_ins}

    def replay_path(self, mistake: Mistake) -> str:
        return f"/replay?{urlencode(self.replay_keys(mistake))}"


def _keys(model: Frozen, headline: str) -> dict[str, Any]:
    """The headline figure's keys stand among the others."""
    found = {name: figure_keys(it) if isinstance(it, Figure) else it for name, it in model}
    headline_keys = found.pop(headline)
    return found | headline_keys


class Explained(Answer):
    @cached_property
    def explanation(self) -> Explanation:
        explanation = Explanation.model_validate(self.body)
        explanation._game = self.game
        return explanation

    @cached_property
    def told(self) -> Explanation:
        return self.explanation.named(self.names)

    @property
    def opponents(self) -> str:
        return self.against([self.told.second]) if self.has_figures else ""

    def verdict(self) -> str:
        return self.told.verdict

    def keys(self) -> dict[str, Any]:
        found = self.explanation
        lists = {"parts": "share", "by_hand": "edge", "disagreements": "each", "costliest": "loss"}
        keys = _keys(found, "edge")
        keys["request"] = found.request.model_dump(mode="json")
        for name, headline in lists.items():
            keys[name] = [_keys(each, headline) for each in keys[name]]
        for row, mistake in zip(keys["costliest"], found.costliest, strict=True):
            row["replay"] = found.replay_path(mistake)
        return keys | {"starting_hand": found.hand_label}

    def rows(self) -> pd.DataFrame:
        keys = self.as_json()
        table = pd.DataFrame(keys.pop("parts"))
        table.attrs.update(keys.items())
        return table

    def blocks(self) -> Iterable[Block]:
        found = self.told
        yield from (found.verdict, found.parts_table, found.hands_caption, found.hands_table)
        yield from (found.disagreements_caption, found.disagreements_table)
        if found.request.costliest:
            yield found.costliest_caption
        if found.judged:
            yield found.costliest_table.assign(replay=[*map(found.replay_path, found.costliest)])
