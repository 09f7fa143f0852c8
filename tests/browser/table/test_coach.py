"""A person's games are stored and reviewed, and the coach drills them."""

import re

import pytest
from playwright.sync_api import expect

import knocklab
from knocklab.lab.lab import Lab
from knocklab.questions.kinds import opened
from tests.browser.harness import button, lead, new_page, open_page, select, serving, settle
from tests.browser.table.at_table import PHONE, click, open_panel, panel, ready, spot

NAME = "<b>Ann</b> *x*"
BLUNDERS = {"deal": 15, "moves": "knock.knock"}  # each on the first turn


def stored():
    return [opened(Lab(), id) for id in Lab().listing()["id"]]


def test_a_game_is_stored_as_it_is_played_and_a_take_back_makes_no_second(sit):
    page = sit("/play?game=ninecard&deal=15")
    page.get_by_role("textbox", name="Your name").fill(NAME)
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("player="))
    assert stored() == []
    click(page, "stock")
    assert [(it.played.player, it.played.moves) for it in stored()] == [(NAME, "stock")]
    page.go_back()
    expect(spot(page, "knock")).to_be_visible()
    click(ready(page), "knock")
    open_panel(page, "Review")
    expect(panel(page)).to_contain_text("1 blunder in 1 decision. The worst, “knock”, lost")
    expect(panel(page).locator(".annotation")).to_have_text("Worst: knock")
    [game] = stored()
    assert (game.played.moves, game.played.undone, game.status) == ("knock", ("0:stock",), "done")

    page.get_by_role("link", name="See your leaks on Coach").click()
    expect(page.get_by_text("Left out, as you took a move back: 1 round.")).to_be_visible()
    page.get_by_text("Games", exact=True).click()
    expect(page.locator(".entry")).to_contain_text(f"Played by {NAME}.")
    page.get_by_role("link", name="Review").click()
    replay = page.locator(".review .blunder a").evaluate("link => link.href")
    expect(panel(sit(replay))).to_contain_text("Next, you knock")  # in another person's browser
    settle(page)
    page.go_back()
    button(page, "Delete").click()
    button(page, "Delete it").click()
    expect(lead(page)).to_contain_text("Play Nine Card, and the coach")
    assert stored() == []
    button(page, "Play Nine Card").click()
    expect(lead(page)).to_contain_text("your turn")


@pytest.mark.exhaustive
def test_a_table_that_is_not_on_screen_survives_a_restart(browser, db):
    with serving(db) as site:
        page = ready(new_page(browser, f"{site}/play?game=dix&deal=1&player=Ann"))
        click(page, "pass")
        hand = page.locator(".felt .near").inner_text()
        page.context.close()
    with serving(db) as site:
        page = ready(new_page(browser, f"{site}/play"))
        expect(page.get_by_role("textbox", name="Your name")).to_have_value("Ann")
        select(page, "Game", "Dix")
        expect(page).to_have_url(re.compile("deal=1&.*moves=pass"))
        assert ready(page).locator(".felt .near").inner_text() == hand
        page.context.close()


def test_looking_at_a_links_review_stores_nothing_until_that_is_asked_for(sit):
    page = sit("/play?game=ninecard&deal=15&moves=knock&panel=review", PHONE)
    expect(page.locator(".review .blunder")).to_contain_text("Knock lost")
    assert stored() == []
    button(page, "Store this game as mine").click()
    page.get_by_role("link", name="See your leaks on Coach").click()
    expect(lead(page)).to_contain_text("1 blunder in 1 decision so far")


def test_a_drill_is_answered_by_clicking_and_survives_a_reload(sit, site, browser):
    knocklab.review("ninecard", "conservative", **BLUNDERS)
    page = new_page(browser, f"{site}/play")
    open_page(page, "Coach")
    page.get_by_text("Drills", exact=True).click()
    expect(lead(page)).to_have_text("What is the best play here?")
    click(ready(page), "knock")
    expect(lead(page)).to_contain_text("Missed. The best play is")
    expect(page.get_by_text("You chose “knock” then.")).to_be_visible()
    said = lead(page).inner_text()
    settle(page)
    page.reload()
    expect(lead(page)).to_have_text(said)
    click(ready(page), "next drill")
    expect(page.get_by_text("A fresh position")).to_be_visible()
    assert [it["missed"] for it in Lab().documents.list("drill").values()] == [True]


def test_a_move_from_an_old_link_does_not_rewind_the_stored_game_unasked(sit):
    knocklab.review("ninecard", "conservative", player="Ann", **BLUNDERS)
    page = sit("/play?game=ninecard&deal=15")
    expect(page.get_by_role("textbox", name="Your name")).to_have_value("Ann")
    click(page, "stock")
    expect(page.get_by_text("went another way")).to_be_visible()
    assert [it.played.moves for it in stored()] == ["knock.knock"]
    button(page, "Store these in its place").click()
    expect(page.get_by_text("went another way")).to_be_hidden()
    settle(page)
    assert [it.played.moves for it in stored()] == ["stock"]
