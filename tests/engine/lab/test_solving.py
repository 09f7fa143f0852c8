import json
import re

import numpy as np
import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.lab import asking
from knocklab.model.request import SolveRequest
from knocklab.play.probes.noted_play import ScoutedOnce
from knocklab.play.progress import Progress
from knocklab.questions.kinds import opened
from knocklab.questions.scouting import NEVER, scouted, scouted_rounds
from knocklab.questions.solving.question import Solving
from knocklab.solver.stopping import gains_under, stops_of
from knocklab.solver.strategy import GROUPS, TURNS, solved_text
from knocklab.solver.terms import LEVELS
from tests.support import experiment, played, playing_threads, wait_until


def mean(*strategies, **keys):
    return played(*strategies, **keys).matchups["mean"][0]


@pytest.mark.parametrize(
    ("game", "base", "keys"),
    [
        ("ninecard", "conservative", {}),
        ("ninecard", "thumb", {"players": 4, "rules": {"penalty": 10, "last_turn": False}}),
        ("ninecard", "rule_of_thumb", {"rules": {"limit": 30, "bonus": 20, "aces": "both"}}),
        ("gin", "simple", {"rules": {"oklahoma": True}}),
    ],
)
def test_the_notes_give_exactly_what_a_policy_scores_in_a_match(game, base, keys):
    """The play loop is the twin: it plays the policy for real, and knows of no notes."""
    knock = GAMES[game].knock
    limits = np.array([30, 9, 6, 3, 7, 2, 8, 4, 2, 5, 3, 9])[: 4 * knock.hands, None]
    policy = np.array([0 * limits + [[0] * 50], limits - np.arange(50) // 17])
    policy[0, 0] = 2
    keys = {"game": game, "rounds": 4000, **keys}
    never = experiment(solved_text(NEVER, base), base, **keys)
    rounds = scouted_rounds(never, "knock", knock.situation, 2, Progress())
    foretold = gains_under(rounds, stops_of(policy, LEVELS)).payoff
    assert foretold == pytest.approx(mean(solved_text(policy, base), base, **keys), abs=1e-9)


@pytest.fixture
def passes(monkeypatch):
    """One entry each time that a pass fills its notebook or ends."""
    calls, advance = [], ScoutedOnce.advance
    monkeypatch.setattr(ScoutedOnce, "advance", lambda it: (calls.append(it.deals), advance(it)))
    return calls


def assert_scouted_as_seat_by_seat(lab, match):
    situation = GAMES[match.game].knock.situation
    plain = scouted_rounds(match, "knock", situation, 1, Progress())
    np.testing.assert_equal(vars(scouted(lab, match, Progress())), vars(plain))


@pytest.mark.parametrize(
    ("game", "base", "keys"),
    [
        ("ninecard", "conservative", {}),
        ("ninecard", "random", {"players": 3}),  # draws lots, and gets past the last noted turn
        ("ninecard", "thumb", {"players": 5, "rules": {"penalty": 10, "last_turn": False}}),
        ("ninecard", "rule_of_thumb", {"players": 4, "rules": {"limit": 30, "bonus": 20}}),
        ("gin", "simple", {}),
        ("gin", "thumb", {"rules": {"oklahoma": True}}),
    ],
)
def test_one_pass_notes_what_scouting_seat_by_seat_does(lab, passes, game, base, keys):
    random = np.random.default_rng(1)
    for most in (0, 10, 40):
        limits = random.integers(0, most + 1, (GROUPS * GAMES[game].knock.hands, TURNS))
        policy = np.array([limits // 4, limits])
        sides = (solved_text(each, base) for each in (NEVER, policy))
        match = experiment(*sides, game=game, rounds=3000, seed=most, **keys)
        assert_scouted_as_seat_by_seat(lab, match)
        assert passes
        passes.clear()


def test_a_pass_goes_on_when_its_notebook_is_full(lab, passes, monkeypatch):
    monkeypatch.setattr("knocklab.play.probes.noted_play.PIECES", 1)
    never = solved_text(NEVER, "conservative")
    assert_scouted_as_seat_by_seat(lab, experiment(never, never, rounds=20_000))
    assert len(passes) > 1


@pytest.mark.parametrize("opponent", ["thumb", "solved@dynamic"])
def test_opponents_who_may_play_other_cards_get_no_pass(lab, passes, opponent):
    scouted(lab, experiment(solved_text(NEVER, "thumb"), opponent, rounds=100), Progress())
    assert not passes


def test_a_base_in_python_gets_no_pass(lab, passes):
    @knocklab.strategy("ninecard", decides="draw")
    def mine(view):
        return

    never = solved_text(NEVER, "mine")
    scouted(lab, experiment(never, never, rounds=100), Progress())
    assert not passes


def test_solved_with_one_limit_is_the_preset():
    text = "solved:shift=4,took0=20,took1=20,took2=20,took3=20"
    assert mean(text, "dynamic", rounds=4000) == mean("conservative", "dynamic", rounds=4000)


def test_the_best_reply_to_conservative(cli, lab):
    found = cli("solve ninecard conservative --against conservative --json").json
    assert found["low"] > 0.95
    again = cli("match ninecard", found["strategy"], "conservative", "--rounds", 500_000, "--json")
    assert again.json["id"] == found["experiment"]
    assert again.json["matchups"][0]["mean"] == found["mean"]

    none, one, *_ = np.array(found["limits"])
    assert (np.diff(none) <= 0).all()
    assert (one[:12] < none[:12] - 5).all()
    assert found["known_turns"][0][0] == 1 < found["known_turns"][2][0]
    cost = found["mean"] - mean(found["card"]["strategy"], "conservative", rounds=500_000)
    assert found["card"]["cost"]["mean"] == pytest.approx(cost)
    assert cost < 0.05
    assert opened(lab, found["id"]).solution.strategy == found["strategy"]


def test_no_score_comes_from_the_deals_that_were_fitted():
    """With few rounds the fit flatters itself, and honest intervals still cover the truth."""
    errors = []
    for seed in range(8):
        row = knocklab.solve("ninecard", "thumb", against="thumb", rounds=1000, seed=seed).iloc[0]
        truth = mean(row["strategy"], "thumb", rounds=30_000, seed=99)
        errors.append((row["mean"] - truth) / (row["high"] - row["mean"]))
    assert abs(np.mean(errors)) < 0.55


def test_the_equilibrium_holds_against_schedules(cli):
    found = cli("solve ninecard conservative --equilibrium --json").json
    assert found["settled"]
    assert found["exploitability"]["high"] < 0.03
    assert found["exploitability"]["mean"] == mean(
        found["reply"], found["strategy"], rounds=500_000
    )
    # The equilibrium among schedules alone.
    rival = "dynamic:clock=own,schedule=39/33/30/28/26/23/21/19/17/15"
    assert mean(rival, found["strategy"], rounds=200_000) < 0


def test_it_says_so_when_the_replies_do_not_settle(cli):
    ran = cli("solve ninecard conservative --equilibrium --rounds 1000")
    assert "did not settle in 10 steps" in ran.out
    assert "The claim covers" in ran.out


def test_in_gin_it_waits_with_one_loose_card_and_knocks_early_with_a_loose_ace_two_three(lab):
    found = knocklab.solve("gin", "simple", against="simple")
    assert found["gain_low"][0] > 3.7
    assert min(found.attrs["limits"][0][:6] + found.attrs["limits"][1][:3]) >= 6
    assert not any(map(any, found.attrs["floors"]))
    assert len(found.attrs["limits"]) == len(found.attrs["single_limits"]) == 4
    card = opened(lab, found["id"][0]).card
    assert card.waiting == ["With one loose card, always wait for gin."]
    # Three loose cards count 4 at the least, and two count 2.
    for table, least in zip(card.tables.values(), (4, 2), strict=True):
        cells = {cell.rstrip("*") for cell in table.iloc[:, 1:].to_numpy().flat} - {"–"}
        assert "gin" in cells
        assert min(int(cell.split("–")[-1]) for cell in cells - {"gin"}) >= least


def test_the_card_keeps_to_oklahomas_limit(cli):
    line = "solve gin simple --against simple --rounds 20000"
    assert "upcard" not in cli(line).out
    assert "never knock with more than the first upcard's" in cli(line, "--rule", "oklahoma=on").out


@pytest.mark.parametrize(("game", "base"), [("ninecard", "conservative"), ("gin", "simple")])
def test_the_cards_example_follows_the_card_and_its_score_is_the_cards_own(lab, game, base):
    frame = knocklab.solve(game, base, against=base, rounds=20_000)
    found = opened(lab, frame["id"][0])
    cards, deadwood, said = re.search(
        r"loose cards are (.*): deadwood (\d+)\. The card says (?:\d+–)?(\d+), so you knock",
        found.card.example,
    ).groups()
    hand = cards.replace(" and ", ", ").split(", ")
    assert knocklab.analyze(game, {"hand": hand})["deadwood"][0] == int(deadwood) <= int(said)
    by_card = mean(frame.attrs["card"]["strategy"], base, game=game, rounds=20_000)
    assert float(re.search(r"this card wins ([\d.]+)", found.sentence)[1]) == pytest.approx(
        by_card, abs=0.05
    )


def test_threads_change_nothing_and_five_players_get_their_own_card(tmp_path):
    one, two = (
        knocklab.solve(
            "ninecard", "thumb", against="dynamic", players=5, rounds=20_000, threads=n, db=path
        ).attrs
        for n, path in [(1, tmp_path / "one"), (2, tmp_path / "two")]
    )
    assert json.dumps(one) == json.dumps(two)
    assert one["gain"]["low"] > 0
    assert "everybody" in one["card"]["turn_heading"]


def test_an_opponent_in_python_sees_the_knock_in_its_history():
    @knocklab.strategy("ninecard", decides="draw")
    def reader(view):
        assert (view.knocker is not None) == any(move.action == "knock" for move in view.history)
        return

    def solved(opponent):
        return knocklab.solve("ninecard", "thumb", against=opponent, rounds=1000)["strategy"][0]

    assert solved("reader") == solved("conservative")


def test_cancel_stores_no_solution(lab):
    request = SolveRequest(
        game="ninecard", strategy="marathoner", equilibrium=True, rounds=5_000_000
    )
    solving = Solving(request)
    job = asking.start(lab, solving)
    wait_until(lambda: lab.find(solving.id) and playing_threads())
    job.cancel()
    assert (job.result().status, job.result().has_figures) == ("interrupted", False)
    assert lab.entry(solving.id).body == "{}"
    wait_until(lambda: not playing_threads())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dix rules --equilibrium", "Dix has no knock to solve"),
        ("ninecard thumb", "Ask for one of the two"),
        ("ninecard thumb --equilibrium --against thumb", "Ask for one of the two"),
        ("ninecard thumb --against thum", "Did you mean 'thumb'"),
        ("ninecard thumb --equilibrium --players 6", "takes 2 to 5"),
        ("ninecard thumb --equilibrium --rounds 1e9", "from 1,000 to 5,000,000 rounds"),
        ("ninecard thumb --equilibrium --rounds 1000 --rule knocking=off", "no knock to solve"),
    ],
)
def test_refusals(cli, db, line, message):
    ran = cli(f"solve {line}")
    assert (ran.code, message in ran.err, db.exists()) == (2, True, False), ran.err
