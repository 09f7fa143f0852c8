from streamlit.testing.v1 import AppTest

from engine.play.table import Table
from tests.support import experiment


def picking():
    import streamlit as st

    from dashboard.games.morris import pick

    st.session_state["picked"] = pick(st.session_state["table"], "turn")


def board_where(wanted):
    """The first position of a random game that has such a turn, and that turn."""
    table = Table(experiment("random", "random", game="morris"))
    while not (turns := [turn for turn in table.legal() if wanted(turn)]):
        table.play()
    app = AppTest.from_function(picking, default_timeout=120)
    app.session_state["table"] = table
    return app.run(), table.legal(), turns[0]


def live(app):
    return {button.label for button in app.button if not button.disabled}


def click(app, point):
    next(button for button in app.button if button.label == point).click().run()
    assert not app.exception
    return app.session_state["picked"]


def test_a_slide_with_a_capture_takes_three_clicks_and_can_be_taken_back():
    app, legal, turn = board_where(lambda turn: "-" in turn and "x" in turn)
    origin, target, taken = turn[:2], turn[3:5], turn[6:]
    movable = {each[:2] for each in legal}
    assert live(app) == movable
    assert click(app, min(movable - {origin})) is None
    assert click(app, origin) is None
    assert live(app) == movable | {each[3:5] for each in legal if each.startswith(origin)}
    assert click(app, target) is None
    assert live(app) == {target} | {each[6:] for each in legal if each.startswith(turn[:6])}
    assert click(app, target) is None
    assert live(app) == movable
    assert [click(app, point) for point in (origin, target, taken)] == [None, None, turn]


def test_a_placement_takes_one_click():
    app, _, turn = board_where(lambda turn: len(turn) == 2)
    assert click(app, turn) == turn
