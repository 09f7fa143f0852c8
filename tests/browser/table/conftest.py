import pytest

from tests.browser.harness import new_page
from tests.browser.table.at_table import ready


@pytest.fixture
def sit(browser, site):
    """Opens an address in a new person's browser."""

    def opened(address, size=(1280, 800)):
        page = new_page(browser)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(address if address.startswith("http") else site + address)
        return ready(page)

    return opened
