import re

from playwright.sync_api import expect

import knocklab
from tests.browser.harness import (
    button,
    click_cell,
    copied,
    lead,
    new_page,
    nudge,
    settle,
)

HOSTILE = "<img src=x> **bold** [a](b) :red[c] :smile: $x$ www.example.invalid"


def test_a_saved_results_link_shows_the_same_here_and_on_another_knocklab(
    browser, site, server, tmp_path
):
    page = new_page(browser, f"{site}/compare")
    expect(lead(page)).to_contain_text("beats")
    nudge(page, "knock")
    expect(lead(page)).to_contain_text("under 26")
    settle(page)
    before = copied(page)
    button(page, "Save").click()
    expect(button(page, "Saved")).to_be_visible()
    assert copied(page) == before
    figures = page.locator(".figures").text_content()
    expect(new_page(browser, before).locator(".figures")).to_have_text(figures)

    server.use(tmp_path / "other.duckdb")
    other = new_page(browser, before)
    button(other, "Run it").click()
    expect(other.locator(".figures")).to_have_text(figures)


def test_saved_curves_get_a_title_at_once_and_travel_whole(browser, site, server, tmp_path, lab):
    page = new_page(browser, f"{site}/turns?game=ninecard")
    expect(lead(page)).to_contain_text("the good hands have knocked")
    settle(page)
    said = lead(page).text_content()
    button(page, "Save").click()
    page.get_by_role("textbox", name="Title").fill("Sundays")
    page.get_by_role("textbox", name="Notes").fill("Why they flatten")
    button(page, "Save the notes").click()
    expect(page.locator(".about")).to_have_text("SundaysWhy they flatten")
    assert lab.listing()[["kind", "title"]].to_numpy().tolist() == [["curves", "Sundays"]]
    settle(page)
    button(page, "Export").click()
    with page.expect_download() as download:
        button(page, "(.zip)").click()
    download.value.save_as(tmp_path / "curves.zip")
    page.context.close()

    server.use(tmp_path / "other.duckdb")
    page = new_page(browser, f"{site}/experiments")
    page.locator("input[type=file]").set_input_files(tmp_path / "curves.zip")
    expect(lead(page)).to_have_text(said)
    expect(page.locator(".about")).to_have_text("SundaysWhy they flatten")
    expect(page.locator(".js-plotly-plot").nth(1).locator(".annotation")).to_have_count(4)


def test_where_no_link_can_work_it_says_so_and_offers_the_bundle(browser, site, tmp_path):
    (path := tmp_path / "league.csv").write_text("first,second,score\nA,B,3\nA,B,-2\nB,A,4\n")
    id = knocklab.import_file(path)["id"][0]
    page = new_page(browser, f"{site}/tournament?id={id}")
    button(page, "Copy link").click()
    expect(page.get_by_text("No link can show this on another Knocklab")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Bundle to import").click()
    download.value.save_as(tmp_path / "league.zip")
    assert knocklab.import_file(tmp_path / "league.zip", db=tmp_path / "b.duckdb")["id"][0] == id
    assert copied(page, "Copy a link for this Knocklab") == f"{site}/tournament?id={id}"


def test_from_a_cell_to_a_replay_then_out_and_into_an_empty_store(browser, site, server, tmp_path):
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

    click_cell(page, 0, 1)
    page.get_by_role("link", name=re.compile(r"Deal \d+: ")).first.click()
    button(page, "First difference").click()
    expect(page.locator(".seatings p").filter(has_text="knocks.")).to_have_count(1)
    other = new_page(browser, copied(page))
    expect(other.locator(".felt")).to_have_text(page.locator(".felt").all_text_contents())

    other.context.set_offline(True)
    other.goto((tmp_path / "out.html").as_uri())
    expect(other.locator("h1")).to_have_text(HOSTILE)
    expect(other.locator(".cell-numbers text")).to_have_count(4)

    page.context.close()
    elsewhere = server.use(tmp_path / "empty.duckdb")
    page = new_page(browser, f"{elsewhere}/experiments")
    page.locator("input[type=file]").set_input_files(tmp_path / "out.zip")
    expect(lead(page)).to_have_text(verdict)

    page.goto(f"{elsewhere}/compare?game={HOSTILE[:55]}")
    expect(page.get_by_test_id("stAlert")).to_contain_text("<img src=x> **bold** [a](b) :red[c]")
    expect(page.get_by_test_id("stAlert").locator("a, img, strong, .katex")).to_have_count(0)

    page.goto(f"{elsewhere}/experiments?pick={id}")
    expect(page.locator(".entry b").first).to_have_text(HOSTILE)
    button(page, "Delete").click()
    button(page, "Delete it").click()
    expect(lead(page)).to_have_text("Nothing is stored yet.")
    page.context.close()
