import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.harness import button, lead, new_page, select, settle


def test_a_knock_is_solved_printed_and_opened_from_its_links(browser, site, cli):
    page = new_page(browser, f"{site}/tune?game=ninecard&goal=knock&rule=penalty=5&rounds=30000")
    expect(page).to_have_url(re.compile(r"/knock\?"))
    button(page, "Solve the knock").click()
    card = page.locator(".knock-card")
    expect(page.locator(".st-key-headline")).to_contain_text("house rules: penalty 5")
    expect(page.get_by_text("For example:")).to_contain_text("so you knock")
    line = "solve ninecard conservative --against conservative --rule penalty=5 --rounds 30000"
    found = cli(f"{line} --json").json
    expect(card.locator("td").first).to_have_text(str(found["card"]["bands"][0][0][1]))
    page.locator(".heatmaplayer image").wait_for(state="attached")

    button(page, "Print the card").click()
    expect(page.frame_locator("#card-sheet").locator("body")).to_contain_text("penalty 5")

    other = new_page(browser, f"{site}/tune?solving={found['id']}")
    other.set_viewport_size({"width": 390, "height": 800})
    expect(lead(other)).to_have_text(lead(page).inner_text())
    box = other.locator(".knock-card table").bounding_box()
    assert box["x"] + box["width"] <= 390
    other.goto(f"{site}/tune?solving=nothing")
    expect(other.get_by_text("This store has no answer")).to_be_visible()

    page.get_by_role("link", name="Open its match").click()
    expect(lead(page)).to_contain_text("Solved knock, 2 players, penalty 5")
    page.go_back()
    expect(card).to_be_visible()

    page.get_by_role("link", name="Stored knocks").click()
    expect(lead(page)).to_contain_text("1 of 1 stored")
    expect(page.locator(".entry")).to_contain_text("Knocking by this card")
    page.get_by_text("1 part").click()
    expect(page.locator(".entry li")).to_contain_text("Solved knock")
    page.get_by_role("link", name="Open").nth(1).click()  # the first is its part's
    expect(card).to_be_visible()

    page.goto(f"{site}/compare")
    select(page, "Strategy 1", "Solved knock, 2 players, penalty 5")
    expect(lead(page)).to_contain_text("Solved knock, 2 players, penalty 5 beats")
    for text, name in [("thumb[knock]@random", "Thumb's knock"), (found["strategy"], "Solved")]:
        settle(page)
        page.get_by_role("combobox", name="Strategy 2").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".st-key-headline .small")).to_contain_text(f"against {name}")


def test_an_edge_is_explained_and_its_costliest_decision_opens_in_replay(browser, site):
    match = "game=ninecard&s=conservative:knock=60&s=conservative&rounds=300"
    page = new_page(browser, f"{site}/compare?{match}")
    button(page, "Run it").click()
    page.get_by_text("Where does the edge come from?").click()
    button(page, "Explain the edge").click()
    expect(page.get_by_text("nothing comes from the draw and the discard")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        button(page, "Decisions (.csv)").click()
    rows = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert len(rows.groupby(["deal", "rotation"])) == 300

    page.get_by_role("link", name="Replay deal").first.click()
    expect(page.get_by_role("heading", name="Replay")).to_be_visible()
    expect(page.get_by_text("playouts of each action")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Costliest decisions", exact=True)).to_be_visible()
    page.get_by_role("link", name="Open it by itself").click()
    expect(lead(page)).to_contain_text("nothing comes from")
    expect(button(page, "Saved")).to_be_visible()
