"""What a player's reviews show together. The observation is always a round."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knocklab.lab.question import figure_of
from knocklab.model.game import Game
from knocklab.model.study import Figure
from knocklab.questions.review import wording
from knocklab.questions.review.findings import Judged, Review, Round, total
from knocklab.verdicts import words
from knocklab.verdicts.words import counted

LEAST_ROUNDS = 5  # for a leak to be named: a few rounds can agree by chance
LEAST_LEAK = 0.3  # of an inaccuracy, a round
STAGES = 3


class Leak(NamedTuple):
    decision: str
    habit: str
    lost: Figure  # a round

    @property
    def name(self) -> str:
        return words.capital(self.habit or f"choice of {self.decision}")

    @property
    def told(self) -> str:
        return f"You {self.habit}" if self.habit else f"You could {self.decision} better"

    def covers(self, judged: Judged) -> bool:
        return (judged.decision, judged.habit) == (self.decision, self.habit)


class Week(NamedTuple):
    monday: date
    rounds: int
    lost: Figure


def _a_round(rounds: Sequence[Round], counts: Callable[[Judged], bool]) -> Figure:
    sums = [sum(it.loss.value for it in round.own if counts(it)) for round in rounds]
    return figure_of(np.array(sums, float))


def luck_and_play(game: Game, rounds: Sequence[tuple[Round, Figure]]) -> str:
    """Of rounds, each with its table's par: the result is the par, less the losses, plus luck.

    It speaks of these very rounds, so its intervals hold only the advice's own doubt.
    """
    if not rounds:
        return ""
    share, unit = 1 / len(rounds), wording.round_word(game)
    result = Figure.exact(share * sum(round.payoff for round, _ in rounds))
    par = Figure(*np.mean([par for _, par in rounds], axis=0).tolist())
    play = total(round.lost for round, _ in rounds).times(-share)
    luck = total([result, par.times(-1), play.times(-1)])
    if game.adviser:
        return (
            f"Your score is {wording.chance(result.value):.0%}, with a draw counting half. An even "
            f"game gives 50%. The rest is your play, {words.signed(*play.times(50))}, and luck "
            f"with the opponent's slips, {words.signed(*luck.times(50))}."
        )
    return (
        f"So far you have made {result.value:+z.1f} {game.unit} a {unit}. Here, strong play "
        f"makes {words.signed(*par)} in the long run. The rest is your play, "
        f"{words.signed(*play)}, and luck, {words.signed(*luck)}. These margins are for the "
        f"{unit}s that you played, and not for those to come."
    )


@dataclass(frozen=True)
class Leaks:
    """Only the first try at a round counts: after a take-back, its cards are known."""

    game: Game
    games: Sequence[tuple[date, Review]]

    @cached_property
    def rounds(self) -> list[Round]:
        return [it for _, review in self.games for it in review.rounds if it.first_try]

    @cached_property
    def lost(self) -> Figure:
        return _a_round(self.rounds, lambda _: True)

    @cached_property
    def by_kind(self) -> list[Leak]:
        """The costliest first."""
        judged = (it for round in self.rounds for it in round.own if it.better)
        kinds = [
            Leak(*kind, Figure.exact(0))
            for kind in sorted({(it.decision, it.habit) for it in judged})
        ]
        found = (it._replace(lost=_a_round(self.rounds, it.covers)) for it in kinds)
        return sorted(found, key=lambda each: -each.lost.value)

    @property
    def named(self) -> list[Leak]:
        """Those that surely cost something worth mending."""
        least = LEAST_LEAK * self.game.showcase.grades[0]
        found = [it for it in self.by_kind if it.lost.low > 0 and it.lost.value >= least]
        return found if len(self.rounds) >= LEAST_ROUNDS else []

    @cached_property
    def stages(self) -> dict[str, range]:
        """The table's turns, cut so that each stage holds about as many decisions."""
        turns = sorted(it.turn for round in self.rounds for it in round.decisions)
        if not turns:
            return {}
        cuts = [turns[len(turns) * part // STAGES] for part in range(STAGES)]
        spans = filter(None, map(range, cuts, [*cuts[1:], turns[-1] + 1]))
        return {f"Turns {it[0]}–{it[-1]}" if it[1:] else f"Turn {it[0]}": it for it in spans}

    def in_stage(self, turns: range, leak: Leak | None = None) -> Figure:
        return _a_round(self.rounds, lambda it: it.turn in turns and (not leak or leak.covers(it)))

    def by_week(self, leak: Leak | None = None) -> list[Week]:
        """A game counts for the week in which it began."""
        weeks: dict[date, list[Round]] = {}
        for day, review in self.games:
            monday = day - timedelta(day.weekday())
            weeks.setdefault(monday, []).extend(it for it in review.rounds if it.first_try)
        return [
            Week(monday, len(rounds), _a_round(rounds, leak.covers if leak else lambda _: True))
            for monday, rounds in sorted(weeks.items())
            if rounds
        ]

    def worth(self, lost: Figure) -> str:
        return words.worth(*wording.in_unit(self.game, lost), wording.unit(self.game))

    @property
    def sentence(self) -> str:
        count, round = len(self.rounds), wording.round_word(self.game)
        if self.named:
            return f"{self.named[0].told}: about {self.worth(self.named[0].lost)}."
        if count < LEAST_ROUNDS:
            more = counted(LEAST_ROUNDS - count, f"more {round}")
            so_far = f"{wording.tally(self.game, self.rounds)} so far. " * bool(count)
            return f"{so_far}Play {more}, and the coach can look for your leaks."
        return (
            f"No leak stands out in {counted(count, round)}. In all, your decisions lose "
            f"{self.worth(self.lost)}."
        )

    @property
    def trend(self) -> str:
        """The last week against the first, of those with rounds enough."""
        weeks = [each for each in self.by_week() if each.rounds >= LEAST_ROUNDS]
        if len(weeks) < 2:
            return "Play in another week too, and this shows whether you improve."
        first, last = weeks[0], weeks[-1]
        change = total([last.lost, first.lost.times(-1)])
        judged = "Too close to tell yet"
        if change.high < 0 or change.low > 0:
            judged = "You are improving" if change.high < 0 else "You are slipping"
        return (
            f"{judged}: you lost {self.worth(first.lost)} in the week of {first.monday}, and "
            f"{self.worth(last.lost)} in the week of {last.monday}."
        )

    @property
    def luck(self) -> str:
        pars = [(it, review.par) for _, review in self.games if review.par for it in review.rounds]
        return luck_and_play(self.game, [(it, par) for it, par in pars if it.first_try])

    @property
    def take_backs(self) -> str:
        rounds = [it for _, review in self.games for it in review.rounds]
        left_out, undone = sum(not it.first_try for it in rounds), sum(it.undone for it in rounds)
        said = {
            "Left out, as you took a move back": left_out,
            "Counted as first finished, though you took it back afterwards": undone,
        }
        word = wording.round_word(self.game)
        return " ".join(f"{how}: {counted(n, word)}." for how, n in said.items() if n)
