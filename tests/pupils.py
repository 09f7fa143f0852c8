"""Strategies in a person's seat, each with one known flaw, for the coach to find."""

from datetime import date

from knocklab.lab.lab import Lab
from knocklab.model.request import ReviewRequest
from knocklab.play.progress import Progress
from knocklab.play.table.advice import strong_choice
from knocklab.play.table.human_game import actions_text
from knocklab.play.table.stepping import Table
from knocklab.questions.review.findings import Review
from knocklab.questions.review.judging import assumed_at
from knocklab.questions.review.leaks import Leaks
from knocklab.questions.review.lines import rounds_of
from knocklab.questions.review.question import Reviewing
from tests.support import experiment


def moves_of(pupil, game, opponent, deal, rounds=None, **keys):
    """What it does at the first seat, in a whole game or in its first rounds."""
    whole = {"games": 1} if game != "morris" else {}
    table, moves = Table(experiment(pupil, opponent, game=game, **whole, **keys), deal=deal), []
    while True:
        while table.seat is not None:
            move = table.play()
            moves += [move.action] * (move.seat == 0)
        if table.game_over or table.round + 1 == rounds:
            return actions_text(moves)
        table.next_round()


def judged_rounds(pupil, game, opponent, count, first_deal):
    """So many rounds of whole games. To save time, only what can count as a leak is judged."""
    rounds, deal = [], first_deal
    while len(rounds) < count:
        moves = moves_of(pupil, game, opponent, deal, count - len(rounds))
        question = Reviewing(ReviewRequest.of(game=game, strategies=[opponent], deal=deal))
        assumed = assumed_at(question.table)
        for round, made in rounds_of(question.replayed(moves)):
            own = [it for it in made if it.action != strong_choice(assumed, it.before.state)]
            rounds.append(question.judged(Lab(), round, own, Progress()))
        deal += 1
    return rounds[:count]


def leaks_in(game, rounds):
    return Leaks(game, [(date(2027, 1, 4), Review(rounds=rounds))])
