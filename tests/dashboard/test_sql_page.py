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
