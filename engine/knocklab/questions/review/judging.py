"""What a decision threw away, by the game's best adviser."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass

from knocklab.games import find_game
from knocklab.model.advice import Judgement
from knocklab.model.experiment import Experiment, id_from
from knocklab.model.study import Figure
from knocklab.play.table.advice import advised, best_adviser, strong_choice, think
from knocklab.play.table.human_game import Decision
from knocklab.play.table.snapshot import Snapshot
from knocklab.questions.review.findings import Choice, Judged
from knocklab.questions.review.wording import action_words, habit_words

EFFORT = 0.5  # of a hint's
FEW_GUESSES, LEADERS = 100, 3


def assumed_at(table: Experiment) -> Experiment:
    """What advice assumes at a table whose first side is the person's."""
    game, (own, *others) = find_game(table.game), table.sides
    return advised(
        game,
        table.rotations,
        table.rules,
        seated=others,
        partner=own if game.seats_per_side > 1 else None,
        whole_games=table.whole_games,
    )


def answered(now: Snapshot, action: str) -> list[str]:
    """The decisions that an action answers: any offer that it turns down, and then its own."""
    game, kinds = now.game, now.game.decisions
    view, number = game.rules.observe(now.state, now.seat or 0), game.notation.read_action(action)
    names = [kinds.names[kinds.at(view)]]
    while kinds.decline(view, number):
        names.append(kinds.names[kinds.at(view)])
    return names


def parting(now: Snapshot, played: str, better: str) -> tuple[str, str]:
    """The decision at which two actions part, and the habit that playing the first would be."""
    ours, theirs = answered(now, played), answered(now, better)
    decision = min(ours, theirs, key=len)[-1]
    return decision, habit_words(decision, played, better, len(ours) - len(theirs))


@dataclass(frozen=True)
class Judge:
    assumed: Experiment
    threads: int
    purpose: str = "review"  # another purpose gets other guesses
    effort: float = EFFORT
    stopped: Callable[[], bool] = lambda: False

    def _look(self, now: Snapshot, guesses: float, *only: str) -> Sequence[Judgement]:
        seed = int(id_from(repr((self.purpose, now.key, sorted(only)))), 16)
        assumed, samples = self.assumed.but(seed=seed), max(int(guesses), 2)
        think(
            adviser := best_adviser(assumed, now.state, samples, self.threads, only), self.stopped
        )
        if self.stopped():
            raise CancelledError
        return adviser.judgements()

    def ranked(self, now: Snapshot, *also: str) -> Sequence[Judgement]:
        """The actions share the playouts. If each gets few, the leaders and `also` get more."""
        samples = now.game.showcase.samples * self.effort
        if now.game.adviser:
            return self._look(now, samples)
        rows = self._look(now, each := samples / len(now.legal))
        if each >= FEW_GUESSES or len(rows) <= LEADERS:
            return rows
        return self._look(now, samples / 2, *{*(row.action for row in rows[:LEADERS]), *also})

    def __call__(self, decision: Decision) -> Judged:
        """The best of many looks better than it is, so the loss is measured on fresh guesses."""
        now, action, made = decision
        rows = self.ranked(now, action)
        best = rows[0].action
        if best != action and not now.game.adviser:
            rows = self._look(now, now.game.showcase.samples * self.effort, best, action)
        by_action = {row.action: row for row in rows}
        played, other = by_action[action], by_action[best]
        loss = Figure.exact(0) if best == action else played.cost.minus(other.cost)
        worth = Figure(played.mean, played.low, played.high)
        if now.game.adviser and played.win:  # whose interval is the rating's, not from loss to win
            worth = played.win.times(2).minus(Figure.exact(1))
        kind, habit = parting(now, action, best)

        def choice(action: str) -> Choice:
            return Choice(action=action, words=action_words(answered(now, action)[-1], action))

        return Judged(
            step=now.step,
            made=made,
            turn=now.game.rules.turns(now.record),
            decision=kind,
            habit=habit,
            played=choice(action),
            better=None if best == action else choice(best),
            loss=loss,
            worth=worth,
            reason=played.reason,
            standard=action == strong_choice(self.assumed, now.state),
        )
