import re

import pandas as pd
import pytest

import knocklab
from knocklab.verdicts.curves import worth_drawing
from knocklab.verdicts.ranking import ranking_of
from knocklab_dashboard.panels import tournament_panels
from knocklab_dashboard.sweep_panels import sweep_panel
from tests.support import ROOT, experiment, played


def test_a_heatmap_puts_x_across_and_marks_what_includes_zero():
    result = played("conservative", "conservative", x="knock=25,60", y="knock=0,25,60", rounds=4000)
    colours, points = sweep_panel(result).figure.data
    cells = dict(zip(zip(points.x, points.y, strict=True), points.text, strict=True))
    assert colours.z[0][1] == result.matchups.query("x == 60 and y == 0")["mean"].item() < -5
    assert cells[1, 0] == f"{colours.z[0][1]:+.2f}"
    ends = result.matchups.loc[3, ["matchup", "low", "high"]].tolist()
    assert list(colours.customdata[0][1]) == pytest.approx(ends, abs=1e-4)
    assert {place for place, text in cells.items() if text.startswith("(")} == {(0, 1), (1, 2)}


def test_a_morris_heatmap_spells_out_wins_draws_and_losses(lab):
    spec = experiment("minimax", "minimax", game="morris", x="depth=1,2", y="depth=1", rounds=20)
    payoffs = lab.rounds(lab.run(spec).id, matchup=1)["payoff"]
    shares = " / ".join(str(5 * (payoffs == each).sum()) for each in (1, 0, -1))
    colours, points = sweep_panel(lab.result(spec.id, brief=True)).figure.data
    assert points.text[1].endswith(f"<br>{shares}")
    assert "<br>draws " in colours.hovertext[0][1]


def test_a_curve_ends_where_only_stuck_rounds_are_left():
    going = [1, 0.6, 0.1, 0.1, 0.1]
    curve = pd.DataFrame({"name": "a", "turn": range(5), "count": 99, "going": going})
    assert worth_drawing(curve.assign(mean=[9, 5, 3, 3, 3]))["turn"].tolist() == [0, 1, 2]
    assert len(worth_drawing(curve.assign(mean=[9, 5, 3, 2, 1]))) == 5


def test_the_payoff_matrix_reads_row_against_column():
    result = played("random", "conservative", tournament=True, rounds=100)
    figure = tournament_panels(result, ranking_of(result))[1].figure
    row = figure.layout.yaxis.ticktext.index("Conservative")
    column = figure.layout.xaxis.ticktext.index("Random")
    assert figure.data[0].z[row][column] == -result.matchups["mean"][0] > 0


def test_a_grid_too_large_for_numbers_marks_with_dots():
    result = played("conservative", "conservative", x="knock=40:60", y="knock=40", rounds=4000)
    drawn = sweep_panel(result).figure
    dotted = [round(float(x)) for x in re.findall("M(.*?),", drawn.layout.shapes[-1].path)]
    assert dotted == result.matchups.query("low <= 0 <= high").index.tolist()
    assert (len(drawn.data), 0 in dotted, 20 in dotted) == (1, True, False)


def test_every_grid_goes_through_the_one_that_is_safe_to_copy():
    grids = re.compile(r"\.(dataframe|data_editor)\(")
    sources = (ROOT / "dashboard").rglob("*.py")
    assert [path.name for path in sources if grids.search(path.read_text("utf-8"))] == ["tables.py"]


def test_a_leagues_matrix_names_every_entry(tmp_path, lab):
    rows = "".join(f"p{a},p{b},{a % 3 - 1}\n" for a in range(40) for b in range(a))
    (path := tmp_path / "league.csv").write_text("first,second,score\n" + rows)
    result = lab.result(knocklab.import_file(path)["id"][0])
    layout = tournament_panels(result, ranking_of(result))[1].figure.layout
    assert len(layout.xaxis.ticktext) == len(layout.yaxis.ticktext) == 40
