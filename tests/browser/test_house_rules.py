import re

from playwright.sync_api import expect

from tests.browser.harness import button, lead, new_page, nudge, open_page, select, settle

NAME = "Oma's <b>*table*</b>"


def named(page):
    return page.get_by_role("combobox", name="Named rules").first


def test_rules_are_named_once_and_found_on_every_page(browser, site):
    page = new_page(browser, f"{site}/compare?game=ninecard&s=champion&s=thumb&rule=aces=both")
    expect(page.get_by_text("Champion was not trained for aces high or low")).to_be_visible()
    button(page, "Keep the rules").click()
    expect(page.get_by_text("Give the rules a name")).to_be_visible()
    page.get_by_role("textbox", name="Name these rules").fill(NAME)
    button(page, "Keep the rules").click()
    expect(named(page)).to_have_value(NAME)

    for title in (
        "Study",
        "Tournament",
        "Tune",
        "Play",
        "Replay",
        "Advisor",
        "When to knock",
        "Score per turn",
    ):
        open_page(page, title)
        expect(named(page)).to_have_value(NAME)
        expect(page).to_have_url(re.compile("rule=aces=both"))
        settle(page)

    expect(page.locator(".st-key-headline")).to_contain_text(f"house rules: {NAME}")

    page = new_page(browser, f"{site}/study?game=ninecard")
    select(page, "Named rules", NAME)
    expect(page).to_have_url(re.compile("rule=aces=both"))
    page.go_back()
    expect(named(page)).to_have_value("Standard rules")
    page.go_forward()
    expect(named(page)).to_have_value(NAME)
    settle(page)
    nudge(page, "bonus")
    expect(named(page)).to_have_value("Changed, and not named")
    settle(page)
    name = page.get_by_role("textbox", name="Name these rules")
    name.fill(" standard RULES")
    button(page, "Keep the rules").click()
    expect(page.get_by_text("the game's own rules")).to_be_visible()
    name.fill(NAME.upper())
    button(page, "Keep the rules").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"“{NAME}” stands for aces high or low,")
    button(page, "Keep it").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(named(page)).to_have_value("Changed, and not named")
    button(page, "Keep the rules").click()
    button(page, "Replace them").click()
    expect(named(page)).to_have_value(NAME.upper())
    settle(page)
    button(page, "Forget the name").click()
    button(page, "Forget it").click()
    expect(named(page)).to_have_count(0)
    expect(page).to_have_url(re.compile("rule=aces=both&rule=bonus=1"))


def test_gins_heatmap_is_knock_against_knock_and_can_show_games_won(browser, site):
    page = new_page(browser, f"{site}/heatmap?game=gin")
    expect(lead(page)).to_contain_text("Gin only is best")
    expect(page).to_have_url(re.compile("x=knock=0:10:1&y=knock=0:10:1"))
    page.get_by_text("Games won", exact=True).first.click()
    expect(lead(page)).to_contain_text("of the games")
    settle(page)
    other = new_page(browser, page.url)
    expect(other.locator(".cell-numbers text").nth(10)).to_have_text(re.compile(r"6[5-9]%|70%"))
