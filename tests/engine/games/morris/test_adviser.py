import random

import pytest

import knocklab
from knocklab.games.morris.board import POINTS
from knocklab.games.morris.search.adviser import Search
from knocklab.play.table.advice import state_at, think
from tests.support import experiment

COLUMNS = ["action", "mean", "low", "high", "loss", "loss_low", "loss_high", "close"]
PLACING = {"white": "a1 d1 d2 b4", "black": "d6 f4 g7 e5", "white_in_hand": 5, "black_in_hand": 5}


def test_the_quickest_win_leads_and_says_so():
    advice = knocklab.advise("morris", {"white": "b2 d7 f4", "black": "a7 d2 f6"})
    assert list(advice) == [*COLUMNS, "verdict", "reason"]
    assert advice.iloc[0].tolist()[:-1] == ["b2-e4", 1, 1, 1, 0, 0, 0, True, "win in 4"]
    losing = advice.set_index("action").loc[["f4-e5", "f4-c5"]]
    assert losing[["verdict", "loss", "close"]].to_numpy().tolist() == [["loss in 3", 2, False]] * 2


def test_following_the_advice_wins_in_the_promised_number_of_turns():
    chance, won = random.Random(4), 0
    while won < 20:
        men = chance.sample(POINTS, 6)
        position = {"white": men[:3], "black": men[3:], "turns": []}
        promise = knocklab.advise("morris", position)["verdict"][0]
        if promise.startswith("win"):
            for _ in range(2 * int(promise.split()[-1]) - 1):
                position["turns"].append(knocklab.advise("morris", position)["action"][0])
            assert knocklab.analyze("morris", position)["result"][0].startswith("White wins")
            won += 1


def test_an_evaluation_claims_no_proof():
    position = {"white": "a1 d1", "black": "b6 f2", "white_in_hand": 7, "black_in_hand": 7}
    best = knocklab.advise("morris", position, samples=2).iloc[0]
    assert (best["low"], best["high"]) == (-1, 1)
    assert best["verdict"].startswith("rated ")


@pytest.mark.parametrize("stop", [KeyboardInterrupt, None])
def test_a_long_search_stops_and_keeps_what_it_has(stop):
    search = Search(state_at(experiment("random", "random", game="morris"), PLACING), 100_000)

    def stopped():
        if (far := search.share > 0.001) and stop:
            raise stop
        return far

    try:
        think(search, stopped)
    except KeyboardInterrupt:
        assert stop
    assert search.share < 0.5
    assert len(search.judgements()) == len(knocklab.analyze("morris", PLACING)["legal"][0])


def test_a_turn_is_explained_by_the_mill_that_it_stops():
    position = {"white": "a1 d5", "black": "g7 d7", "white_in_hand": 7, "black_in_hand": 7}
    advice = knocklab.advise("morris", position, samples=2).set_index("action")
    assert advice["reason"]["b2"].startswith("it leaves them no mill at a7")
