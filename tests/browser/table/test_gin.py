from playwright.sync_api import expect

from tests.browser.harness import lead
from tests.browser.table.at_table import PHONE, click, is_in_sight, says, sheet, spot


def test_a_knock_on_a_chosen_card_shows_what_was_laid_off_where(sit):
    page = sit("/play?game=gin&deal=46", PHONE)
    click(page, "pile")
    assert all(is_in_sight(page, card) for card in page.locator(".near .card").all())
    spot(page, "knock-with").click()
    click(page, "2C")
    laid_down = page.locator(".near .fan").filter(has=page.locator(".marked"))
    expect(laid_down).to_have_count(2)
    assert [
        [card.get_attribute("data-piece") for card in fan.locator(".card").all()]
        for fan in laid_down.all()
    ] == [["9C", "TC", "JC", "QC"], ["3D", "4D", "5D", "6D"]]
    expect(page.locator(".game-table")).to_contain_text("Simple lays off Q♣")
    assert sheet(page)[-1] == ["Total", "28", "0"]
    page.get_by_role("link", name="Replay round 1").click()
    expect(lead(page)).to_contain_text("28")


def test_after_two_passes_the_upcard_lies_there_and_the_starter_draws(sit):
    page = sit("/play?game=gin&deal=14")
    upcard = spot(page, "pile").get_attribute("data-piece")
    click(page, "pass")
    expect(says(page)).to_contain_text("Simple passes the upcard")
    expect(spot(page, "pile")).to_have_attribute("data-piece", upcard)
    expect(spot(page, "pile")).to_be_disabled()
    click(page, "stock")
    expect(page.locator(".near .card")).to_have_count(11)
