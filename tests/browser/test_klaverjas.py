from playwright.sync_api import expect

from tests.browser.harness import button, new_page, settle


def test_a_replay_answers_what_a_player_knows_and_a_person_names_trump(browser, site):
    page = new_page(browser, f"{site}/replay?game=klaverjas&show=one&step=30")
    button(page, "Run it").click()
    expect(page.get_by_text("The star is the real deal")).to_be_visible()
    expect(page.locator(".compass .remark, .earlier .remark").first).to_be_attached()
    question = page.get_by_label("Ask what a player knows", exact=True)
    question.fill("Does West know that West has no 7c?")
    question.press("Enter")
    expect(page.get_by_text("Yes. What it would have to know")).to_be_visible()

    page.goto(f"{site}/play?game=klaverjas&deal=1")
    expect(page.locator(".compass .card.back")).to_have_count(24)
    settle(page)
    button(page, "hearts").click()
    expect(page.get_by_text("South and North are the makers")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)
