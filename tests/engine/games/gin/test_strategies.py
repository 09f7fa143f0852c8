import numpy as np
import pytest

import knocklab
from knocklab.games.gin import GAME, claims, rules
from knocklab.games.gin.positions import read_position
from knocklab.games.gin.strategies.champion import beliefs, network, stakes, strategy, training
from knocklab.games.rummy.melds import DECK
from knocklab.games.rummy.stock import unseen_by
from knocklab.kernel.records import DEFER, NOBODY
from knocklab.kit.cards import members
from knocklab.model.parameters import packed
from tests.contract.harness import stepped
from tests.engine.games.gin import open_spiel
from tests.engine.games.ninecard.plain import deadwood, melds
from tests.engine.games.rummy.test_advice import imagined
from tests.support import experiment, played


def set_up(player, **position):
    simulation, _ = next(stepped(experiment(player, player, game="gin"), 1))
    read_position(position, simulation.table["state"])
    return simulation


def move(player, **position):
    simulation = set_up(player, **position)
    simulation.advance(DEFER)
    return GAME.history(simulation.table)[-1].action


def games_won(*strategies, **keys):
    return played(*strategies, game="gin", threads=1, **keys).matchups.iloc[0]


def read(view):
    tables = network.new_tables(network.trained())[0]
    strategy.look(view, packed(strategy.LEANINGS, {})[0], tables)
    return tables


EIGHT = "AS 2S 3S 4S 7C 7D 7H AD 2H 5C KH"  # its deadwood, once the king is gone
PAIR = "AS 2S 3S 7C 7D 7H 4D 8S KC KD 5H"


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        ({"hand": EIGHT, "turn": 8}, "knock"),
        ({"hand": EIGHT, "turn": 9}, "KH"),
        ({"hand": "AS 2S 3S 4S 7C 7D 7H 9C 9D 9H KH", "turn": 20}, "knock"),
        ({"hand": PAIR, "turn": 3}, "8S"),
        ({"hand": PAIR, "turn": 5, "seen": "KH KS"}, "KC"),
        ({"hand": PAIR[:-3], "turn": 3, "top": "KH"}, "pile"),
        ({"hand": PAIR[:-3], "turn": 3, "top": "AH"}, "stock"),
        ({"hand": PAIR[:-3], "turn": 1, "top": "AH"}, "pass"),
    ],
)
def test_thumb_plays_as_its_page_says(position, expected):
    assert move("thumb", **position) == expected


def test_the_champion_plays_for_the_game():
    """A point from the target any win will do, and holding out for gin is a mistake."""
    minding, blind = (
        games_won(player, "simple", games=2000, rules={"target": 1})
        for player in ("champion", "champion:score=off")
    )
    assert minding["game_win_rate_low"] > blind["game_win_rate_high"]
    assert minding["mean"] < blind["mean"]


def test_the_champion_reads_what_was_taken_and_what_was_refused():
    def wanted(card, **clue):
        state = set_up("simple", hand=PAIR, top="2D", seen="QD JH TS", turn=6, **clue).table[
            "state"
        ]
        pasts = imagined(experiment("simple", "simple", game="gin"), state, 100)
        chances = [read(rules.observe(each, 0))["beliefs"]["chances"].copy() for each in pasts]
        return np.mean(chances, axis=0)[DECK.card(card), beliefs.WANTED]

    assert wanted("8S", discarded="8H 9S") < wanted("8S") < wanted("8S", taken="8H") / 2


def test_the_champions_beliefs_are_calibrated():
    chances, held = [], []
    for simulation, seat in stepped(experiment("thumb", "simple", game="gin", seed=5), 40):
        if seat != NOBODY:
            state = simulation.table["state"].copy()
            cards = members(unseen_by(view := rules.observe(state, seat)))
            chances += read(view)["beliefs"]["chances"][cards, :2].sum(axis=1).tolist()
            held += [int(state["hands"][1 - seat]) >> card & 1 for card in cards]
    chances, held = np.array(chances), np.array(held)
    for low, high in [(0, 0.15), (0.15, 0.3), (0.3, 0.5), (0.5, 2)]:
        chosen = (low <= chances) & (chances < high)
        assert chances[chosen].mean() == pytest.approx(held[chosen].mean(), abs=0.05)


def test_the_compiled_layers_equal_plain_matrix_products():
    tables = network.new_tables(network.trained())[0]
    tables["inputs"] = signal = np.random.default_rng(1).uniform(0, 10, len(tables["inputs"]))
    network.think(tables)
    for name in ("first", "second", "last"):
        layer = tables["learned"][name]
        signal = np.maximum(signal, 0) @ layer[:-1] + layer[-1]
    assert tables["worths"] == pytest.approx(signal, rel=1e-3, abs=1e-2)


def test_the_race_to_the_target_equals_one_that_is_known():
    """Every round is worth 50, so the game is a best of three."""
    wins, losses, chances = np.zeros(101), np.zeros(101), np.zeros((101, 101), np.float32)
    wins[50], losses[50] = 0.6, 0.4
    stakes.solve_race(wins, losses, chances)
    assert chances[[100, 50, 1], [100, 100, 50]] == pytest.approx([0.648, 0.84, 0.6])


def test_the_champion_beats_the_baselines_and_the_rule_of_thumb():
    assert games_won("champion", "simple", games=600)["game_win_rate_low"] > 0.75
    assert games_won("champion", "simple:knock=0", games=200)["game_win_rate_low"] > 0.69
    assert games_won("champion", "thumb", games=200)["game_win_rate_low"] > 0.6
    assert games_won("thumb", "simple", games=2000)["game_win_rate_low"] > 0.7


@pytest.mark.exhaustive
def test_training_learns_from_nothing(monkeypatch):
    monkeypatch.setattr(training, "GAMES_A_STEP", 25)
    monkeypatch.setattr(training, "BATCHES_A_STEP", 40)
    monkeypatch.setattr(training, "WARM_UP", 0)
    won = list(training.train(np.zeros(1, network.LEARNED), 24, np.random.default_rng(0)))
    assert won[0] < 0.05 < 0.15 < np.mean(won[-4:])


def breaks(saying, view, legal, action):
    """Whether one move goes against a saying, by the plain rules."""
    hand = set(view.hand)
    if saying == claims.AT_ONCE:
        return any(each.startswith("knock") for each in legal) and not action.startswith("knock")
    if saying == claims.FOR_GIN:
        return action.startswith("knock") and min(deadwood(hand - {it}) for it in hand) > 0
    if saying == claims.UPCARD:
        return action == "pile" and not any(view.top in it for it in melds(hand | {view.top}))
    left = {card: deadwood(hand - {card}) for card in hand if card in legal}
    return action in left and left[action] > min(left.values())


@pytest.mark.parametrize("claim", GAME.study.claims, ids=lambda claim: claim.key)
def test_a_sayings_follower_keeps_to_it_and_its_twin_does_not(claim):
    saying, pair = claims.TRIALS[claim.key][0], GAME.study.runs[claim.key]["strategies"]
    broken = [0, 0]
    for deal in range(12):
        table = knocklab.table("gin", *pair, deal=deal)
        while (seat := table.seat) is not None:
            view, legal = table.view(), table.legal()
            broken[seat] += breaks(saying, view, legal, table.play().action)
    assert broken[0] == 0 < broken[1]


@pytest.mark.parametrize(("key", "verdict"), [("knock-at-once", "does not hold"), ("gin", "holds")])
def test_a_saying_is_judged_by_the_games_that_its_follower_wins(key, verdict):
    [claim] = (each for each in GAME.study.claims if each.key == key)
    result = played(*GAME.study.runs[key]["strategies"], game="gin", games=600)
    figure = claim.ours(result)
    # Each point goes to one player's total, so who has more of them has won the game.
    assert figure.value == pytest.approx(100 * (result.kept["payoff"] > 0).mean())
    assert claim.verdict(figure) == verdict


def test_the_champion_plays_legally_and_wins_in_open_spiels_engine():
    games = [open_spiel.Game("champion", seed % 2, seed) for seed in range(20)]
    assert sum(game.play() for game in games) > 12
