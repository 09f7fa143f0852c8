import re

from playwright.sync_api import expect

from tests.browser.harness import button, lead, new_page, open_page, settle


def test_a_round_by_clicks_with_a_hint_and_a_review(browser, site):
    page = new_page(browser, f"{site}/play?deal=3&rule=target=1")
    expect(page.locator(".felt .card.back")).to_have_count(9 + 1)  # the opponent's, and the stock
    button(page, "Hint").click()
    expect(page.get_by_text("This assumes that the opposition plays conservative")).to_be_visible()
    button(page, "Draw from the stock").click()
    page.locator("[class*=st-key-card-] button").last.click()
    expect(page.locator(".said")).to_contain_text("Seat 2")
    settle(page)
    page.reload()
    button(page, "Knock with").click()
    expect(lead(page)).to_contain_text(
        re.compile(r"You score [+-]\d+ in this round. The game is over")
    )
    page.get_by_text("Review your decisions").click()
    expect(page.locator(".numbers tbody tr")).to_have_count(3)

    open_page(page, "Advisor")
    expect(lead(page)).to_contain_text("The best play knocks")
    page.get_by_role("textbox", name="Your hand").fill("AS AS")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Duplicate card")
