import numpy as np
import pytest

import knocklab
from engine.lab.replays import parting_step, record, swing_names
from engine.play.advice import advise
from engine.play.sitting import Sitting
from engine.play.table import Table, whole_state
from tests.support import experiment, played


def test_clear_positions():
    made = {"hand": "AS 2S 3S 7C 7D 7H 9C TC JC", "top": "KD", "turn": "3"}
    advice = knocklab.advise("ninecard", made)
    assert (advice["action"][0], advice["close"].tolist()) == ("knock", [True, False, False])
    completes = {"hand": "KS KC 2D 5H 7C 9S JD 4S QH", "top": "KD", "turn": "2"}
    assert knocklab.advise("ninecard", completes)["action"].tolist() == ["pile", "stock", "knock"]


def test_cards_that_differ_only_in_suit_are_too_close_to_call():
    advice = knocklab.advise("ninecard", {"hand": "AS 2S 3S 4S 5S 6S 7S 8S KC KD", "turn": "1"})
    assert set(advice[advice["close"]]["action"]) == {"KC", "KD"}


@pytest.mark.parametrize("moves", [0, 2, 10])
def test_advice_predicts_what_then_happens(moves):
    errors = []
    for seed in range(300):  # with one seed, every position would meet the same guesses
        spec = experiment("conservative", "conservative", seed=seed)
        table = Table(spec, deal=1000)
        while table.seat is not None and len(table.moves) < moves:
            table.play()
        if (seat := table.seat) is not None:
            expected = advise(spec, whole_state(table), 20).set_index("action")["mean"][
                table.play().action
            ]
            while table.seat is not None:
                table.play()
            errors.append(table.payoffs[seat] - expected)
    assert abs(np.mean(errors)) < 3 * np.std(errors) / np.sqrt(len(errors))


def test_a_sitting_resumes_from_the_persons_actions():
    spec = experiment("conservative", "dynamic", "aggressive", games=1)
    sitting = Sitting.resumed(spec, 5, [], 0)
    while not sitting.table.game_over:
        if sitting.table.seat is None:
            sitting.next_round()
        else:
            sitting.play(sitting.table.legal()[-1])
    again = Sitting.resumed(spec, 5, sitting.actions, sitting.table.round)
    assert again.payoffs == sitting.payoffs
    assert max(np.sum(sitting.payoffs, axis=0)) >= 100


def test_the_biggest_swing_replays_and_parts_where_the_moves_differ():
    result = played("conservative", "conservative:knock=40", rounds=200)
    totals = result.kept.groupby("deal")["payoff"].sum()
    [deal] = swing_names(result.kept, "points", 1)
    assert abs(totals[deal]) == totals.abs().max()
    first, second = (record(result.experiment, 0, deal, rotation, 0) for rotation in (0, 1))
    assert first[-1].payoffs[0] + second[-1].payoffs[1] == totals[deal]
    step = parting_step([first, second])
    assert first[step - 1].moves == second[step - 1].moves
    assert "knock" in {first[step].moves[-1].action, second[step].moves[-1].action}
    assert parting_step([first, first]) is None
