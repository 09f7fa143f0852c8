"""Grades, leaks and drills."""

import random
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.lab.lab import Lab
from knocklab.model.request import ReviewRequest
from knocklab.model.study import Figure
from knocklab.play.table.human_game import actions_in, actions_text
from knocklab.questions.kinds import opened
from knocklab.questions.review import drills, judging
from knocklab.questions.review.findings import Choice, Judged, Review, Round
from knocklab.questions.review.judging import Judge, assumed_at, parting
from knocklab.questions.review.leaks import Leaks
from knocklab.questions.review.question import Reviewing
from tests.pupils import judged_rounds, leaks_in, moves_of

NINECARD = GAMES["ninecard"]


def table(game, opponent, deal, **keys):
    return Reviewing(ReviewRequest.of(game=game, strategies=[opponent], deal=deal, **keys))


def morris(deal, moves):
    """Played on to the end, if it is not over, with the first legal move each time."""
    question = table(
        "morris", GAMES["morris"].showcase.assumed_strategy, deal, rules={"opening": 0}
    )
    human_game = question.replayed(moves)
    while legal := human_game.now.legal:
        human_game.go_on(legal[:1])
    keys = question.request.model_dump(exclude={"game", "strategies", "moves"})
    shown = knocklab.review(
        "morris", *question.request.strategies, moves=actions_text(human_game.actions), **keys
    )
    return opened(Lab(), shown.attrs["id"])


def test_the_morris_move_that_threw_an_even_game_away_is_the_worst():
    found = morris(600652872, "b4.d2.f6.d5.e4.g7.a1.c5.b2.e4-e3")
    worst = found.review.rounds[0].graded(found.game)[0]
    assert (found.review.ending, worst.made, worst.grade(found.game)) == ("lost", 9, "blunder")
    assert "The worst, “move e4-e3”, took your chance from" in found.sentence


@pytest.mark.exhaustive
def test_a_morris_move_is_not_blamed_where_every_move_loses():
    found = morris(2, "d7.g4.g1.c5.a4.d5.a1.d3.d1.c5-c4.d7-g7.a1-d1.c4-c3.g7-d3.d5-e3xe4.d3-c4")
    graded = found.review.rounds[0].graded(found.game)
    assert (graded[0].decision, graded[0].grade(found.game)) == ("place", "mistake")
    assert max(each.made for each in graded) < 9  # c5-c4


@pytest.mark.parametrize(
    ("game", "deal", "moves", "played", "better", "told"),
    [
        ("ninecard", 15, "", "stock", "knock", ("knock", "knock too late")),
        ("ninecard", 15, "", "knock", "pile", ("knock", "knock too early")),
        ("ninecard", 15, "", "pile", "stock", ("draw", "take the pile too often")),
        ("gin", 46, "", "pass", "pile", ("draw", "take the pile too seldom")),
    ],
)
def test_two_actions_part_at_one_decision(game, deal, moves, played, better, told):
    now = table(game, GAMES[game].showcase.assumed_strategy, deal).replayed(moves).now
    assert parting(now, played, better) == told


def test_in_gin_a_discard_that_passes_a_knock_up_parts_at_the_knock():
    *before, last = actions_in(moves_of("simple", "gin", "random", 1, rounds=1))
    now = table("gin", "random", 1).replayed(actions_text(before)).now
    one, other, *_ = (each for each in now.legal if "knock" not in each)
    assert parting(now, one, last) == ("knock", "knock too late")
    assert parting(now, last, one) == ("knock", "knock too early")
    assert parting(now, one, other) == ("discard", "")


@pytest.mark.exhaustive
def test_a_loss_is_not_inflated_by_picking_the_best_of_many():
    """With ten guesses an action, the leader is mostly a lucky one."""
    question = table("ninecard", "conservative", 15)
    human_game = question.replayed(moves_of("champion", "ninecard", "conservative", 15, rounds=1))
    discard = next(each for each in human_game.decisions(0) if len(each.before.legal) > 3)
    rough = Judge(assumed_at(question.table), 1, effort=20 / NINECARD.showcase.samples)
    sharp = replace(rough, effort=3).ranked(discard.before)
    cost = {row.action: row.cost.value for row in sharp}
    errors, first_errors = [], []
    for judge in (replace(rough, purpose=str(trial)) for trial in range(60)):
        if (judged := judge(discard)).better:
            truth = cost[discard.action] - cost[judged.better.action]
            [first] = (
                row
                for row in judge.ranked(discard.before, discard.action)
                if row.action == discard.action
            )
            errors.append(judged.loss.value - truth)
            first_errors.append(first.cost.value - truth)
    assert abs(np.mean(errors)) < 3 * np.std(errors) / len(errors) ** 0.5 < np.mean(first_errors)


def judged(loss, half=0.1, decision="knock", habit="knock too late", turn=5):
    choice, figure = Choice(action="x", words="x"), Figure(loss, loss - half, loss + half)
    where = {"step": 0, "made": 0, "turn": turn, "decision": decision, "habit": habit}
    return Judged(**where, played=choice, better=choice, loss=figure, worth=figure, reason="")


def test_only_a_sure_loss_is_graded():
    losses = [(0.9, 0.1), (1.5, 0.1), (4, 1), (9, 1), (9, 10), (-4, 1)]
    grades = [judged(*each).grade(NINECARD) for each in losses]
    assert grades == ["", "inaccuracy", "mistake", "blunder", "", ""]


def rounds(*losses, payoff=0):
    made = ([judged(it / 2, turn=3), judged(it / 2, turn=9)] for it in losses)
    return [Round(number=0, moves="", payoff=payoff, decisions=it) for it in made]


def test_a_leak_is_named_by_its_rounds_and_one_disaster_is_no_leak():
    steady = leaks_in(NINECARD, rounds(1, 2, 3, 2, 1, 3))
    assert steady.sentence == "You knock too late: about 2.0 points a round (± 0.9)."
    assert [steady.in_stage(it).value for it in steady.stages.values()] == [1, 1]
    assert leaks_in(NINECARD, rounds(12, 0, 0, 0, 0, 0)).sentence.startswith("No leak stands out")
    assert "Play 3 more rounds" in leaks_in(NINECARD, rounds(2, 2)).sentence


def test_the_weeks_show_progress_and_luck_is_what_par_and_play_leave():
    par = Figure(3, 2.7, 3.3)
    weeks = [
        (date(2027, 1, 13), Review(rounds=rounds(1, 0, 1, 2, 1, payoff=-4), par=par)),
        (date(2027, 1, 10), Review(rounds=rounds(5, 6, 4, 5, 5, payoff=-8), par=par)),
    ]
    leaks = Leaks(NINECARD, weeks)
    assert [(it.monday.day, it.lost.value) for it in leaks.by_week()] == [(4, 5), (11, 1)]
    assert leaks.trend.startswith("You are improving")
    assert all(it in leaks.luck for it in ("made -6.0 points", "play, -3.00 ±", "luck, -6.0"))


@pytest.mark.exhaustive
def test_the_coach_names_a_pupils_one_flaw_and_does_not_blame_the_champion():
    """tests/benchmarks/bench_coach.py tries more flaws, in both rummies."""
    hasty, champion = (
        leaks_in(NINECARD, judged_rounds(pupil, "ninecard", "conservative", count, 500))
        for pupil, count in [("champion:boldness=15", 15), ("champion:noise=1", 15)]
    )
    assert hasty.sentence.startswith("You knock too early: about")
    assert (champion.named, champion.lost.value < 0.5) == ([], True)


def test_what_the_champion_would_play_too_is_judged_but_is_no_leak():
    def judged(pupil, **rules):
        moves = moves_of(pupil, "ninecard", "conservative", 15, rounds=1, rules=rules)
        keys = {"deal": 15, "moves": moves, "rules": rules, "player": pupil}
        shown = knocklab.review("ninecard", "conservative", **keys)
        return opened(Lab(), shown.attrs["id"]).review.rounds[0]

    own = judged("champion")
    assert (len(own.decisions) > 1, own.own, own.lost.value) == (True, [], 0)
    assert judged("conservative:knock=100").lost.value > 1
    untrained = judged("champion", bonus=25)
    assert untrained.own == list(untrained.decisions)


@pytest.fixture
def games(monkeypatch):
    """Two knocks on the first turn, both blunders."""
    monkeypatch.setattr(drills, "SEARCH_SECONDS", 600)  # whatever the machine's load
    shown = knocklab.review("ninecard", "conservative", deal=15, moves="knock.knock")
    return [opened(Lab(), shown.attrs["id"])]


def test_a_missed_drill_comes_back_after_others_and_goes_with_its_game(games):
    chance, given = random.Random(1), []
    for _ in range(6):  # each time in a new Lab, as after a restart
        given.append(drill := drills.next_drill(Lab(), games, "knock", chance))
        drills.note(Lab(), games, drill, missed=len(given) == 1)
        drills.note(Lab(), games, drill, missed=False)  # with the solution known
    own = list(drills.mistakes(games))
    assert [own.index(it) if it in own else None for it in given] == [0, None, 1, None, 0, None]
    assert len(set(given)) == 5
    Lab().delete(games[0].id)
    assert Lab().documents.list(drills.KIND) == {}


@pytest.mark.parametrize(
    ("decision", "lot", "habit"),
    [
        ("knock", 1, "knock too late"),
        pytest.param("knock", 2, "knock too early", marks=pytest.mark.exhaustive),
        pytest.param("draw", 1, "take the pile too seldom", marks=pytest.mark.exhaustive),
        ("discard", 2, ""),
    ],
)
def test_a_fresh_drill_has_one_best_play_on_other_guesses_too(
    decision, lot, habit, games, monkeypatch
):
    question, seeds, advise = games[0].question, [], judging.best_adviser

    def noting(experiment, *more):
        seeds.append(experiment.seed)
        return advise(experiment, *more)

    monkeypatch.setattr(judging, "best_adviser", noting)
    now = drills.fresh(question, decision, 1, random.Random(lot)).position(question)
    best, second, *_ = Judge(assumed_at(question.table), 1, "select", drills.EFFORT).ranked(now)
    selecting = set(seeds)
    seeds.clear()
    right, wrong = (drills.judged(question, now, it.action, 1) for it in (best, second))
    assert selecting.isdisjoint(seeds)
    assert (right.better, wrong.better.action, wrong.decision) == (None, best.action, decision)
    assert (wrong.habit, wrong.loss.low > 0) == (habit, True)
