"""The heatmap under its sliders, under the pointer, and while it is being played."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import knocklab
from tests.browser.harness import (
    button,
    cell_at,
    click_cell,
    lead,
    middle,
    new_page,
    nudge,
    select,
    settle,
)

# Few rounds, so that it is quick on a busy machine too.
GRID = "/?game=ninecard&s=conservative&s=conservative&x=knock=0:60:5&y=knock=0:60:5&rounds=2000"
CELLS = "document.querySelector('.js-plotly-plot')?.data?.[0].z"


def opened(browser, site, **options):
    """A link plays nothing until something is changed."""
    page = new_page(browser, site + GRID, **options)
    expect(button(page, "Run it")).to_be_visible()
    nudge(page, "Penalty")
    page.wait_for_function(CELLS)
    settle(page)
    return page


def shows(page, tmp_path, first="conservative", step=5, **keys):
    axes, db = [f"knock=0:60:{step}"] * 2, tmp_path / "expected.duckdb"
    cells = knocklab.sweep("ninecard", first, "conservative", *axes, rounds=2000, db=db, **keys)
    rows = cells.pivot_table("mean", "y", "x").to_numpy().tolist()
    page.wait_for_function(f"rows => JSON.stringify({CELLS}) == JSON.stringify(rows)", arg=rows)
    settle(page)


def test_a_rule_the_players_and_a_discard_redraw_it_and_only_save_stores(
    browser, site, lab, tmp_path
):
    page = opened(browser, site)
    chart = page.locator(".js-plotly-plot").element_handle()
    expect(page.get_by_test_id("stSlider").filter(has_text="Penalty")).to_be_in_viewport(ratio=1)
    nudge(page, "Penalty", "End")
    shows(page, tmp_path, rules={"penalty": 100})
    page.get_by_role("radio", name="3").click()
    shows(page, tmp_path, rules={"penalty": 100}, players=3)
    expect(page.locator(".legendtext")).to_contain_text(["Player's best", "Everybody alike"])
    page.get_by_text("More parameters").first.click()
    select(page, "Throws", "Throws for least deadwood")
    shows(page, tmp_path, "conservative:discard=best", rules={"penalty": 100}, players=3)
    assert chart.evaluate("chart => chart.isConnected")

    said = lead(page).text_content()
    click_cell(page, 5, 8)
    expect(lead(page)).to_contain_text(re.compile("under 25, throws for least .*under 40"))
    settle(page)
    for move in (page.go_back, page.reload):
        move()
        expect(lead(page)).to_have_text(said)
        settle(page)
    assert lab.listing().empty
    button(page, "Save").click()
    expect(button(page, "Saved")).to_be_visible()
    assert lab.listing()["kind"].tolist() == ["sweep"]


def test_one_click_shows_every_value_and_one_goes_back(browser, site, lab, tmp_path):
    page = opened(browser, site)
    page.get_by_text("Every value").click()
    shows(page, tmp_path, step=1, rules={"penalty": 1})
    assert "x=knock=0:60:1&y=knock=0:60:1" in page.url
    expect(page.locator(".legendtext")).to_contain_text(["Player's best", "Opponent's best"])
    expect(page.locator(".said")).to_contain_text("equilibrium")
    assert (
        lead(page).evaluate("it => it.clientHeight / parseFloat(getComputedStyle(it).lineHeight)")
        < 2.5
    )
    page.reload()
    expect(page.get_by_label("Every value")).to_be_checked()
    page.get_by_text("Every value").click()
    shows(page, tmp_path, rules={"penalty": 1})

    values = page.get_by_role("textbox", name="Values up")
    values.fill("20,27,40")
    values.press("Enter")
    page.wait_for_function(f"{CELLS}.length == 3")
    for shown in ("20:40:1", "20,27,40"):
        settle(page)
        page.get_by_text("Every value").click()
        expect(values).to_have_value(shown)


def test_pointing_at_a_cell_shows_its_row_and_column_with_no_server(browser, site):
    page = opened(browser, site)
    place, sent = cell_at(page, 2, 8), []
    page.expose_function("note", lambda: sent.append(1))
    page.evaluate("() => { WebSocket.prototype.send = () => note() }")
    page.mouse.move(*place)
    held = ["Opponent: knock under 40", "Player: knock under 10"]
    expect(page.locator(".slices b")).to_have_text(held)
    assert not sent

    cells = np.array(page.evaluate(CELLS))
    for curve, means in zip(
        page.locator(".slices figure").all(), (cells[8], cells[:, 2]), strict=True
    ):
        line, band = (
            np.array(re.split("[ ,]", curve.locator(it).get_attribute("points")), float)[1::2]
            for it in ("polyline", "polygon")
        )
        assert np.corrcoef(line, means)[0, 1] == pytest.approx(-1)  # a screen's y runs down
        assert ((band[:13] >= line) & (line >= band[:12:-1])).all()
        assert (band[:13] > line).sum() == 12  # all but the cell where a value meets itself


def test_a_number_stands_in_its_own_cell_at_any_width(browser, site):
    page = opened(browser, site)
    for width in (1400, 1250):
        page.set_viewport_size({"width": width, "height": 1000})
        page.wait_for_function(
            "it => it.clientWidth == it.querySelector('.main-svg').clientWidth",
            arg=page.locator(".js-plotly-plot").element_handle(),
        )
        place, number = cell_at(page, 2, 8), page.locator(".cell-numbers text").nth(2 * 13 + 8)
        expect(number).to_have_text(f"{page.evaluate(CELLS)[8][2]:+.2f}")
        assert middle(number) == pytest.approx(place, abs=3)


def test_on_a_phone_a_tap_shows_the_curves_and_a_second_opens_the_cell(browser, site):
    page = opened(browser, site, viewport={"width": 390, "height": 800}, has_touch=True)
    expect(page.get_by_test_id("stSlider").first).to_be_in_viewport(ratio=1)
    for column, row in [(2, 8), (4, 9)]:
        page.touchscreen.tap(*cell_at(page, column, row))
        held = [f"Opponent: knock under {5 * row}", f"Player: knock under {5 * column}"]
        expect(page.locator(".slices b")).to_have_text(held)
    assert page.evaluate("document.querySelector('.stMain').scrollWidth") <= 390
    page.touchscreen.tap(*cell_at(page, 4, 9))
    expect(lead(page)).to_contain_text("Knock under 20 beats Knock under 45")


def test_a_slow_sweep_shows_every_cell_and_sharpens_in_one_chart_that_takes_clicks(
    browser, site, server, db
):
    server.use(db, threads="1")  # leaves a core to the browser
    link = "game=ninecard&s=aggressive&s=aggressive&x=until=1:4&y=until=1:4&rounds=1000000000"
    page = new_page(browser, f"{site}/?{link}")
    button(page, "Run it").click()
    page.wait_for_function(f"{CELLS}?.flat().filter(mean => mean != null).length == 16")
    chart = page.locator(".js-plotly-plot").element_handle()
    width = "chart => chart.data[0].customdata[0][3][2] - chart.data[0].customdata[0][3][1]"
    page.wait_for_function(
        f"([chart, was]) => ({width})(chart) < was", arg=[chart, chart.evaluate(width)]
    )
    # The button goes down before a refresh, and comes up after it.
    page.mouse.move(*cell_at(page, 3, 0))
    page.mouse.down()
    page.wait_for_function(
        "([frame, was]) => frame.parentNode.shown !== was",
        arg=[chart, chart.evaluate_handle("chart => chart.parentNode.shown")],
    )
    page.mouse.up()
    expect(page.get_by_role("heading", name="Compare")).to_be_visible()
