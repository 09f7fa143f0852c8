import re

from playwright.sync_api import expect

import knocklab
from tests.browser.harness import button, click_point, lead, new_page, nudge, serving, settle

HOSTILE = "<img src=x> **bold** [a](b) :red[c] :smile: $x$ www.example.invalid"


def copied(page, name="Copy link"):
    settle(page)
    button(page, name).click()
    return page.evaluate("navigator.clipboard.readText()")


def test_a_copied_link_shows_the_same_in_another_browser(browser, site):
    page = new_page(browser, f"{site}/compare")
    expect(lead(page)).to_contain_text("wins")
    nudge(page, "knock")
    expect(lead(page)).to_contain_text("knock=26")
    settle(page)
    button(page, "Save").click()
    expect(button(page, "Saved")).to_be_visible()
    link = copied(page)
    assert re.fullmatch(rf"{site}/compare\?id=\w{{12}}", link)
    other = new_page(browser, link)
    expect(other.locator(".figures")).to_have_text(page.locator(".figures").text_content())


def test_from_a_cell_to_a_replay_then_out_and_into_an_empty_store(browser, site, tmp_path):
    axes = "knock=20,40", "knock=20,40"
    id = knocklab.sweep(
        "ninecard", "conservative", "conservative", *axes, rounds=2000, title=HOSTILE
    )["id"][0]
    page = new_page(browser, f"{site}/?id={id}")
    verdict = lead(page).text_content()
    button(page, "Export").click()
    for form in ("zip", "html"):
        with page.expect_download() as download:
            button(page, f"(.{form})").click()
        download.value.save_as(tmp_path / f"out.{form}")
    page.keyboard.press("Escape")
    expect(button(page, "(.zip)")).to_be_hidden()

    click_point(page, 1)
    page.get_by_role("link", name=re.compile(r"Deal \d+: ")).first.click()
    button(page, "First difference").click()
    expect(page.locator(".seatings p").filter(has_text="knocks.")).to_have_count(1)
    other = new_page(browser, copied(page))
    expect(other.locator(".felt")).to_have_text(page.locator(".felt").all_text_contents())

    other.context.set_offline(True)
    other.goto((tmp_path / "out.html").as_uri())
    expect(other.locator("h1")).to_have_text(HOSTILE)
    expect(other.locator(".scatterlayer .point")).to_have_count(4)

    with serving(tmp_path / "empty.duckdb") as elsewhere:
        page = new_page(browser, f"{elsewhere}/experiments")
        page.locator("input[type=file]").set_input_files(tmp_path / "out.zip")
        expect(lead(page)).to_have_text(verdict)

        page.goto(f"{elsewhere}/compare?game={HOSTILE[:55]}")
        expect(page.get_by_test_id("stAlert")).to_contain_text(
            "<img src=x> **bold** [a](b) :red[c]"
        )
        expect(page.get_by_test_id("stAlert").locator("a, img, strong, .katex")).to_have_count(0)

        page.goto(f"{elsewhere}/experiments?pick={id}")
        expect(page.locator(".entry b").first).to_have_text(HOSTILE)
        button(page, "Delete").click()
        button(page, "Delete it").click()
        expect(lead(page)).to_have_text("Nothing is stored yet.")
        page.context.close()
