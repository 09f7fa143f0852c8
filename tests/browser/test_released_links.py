import json
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser.harness import new_page, serving
from tests.support import ROOT

FIRST = ROOT / "tests/release/first"


def test_the_first_releases_links_show_what_they_showed(browser, db):
    with ZipFile(FIRST / "store.zip") as packed:
        db.write_bytes(packed.read("store.duckdb"))
    with serving(db) as site:
        page = new_page(browser)
        for link, shown in json.loads((FIRST / "links.json").read_text("utf-8")).items():
            page.goto(site + link)
            expect(page.get_by_test_id("stMain"), link).to_contain_text(shown)
        page.context.close()
