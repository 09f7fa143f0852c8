import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import knocklab
from tests.browser.harness import (
    button,
    cell_at,
    click_point,
    copied,
    lead,
    new_page,
    open_page,
    select,
    settle,
)

DRAWN = "plot => plot.data.flatMap(trace => trace.y).sort()"


def points(page):
    return page.locator(".scatterlayer .point")


def test_from_four_choices_to_a_filled_gap_its_sql_and_a_matchup(browser, site):
    knocklab.match("ninecard", "conservative", "thumb", rounds=200)
    knocklab.match("ninecard", "thumb", "conservative:knock=10", rounds=200)
    knocklab.match("ninecard", "conservative", "thumb", rounds=200, rules={"penalty": 10})
    page = new_page(browser, f"{site}/experiments")
    open_page(page, "Explore")
    expect(points(page)).to_have_count(4)  # under the usual rules
    for label, option in [
        ("Strategy", "Conservative"),
        ("Colour by", "Penalty for a failed knock"),
        ("Across", "Knock under"),
    ]:
        settle(page)
        select(page, label, option)
        expect(page).to_have_url(re.compile(option.split()[0].lower()))
    expect(page.locator(".xtitle")).to_have_text("Knock under")
    expect(page.locator(".legendtext")).to_have_text(["0", "10"])
    expect(page.locator(".errorbar")).to_have_count(3)

    page.get_by_text("Play what is missing: 1 point").click()
    button(page, "Play 1 point").click()
    expect(points(page)).to_have_count(4)
    expect(page.get_by_text("Play what is missing")).to_have_count(0)
    drawn = page.locator(".js-plotly-plot").evaluate(DRAWN)

    other = new_page(browser, copied(page))
    expect(lead(other)).to_have_text(lead(page).inner_text())
    other.get_by_text("Show the SQL").click()
    other.get_by_role("link", name="Open it in the SQL tab").click()
    expect(lead(other)).to_have_text("4 rows.")
    expect(other.locator(".xtitle")).to_have_text("across")
    assert other.locator(".js-plotly-plot").evaluate(DRAWN) == pytest.approx(drawn)
    other.get_by_role("link", name="Pick and chart").click()
    expect(lead(other)).to_have_text(lead(page).inner_text())

    click_point(page, 2)
    expect(page.get_by_role("heading", name="Compare", exact=True)).to_be_visible()
    expect(page.locator(".st-key-headline")).to_contain_text(
        re.compile("under 10.*penalty 10", re.S)
    )
    settle(page)
    page.go_back()
    expect(points(page)).to_have_count(4)


def test_a_question_leads_to_a_heatmap_of_decisions_with_intervals(browser, site):
    knocklab.match("ninecard", "conservative", "thumb", rounds=600)
    page = new_page(browser, f"{site}/explore")
    page.get_by_role("link", name="How often does Conservative knock?").click()
    expect(lead(page)).to_contain_text("Conservative knocks")
    expect(page.locator(".xtitle")).to_have_text("Own turn")
    page.mouse.move(*cell_at(page, 0, 6))
    expect(page.locator(".hoverlayer .hovertext")).to_contain_text(re.compile(r"^0.*% \(0.*–\d"))


def test_a_wide_table_gives_a_line_for_each_column(browser, site):
    wide = "SELECT i AS x, i AS a, 2 * i AS b, 3 * i AS c FROM range(4) t(i)"
    page = new_page(browser, f"{site}/sql?q={quote(wide)}&chart=line&up=a&up=c")
    expect(page.locator(".legendtext")).to_have_text(["a", "c"])
    expect(points(page)).to_have_count(8)


@pytest.mark.parametrize("chart", ["points", "heatmap"])
def test_a_chart_with_nothing_to_draw_says_why(browser, site, chart):
    endless = "SELECT i x, i / 0 v FROM range(3) t(i)"
    page = new_page(browser, f"{site}/sql?q={quote(endless)}&chart={chart}")
    expect(page.locator(".annotation-text")).to_contain_text("Left out for infinity: 2 of 3 rows.")


def test_long_names_in_a_legend_fit_a_phone(browser, site):
    name = "'Against Conservative with knock under 25, in whole games, bonus ' || i"
    link = f"{site}/sql?q={quote(f'SELECT 1 x, i v, {name} who FROM range(5) t(i)')}&by=who"
    page = new_page(browser, link, viewport={"width": 390, "height": 800})
    expect(names := page.locator(".legendtext")).to_have_count(5)
    chart = page.locator(".js-plotly-plot").bounding_box()
    ends = [box["x"] + box["width"] for box in (it.bounding_box() for it in names.all())]
    assert max(ends) <= chart["x"] + chart["width"]
