from playwright.sync_api import expect

from tests.browser.harness import button, new_page, settle


def test_a_replay_shows_beliefs_and_values_and_a_person_plays_with_a_partner(browser, site):
    page = new_page(browser, f"{site}/replay?game=dix&show=one&step=20")
    button(page, "Run it").click()
    expect(page.locator(".compass .trick .card")).to_have_count(4)
    expect(page.get_by_text("Deals of the unseen cards that fit")).to_be_visible()
    expect(page.get_by_text("with all hands open and best play")).to_be_visible()
    page.get_by_text("Are the beliefs right?").click()
    expect(page.get_by_text("Sound beliefs lie on the diagonal")).to_be_visible()

    page.goto(f"{site}/play?game=dix&deal=1")
    expect(page.locator(".compass .card.back")).to_have_count(30)
    settle(page)
    button(page, "105").click()
    expect(page.get_by_text("Seat 1 declares 105")).to_be_visible()
    settle(page)
    page.locator("[class*=st-key-card-] button:enabled").first.click()
    expect(page.get_by_text("Click a card to play it.")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)
