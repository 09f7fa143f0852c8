"""The dashboard where others host it: under a base path, and by the manual's recipe."""

import re
import shutil
import sys

from playwright.sync_api import expect

import knocklab
from tests.browser.harness import copied, lead, new_page, open_page, serving, settle
from tests.test_docs import blocks


def test_the_hosted_recipe_as_it_is_written_and_under_a_base_path(browser, db, tmp_path):
    few = {"game": "ninecard", "rounds": 200}
    ids = {
        "": knocklab.sweep(first="conservative", second="dynamic", x="knock=10,30", **few),
        "compare": knocklab.match("ninecard", "dynamic", "random", rounds=200),
        "tournament": knocklab.tournament("ninecard", "dynamic", "random", "thumb", rounds=200),
    }
    (folder := tmp_path / "hosted").mkdir()
    shutil.copy(db, folder / "results.duckdb")
    (folder / "streamlit_app.py").write_text(*blocks("dashboard.md", "text"))
    flags = ["headless=true", "address=127.0.0.1", "baseUrlPath=club/lab", "port"]
    command = [sys.executable, "-m", "streamlit", "run", "streamlit_app.py"]
    command += ["--browser.gatherUsageStats=false", *(f"--server.{flag}" for flag in flags)]
    with serving(tmp_path / "unused.duckdb", command=command, cwd=folder) as server:
        page, site = new_page(browser), f"{server}/club/lab"
        for place, frame in ids.items():
            page.goto(f"{site}/{place}?id={frame['id'][0]}")
            expect(lead(page)).to_be_visible()
            link = copied(page)
            assert link.startswith(f"{site}/{place}?game=ninecard")
            assert link == page.url
            expect(page.get_by_text("None", exact=True)).to_have_count(0)

        # From the menu, Streamlit gives the front page an address without its closing slash.
        open_page(page, "Heatmap")
        expect(page).to_have_url(re.compile(rf"^{site}/\?game="))
        expect(page.locator(".welcome a")).to_have_count(len(ids) + 1)
        settle(page)
        page.get_by_role("link", name="Everything that is stored").click()
        page.get_by_role("link", name="Open").nth(2).click()  # the oldest
        expect(lead(page)).to_contain_text("Knock under")
        said = lead(page).text_content()
        expect(lead(new_page(browser, copied(page)))).to_have_text(said)
        for context in browser.contexts:
            context.close()
