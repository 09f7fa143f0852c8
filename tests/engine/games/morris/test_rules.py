import json
import random
from collections import Counter

import pytest
from hypothesis import given

from knocklab.games.morris.notation import analyze
from knocklab.model.errors import InputError
from knocklab.play.table.stepping import Table
from tests.engine.games.morris import plain
from tests.support import check_cases, experiment, played

# White has a mill and a loose man; so has Black.
SLIDING = {"white": "a1 d1 g4 b4 d2", "black": "c5 d5 e5 f6"}


def table(*strategies, deal=0, rotation=0, **rules):
    return Table(experiment(*strategies, game="morris", rules=rules), 0, deal, rotation)


def test_the_shared_cases(cli):
    check_cases(cli, "morris", "morris/positions.jsonl")


def test_perft_from_the_start(cli):
    ran = cli("analyze morris", stdin=json.dumps({"turns": [], "perft": 6}).encode())
    assert ran.json["perft"] == [24, 552, 12_144, 255_024, 5_140_800, 99_274_176]


@given(plain.positions)
def test_turns_equal_the_plain_rules(position):
    turns, answer = position.turns(), analyze(position.as_json() | {"perft": 2})
    assert answer["legal"] == sorted(turns)
    assert answer["perft"][1] == sum(len(then.turns()) for then in turns.values())


@pytest.mark.parametrize(("flying", "repetition"), [(True, True), (False, True), (True, False)])
def test_games_end_as_the_plain_rules_say(flying, repetition):
    endings = set()
    for deal in range(40):
        game = table("random", "random", deal=deal, flying=flying, repetition=repetition, opening=0)
        position, seen, rng = plain.START._replace(flying=flying), Counter(), random.Random(deal)
        for turn in range(201):
            seen[position, turn % 2] += 1
            turns = position.turns()
            if not turns or turn == 200 or (repetition and seen[position, turn % 2] == 3):
                break
            assert sorted(game.legal()) == sorted(turns)
            back = [name for name in sorted(turns) if seen[turns[name], 1 - turn % 2]]
            position = turns[game.play(rng.choice(back) if back and deal % 2 else None).action]
        assert game.payoffs[turn % 2] == (0 if turns else -1)
        endings.add(game.view(0).result.rpartition(" ")[2])
    assert endings >= {"left", "repetition" if repetition else "turns"}


def test_a_side_with_no_move_has_lost():
    hemmed_in = {"white": "a1 a7 g1 g7", "black": "a4 d1 d7 g4"}
    assert analyze(hemmed_in)["result"] == "Black wins: White has no move"
    assert analyze(hemmed_in | {"white": "a1 a7 g1"})["result"] is None
    assert analyze(hemmed_in | {"white": "a1 a7 g1", "flying": "off"})["legal"] == []


def test_both_colours_get_the_same_opening_and_deals_differ():
    def opening(deal, rotation):
        return table("greedy", "random", deal=deal, rotation=rotation, opening=6).view()

    assert opening(0, 0) == opening(0, 1) != opening(1, 0)
    assert opening(0, 0).turns_played == 6


@pytest.mark.parametrize("close", ["always", "avoid"])
def test_greedy_closes_or_avoids_mills_and_then_blocks(close):
    choices = Counter()
    for deal in range(10):
        game = table(*[f"greedy:close={close}"] * 2, deal=deal, opening=0)
        position = plain.START
        while game.seat is not None:
            turns, other = position.turns(), position.swapped
            liked = [t for t in turns if ("x" in t) == (close == "always")] or list(turns)
            threats = {target for origin, target in other.moves() if other.closes(origin, target)}
            blocks = [t for t in liked if t.partition("x")[0][-2:] in threats]
            choices.update(mill=len(liked) < len(turns), block=0 < len(blocks) < len(liked))
            action = game.play().action
            assert action in (blocks or liked)
            position = turns[action]
    assert min(choices["mill"], choices["block"]) > 10


def test_the_measures_add_up():
    result = played("greedy:block=off", "random", game="morris", rounds=2000)

    def first(name):
        return result.measure(name)["mean"].head(1).sum()

    assert first("wins") - first("losses") == pytest.approx(first("payoff"))
    assert first("draws") == pytest.approx(first("repeated") + first("turn_limit"))
    assert first("wins") + first("draws") + first("losses") == pytest.approx(1)
    assert 7 * (first("wins") - first("won_by_blocking")) <= first("men_taken") <= 7
    assert result.curve().query("side == 0 and turn == 9")["mean"].item() > 0


@pytest.mark.parametrize(
    ("position", "fault"),
    [
        ({}, "needs white and black"),
        (SLIDING | {"white": "a1 d4 g1"}, "'d4' is not a point"),
        (SLIDING | {"white": 7}, "white cannot be 7"),
        (SLIDING | {"white": "a1 a1 g1"}, "White has a1 twice"),
        (SLIDING | {"white": "a1 c5 g1"}, "both stand on c5"),
        (SLIDING | {"white_in_hand": 5, "black_in_hand": 5}, "only 9 men"),
        (SLIDING | {"white_in_hand": -1}, "white_in_hand cannot be -1"),
        (SLIDING | {"white_in_hand": 2}, "White places first"),
        (SLIDING | {"black": "c5 d5"}, "would have ended earlier"),
        (SLIDING | {"to_move": "red"}, "Unknown side to move"),
        (SLIDING | {"dept": 3}, "Did you mean 'depth'"),
        (SLIDING | {"depth": 9}, "from 1 to 8"),
        ({"white": "", "black": "", "white_in_hand": 8, "black_in_hand": 8}, "White has lost 1"),
        ({"turns": [], "perft": 7}, "Ask for 6 at most"),
        ({"turns": ["d2", "d2"]}, "Turn 2, d2, is not legal: d2 is occupied"),
        ({"turns": "d2 d6 d2-d3"}, "must first place"),
        ({"turns": ["resign"]}, "is not a turn"),
        (SLIDING | {"turns": "g1"}, "no man left to place"),
        (SLIDING | {"turns": "f6-f4"}, "White has no man on f6"),
        (SLIDING | {"turns": "a1-g7"}, "g7 is not next to a1"),
        (SLIDING | {"turns": "g4-g1"}, "must take a man, as in g4-g1xf6"),
        (SLIDING | {"turns": "g4-g7xf6"}, "closes no mill"),
        (SLIDING | {"turns": "g4-g1xd5"}, "d5 is in a mill"),
        (SLIDING | {"turns": "g4-g1xb4"}, "no enemy man stands on b4"),
        (SLIDING | {"black": "c5 d5 f6", "turns": "g4-g1xf6 c5-c4"}, "the game is over"),
    ],
)
def test_a_refusal_names_the_fault(position, fault):
    with pytest.raises(InputError, match=fault):
        analyze(position)
