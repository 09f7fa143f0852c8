"""A formula is a strategy like any other."""

import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.lab import links
from knocklab.lab.planning import planned, replayable
from knocklab.model.request import Request
from knocklab.model.text import examples, hybrid, read_side
from tests.support import experiment, played, sums

FALLING = """\
name = "mine"
game = "ninecard"
base = "aggressive"        # takes the decisions that have no formula
knock = "deadwood < max(start - fall * (own_turn - 1), 21)"

[parameters]
start = { default = 37, low = 0, high = 100 }
fall = { default = 4.0, low = 0, high = 10 }
"""
SAME = "aggressive:schedule=37/33/29/25/21,clock=own"


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "mine.toml").write_text(FALLING)
    return path


def alike(one, other, opponent="dynamic", **keys):
    return sums(played(one, opponent, rounds=600, **keys)) == sums(
        played(other, opponent, rounds=600, **keys)
    )


@pytest.mark.parametrize(
    "keys",
    [{}, {"players": 4}, {"rules": {"aces": "both", "upcard": True, "limit": 30, "hand_size": 7}}],
)
@pytest.mark.parametrize(
    ("formula", "built_in"),
    [
        ('{knock="deadwood < 25"}', "conservative"),
        (
            '{knock="deadwood < 40", draw="top_melds", base="conservative:draw=pile"}',
            "conservative:knock=40",
        ),
        ('{draw="true"}', "conservative:draw=pile"),
        ('{discard="-deadwood_after"}', "conservative:discard=best"),
        ("rule_of_thumb:wariness=7", "thumb:wariness=7"),
    ],
)
def test_restating_a_built_in_strategy_gives_its_very_numbers(formula, built_in, keys):
    assert alike(formula, built_in, **keys)
    assert not alike(formula, "marathoner", **keys)


@pytest.mark.parametrize(
    ("game", "formula", "built_in"),
    [
        ("gin", '{knock="deadwood <= 10", draw="top_melds"}', "simple"),
        ("dix", '{play="4 * rank - suit", base="highest"}', "highest"),
        ("dix", '{play="-4 * rank - suit", base="highest"}', "lowest"),
    ],
)
def test_in_the_other_games_too(game, formula, built_in):
    means = [
        played(s, "random", game=game, rounds=400).matchups.iloc[0] for s in (formula, built_in)
    ]
    assert means[0]["mean"] == pytest.approx(
        means[1]["mean"], abs=(game == "gin") * means[1]["stderr"]
    )


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_examples_that_beat_random_clearly(game):
    shipped = examples(GAMES[game])
    assert len(shipped) >= 2
    for name in shipped:
        # With random's bids and trump, so that the formula alone earns it.
        text = f"{name}@random" if GAMES[game].seats_per_side > 1 else name
        row = played(text, "random", game=game, rounds=6000).matchups.iloc[0]
        assert row["mean"] > 5 * row["stderr"], name


def test_it_travels_with_its_results(cli, file, tmp_path, monkeypatch):
    first = cli("match ninecard mine thumb --rounds 400 --json --strategies", file).json
    same = cli(f"match ninecard {SAME} thumb --rounds 400 --json").json
    assert first["matchups"][0]["strategies"] == ["mine", "thumb"]
    assert first["matchups"][0]["mean"] == same["matchups"][0]["mean"]
    for form in ("zip", "toml"):
        knocklab.export(first["id"], tmp_path / f"sent.{form}")
    request = replayable(experiment("mine", "thumb", rounds=400))

    file.write_text(FALLING.replace("21)", "11)"))
    edited = cli("match ninecard mine thumb --rounds 400 --json --strategies", file).json
    assert edited["id"] != first["id"]
    assert cli("show --json", first["id"]).json["matchups"] == first["matchups"]
    assert planned(links.request_in(Request, links.query_of(request))).id == first["id"]
    for n, way in enumerate((knocklab.import_file, knocklab.run)):
        there = way(tmp_path / f"sent.{('zip', 'toml')[n]}", db=tmp_path / f"{n}.duckdb")
        assert (there["id"][0], there["mean"][0]) == (first["id"], first["matchups"][0]["mean"])


def test_only_what_decides_its_play_counts_for_its_id():
    def id_of(keys):
        return experiment(f"{{{keys}}}", "thumb").id

    usual = id_of('knock="deadwood < 25"')
    assert id_of('Knock="Deadwood<25 # as ever", summary="Hi", base="conservative"') == usual
    assert id_of('knock="deadwood < 26"') != usual
    assert id_of('knock="deadwood < 25", base="thumb"') != usual


def test_it_is_tuned_advised_and_stepped_through(file):
    knocklab.load_strategies(file)
    best = knocklab.tune("ninecard", "mine", against="wary", free="start", trials=8, rounds=400)
    assert read_side(GAMES["ninecard"], best["strategy"][0]).label.startswith("mine:start=")
    table = knocklab.table("ninecard", "mine", "wary")
    assert (
        len(knocklab.advise("ninecard", table, opponent="mine", playing_on="wary", samples=20)) == 2
    )
    while table.seat is not None:
        table.play()
    assert table.payoffs[0] == played("mine", "wary", rounds=2).kept["payoff"][0]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("knock =", "knok =", "Did you mean 'knock'?"),
        ('game = "ninecard"', "", "names no game"),
        ('"mine"', '"thumb"', "built-in"),
        ('"aggressive"', '"mine"', "its own base"),
        ("default = 37", "default = 370", "default between"),
        ("default = 37", "default = nan", "default between"),
        ("default = 37, ", "", "'default' is missing"),
        ("[parameters]", '[parameters]\ndraw = "top_melds"', "belongs above [parameters]"),
        ("start - fall", "strat - fall", "strat: did you mean start?"),
        ('21)"', "21)", "not valid TOML"),
    ],
)
def test_a_slip_in_a_file_is_named(cli, file, db, old, new, said):
    file.write_text(FALLING.replace(old, new))
    ran = cli("match ninecard mine thumb --strategies", file)
    assert (ran.code, said in ran.err, "mine.toml" in ran.err, db.exists()) == (
        2,
        True,
        True,
        False,
    )


def test_a_hybrid_takes_each_decision_from_its_own_part():
    assert alike("marathoner[knock]:knock=40@aggressive", "aggressive:knock=40")
    first, second = "dynamic[knock]@aggressive", "conservative:discard=best"
    game = GAMES["ninecard"]
    mixed = hybrid(game, read_side(game, first), ["knock", "draw"], read_side(game, second)).text
    assert alike(mixed, "dynamic:draw=near,discard=best", opponent="thumb")
    assert alike("falling:fall=4@aggressive", SAME)


@pytest.mark.parametrize(
    "text", ["thumb@random", "thumb[knock]", "thumb[knok]@random", "wary@" * 9 + "thumb"]
)
def test_a_hybrid_that_leaves_something_open_is_refused(text):
    with pytest.raises(knocklab.InputError):
        experiment(text, "random")
