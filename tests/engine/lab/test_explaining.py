import re
from itertools import permutations
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest

import knocklab
from knocklab.analysis import shapley
from knocklab.games import GAMES
from knocklab.games.rummy.discards import CONTRAST
from knocklab.games.rummy.melds import DECK
from knocklab.model.errors import InputError
from tests.support import played


def explained(*strategies, game="ninecard", rounds=2000, costliest=0, **keys):
    return knocklab.explain(game, *strategies, rounds=rounds, costliest=costliest, **keys)


def test_shapleys_shares_of_the_glove_game():
    """One left glove and two right ones: 2/3, 1/6 and 1/6."""
    worth = {t: np.array([float("l" in t and len(t) > 1)]) for t in shapley.teams("lab")}
    shares = shapley.shares("lab", worth)
    assert [shares[each][0] for each in "lab"] == pytest.approx([2 / 3, 1 / 6, 1 / 6])


def test_a_share_is_the_mean_gain_over_all_orders_of_switching(cli):
    """The presets can be mixed by their parameters, with no hybrid."""
    changes = {"knock": "knock=35", "draw": "draw=near", "discard": "discard=best"}

    def text(names):
        return "conservative:" + ",".join(changes[name] for name in names)

    def score(names):
        return played(text(names), "conservative", rounds=2000).matchups["mean"][0]

    gains = {name: [] for name in changes}
    for order in permutations(changes):
        for index, name in enumerate(order):
            gains[name].append(score(order[: index + 1]) - score(order[:index]))
    found = cli(
        f"explain ninecard {text(changes)} conservative --rounds 2000 --costliest 0 --json"
    ).json
    assert found["mean"] == score(changes)
    assert {part["decision"]: part["mean"] for part in found["parts"]} == pytest.approx(
        {name: np.mean(each) for name, each in gains.items()}
    )
    assert all(part["low"] < part["mean"] < part["high"] for part in found["parts"])


@pytest.mark.parametrize(
    ("first", "second", "differing"),
    [
        ("conservative:knock=40", "conservative", ["knock"]),
        ("aggressive", "conservative", ["draw", "discard"]),
        ("random:discard=best", "random", ["discard"]),
        ("random:knock=25", "random", ["knock"]),
        ("conservative:draw=random,knock=40", "conservative:draw=random", ["knock"]),
        ("champion:boldness=3", "champion", ["knock"]),
        ("rule_of_thumb", "thumb", []),
        ("thumb", "thumb", []),
    ],
)
def test_a_decision_that_both_make_alike_gets_exactly_nothing(first, second, differing):
    parts = explained(first, second, rounds=600)
    figures = parts.set_index("decision")
    assert figures.index[figures.any(axis=1)].tolist() == differing
    assert parts["mean"].sum() == pytest.approx(parts.attrs["mean"], abs=1e-9)
    assert {row["decision"] for row in parts.attrs["disagreements"]} == set(differing)


def test_the_champion_draws_as_usual_after_a_knock_that_another_declined():
    def score(text):
        return played(text, "conservative", rounds=400).matchups["mean"][0]

    assert score("champion[knock]@champion") == score("champion")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("game", "strategies", "keys"),
    [
        ("ninecard", ("thumb", "conservative"), {"players": 3, "rules": {"last_turn": False}}),
        ("gin", ("simple:knock=3", "simple"), {}),
        ("dix", ("highest", "lowest"), {}),
        ("klaverjas", ("rules", "random"), {}),
        ("morris", ("greedy", "random"), {"rounds": 40}),
    ],
)
def test_every_game_splits_by_its_decisions_and_its_hands(game, strategies, keys):
    parts = explained(*strategies, game=game, **{"rounds": 600} | keys)
    found = parts.attrs
    assert tuple(parts["decision"]) == GAMES[game].decisions.names
    assert parts["mean"].sum() == pytest.approx(found["mean"], abs=1e-9)
    by_hand = pd.DataFrame(found["by_hand"])
    assert (by_hand["rounds"].sum(), len(by_hand) > 1) == (found["compared_rounds"], True)
    edge = np.average(by_hand["mean"], weights=by_hand["rounds"])
    assert sum(row["a_round"]["mean"] for row in found["disagreements"]) == pytest.approx(edge)
    assert edge == pytest.approx(found["mean"], abs=2 * (found["high"] - found["mean"]))


def test_the_edge_by_hand_is_that_of_the_same_hands_played_by_each():
    found = explained("thumb", "conservative", rounds=200).attrs
    rows = []
    for deal, seat in np.ndindex(100, 2):
        payoffs = []
        for first in ("thumb", "conservative"):
            table = knocklab.table("ninecard", first, "conservative", deal=deal, rotation=seat)
            dealt = table.view(seat).deadwood
            while table.seat is not None:
                table.play()
            payoffs.append(table.payoffs[seat])
        rows.append((dealt, payoffs[0] - payoffs[1]))
    dealt, gains = np.array(rows).T
    for band in found["by_hand"]:
        ends = list(map(int, band["hands"].split("–")))
        own = gains[(dealt >= ends[0]) & (dealt <= ends[-1])]
        assert (band["rounds"], band["mean"]) == (len(own), pytest.approx(own.mean()))


def test_the_costliest_decisions_are_judged_again_and_lead_to_their_place():
    found = explained("conservative:knock=60", "conservative", costliest=8).attrs
    assert len(found["costliest"]) == 8
    for each in found["costliest"]:
        keys = {key: value[0] for key, value in parse_qs(urlsplit(each["replay"]).query).items()}
        assert keys["id"] == found["experiment"]
        where = {key: int(keys[key]) for key in ("deal", "rotation")}
        table = knocklab.table("ninecard", "conservative:knock=60", "conservative", **where)
        for _ in range(int(keys["step"])):
            table.play()
        assert table.play() == (where["rotation"], each["action"])
        first = each["first_loss"]
        assert each["mean"] != first["mean"]
        assert each["high"] - each["low"] < (first["high"] - first["low"]) / 2
    assert found["costliest"][0]["action"] == "knock"


def test_the_command_prints_every_part(cli):
    ran = cli("explain ninecard thumb conservative --rounds 200 --costliest 1")
    for text in ("in all", "deadwood dealt", "Gain each time", "second look", "/replay?id="):
        assert text in ran.out
    assert "10 rounds or more" in cli("explain ninecard thumb conservative --rounds 2").err
    assert "from 0 to 50" in cli("explain ninecard thumb conservative --costliest 51").err


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("game", "strategies", "keys"),
    [
        ("ninecard", ("thumb", "random", "conservative"), {"rounds": 12}),
        ("ninecard", ("thumb", "random"), {"games": 2, "rules": {"target": 30}}),
        ("gin", ("simple", "simple:knock=5"), {"rounds": 6}),
        ("dix", ("highest", "lowest"), {"rounds": 4}),
        ("morris", ("greedy", "random"), {"rounds": 4}),
    ],
)
def test_decisions_are_the_moves_of_a_table(game, strategies, keys):
    found = knocklab.decisions(knocklab.match(game, *strategies, **keys))
    expected, count = [], keys.get("rounds") or keys["games"]
    for deal, rotation in np.ndindex(count // len(strategies), len(strategies)):
        where = {"deal": deal, "rotation": rotation, "whole_game": "games" in keys}
        table = knocklab.table(game, *strategies, rules=keys.get("rules"), **where)
        while True:
            moves = []
            while table.seat is not None:
                moves.append((len(table.legal()), *table.play()))
            for step, (choices, seat, action) in enumerate(moves):
                own = seat, table.strategies[seat], choices, action, table.payoffs[seat]
                expected.append((deal, rotation, table.round, step, *own))
            if table.game_over:
                break
            table.next_round()
    columns = ["deal", "rotation", "round", "step", "seat", "strategy", "choices", "action"]
    assert list(found[[*columns, "payoff"]].itertuples(index=False, name=None)) == expected


def test_the_facts_tell_a_strategys_rule_and_survive_a_file(cli, tmp_path):
    sweep = knocklab.sweep(
        "ninecard", "conservative", "thumb", "knock=20,30", rounds=4000, keep=4000
    )
    found = knocklab.decisions(sweep)
    own = found[found["side"] == 0]
    offered = own[(own["decision"] == "knock") | (own["declined"] == "knock")]
    limit = offered["matchup"].map({0: 20, 1: 30})
    assert ((offered["action"] == "knock") == (offered["deadwood"] < limit)).all()
    draws = own[own["decision"] == "draw"]
    assert ((draws["action"] == "pile") == (draws["top_melds"] == 1)).all()
    assert draws["points"].isna().all()

    one = found[found["matchup"] == 1].reset_index(drop=True)
    for name, read in [("rows.csv", pd.read_csv), ("rows.parquet", pd.read_parquet)]:
        ran = cli(f"decisions {sweep['id'][0]} --matchup 1 --json --out", tmp_path / name)
        back = read(tmp_path / name).astype(one.dtypes)
        assert ran.json["rows"] == len(one)
        pd.testing.assert_frame_equal(back, one)
    assert ".csv or .parquet" in cli(f"decisions {sweep['id'][0]} --out rows.xlsx").err


def test_decisions_refuse_rounds_that_are_not_there_or_play_otherwise(tmp_path):
    with pytest.raises(InputError, match="no kept rounds"):
        knocklab.decisions(knocklab.match("ninecard", "thumb", "random", rounds=10, keep=0))

    (file := tmp_path / "limit").write_text("20")

    @knocklab.strategy("ninecard", decides="knock")
    def from_file(view):
        return view.deadwood < int(file.read_text())

    match = knocklab.match("ninecard", "from_file", "thumb", rounds=20)
    assert set(knocklab.decisions(match)["strategy"]) == {"from_file", "thumb"}
    file.write_text("60")
    with pytest.raises(InputError, match="no longer play as they were stored"):
        knocklab.decisions(match)


@pytest.mark.parametrize(
    ("thrown", "kept", "told"),
    [
        ("8D", "KH", "keeps a pair of kings and throws a lone 8♦"),
        ("KH", "5C", "keeps 5♣ 6♣ for a run and breaks up a pair of kings"),
        ("2S", "8D", "keeps a lone 8♦ and throws the 2♠ out of a meld"),
        ("KS", "KH", "keeps the K♥ and throws the K♠"),
    ],
)
def test_a_discard_is_told_by_what_it_keeps_and_what_it_throws(thrown, kept, told):
    hand = DECK.cards("AS 2S 3S KH KS 5C 6C 8D")
    assert CONTRAST.told(hand, DECK.card(thrown), DECK.card(kept))[1].replace("\ufe0e", "") == told


def test_a_disagreement_on_the_discard_has_an_example():
    """Thumb keeps live pairs where Conservative throws its highest card."""
    found = knocklab.explain("ninecard", "thumb", "conservative", rounds=2000, costliest=0)
    most = found.attrs["disagreements"][0]
    assert (most["decision"], most["first"]) == ("discard", "another")
    assert re.fullmatch(r"keeps a pair of \w+ and throws a lone .+", most["example"])
