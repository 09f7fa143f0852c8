import re
import time

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.harness import button, lead, open_page
from tests.browser.table.at_table import click, open_panel, panel, spot

LOST_GAME = (
    "/play?game=morris&rule=opening=0&deal=182&moves=b4.d1.d3.d3.d5.d7.b6.b2.d3.b4-c4.d3-e3.b2-b4"
    ".b4-b2.b2-b4.d5-c5.c5-a7.a7-d6.e3-a1.a1-f2.b4-a1"
)


def test_the_advisor_finds_the_quickest_win_in_a_position_that_is_clicked(sit):
    page = sit("/advisor?game=morris&white=b2&black=a7+d2&white_in_hand=0&black_in_hand=0")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Check “White has in hand”")
    for name in ("d7", "f6", "f4", "field:black", "f6"):  # with no wait between them
        spot(page, name).click()
    expect(lead(page)).to_have_text("The best play is “b2-e4”: win in 4.")
    expect(page).to_have_url(re.compile(r"white=b2\+d7\+f4&black=a7\+d2\+f6"))


def test_the_advisor_draws_what_it_understood_and_refuses_in_the_forms_words(sit):
    page = sit("/advisor?game=ninecard")
    expect(lead(page)).to_contain_text("The best play is")
    click(page, "KH", "QS", "field:top", "JD")
    expect(page.locator(".felt .near [data-piece=QS]")).to_be_visible()
    expect(page.locator(".felt figure [data-piece=JD]")).to_be_visible()
    page.get_by_role("textbox", name="Rest of the pile").fill("as")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stAlert")).to_contain_text("“Your hand” and “Rest of the pile”")


def test_the_review_of_a_morris_game_goes_by_the_search(sit):
    page = sit(f"{LOST_GAME}&panel=review")
    expect(panel(page)).to_contain_text("in 20 decisions")
    expect(page.locator(".review ol li").first).to_contain_text("took your chance from")
    expect(page.locator(".review ol")).not_to_contain_text("c5-a7")
    assert "points" not in panel(page).inner_text()
    page.get_by_text("with no sure loss").click()
    page.get_by_role("link", name="c5-a7").click()
    expect(panel(page)).to_contain_text("Next, you move c5 to a7")


def test_hints_assume_who_sits_there(sit):
    page = sit("/play?game=ninecard&deal=3&players=3&s=thumb&s=aggressive&s=dynamic")
    open_panel(page, "Hint")
    expect(panel(page)).to_contain_text("the opposition plays Aggressive and Dynamic and that you")


def is_thinking(site):
    """By its own time on the processor, which does not depend on the load."""
    [process] = (
        each
        for each in psutil.Process().children()
        if each.cmdline()[-1:] == [site.rpartition(":")[2]]
    )
    before = sum(process.cpu_times()[:2])
    time.sleep(1)
    return sum(process.cpu_times()[:2]) - before > 0.03


@pytest.mark.parametrize(
    "stop",
    [
        lambda page: button(page, "Cancel").click(),
        lambda page: open_page(page, "Play"),
        lambda page: page.close(),
    ],
    ids=["cancel", "leave", "close"],
)
def test_long_advice_sharpens_until_it_is_stopped(sit, site, stop):
    page = sit("/advisor?game=morris&samples=100000")
    expect(page.get_by_text(re.compile(r"By a search ([7-9]|1\d) turns deep"))).to_be_visible()
    assert is_thinking(site)
    stop(page)
    assert any(not is_thinking(site) for _ in range(10))
