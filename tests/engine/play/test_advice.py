import json

import numpy as np
import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.play.result import records
from knocklab.play.table.advice import advise, best_adviser, think
from knocklab.play.table.human_game import HumanGame
from knocklab.play.table.replays import parting_step, record, swing_names
from knocklab.play.table.stepping import Table, whole_state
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


def test_advice_that_is_stopped_and_resumed_ends_with_the_same_numbers():
    spec = experiment("thumb", "conservative")
    state = whole_state(Table(spec, deal=3))
    adviser = best_adviser(spec, state, 3000)
    think(adviser, lambda: adviser.share > 0)
    assert 0 < adviser.share < 1
    rough = adviser.judgements()[0]
    think(adviser)
    sharp = adviser.judgements()
    assert sharp[0].high - sharp[0].low < rough.high - rough.low
    unbroken = advise(spec, state, 3000).itertuples(index=False)
    assert [(*row[:8], row.reason) for row in sharp] == list(unbroken)


def test_a_sitting_resumes_from_the_persons_actions():
    spec = experiment("conservative", "dynamic", "aggressive", games=1)
    human_game = HumanGame(spec, 5)
    while not (now := human_game.now).game_over:
        human_game.go_on(now.legal[-1:], now.round + (not now.legal))
    again = HumanGame(spec, 5)
    again.go_on(human_game.actions, now.round)
    assert again.now.scores == now.scores
    assert max(np.sum(now.scores, axis=0)) >= 100


def test_the_biggest_swing_replays_and_parts_where_the_moves_differ():
    result = played("conservative", "conservative:knock=40", rounds=200)
    totals = result.kept.groupby("deal")["payoff"].sum()
    [deal] = swing_names(result.kept, "points", 1)
    assert abs(totals[deal]) == totals.abs().max()
    first, second = (record(result.experiment, 0, deal, rotation, 0) for rotation in (0, 1))
    assert first.payoffs[0] + second.payoffs[1] == totals[deal]
    step = parting_step([first, second])
    assert first.story[step - 1].moves == second.story[step - 1].moves
    assert "knock" in {first.story[step].moves[-1].action, second.story[step].moves[-1].action}
    assert parting_step([first, first]) is None


def test_a_game_that_cannot_guess_hidden_cards_gives_no_advice(monkeypatch):
    monkeypatch.setitem(vars(GAMES["ninecard"]), "imagine", None)
    with pytest.raises(knocklab.InputError, match="Nine Card cannot guess"):
        knocklab.advise("ninecard", knocklab.table("ninecard", "thumb", "thumb"))


def test_at_a_table_the_opponents_are_those_that_sit_there():
    table = knocklab.table("ninecard", "thumb", "random", deal=2)
    seated, named, other = (
        knocklab.advise("ninecard", table, samples=50, opponent=each)
        for each in (None, "random", "thumb")
    )
    assert (seated.equals(named), seated.equals(other)) == (True, False)


def test_the_command_answers_a_position_a_line_as_the_function_does(cli, tmp_path):
    positions = [{"hand": "AS 2S 3S 7C 7D 7H 9C TC KH", "top": "JC", "turn": 4}] * 2
    positions[1] = positions[1] | {"My_Total": 90, "their_total": -90, "rules": {"penalty": 5}}
    file = tmp_path / "positions.jsonl"
    file.write_text("\n\n".join(map(json.dumps, [*positions, {"hand": "AS"}])))
    done = cli("advise ninecard --opponent conservative --samples 60 --seed 3", file)
    assert (done.code, "Line 5: `hand` needs 9 cards" in done.err) == (2, True)
    for line, position in zip(map(json.loads, done.out.splitlines()), positions, strict=True):
        frame = knocklab.advise("ninecard", position, opponent="conservative", samples=60, seed=3)
        assert line == {**records(frame)[0], "actions": records(frame)}
        assert ("win_chance" in line) == ("their_total" in position)
