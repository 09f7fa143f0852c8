import pytest

from tests.engine.play.calibration import gaps

pytestmark = pytest.mark.exhaustive


@pytest.mark.parametrize(
    ("game", "strategies", "late", "deals"),
    [
        ("gin", ["thumb", "thumb"], 16, 500),
        ("ninecard", ["thumb", "champion"], 7, 300),
    ],
)
def test_rummy_advice_is_within_two_points_of_what_is_then_paid(game, strategies, late, deals):
    found = gaps(game, strategies, late, deals, ["in full", "remembered"], 5000)
    assert len(found) == 8  # early and late, in both forms, for a knock and for what was played
    assert {group: gap for group, gap in found.items() if abs(gap[0]) > 2 or gap[2] < 100} == {}


@pytest.mark.parametrize(("game", "late"), [("dix", 24), ("klaverjas", 16)])
def test_advice_on_tricks_is_not_surely_off(game, late):
    found = gaps(game, ["rules", "rules"], late, 200, ["in full"], 5000)
    assert len(found) == 2
    assert {group: gap for group, gap in found.items() if abs(gap[0]) > gap[1]} == {}
