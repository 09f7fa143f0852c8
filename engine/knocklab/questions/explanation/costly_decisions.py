"""A strategy's costliest decisions in a match, as the game's best adviser judges them."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from itertools import count, islice
from typing import NamedTuple

from knocklab.games import find_game
from knocklab.kernel.records import Record
from knocklab.lab.planning import planned
from knocklab.model.advice import Judgement
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.limits import MAX_SEED
from knocklab.model.request import Request
from knocklab.model.study import Figure
from knocklab.play.executors.cores import Cores
from knocklab.play.progress import Progress
from knocklab.play.table.advice import best_adviser, think
from knocklab.play.table.rehearsals import is_quick
from knocklab.play.table.stepping import Table, whole_state
from knocklab.questions.explanation.answer import Mistake

JUDGED = 200  # decisions, from the first deals on
FIRST_LOOK, SECOND_LOOK = 50, 2  # the game's usual samples are divided by these


class Judged(NamedTuple):
    judged: int
    adviser: str
    stand_ins: dict[str, str]
    costliest: tuple[Mistake, ...]


class _Choice(NamedTuple):
    deal: int
    rotation: int
    step: int
    state: Record
    action: str


def _choices(match: Experiment) -> Iterator[_Choice]:
    """The first side's moves, where it had more than one."""
    for deal in range(min(match.deals, match.kept_deals)):
        for rotation in range(match.rotations):
            table, steps = Table(match, 0, deal, rotation), count()
            while table.seat is not None:
                chooses = table.seat % match.rotations == rotation and len(table.legal()) > 1
                step, state = next(steps), whole_state(table)
                action = table.play().action
                if chooses:
                    yield _Choice(deal, rotation, step, state, action)


def _first_choices(match: Experiment) -> list[_Choice]:
    return list(islice(_choices(match), JUDGED))


def _loss(judged: Judgement) -> Figure:
    return Figure(judged.loss, judged.loss_low, judged.loss_high)


def _playing_on(game: Game, match: Experiment) -> Experiment:
    """The match's own two strategies, unless one is too slow for so many playouts."""
    stand_ins = game.showcase.sound_strategy, game.showcase.assumed_strategy
    texts = [
        side.text if is_quick(game, side) else stand_in
        for side, stand_in in zip(match.sides, stand_ins, strict=False)
    ]
    keys = {"game": game.name, "players": match.rotations, "rules": match.rules}
    return planned(Request.of(**keys, strategies=texts))


def costliest(match: Experiment, most: int, cores: Cores, step: Callable[[], Progress]) -> Judged:
    """It takes two steps of progress: a quick look at many, and a fresh one at the worst."""
    game = find_game(match.game)
    if refusal := game.no_advice:
        return Judged(0, str(refusal), {}, ())
    playing_on, samples = _playing_on(game, match), game.showcase.samples

    def looks(choices: list[_Choice], part: int, first_seed: int) -> list[tuple[str, Judgement]]:
        """The best action of each, and the judgement of the one that was played."""
        progress = step()
        progress.begin(0, len(choices))

        def look(seed: int, choice: _Choice) -> tuple[str, Judgement]:
            guesses = playing_on.but(seed=seed & MAX_SEED)
            adviser = best_adviser(guesses, choice.state, max(samples // part, 2), 1)
            think(adviser, lambda: progress.cancelled)
            if progress.cancelled:
                raise CancelledError
            progress.done += 1
            rows = adviser.judgements()
            return rows[0].action, next(row for row in rows if row.action == choice.action)

        with ThreadPoolExecutor(cores.here) as pool:
            return list(pool.map(look, count(first_seed), choices))

    choices = cores.guarding(Progress(), _first_choices, match) if most else []
    losses = [_loss(played) for _, played in looks(choices, FIRST_LOOK, match.seed)]
    order = sorted(range(len(choices)), key=lambda index: -losses[index].value)
    worst = [index for index in order[:most] if losses[index].value > 0]
    again = looks([choices[index] for index in worst], SECOND_LOOK, match.seed + JUDGED)
    mistakes = (
        Mistake(
            deal=choices[index].deal,
            rotation=choices[index].rotation,
            step=choices[index].step,
            action=played.action,
            better=best if played.loss > 0 else None,
            first_loss=losses[index],
            loss=_loss(played),
        )
        for index, (best, played) in zip(worst, again, strict=True)
    )
    listed = tuple(sorted(mistakes, key=lambda each: -each.loss.value))
    if game.adviser:
        return Judged(len(choices), "the game's search", {}, listed)
    mine, theirs = playing_on.sides[:2]
    adviser = f"playouts in which {mine.label} plays on against {theirs.label}"
    pairs = zip(("mine", "theirs"), (mine, theirs), match.sides, strict=False)
    stand_ins = {key: side.text for key, side, seated in pairs if side.identity != seated.identity}
    return Judged(len(choices), adviser, stand_ins, listed)
