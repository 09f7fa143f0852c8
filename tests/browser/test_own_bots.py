"""Pages, while the files of a user's bots change and fail."""

import pandas as pd
from playwright.sync_api import expect

import knocklab
from tests.browser.harness import button, lead, new_page, serving, settle
from tests.engine.user_strategies.bots import bot, knocker

MINE = """import knocklab

@knocklab.strategy("ninecard", decides="knock")
def mine(view, more=knocklab.integer(0, 0, 9)):
    return view.deadwood < int(open("limit.txt").read()) + more
"""


def said(strategy):
    row = knocklab.match("ninecard", strategy, "conservative", rounds=400).iloc[0]
    return f"{abs(row['mean']):.1f} points"


def test_pages_follow_an_edit_and_outlast_a_broken_file(browser, db, tmp_path):
    (file := tmp_path / "mine.py").write_text(MINE)
    (limit := tmp_path / "limit.txt").write_text("5")
    other = knocker(tmp_path / "other.py", 30)
    with serving(db, "--strategies", file, "--strategies", other) as site:
        page = new_page(browser, f"{site}/compare?game=ninecard&s=mine&s=conservative&rounds=400")
        button(page, "Run it").click()
        expect(lead(page)).to_contain_text(said("conservative:knock=5"))
        settle(page)

        limit.write_text("60")
        page.reload()
        expect(page.get_by_text("mine.py, or a file that it reads, has changed")).to_be_visible()
        button(page, "Run the new version").click()
        expect(lead(page)).to_contain_text(said("conservative:knock=60"))

        other.write_text("def broken(:")
        page.goto(f"{site}/tune?game=ninecard&strategy=mine&against=dynamic&trials=2&rounds=20")
        expect(page.get_by_text("other.py cannot be loaded. SyntaxError")).to_be_visible()
        button(page, "Tune a strategy").click()
        expect(lead(page)).to_contain_text("on fresh deals")
        expect(button(page, "Cancel")).to_have_count(0)
        settle(page)
        before = lead(page).text_content()

        file.write_text(MINE.replace("+ more", "- 40 + more"))
        page.reload()
        expect(lead(page)).to_have_text(before)
        button(page, "Run the new version").click()
        expect(page.get_by_text("What it may change")).to_be_visible()
        expect(page.get_by_text("These are the old numbers")).to_have_count(0)
        expect(lead(page)).to_contain_text("on fresh deals")
        expect(lead(page)).not_to_have_text(before)
        page.context.close()


def test_a_bot_forfeits_on_the_page_and_the_standings_download(browser, db, tmp_path):
    folder = knocker(tmp_path / "class" / "ann.py", 25).parent
    knocker(folder / "bob.py", 40)
    bot(folder / "cy.py", "raise ValueError('<b>no</b> **idea**')")
    asked = "game=ninecard&s=ann&s=bob&s=cy&tournament=true&rounds=100"
    with serving(db, "--strategies", folder) as site:
        page = new_page(browser, f"{site}/tournament?{asked}")
        button(page, "Run it").click()
        expect(page.get_by_text("ValueError: <b>no</b> **idea** (cy.py, line 5)")).to_be_visible()
        expect(page.get_by_role("columnheader", name="Own decisions")).to_be_visible()
        expect(button(page, "Cancel")).to_have_count(0)
        settle(page)
        page.reload()
        expect(page.get_by_text("Forfeits", exact=True)).to_be_visible()
        settle(page)
        button(page, "Export").click()
        with page.expect_download() as download:
            button(page, "Standings (.csv)").click()
        standings = pd.read_csv(download.value.path())
        assert sorted(standings["strategy"]) == ["ann", "bob", "cy"]
        page.context.close()
