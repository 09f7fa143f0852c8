import random

import numpy as np
import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.model.game import Standing
from knocklab.play.table.advice import advised, best_adviser, posed, think
from knocklab.play.table.races import races_at


def real_scores(game, strategy, players):
    """What each of some rounds added to the totals."""
    for deal in range(1500):
        table = knocklab.table(game, *[strategy] * players, deal=deal)
        while table.seat is not None:
            table.play()
        yield table.scores[0]


def plain_chance(scores, totals, target):
    lots, wins = random.Random(1), 0
    for _ in range(3000):
        now = list(totals)
        while max(now) < target:
            gains = lots.sample(lots.choice(scores), len(now))
            now = [total + gain for total, gain in zip(now, gains, strict=True)]
        wins += (now[0] == max(now)) / now.count(max(now))
    return wins / 3000


@pytest.mark.parametrize(
    ("game", "strategy", "totals", "target"),
    [
        ("gin", "thumb", [80, 30], 100),
        ("ninecard", "thumb", [-40, 60, -20], 100),
        ("dix", "rules", [250, 400], 500),
    ],
)
def test_the_chance_to_win_is_that_of_plain_races(game, strategy, totals, target):
    races, scores = races_at(advised(GAMES[game], len(totals), {})), np.zeros((1, len(totals)), int)
    [chance] = races.chances(Standing(totals, target), scores)
    plain = plain_chance(list(real_scores(game, strategy, len(totals))), totals, target)
    assert chance == pytest.approx(plain, abs=0.03)
    assert abs(chance - 1 / len(totals)) > 0.15


def test_a_round_that_ends_the_game_decides_it():
    races, scores = races_at(advised(GAMES["gin"], 2, {})), np.array([[1, 0], [0, 1], [0, 0]])
    assert races.chances(Standing([99, 99], 100), scores).tolist() == [1, 0, 0.5]
    assert races.chances(Standing([7, 7], rounds_left=0), scores).tolist() == [1, 0, 0.5]
    assert races.points_a_win(Standing([900, 0], rounds_left=0)) is None


def test_in_an_open_game_a_cost_in_chance_is_about_the_loss_in_points():
    position = {"hand": "KS KC 2D 5H 7C 9S JD 4S QH", "top": "KD", "turn": 2}
    assert "win_chance" not in knocklab.advise("ninecard", position | {"my_total": 90}, samples=2)
    position |= {"my_total": 0, "their_total": 0}
    think(adviser := best_adviser(*posed(GAMES["ninecard"], position, 2, {}), 1000))
    worst = adviser.judgements()[-1]
    assert worst.cost.value == pytest.approx(worst.loss, rel=0.1)
    assert worst.win_loss.value == pytest.approx(worst.loss / 200, rel=0.2)  # the gambler's ruin


@pytest.mark.parametrize("game", ["gin", "dix", "klaverjas"])
def test_each_seat_of_a_whole_game_is_advised_on_its_own_chance(game):
    table = knocklab.table(game, *[GAMES[game].showcase.sound_strategy] * 2, whole_game=True)
    while not table.scores or abs(table.scores[0][0] - table.scores[0][1]) < 20:
        table.play()
    table.next_round()
    chances = {}
    while len(chances) < 2:
        chances[table.seat % 2] = knocklab.advise(game, table, samples=200)["win_chance"][0]
        table.play()
    assert chances[np.argmax(table.scores[0])] > chances[np.argmin(table.scores[0])]
