import pytest
from playwright.sync_api import expect

from tests.browser.harness import new_page
from tests.release.pinned import RELEASES, put_store, read


@pytest.mark.exhaustive
@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_links_show_what_they_showed(browser, site, db, release):
    put_store(release, db)
    page = new_page(browser)
    for link, shown in read(release, "links").items():
        page.goto(site + link)
        expect(page.get_by_test_id("stMain"), link).to_contain_text(shown)
