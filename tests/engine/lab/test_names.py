"""Strategies and rules as people say them."""

import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.lab.house_rules import NamedRules
from knocklab.model.text import read_axis, read_side
from knocklab.questions.kinds import opened
from knocklab.verdicts.names import Names


@pytest.mark.parametrize(
    ("game", "labels", "names"),
    [
        ("ninecard", "conservative:knock=40", "Knock under 40"),
        ("ninecard", "conservative conservative:knock=40", "Knock under 25|Knock under 40"),
        ("ninecard", "conservative thumb", "Conservative|Thumb"),
        ("ninecard", "conservative:knock=0", "Gin only"),
        ("gin", "simple:knock=0 simple", "Gin only|Knock with 10 or less"),
        ("ninecard", "thumb[knock]@conservative", "Thumb's knock, otherwise Conservative"),
        ("ninecard", "conservative:knock=9[x", "Knock under 9[x"),
        ("ninecard", "thumb:wariness=12", "Thumb"),
        (
            "ninecard",
            "dynamic:schedule=45/40/36/20",
            "Dynamic, knock under 45 at first and 20 at last",
        ),
        ("ninecard", "solved:took0=40/34/30,took1=11@conservative", "Solved knock"),
        (
            "ninecard",
            "solved:shift=2,took0=40@thumb",
            "Solved knock, shifted by 2, otherwise Thumb",
        ),
        ("ninecard", "solved:took0=40 solved:took0=41", "Solved knock (1)|Solved knock (2)"),
        ("ninecard", "not_loaded:my_limit=3", "not_loaded, my limit 3"),
        ("dix", "rules rules:daring=10", "Club player, daring 0|Club player, daring 10"),
    ],
)
def test_a_name_is_made_from_the_parameters(game, labels, names):
    assert Names(GAMES[game]).of_all(labels.split()) == names.split("|")


@pytest.mark.parametrize(
    ("game", "name", "text"),
    [
        ("ninecard", "knock under 40", "conservative:knock=40"),
        ("ninecard", "Knock under 45/40, takes to meld", "conservative:schedule=45/40,draw=melds"),
        ("gin", "Gin only", "simple:knock=0"),
        ("gin", "Knock with 5 or less", "simple:knock=5"),
        ("dix", "Club player, daring -5", "rules:daring=-5"),
        ("morris", "Minimax", "minimax"),
        ("ninecard", "Knock under 400", None),
        ("ninecard", "thumb:knock=3", None),
    ],
)
def test_a_name_is_read_back(game, name, text):
    assert Names(GAMES[game]).text_named(name) == text


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_no_built_in_name_or_control_speaks_the_engines_language(game):
    declared = [*game.house_rules, *(it for each in game.strategies for it in each.parameters)]
    words = [it.title for it in declared] + Names(game).of_all([it.name for it in game.strategies])
    assert [word for word in words if set(word) & set("_=:@") or not word[0].isupper()] == []
    for strategy in game.strategies:
        for each in (it for it in strategy.parameters if it.span):
            assert len(read_axis(strategy, f"{each.name}={each.span}").values) > 2


def test_a_solved_knock_is_known_by_the_table_that_it_was_solved_for(lab):
    solved = knocklab.solve("ninecard", "conservative", against="thumb", players=4, rounds=1000)
    text = solved["strategy"][0]
    shifted = read_side(GAMES["ninecard"], text.replace("solved:", "solved:shift=3,")).text
    played = knocklab.tournament("ninecard", text, shifted, "random", rounds=200)
    answer = opened(lab, played["id"][0])
    assert set(answer.ranking.shown) == {
        "Solved knock, 4 players",
        "Solved knock, 4 players, shifted by 3",
        "Random",
    }
    assert "took0" not in answer.sentence + answer.name + answer.ranking.readable.to_string()
    assert text.removesuffix("@conservative") in knocklab.ranking(played)["strategy"].tolist()


def test_the_line_under_a_headline_names_the_opponent_the_players_and_the_rules(lab):
    keys = {"players": 3, "rules": {"penalty": 10, "hand_size": 7}, "rounds": 30}
    id = knocklab.match("ninecard", "thumb", "conservative:knock=40", **keys)["id"][0]
    table = "Nine Card · 3 players · against Knock under 40 · house rules: "
    assert opened(lab, id).setting() == table + "7 cards in a hand, penalty 10"
    NamedRules(lab.documents, GAMES["ninecard"]).save("Sundays", keys["rules"])
    assert opened(lab, id).setting() == table + "Sundays"


def test_imported_people_are_no_strategies_and_one_meeting_has_no_interval(lab, tmp_path):
    (path := tmp_path / "cup.csv").write_text(
        "first,second,score\nthumb,Bo,2\nBo,Cy,1\nCy,thumb,-3\n"
    )
    id = knocklab.import_file(path)["id"][0]
    knocklab.export(id, tmp_path / "cup.html")
    shown = (tmp_path / "cup.html").read_text("utf-8").partition("</main>")[0]
    assert "<th>Name</th>" in shown
    assert "thumb" in opened(lab, id).sentence
    assert [word for word in ("Strategy", "a round", " nan", "Thumb") if word in shown] == []


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("0-3", (0, 1, 2, 3)),
        ("0 – 60 by 30", (0, 30, 60)),
        ("60 to 58", (58, 59, 60)),
        ("0..10:5, 40", (0, 5, 10, 40)),
        ("45,40,30", (45, 40, 30)),
        ("45 40; 30", (45, 40, 30)),
    ],
)
def test_values_are_read_as_people_type_them(typed, values):
    assert read_axis(GAMES["ninecard"].strategies[0], f"knock={typed}").values == values


def test_so_are_ranges_below_zero_and_schedules():
    assert read_axis(GAMES["dix"].strategy("rules"), "daring=-2-1").values == (-2, -1, 0, 1)
    assert read_axis(GAMES["dix"].strategy("rules"), "daring=-5 -2").values == (-5, -2)
    assert len(read_axis(GAMES["klaverjas"].strategy("signals"), "bluff=0-1").values) == 11
    for typed in ("45,40,30", "45, 40, 30", "45 40 30"):
        side = read_side(GAMES["ninecard"], f"dynamic:schedule={typed},clock=own")
        assert side.text == "dynamic:schedule=45/40/30,clock=own"
