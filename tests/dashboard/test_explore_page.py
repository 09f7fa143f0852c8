import pytest

import knocklab
from knocklab.exploring.fields import PLAIN
from knocklab.games import GAMES
from tests.dashboard.test_pages import click, text, visit


@pytest.fixture
def match():
    return knocklab.match("ninecard", "conservative", "thumb", rounds=200)["id"][0]


def test_an_empty_store_offers_the_click_that_fills_it():
    app = visit("explore")
    assert "nothing to explore" in text(app)
    assert "is highest with knock under" in text(click(app, "Play some experiments"))


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"across": "1; DROP TABLE x"}, "This link is broken. across cannot be"),
        ({"by": "first.'"}, "This link is broken. by cannot be"),
        ({"keep": "nothing=1"}, "This link is broken. There is no field 'nothing'"),
        ({"keep": "players"}, "This link is broken. keep cannot be"),
        ({"average": "all"}, "This link is broken. average takes"),
        ({"measure": "luck"}, "This link is broken. measure cannot be"),
        ({"game": "chess"}, "This link is broken. game cannot be"),
        ({"of": "decisions", "experiment": "feed"}, "This store has no experiment 'feed'"),
        ({"of": "decisions", "keep": 'x"=1'}, "This link is broken. These decisions have no"),
        # From a store that holds other results.
        ({"name": "mine", "across": "first.below"}, "No stored result fits"),
        ({"keep": "opponent=<b>'\\"}, "No stored result fits"),
        ({"game": "gin", "across": "first.knock"}, "No result of Gin rummy is stored"),
    ],
)
def test_a_link_that_shows_nothing_says_why(match, keys, said):
    assert said in text(visit("explore", **{"game": "ninecard"} | keys))


def test_the_page_warns_once_and_offers_opponents_in_plain_words(match):
    knocklab.match("ninecard", "conservative", "conservative:knock=40", rounds=40)
    app = visit("explore", game="ninecard", name="conservative", across="first.knock")
    assert text(app).count("These results also differ in") == 1
    [keep] = (it for it in app.multiselect if it.label == "Keep only")
    assert "Opponent: knock under 40" in keep.options


@pytest.mark.exhaustive
def test_any_field_can_go_across_and_give_the_colour(match):
    knocklab.sweep("ninecard", "conservative", "dynamic", "knock=9,19", rounds=40, seed=2)
    knocklab.match("ninecard", "thumb[knock]@dynamic", "wary", "thumb", games=4, rules={"bonus": 5})
    keys = [*PLAIN, "first.knock", "second.schedule", "rule.bonus", "rule.aces"]
    for across, by in zip(keys, [*keys[1:], ""], strict=True):
        for more in ({"gaps": "on"}, {"chart": "heatmap", "average": ["opponents", "parameters"]}):
            app = visit("explore", game="ninecard", across=across, by=by, table="on", **more)
            assert (list(app.error), len(app.dataframe[0].value) > 1) == ([], True), (across, by)


@pytest.mark.exhaustive
@pytest.mark.parametrize("game", GAMES)
def test_every_game_opens_on_its_results_and_its_decisions(game):
    knocklab.match(game, *GAMES[game].showcase.pair, rounds=60)
    for keys in ({}, {"of": "decisions", "by": "none", "across": "seat"}, {"of": "decisions"}):
        app = visit("explore", game=game, **keys)
        assert not app.error
        assert "Method" in text(app) or keys == {"of": "decisions"}
