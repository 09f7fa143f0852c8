import re
import sys

from playwright.sync_api import expect

from tests.browser.harness import (
    button,
    click_cell,
    click_point,
    lead,
    new_page,
    nudge,
    open_page,
    select,
    serving,
    settle,
)
from tests.support import wait_until


def test_from_an_empty_store_to_a_saved_matchup(browser, site, lab):
    page = new_page(browser)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(site)
    expect(lead(page)).to_contain_text("Knock under 25 is best")
    expect(button(page, "Cancel")).to_have_count(0)
    assert lab.listing().empty

    click_cell(page, 5, 8)
    expect(lead(page)).to_have_text(
        re.compile(r"Knock under 25 beats Knock under 40 by 1\.[34]\d points a round \(± 0\.0\d\)")
    )
    for shown in ("Chance to win a game to 100", "Who knocked", "knocks that failed", "Seat 1 is"):
        expect(page.get_by_text(shown).first).to_be_visible()

    for knock in (26, 27):
        nudge(page, "knock")
        expect(lead(page)).to_contain_text(f"Knock under {knock} beats")
    assert lab.listing().empty
    settle(page)
    button(page, "Save").click()
    expect(button(page, "Saved")).to_be_visible()
    assert lab.listing()["description"][0] == "conservative:knock=27 v conservative:knock=40"

    page.get_by_text("More parameters").first.click()
    select(page, "Throws", "Throws for least deadwood")
    expect(lead(page)).to_contain_text("Knock under 27, throws for least")
    page.get_by_role("radio", name="turn by turn").click()
    expect(page).to_have_url(re.compile("conservative:schedule=27,discard=best"))
    page.get_by_text("More parameters").first.click()
    nudge(page, "knock")
    expect(lead(page)).to_contain_text(re.compile("under 27, throws for least .*under 41"))

    open_page(page, "Score per turn")
    expect(lead(page)).to_contain_text("the good hands have knocked")
    button(page, "Play it against its teacher").click()
    expect(lead(page)).to_contain_text(re.compile("Dynamic, knock under 46 at first .* by 0"))
    assert all(url.startswith((site, "data:", "blob:")) for url in asked)


def test_a_long_run_outlives_sliders_pages_and_its_tab(browser, site, server, db, lab):
    server.use(db, threads="1")  # leaves a core to the browser
    page = new_page(browser, f"{site}/compare")
    expect(lead(page)).to_contain_text("beats")
    nudge(page, "Rounds a matchup", "End")
    button(page, "Run").click()
    expect(page.get_by_text(re.compile(r"Playing: \d+%, .* left"))).to_be_visible()
    nudge(page, "Rounds a matchup", "Home")
    expect(page.locator(".figures")).to_contain_text(re.compile(r"Rounds played\s*10(?![\d,])"))
    open_page(page, "Score per turn")
    expect(button(page, "Cancel")).to_be_visible()
    page.context.close()

    so_far = lab.listing()["rounds"][0]
    wait_until(lambda: lab.listing()["rounds"][0] > so_far)
    page = new_page(browser, f"{site}/compare?id={lab.listing()['id'][0]}")
    button(page, "Cancel").click()
    expect(button(page, "Resume")).to_be_visible()
    assert lab.listing()["status"].tolist() == ["interrupted"]


def test_streamlit_run_serves_curves(browser, db):
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "streamlit_app.py",
        "--server.headless=true",
    ]
    with serving(db, command=[*command, "--server.port"]) as site:
        link = "?game=ninecard&s=conservative&s=conservative&x=knock=5:25:5&rounds=30000"
        page = new_page(browser, site + link)
        select(page, "Opponent", "Marathoner")
        expect(lead(page)).to_contain_text(re.compile("under 1[05] .* best: .* against Marathoner"))
        select(page, "Opponent", "Aggressive")
        page.get_by_text("In step").click()
        expect(lead(page)).to_contain_text("against Aggressive, knock")
        click_point(page, 4)
        expect(lead(page)).to_contain_text(re.compile(r"under 25 beats Aggressive.* by 13\."))
        page.context.close()
