"""Going from one view to another, and back. Each control's own step is in test_every_control.py."""

import re

from playwright.sync_api import expect

import knocklab
from tests.browser.harness import (
    button,
    click_cell,
    lead,
    new_page,
    nudge,
    open_page,
    select,
    serving,
    settle,
)
from tests.support import free_port

SWEEP = "?game=ninecard&s=conservative&s=dynamic&x=knock=10:30:10&y=knock=10:30:10&rounds=3000"


def one_step(page, act, arrived):
    """Back returns to the very address and answer, and Forward leaves it again."""
    settle(page)
    address, answer = page.url, lead(page).text_content()
    act()
    expect(page.get_by_role("heading", name=arrived)).to_be_visible()
    expect(lead(page)).not_to_have_text(answer)
    settle(page)
    there = lead(page).text_content()
    for move, shown in [(page.go_back, answer), (page.go_forward, there), (page.go_back, answer)]:
        move()
        expect(lead(page)).to_have_text(shown)
        settle(page)
    assert page.url == address


def test_a_cell_the_menu_open_and_fork_are_one_step_each(browser, site):
    id = knocklab.match("ninecard", "dynamic", "random", rounds=300, title="Mine", notes="Why")
    page = new_page(browser, f"{site}/tournament")
    expect(lead(page)).to_contain_text("is best")
    one_step(page, lambda: click_cell(page, 1, 0), "Compare")
    one_step(page, lambda: open_page(page, "Experiments"), "Experiments")

    page.goto(f"{site}/experiments?pick={id['id'][0]}")
    expect(button(page, "Fork")).to_be_visible()
    one_step(page, button(page, "Fork").click, "Compare")
    one_step(page, page.get_by_role("link", name="Open").click, "Compare")
    page.go_forward()
    expect(page.locator(".about")).to_have_text("MineWhy")
    expect(page).to_have_title("Mine · Knocklab")
    nudge(page, "Rounds a matchup")
    expect(page.locator(".about")).to_have_count(0)
    expect(page).to_have_title("Compare · Knocklab")


def test_a_slip_loses_nothing_and_the_edge_can_be_looked_beyond(browser, site):
    page = new_page(browser, f"{site}/heatmap{SWEEP}")
    seed = page.get_by_role("spinbutton", name="Seed")
    seed.fill("7")
    seed.press("Enter")
    expect(lead(page)).to_be_visible()
    settle(page)
    assert page.url.startswith(f"{site}/?")
    assert page.evaluate("navigation.entries().length") == 2
    select(page, "Opponent", "Marathoner")
    values = page.get_by_role("textbox", name="Values").first
    values.fill("0:60:x")
    values.press("Enter")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Cannot read the range")
    expect(page).to_have_url(re.compile("0:60:x"))
    page.reload()
    expect(values).to_have_value("0:60:x")
    values.fill("40:60:10")
    values.press("Enter")
    button(page, "Look beyond the edge").click()
    expect(values).to_have_value("20:60:10")
    expect(seed).to_have_value("7")
    expect(page.get_by_role("combobox", name="Opponent")).to_have_value("Marathoner")
    expect(page.locator(".cell-numbers text")).to_have_count(15)
    one_step(page, lambda: click_cell(page, 0, 1), "Compare")


def test_an_open_tab_keeps_its_place_when_the_server_restarts(browser, db):
    with serving(db, port=(port := free_port())) as site:
        page = new_page(browser, f"{site}/compare")
        nudge(page, "knock")
        expect(lead(page)).to_contain_text("under 26")
        settle(page)
        page.go_back()
        expect(lead(page)).to_contain_text("under 25 beats")
        nudge(page, "knock", "ArrowLeft")
        expect(lead(page)).to_contain_text("under 24")
        settle(page)
        address = page.url
    expect(page.get_by_role("slider").first).to_be_disabled()
    with serving(db, port=port):
        expect(page.get_by_role("slider").first).to_be_enabled()
        button(page, "Save").click()  # the first that the new server hears of this tab
        button(page, "Run it").click()
        expect(lead(page)).to_contain_text("under 24")
        settle(page)
        assert page.url == address
        page.context.close()
