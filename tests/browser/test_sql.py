from urllib.parse import quote

from playwright.sync_api import expect

import knocklab
from tests.browser.harness import button, lead, new_page, settle
from tests.support import wait_until


def ask(page, query):
    page.get_by_role("textbox", name="Query").fill(query)
    button(page, "Run").click()


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_the_chart_draws_every_series_and_a_number_in_any_column(browser, site):
    many = "SELECT i // 14 AS x, i AS y, i % 14 AS k FROM range(28) t(i)"
    page = new_page(browser, f"{site}/sql?q={quote(many)}&by=k")
    points = page.locator(".scatterlayer .point")
    expect(points).to_have_count(28)
    assert len(set(points.evaluate_all("all => all.map(each => each.style.fill)"))) == 14
    ask(page, "SELECT i AS n, 'name ' || i AS name FROM range(3) t(i)")
    expect(points).to_have_count(3)
    expect(page.locator(".ytitle")).to_have_text("n")
    ask(page, "SELECT 5 AS self")
    expect(points).to_have_count(1)
    ask(page, "SELECT 1" + " " * 20_000)
    expect(page.locator(".typed", has_text="longer than the limit")).to_be_visible()


def test_tables_can_be_copied_and_their_text_stays_text(browser, site, tmp_path):
    query = """SELECT '=1+1' AS "@head", -2 AS n, 'a' || chr(9) || '=2' AS tab"""
    page = new_page(browser, f"{site}/sql?q={quote(query)}")
    expect(lead(page)).to_have_text("1 row.")
    settle(page)
    button(page, "Copy the table").click()
    row = '\'=1+1\t-2\t"a\t=2"'
    assert clipboard(page).splitlines() == ["'@head\tn\ttab", row]

    page.evaluate("navigator.clipboard.writeText('')")
    page.locator("td[role=gridcell]").first.wait_for(state="attached")
    # The grid is a canvas, which learns where the pointer is as it moves.
    page.locator(".js-plotly-plot .main-svg").first.wait_for()
    page.locator(".dvn-scroller").hover(position={"x": 30, "y": 50})
    settle(page)
    page.locator(".dvn-scroller").click(position={"x": 30, "y": 50}, delay=80)
    expect(page.locator("td[aria-selected=true]")).to_have_count(1)
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+c")
    assert wait_until(lambda: clipboard(page)).strip() == row

    (path := tmp_path / "league.csv").write_text("first,second,score\n=A1,B,3\n=A1,B,-2\nB,=A1,4\n")
    page.goto(f"{site}/tournament?id={knocklab.import_file(path)['id'][0]}")
    table = page.locator(".numbers table").first
    expect(table).to_contain_text("=A1")
    settle(page)
    table.evaluate("table => getSelection().selectAllChildren(table)")
    page.keyboard.press("Control+c")
    cells = clipboard(page).replace("\n", "\t").split("\t")
    assert any(cell.startswith("'=A1") for cell in cells), cells
    assert not any(cell.startswith("=") for cell in cells)
    expect(table).not_to_contain_text("'=A1")
