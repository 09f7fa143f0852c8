import re

from playwright.sync_api import expect

from knocklab.games.templates import TEMPLATES
from tests.browser.harness import button, lead, new_page, nudge, serving, settle
from tests.browser.table.at_table import click, open_panel, panel, ready


def test_a_game_from_a_folder_has_its_heatmap_its_card_and_hints(browser, db):
    with serving(db, KNOCKLAB_PLUGINS=str(TEMPLATES / "thirtyone")) as site:
        page = new_page(browser, f"{site}/?game=thirtyone")
        expect(lead(page)).to_contain_text(re.compile(r"Knock with 2\d or more is safest"))
        page.locator(".heatmaplayer image").wait_for(state="attached")

        page.goto(f"{site}/knock?game=thirtyone&against=greedy:knock=26&rounds=30000")
        nudge(page, "Knock with at least")
        expect(page).to_have_url(re.compile("knock(=|%3D)27"))
        settle(page)
        button(page, "Solve the knock").click()
        expect(lead(page)).to_contain_text("from players who knock with 27 or more")
        expect(page.locator(".knock-card")).to_contain_text("your hand value is this or more")
        expect(page.locator(".knock-card .term").nth(1)).to_have_text("hand value")

        page.goto(f"{site}/play?game=thirtyone&deal=20")  # Q♦ 4♥ 2♠, and the K♦ lies open
        open_panel(ready(page), "Hint")
        expect(panel(page)).to_contain_text("The best play is “take the pile's card”")
        click(page, "pile")
        expect(page.locator(".game-table").first).to_contain_text("but not the one you took")
        click(page, "2S")
        button(page, "Knock with 20").click()
        expect(page.locator(".game-table").first).to_contain_text("You knocked with 20")
        page.context.close()
