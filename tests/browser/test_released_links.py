import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import new_page
from tests.release.pinned import RELEASES, put_store, read

REWORDED = {
    "limit=30": "Limit 30 is best",
    "careful:below=20 scores": "careful, below 20",
    "The search's own score was +0.2 ± 1.1": "The search's own score+0.2 ± 1.1",
    "The search's own score was -1.7 ± 1.3": "The search's own score-1.7 ± 1.3",
    "Nine Card, 3 players, the usual rules": "Nine Card · 3 players",
    "Claims that hold": "claims, ",
    "+14.0 ± 1.8": "The best play is “take the pile's card”",  # the changelog lists its correction
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_links_show_what_they_showed(browser, site, db, release):
    put_store(release, db)
    page = new_page(browser)
    for link, shown in read(release, "links").items():
        page.goto(site + link)
        # A sentence has its unit between a figure and its margin.
        pattern = re.escape(REWORDED.get(shown, shown)).replace(r"\ ±", r"( [\w ]+ \(| )±")
        expect(page.get_by_test_id("stMain"), link).to_contain_text(re.compile(pattern))
