import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import button, nudge, select
from tests.browser.table.at_table import (
    PHONE,
    click,
    is_in_sight,
    open_panel,
    panel,
    ready,
    says,
    spot,
)


def fits(page):
    room = panel(page).locator("xpath=..").evaluate("e => e.clientHeight - e.scrollHeight")
    return room >= 0 and all(
        is_in_sight(page, each) for each in (page.locator(".game-table").first, panel(page))
    )


def test_one_players_worlds_shrink_on_one_screen(sit):
    page = sit("/replay?game=klaverjas&deal=3&show=one&step=1")
    expect(panel(page)).to_contain_text("South has 9,465,511,770 possible worlds")
    expect(page.locator(".holders td.real")).to_have_count(24)
    assert fits(page)
    for _ in range(24):  # faster than the page answers
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("step=25"))
    for _ in range(2):
        expect(ready(page).locator(".kripke .world")).to_have_count(6)
        expect(panel(page)).to_contain_text("South has 6 possible worlds")
        assert fits(page)
        click(page, "Next")
    click(page, "Next")
    expect(panel(page)).to_contain_text(re.compile(r"North's .* ruled out 3 of 6: 3 in which"))
    expect(page.locator(".kripke .world")).to_have_count(3)


def test_the_first_deal_has_a_signal_to_jump_to_and_arrows_step_after_a_tab_is_clicked(sit):
    page = sit("/replay?game=klaverjas")
    click(page, "Next signal")
    expect(says(page)).to_contain_text(re.compile("signals to South: “I have the A♠.*lead spades"))
    open_panel(page, "Story")
    expect(page.locator(".story .landmark")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".story li")).to_have_count(15)


def test_a_question_is_typed_or_built(sit):
    page = sit("/replay?game=klaverjas&deal=3&show=one&step=25&panel=ask")
    box = page.get_by_role("textbox", name="Ask what a player knows")
    box.fill("Does South know that North has the AS?")
    box.press("Enter")
    expect(panel(page)).to_contain_text(
        re.compile(r"No\. South does not know that North has the A♠.* 3 of the 6 deals")
    )
    select(page, "About a hand", "who has")
    expect(box).to_have_value(re.compile("Does South know who has the A♠"))
    expect(panel(page)).to_contain_text(re.compile("North has it in 3 of the 6 .*, East in 3"))
    assert fits(page)


def pick_signallers(page):
    page.get_by_label("Known to signal").get_by_text("North").click()


def pick_search(page):
    nudge(page, "Depth")
    select(page, "Endgame tables", "Up to 3 v 3")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("address", "change", "key"),
    [
        ("klaverjas&deal=2&step=16", pick_signallers, "signallers=0"),
        ("klaverjas&deal=3&step=25", lambda page: nudge(page, "Drop worlds"), "prune=0.3"),
        ("morris&step=9", pick_search, "depth=5&tables=3"),
        ("dix&step=20", lambda page: page.get_by_text("beliefs right?").click(), "open=calib"),
    ],
    ids=["signallers", "cut-off", "search", "fold"],
)
def test_the_receiver_of_a_link_sees_what_the_sender_does(sit, address, change, key):
    page = sit(f"/replay?show=one&game={address}")
    change(page)
    expect(page).to_have_url(re.compile(key))
    ready(page)
    button(page, "Copy link").click()
    other = sit(page.evaluate("navigator.clipboard.readText()"))
    for part in (".said", ".holders", "[data-testid=stCaptionContainer]"):
        expect(panel(other).locator(part)).to_have_text(
            panel(page).locator(part).all_text_contents()
        )


def test_dix_beliefs_are_numbers_that_fit_a_phone(sit):
    page = sit("/replay?game=dix&show=one&step=12", PHONE)
    expect(panel(page)).to_contain_text(re.compile(r"best guesses: the .* with \w+ \(\d+%\)"))
    for table in page.locator(".holders table").all():
        box = table.bounding_box()
        assert box["x"] + box["width"] <= PHONE[0]
        rows = [row.locator("td").all_text_contents() for row in table.locator("tbody tr").all()]
        for column in zip(*rows, strict=True):
            total = sum(int({"✕": 0, "✓": 100}.get(cell, cell)) for cell in column)
            assert total == pytest.approx(100, abs=2)
    assert is_in_sight(page, spot(page, "Next"))
