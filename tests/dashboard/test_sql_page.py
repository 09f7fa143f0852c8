import pytest

from tests.dashboard.test_pages import text, visit

EVERY_KIND = """
SELECT * FROM (VALUES
    (1, [1, 2], {'a': '=1'}, 'x'::BLOB, INTERVAL 1 DAY, DATE '2026-01-02', 2::HUGEINT << 100, true),
    (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
) t(n, list, struct, blob, span, day, huge, flag)"""


@pytest.mark.parametrize("column", ["n", "list", "struct", "blob", "span", "day", "huge", "flag"])
def test_a_column_of_any_type_can_go_across_and_give_the_colours(column):
    app = visit("sql", q=EVERY_KIND, across=column, by=column)
    assert "2 rows." in text(app)
    assert (list(app.error), len(app.dataframe[0].value)) == ([], 2)


def test_a_link_that_names_no_column_of_numbers_says_so():
    app = visit("sql", q="SELECT 1 AS a, 2 AS b, 'c' AS c", up="c")
    assert "This link is broken. up cannot be 'c': it takes a and b." in text(app)


def test_the_sentence_under_a_chart_gives_the_highest_figure_and_its_interval():
    rows = "FROM (VALUES ('a', 1, 0, 2), ('b', 5, 3, 7), ('c', 4, 2, 6)) t(x, mean, low, high)"
    said = "The highest mean is 5 (3 to 7), where x is b, and 1 other point is too close to call."
    assert said in text(visit("sql", q=rows))
    assert "The query gives no interval for it." in text(visit("sql", q=rows, up="high"))


def test_the_sentence_leaves_out_infinity_and_says_so():
    said = text(visit("sql", q="SELECT i x, 1 / i v FROM range(3) t(i)"))
    assert "The highest v is 1, where x is 1." in said
    assert "Left out for a NULL, NaN or infinity: 1 of 3 figures." in said
