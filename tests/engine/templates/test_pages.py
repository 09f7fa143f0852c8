"""Every page serves a user's game, or says what the game would need for it."""

import pytest

import knocklab
from knocklab.games.templates import TEMPLATES
from knocklab_dashboard.navigation.places import PLACES
from tests.dashboard import test_pages
from tests.dashboard.test_pages import text, visit
from tests.support import edit, template

NEEDS = {
    "heatmap": "To draw a heatmap, declare a strategy with a parameter in strategies.py",
    "knock": "To solve the knock, declare KNOCK in knock.py",
    "turns": "To draw its curve, declare CURVE in measures.py",
    "tournament": "To hold a tournament, declare STRATEGIES in strategies.py",
    "tune": "To tune one, declare a strategy with a parameter in strategies.py",
    "advisor": "in board.py",
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", [it.parent.name for it in TEMPLATES.glob("*/rules.py")])
def test_every_page_serves_a_template(name):
    test_pages.test_every_page_serves_every_game(knocklab.load_game(TEMPLATES / name))


@pytest.fixture
def least(tmp_path):
    """The rules alone, of a game that does not say what it hides."""
    return template(tmp_path, "least", "pig", only=["rules"], rules=("IS_OPEN = True", ""))


@pytest.mark.parametrize("place", PLACES)
def test_with_the_rules_alone_a_page_works_or_says_what_to_add(place, least, monkeypatch):
    monkeypatch.setenv("KNOCKLAB_PLUGINS", str(least))
    app = visit(place, game="least")
    assert not app.error
    assert NEEDS.get(place, "") in text(app)
    assert ("declare" in text(app)) == (place in NEEDS)


def test_without_advice_an_edge_is_still_explained(tmp_path, cli):
    folder = template(tmp_path, "pig", rules=("IS_OPEN = True", ""))
    said = " ".join(cli("explain pig hold random --rounds 200 --plugin", folder).out.split())
    assert "Hold scores +" in said
    assert "To give advice, declare imagine(state, seat, stream) in advice.py" in said


def test_its_words_stay_text(least):
    edit(least / "rules.py", 'TITLE = "Least"', 'TITLE = "<b>Least</b>"')
    edit(least / "rules.py", '"roll", "hold"', '"<i>roll", "hold"')
    knocklab.load_game(least)
    for place in ("compare", "replay", "play"):
        shown = text(visit(place, game="least"))
        assert "&lt;b&gt;Least" in shown
        assert ("<b>Least" in shown, "<i>roll" in shown) == (False, False)
