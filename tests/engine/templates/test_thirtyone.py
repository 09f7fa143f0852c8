"""Thirty-One: its rules against a plain twin, and all that Knocklab makes of a higher hand."""

import ast
import re
import sys
from collections import Counter

import numpy as np
import pytest

import knocklab
from knocklab.exchange.decisions import decisions_of
from knocklab.exploring.decisions import Decisions
from knocklab.games import GAMES, PLUGINS, load_game
from knocklab.games.templates import TEMPLATES
from knocklab.kernel.records import STREAM
from knocklab.kit import Deck
from knocklab.model.text import read_side
from knocklab.play.passes import passes_of
from knocklab.play.probes.previews import Preview
from knocklab.play.table.stepping import whole_state
from tests.dashboard.test_pages import text, visit
from tests.engine.templates.plain_thirtyone import Round, worth
from tests.support import ROOT, experiment, played, template

FOLDER, NAME, DECK = TEMPLATES / "thirtyone", "thirtyone", Deck()
TRIPLES = {"three_of_a_kind": True}
RUMMY_WORDS = re.compile(r"deadwood|\bgin\b|at most|or less|loose|knock under", re.IGNORECASE)


@pytest.fixture(autouse=True)
def game():
    return load_game(FOLDER)


def twin_of(table, triples=False):
    views = [table.view(seat) for seat in range(len(table.strategies))]
    return Round([view.hand for view in views], *views[0].top, triples)


def in_step(table, twin, choose=lambda twin: None):
    """Yields each action with the twin as it was before it. Both must agree throughout."""
    while (seat := table.seat) is not None:
        assert (seat, set(table.legal())) == (twin.seat, twin.legal())
        action = table.play(choose(twin)).action
        yield action
        twin.play(action, *set(table.view(seat).hand) - set(twin.hands[seat]))
        view = table.view(seat)
        assert (set(view.hand), set(view.pile)) == (set(twin.hands[seat]), set(twin.pile))
        assert view.stock_left == len(twin.stock)
    assert (twin.seat, table.payoffs) == (None, twin.payoffs())


def deal_with(is_wanted, players=2, **keys):
    tables = (knocklab.table(NAME, *["greedy"] * players, deal=n, **keys) for n in range(5000))
    return next(n for n, table in enumerate(tables) if is_wanted(table))


@pytest.mark.parametrize("triples", [False, True])
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_every_move_is_the_twins(players, triples):
    knocks = [17, 22, 27, 30, 31]
    endings, rules = Counter(), {"three_of_a_kind": triples}
    for deal in range(60):
        own = [knocks[(deal + seat * (deal % 2)) % 5] for seat in range(players)]
        sides = ["random" if deal % 4 == 3 else f"greedy:knock={each}" for each in own]
        twin = twin_of(table := knocklab.table(NAME, *sides, deal=deal, rules=rules), triples)
        for action in in_step(table, twin):
            assert sides[0] == "random" or action in twin.greedy(own[twin.seat])
        endings[twin.ending] += 1
    assert min(endings["31"], endings["knock"]) > 0


@pytest.mark.parametrize(("draw", "ending"), [("stock", "stock"), ("pile", "200 turns")])
def test_a_round_runs_out(draw, ending):
    def worst(twin):
        hand = twin.hands[twin.seat]
        return (
            draw
            if len(hand) == 3
            else min(sorted(twin.legal()), key=lambda c: worth({*hand} - {c}))
        )

    twin = twin_of(table := knocklab.table(NAME, "random", "random", "random"))
    assert len(list(in_step(table, twin, worst))) == (2 * 42 if draw == "stock" else 400)
    assert twin.ending == ending


@pytest.mark.parametrize(
    ("hands", "knocker", "triples", "payoffs"),
    [
        ("AS KS QS, 2C 3D 4H, KH QH JH", None, False, (2, -1, -1)),
        ("AS KS QS, 2C 3D 4H, AH QH JH", None, False, (1, -2, 1)),
        ("AS KS QS, 2C 3D 4H, KH QH JH", 1, False, (2, -1, -1)),  # a 31 comes before the knock
        ("9S KS QS, 2C 3D 4H, KH QH JH", 0, False, (1, -2, 1)),
        ("9S KS QS, 2C 3D 4H, 2D 3H 4C", 0, False, (2, -1, -1)),
        ("9S KS QS, 2C 3D 4H, KH QH JH", 1, False, (2, -4, 2)),
        ("9S KS QS, 2C 3D 4H, 2D 3H 4C", 1, False, (1, 1, -2)),
        ("9S KS QS, 2C 3D 4H, 2D 3H 4C", None, False, (2, -1, -1)),
        ("9S KS QS, 9H KH QH", None, False, (0, 0)),
        ("2S 2H 2D, KH QH JH", 1, False, (-1, 1)),
        ("2S 2H 2D, KH QH JH", 1, True, (2, -2)),
        ("2S 2H 2D, 7S 7H 7D", 1, True, (-1, 1)),
        ("2S 2H 2D, AH QH JH", 0, True, (-1, 1)),
    ],
)
def test_who_loses_a_life(game, hands, knocker, triples, payoffs):
    sides, rules = ["greedy"] * len(payoffs), {"three_of_a_kind": triples}
    state = whole_state(knocklab.table(NAME, *sides, rules=rules))
    state["hands"][: len(sides)] = list(map(DECK.cards, hands.split(",")))
    state["seen"]["knocker"] = -1 if knocker is None else knocker
    assert tuple(game.rules.payoff(state, seat) for seat in range(len(sides))) == payoffs


def test_three_of_a_kind_is_30_or_more_but_not_31():
    deal = deal_with(lambda it: len({rank for rank, _ in it.view(0).hand}) == 1)

    def first_move(side):
        table = knocklab.table(NAME, side, "greedy", deal=deal, rules=TRIPLES)
        assert (table.view().hand_value, table.view().has_triple) == (30, 1)
        return table.play().action

    assert first_move("greedy:knock=30") == first_move("solved:took0=30") == "knock"
    assert first_move("greedy:knock=31") == first_move("solved:took0=31") == "stock"


def test_a_round_that_is_over_at_the_deal(cli):
    deal = deal_with(lambda table: table.seat is None)
    twin = twin_of(table := knocklab.table(NAME, "greedy", "random", deal=deal))
    assert (twin.ending, table.payoffs) == ("dealt 31", twin.payoffs())
    assert table.scores == (twin.payoffs(),)
    with pytest.raises(knocklab.InputError, match="nothing to advise"):
        knocklab.advise(NAME, table)

    keys = {"rounds": 2 * deal + 2}
    match = knocklab.match(NAME, "greedy", "random", keep=keys["rounds"], **keys)
    assert knocklab.rounds(match).query(f"deal == {deal}")["turns"].tolist() == [0, 0]
    assert set(knocklab.decisions(match)["deal"]) == set(range(deal))
    hands = cli(f"explain {NAME} greedy random --rounds {keys['rounds']} --json").json["by_hand"]
    assert sum(each["rounds"] for each in hands) == keys["rounds"]
    for page in ("play", "replay"):
        assert not visit(page, game=NAME, s=["greedy", "greedy"], deal=deal).error
    reviewed = cli(f"review {NAME} greedy --deal {deal}")
    assert (reviewed.code, "is finished yet" in reviewed.out) == (0, False)


@pytest.mark.parametrize(("players", "rules"), [(2, {}), (3, TRIPLES), (5, {})])
def test_one_pass_gives_each_cell_of_the_heatmap(players, rules):
    keys = {"game": NAME, "players": players, "rules": rules, "rounds": 3000}
    axes = {"x": "knock=0,21,30,31", "y": "knock=18,26,31"}
    assert list(map(len, passes_of(experiment("greedy", "greedy", **axes, **keys)))) == [12]
    cells = played("greedy", "greedy", **axes, **keys).matchups
    for x, y, mean in cells[["x", "y", "mean"]].itertuples(index=False):
        alone = played(f"greedy:knock={x}", f"greedy:knock={y}", **keys).matchups
        assert mean == alone["mean"][0]


def test_a_formula_plays_as_greedy_does():
    own = knocklab.formula(
        NAME,
        knock="hand_value >= 25",
        draw="value_with_top > hand_value",
        discard="100 * value_after - points",
    )
    for deal in range(30):
        twin = twin_of(table := knocklab.table(NAME, own, own, deal=deal, rules=TRIPLES), True)
        assert all(action in twin.greedy(25) for action in in_step(table, twin))


def test_a_formulas_chart_says_yes_to_the_high_hands(game):
    text = knocklab.formula(NAME, knock="hand_value >= 18 + own_turn + 3 * opponent_takes")
    preview = Preview(game, read_side(game, text))
    chart, cases = preview.chart(preview.questions[0])
    assert chart.titles == ("Own turn", "Hand value")
    assert {"hand_value", "own_turn"} <= chart.varied
    for takes, says_yes in enumerate(cases.values()):
        wanted = np.array(chart.y)[:, None] >= 18 + np.array(chart.x) + 3 * takes
        np.testing.assert_array_equal(says_yes, wanted)
    assert takes == 2


def test_solved_knocks_within_its_limits_in_the_games_own_numbers():
    side = "solved:took0=19/19/24,took1=26,took2=27,took3=27,wait0=29,shift=1"
    rows = knocklab.decisions(knocklab.match(NAME, side, "greedy:knock=31", rounds=2000))
    rows = rows[(rows["side"] == 0) & (rows["decision"].eq("knock") | rows["declined"].eq("knock"))]
    value, takes = rows["hand_value"], rows["opponent_takes"]
    limit = np.select([takes > 1, takes == 1, rows["turn"] > 2], [28, 27, 25], 20)
    wanted = (value >= limit) & ((takes > 0) | (value < 29))
    assert wanted.any()
    assert rows["action"].eq("knock").equals(wanted)


def test_the_solved_knock_beats_greedys_and_its_card_counts_upwards(cli):
    line = f"solve {NAME} greedy --against greedy:knock=26 --rounds 60000"
    found, said = cli(f"{line} --json").json, cli(line).out
    fresh = {"rounds": 200_000, "seed": 77}
    assert knocklab.match(NAME, found["card"]["strategy"], "greedy:knock=26", **fresh)["low"][0] > 0
    first, fifth = (found["limits"][0][turn] for turn in (0, 8))
    assert 15 < first < fifth  # the others' hands grow, so a knock needs more
    assert found["card"]["bands"][0][0][1] == 31
    assert "Knock if your hand value is this or more." in said
    assert "players who knock with 26 or more" in said
    held, limit = re.search(r"value is (\d+)\. The card says (\d+), so you knock", said).groups()
    assert int(held) >= int(limit)

    page = text(visit("knock", solving=found["id"]))
    assert "this or more" in page
    assert not RUMMY_WORDS.search(said + page + cli(f"strategies {NAME}").out)
    drawn = knocklab.figure(found["id"], "gains_0")
    gains = dict(zip(drawn.data[0].y, (row[0] for row in drawn.data[0].z), strict=True))
    assert gains[11] < 0 < gains[25]

    del GAMES[NAME], PLUGINS[NAME]
    assert said.split("\n\n")[:5] == cli(f"show {found['id']}").out.split("\n\n")[:5]
    assert "this or more" in text(visit("knock", solving=found["id"]))


def test_explore_looks_at_the_knock_by_turn_and_hand_value(lab):
    result = lab.run(experiment("greedy", "random", game=NAME, rounds=200))
    source = decisions_of(lab, result, 0), (result.id, 0), result.experiment.matchup(0)
    knocks = Decisions(*source, lab.names(NAME), "greedy", "knock")
    assert knocks.usual_axes == ["own_turn", "hand_value"]


def test_a_best_reply_tries_the_solved_knock(cli):
    found = cli(f"tune {NAME} --against greedy:knock=26 --rounds 30000 --trials 5 --json").json
    assert found["strategy"].startswith("solved:took0=")


def test_without_knock_py_it_says_what_to_declare(cli, tmp_path):
    (folder := template(tmp_path, "scat", NAME)).joinpath("knock.py").unlink()
    mend = "To solve the knock, declare KNOCK in knock.py."
    assert mend in cli("solve scat greedy --equilibrium --plugin", folder).err
    assert mend in text(visit("knock", game="scat")).replace("\\", "")


@pytest.mark.parametrize(
    ("edits", "why"),
    [
        ({"knock": ('turn="turn"', 'turn="taken"')}, "knock.py: VIEW needs a field `taken` that"),
        ({"knock": ("worst=2", "worst=200")}, "knock.py: `best` and `worst` must lie"),
        ({"rules": (', offers={"knock": KNOCK}', "")}, "knock.py: KNOCK needs DECISIONS"),
        ({"rules": ("may_knock=bool,", "")}, "rules.py: VIEW needs a field `may_knock`"),
    ],
)
def test_a_slip_in_the_knock_is_explained(edits, why, tmp_path):
    with pytest.raises(knocklab.InputError, match=re.escape(why)):
        load_game(template(tmp_path, "scat", NAME, **edits))


def guesses(game, state, seat, many):
    worlds, stream = np.repeat(np.array([state]), many), np.ones(1, STREAM)
    game.imagine(worlds, seat, None, stream[0])
    return worlds


def test_a_guess_rests_on_all_that_its_seat_knows_and_on_nothing_else(game):
    for deal in range(10):
        table = knocklab.table(NAME, "greedy:knock=27", "greedy", "greedy:knock=29", deal=deal)
        while (seat := table.seat) is not None:
            state = whole_state(table)
            worlds = guesses(game, state, seat, 3)
            again = guesses(game, worlds[2], seat, 3)
            np.testing.assert_array_equal(again[["hands", "stock"]], worlds[["hands", "stock"]])
            for world in worlds:
                assert game.rules.observe(world, seat) == game.rules.observe(state, seat)
                parts = [*world["hands"][:3], world["stock"], world["seen"]["pile"]]
                assert sum(int(part).bit_count() for part in parts) == 52
                assert np.bitwise_or.reduce(parts) == DECK.all
                assert not (world["seen"]["taken"] & ~world["hands"]).any()
            table.play()


def test_advice_after_a_knock_foretells_what_the_round_pays():
    """Hands that are guessed blindly would promise nearly two points too many."""
    errors = []
    for deal in range(250):
        table = knocklab.table(NAME, "greedy", "greedy", deal=deal)
        while table.seat is not None and table.play().action != "knock":
            pass
        if (seat := table.seat) is not None:
            advice = knocklab.advise(NAME, table, samples=30).set_index("action")
            foretold = advice["mean"][table.play().action]
            table.play()
            errors.append(foretold - table.payoffs[seat])
    assert abs(np.mean(errors)) < 3 * np.std(errors) / len(errors) ** 0.5 < 0.3


def test_advice_in_typed_positions():
    def advice(**position):
        return knocklab.advise(NAME, position, samples=500).set_index("action")["mean"]

    assert advice(hand="AS KS 4D", top="QS").pipe(lambda it: (it.index[0], it["pile"])) == (
        "pile",
        1,
    )
    discards = advice(hand="AS KS 4D 9S", barred="9S", turn=3)
    assert (discards.index[0], set(discards.index)) == ("4D", {"AS", "KS", "4D"})
    assert advice(hand="2S 3H 4D", top="2C", knocked="on").to_dict() == {"stock": -1, "pile": -1}
    early, late = (advice(hand="AS 9S 4D", top="2C", turn=turn)["knock"] for turn in (1, 15))
    assert late < 0 < early


@pytest.mark.parametrize(
    ("position", "why"),
    [
        ({"hand": "AS KS"}, "`hand` needs 3 cards"),
        ({"hand": 5}, "is not a card"),
        ({"top": "AS"}, "AS is given twice"),
        ({"top": ""}, "`top` needs one card"),
        ({"barred": "AS"}, "`barred` is one of your four"),
        ({"hand": "AS KS QS"}, "With 31 the round is over"),
        ({"knocked": True, "turn": 1}, "turn cannot be 1"),
        ({"deadwood": 3}, "does not use the key 'deadwood'"),
    ],
)
def test_a_position_that_cannot_be_is_refused(position, why):
    with pytest.raises(knocklab.InputError, match=re.escape(why)):
        knocklab.advise(NAME, {"hand": "AS KS 4D", "top": "2C"} | position)


def test_it_is_written_against_the_kit_and_the_engine_never_names_it():
    for file in FOLDER.glob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
        named = {it.module for it in nodes if isinstance(it, ast.ImportFrom) and not it.level}
        named |= {each.name for it in nodes if isinstance(it, ast.Import) for each in it.names}
        outside = {it for it in named if it.partition(".")[0] not in sys.stdlib_module_names}
        assert outside <= {"knocklab.kit", "numpy"}, file.name
    for file in (*ROOT.glob("engine/**/*.py"), *ROOT.glob("dashboard/**/*.py")):
        assert not re.search("thirty.?one", file.read_text("utf-8"), re.IGNORECASE), file
