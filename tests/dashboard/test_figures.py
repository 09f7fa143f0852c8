import pandas as pd

from dashboard.figures.ranks import quick_chart
from dashboard.figures.turns import worth_drawing
from dashboard.panels import sweep_panel, tournament_panels
from engine.lab.ranking import ranking_of
from tests.support import experiment, played


def test_a_heatmap_puts_x_across_and_marks_what_includes_zero():
    result = played("conservative", "conservative", x="knock=25,60", y="knock=0,25,60", rounds=4000)
    colours, points = sweep_panel(result).figure.data
    cells = {
        (x, y): (text, data)
        for x, y, text, data in zip(points.x, points.y, points.text, points.customdata, strict=True)
    }
    assert colours.z[0][1] == result.matchups.query("x == 60 and y == 0")["mean"].item() < -5
    assert cells[1, 0] == (f"{colours.z[0][1]:+.2f}", [3])
    assert {place for place, (text, _) in cells.items() if text.startswith("(")} == {(0, 1), (1, 2)}


def test_a_morris_heatmap_spells_out_wins_draws_and_losses(lab):
    spec = experiment("minimax", "minimax", game="morris", x="depth=1,2", y="depth=1", rounds=20)
    payoffs = lab.rounds(lab.run(spec).id, matchup=1)["payoff"]
    shares = " / ".join(str(5 * (payoffs == each).sum()) for each in (1, 0, -1))
    points = sweep_panel(lab.result(spec.id, brief=True)).figure.data[1]
    assert points.text[1].endswith(f"<br>{shares}")
    assert "<br>draws " in points.hovertext[1]


def test_a_curve_ends_where_only_stuck_rounds_are_left():
    going = [1, 0.6, 0.1, 0.1, 0.1]
    curve = pd.DataFrame({"name": "a", "turn": range(5), "count": 99, "going": going})
    assert worth_drawing(curve.assign(mean=[9, 5, 3, 3, 3]))["turn"].tolist() == [0, 1, 2]
    assert len(worth_drawing(curve.assign(mean=[9, 5, 3, 2, 1]))) == 5


def test_the_payoff_matrix_reads_row_against_column():
    result = played("random", "conservative", tournament=True, rounds=100)
    figure = tournament_panels(result, ranking_of(result))[1].figure
    row = figure.layout.yaxis.ticktext.index("conservative")
    column = figure.layout.xaxis.ticktext.index("random")
    assert figure.data[0].z[row][column] == -result.matchups["mean"][0] > 0


def test_users_text_reaches_plotly_as_text():
    table = pd.DataFrame({"<b>x</b>": ["<a href='u'>link</a> %{y}"], "y": [1]})
    drawn = quick_chart(table, "bars", "<b>x</b>", "y", "<b>x</b>")
    shown = drawn.data[0].x[0] + drawn.data[0].name + drawn.layout.xaxis.title.text
    assert not {"<", "%"} & set(shown)


def test_a_grid_too_large_for_numbers_marks_with_dots():
    result = played("conservative", "conservative", x="knock=40:60", y="knock=40", rounds=4000)
    marks = sweep_panel(result).figure.data[1].text
    assert (marks[0], marks[-1]) == ("·", "")
