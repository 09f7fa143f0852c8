import json
from math import inf

import pandas as pd
import pytest

from knocklab.model.errors import InputError
from knocklab.model.plot import Plot
from knocklab_dashboard.figures.plot import LEGEND_WIDTH, plot_panel

ENDS = {"mean": ("low", "high")}
KINDS = ["line", "bars", "points", "heatmap"]


def panel(table, kind, across, up, by=None, **more):
    return plot_panel(table, Plot(kind=kind, across=across, up=up.split(), by=by, **more))


def test_users_text_reaches_plotly_as_text():
    table = pd.DataFrame({"<b>x</b>": ["<a href='u'>link</a> %{y}"], "y": [1]})
    drawn = panel(table, "bars", "<b>x</b>", "y", "<b>x</b>").figure
    shown = drawn.data[0].x[0] + drawn.data[0].name + drawn.layout.xaxis.title.text
    assert not {"<", "%"} & set(shown)


@pytest.mark.parametrize("count", [6, 7, 13, 40])
def test_a_chart_gives_every_series_a_colour_of_its_own(count):
    table = pd.DataFrame({"x": 1, "y": range(count), "by": range(count)})
    traces = panel(table, "line", "x", "y", "by").figure.data
    assert [trace.name for trace in traces] == list(map(str, range(count)))
    assert len({trace.marker.color for trace in traces}) == count


def test_a_chart_is_titled_by_its_axes_and_says_whether_it_has_intervals():
    table = pd.DataFrame({"knock": [1], "mean": [2], "low": [1], "high": [3]})
    with_them, without = (panel(table, "bars", "knock", y, intervals=ENDS) for y in ("mean", "low"))
    assert (with_them.title, without.title) == ("mean by knock", "low by knock")
    assert ("Whiskers" in with_them.caption, "Whiskers" in without.caption) == (True, False)


def test_a_chart_drops_no_row_however_many_series_there_are():
    table = pd.DataFrame({"x": 1, "y": range(260), "by": [None, *map(str, range(259))]})
    traces = panel(table, "points", "x", "y", "by").figure.data
    assert sorted(y for trace in traces for y in trace.y) == list(range(260))
    assert (traces[0].name, traces[-1].name) == ("NULL", "60 others")


def test_bars_that_share_a_label_are_not_added_up():
    table = pd.DataFrame({"opponent": ["a", "a", "b", "a"], "mean": [1.4, 1.4, 2, 1.39]})
    [bars] = panel(table, "bars", "opponent", "mean").figure.data
    assert (len(set(bars.x)), list(bars.y)) == (4, table["mean"].tolist())


def test_a_chart_says_on_itself_what_it_left_out():
    table = pd.DataFrame({"x": range(21_000), "y": 1.0, "by": [n // 1000 for n in range(21_000)]})
    drawn = panel(table.assign(y=table["y"].mask(table["x"] < 5)), "line", "x", "y", "by")
    [note] = drawn.figure.layout.annotations
    assert len(drawn.figure.data) == 21
    assert f"{sum(len(each.y) for each in drawn.figure.data):,} of 20,995 rows" in note.text
    assert "NULL: 5 of 21,000" in note.text
    assert not panel(table.head(9000), "line", "x", "y", "by").figure.layout.annotations


def test_a_wide_table_has_a_series_for_each_column_with_its_own_interval():
    table = pd.DataFrame({"x": [1, 2], "a": [3, 4], "b": [5, 6], "lo": [4, 4], "hi": [8, 7]})
    a, b = panel(table, "line", "x", "a b", intervals={"b": ("lo", "hi")}).figure.data
    assert [(it.name, it.y) for it in (a, b)] == [("a", (3, 4)), ("b", (5, 6))]
    assert (a.error_y.array, b.error_y.array, b.error_y.arrayminus) == (None, (3, 1), (1, 2))


def test_series_of_one_colour_are_not_joined():
    table = pd.DataFrame({"x": [1, 2, 1, 2], "y": range(4), "by": 0, "who": [*"aabb"]})
    a, b = panel(table, "line", "x", "y", "by", apart="who").figure.data
    assert (a.y, b.y, a.marker.color) == ((0, 1), (2, 3), b.marker.color)
    assert a.line.dash != b.line.dash


@pytest.mark.parametrize("kind", KINDS[:3])
@pytest.mark.parametrize("count", [3, 12, 30])
def test_every_series_has_a_look_and_a_whole_name_of_its_own(kind, count):
    who = [f"Against Conservative, in whole games, with a bonus of {n}" for n in range(count)]
    table = pd.DataFrame({"x": 1, "y": range(count), "by": 0, "who": who})
    traces = panel(table, kind, "x", "y", "by", apart="who").figure.data
    lines = [trace.name.split("<br>") for trace in traces if trace.showlegend]
    assert [" ".join(each) for each in lines] == [f"0 · {name}" for name in who]
    assert max(len(line) for each in lines for line in each) <= LEGEND_WIDTH
    assert len({it.marker["color" if kind == "bars" else "symbol"] for it in traces}) == count


@pytest.mark.parametrize("kind", KINDS)
def test_infinity_is_left_out_under_its_own_name(kind):
    table = pd.DataFrame({"x": [1, 2, 3, inf], "y": [1, -inf, None, 2]})
    [note] = panel(table, kind, "x", "y").figure.layout.annotations
    assert (
        note.text
        == "Left out for NaN or a NULL: 1 of 4 rows.<br>Left out for infinity: 2 of 4 rows."
    )


def test_a_heatmap_names_every_row_that_is_drawn_apart():
    who = [
        f"Against Conservative with knock under 25, in whole games, bonus {n}" for n in range(40)
    ]
    table = pd.DataFrame({"x": 1, "y": range(40), "who": who})
    axis = panel(table, "heatmap", "x", "y", apart="who").figure.layout.yaxis
    assert [text.replace("<br>", " ") for text in axis.ticktext] == who


def test_a_heatmap_puts_each_row_in_its_cell_and_leaves_gaps_empty():
    table = pd.DataFrame({"x": [10, 9, 9], "by": [5, 5, 0], "y": [0.1, 0.2, 0.3]})
    drawn = panel(table, "heatmap", "x", "y", "by").figure
    assert (drawn.layout.xaxis.ticktext, drawn.layout.yaxis.ticktext) == (("9", "10"), ("0", "5"))
    assert drawn.data[0].z == ([0.3, None], [0.2, 0.1])
    assert drawn.data[0].customdata == ([[2], [None]], [[1], [0]])


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_and_its_plot_draw_the_same_after_json(kind):
    rows = [
        {"x": "a", "by": True, "mean": 1.5, "low": 1, "high": 2.5},
        {"x": None, "by": None, "mean": 2, "low": None, "high": None},
        {"x": 3, "by": False, "mean": None, "low": None, "high": None},
    ]
    plot = Plot(kind=kind, across="x", up=["mean"], by="by", intervals=ENDS)
    table, again = pd.DataFrame(rows), Plot.model_validate_json(plot.model_dump_json())
    read = pd.DataFrame(json.loads(table.to_json(orient="records")))
    assert plot_panel(read, again).figure.to_json() == plot_panel(table, plot).figure.to_json()
    assert "NULL: 3 of 3" in str(plot_panel(table.assign(mean=None), plot).figure.layout)


@pytest.mark.parametrize(("up", "said"), [("gone", "one column 'gone'"), ("x", "numbers in")])
def test_a_plot_that_does_not_fit_its_table_is_refused(up, said):
    with pytest.raises(InputError, match=said):
        panel(pd.DataFrame({"x": ["a"], "y": [1]}), "line", "x", up)


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_table_and_absurd_intervals_are_drawn(kind):
    table = pd.DataFrame({"x": [1, 2], "mean": 1.0, "low": [-1e308, 5], "high": [1e308, 0]})
    for rows in (table, table.head(0)):
        drawn = panel(rows, kind, "x", "mean", intervals=ENDS, percent=True).figure
        assert drawn.layout.xaxis.title.text == "x"
        assert drawn.data


def test_a_heatmap_of_everybody_against_everybody_has_an_empty_diagonal():
    pairs = [(x, by) for x in "abc" for by in "abc" if x != by]
    table = pd.DataFrame(pairs, columns=["x", "by"]).assign(y=range(6))
    [cells] = panel(table, "heatmap", "x", "y", "by").figure.data
    assert cells.z == ([None, 2, 4], [0, None, 5], [1, 3, None])
