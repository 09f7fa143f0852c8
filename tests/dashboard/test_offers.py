"""Whatever a page offers to a report becomes a block that shows it."""

import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.questions.kinds import opened
from knocklab.questions.report.editing import with_block
from knocklab.questions.report.keeping import Written, keep
from knocklab_dashboard.reports.sections import views_of
from knocklab_dashboard.runs.adding import block_for
from tests.dashboard.test_pages import visit

ODD_TYPES = (
    "SELECT 1 AS a, 2.5 AS b, [1, 2] AS c, DATE '2020-01-01' AS d, NULL AS e, 'x'::BLOB AS f"
)


def shown(lab, place, **query):
    seen = visit(place, **query).session_state["visit"]
    text, pins = "", {}
    for offer in seen.offers.values():
        block, pinned = block_for(offer, seen.address)
        text, pins = with_block(text, block), pins | pinned
    report = opened(lab, keep(lab, Written(text=text, pins=pins)))
    return [views_of(each, report.shown)[""] for each in report.planned]


@pytest.mark.parametrize("game", GAMES)
def test_a_position_of_each_game(lab, game):
    id = knocklab.match(game, "random", "random", rounds=2).attrs["id"]
    position, *_ = shown(lab, "replay", id=id, step="3")
    assert position.sentence.startswith("On deal 0")
    assert (position.exhibits[0].title[:12], "step=3" in position.source) == ("After move 3", True)


def test_each_chart_and_table_of_a_match_is_its_command(lab):
    id = knocklab.match("ninecard", "thumb", "wary", rounds=200).attrs["id"]
    views = shown(lab, "compare", id=id)
    assert {view.source for view in views} == {opened(lab, id).command}
    assert [view.exhibits[-1].title for view in views] == [
        *("Payoff distribution", "Who knocked, and when", "Seat advantage", "In figures")
    ]
    assert "clipping" not in lab.of_kind("report")[0].body


def test_a_querys_chart_and_table(lab):
    chart, table = shown(lab, "sql", q=ODD_TYPES)
    assert chart.source == table.source
    assert chart.source.startswith("knocklab sql ")
    assert all(each in table.exhibits[0].shows for each in ("2.5", "2020-01-01", "[1, 2]"))
