import pytest

from tests.browser.harness import new_page, serving
from tests.browser.table.at_table import ready


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """The table stores nothing, so its tests share one."""
    with serving(tmp_path_factory.mktemp("table") / "store.duckdb") as address:
        yield address


@pytest.fixture
def sit(browser, server):
    """Opens an address in a new person's browser."""

    def opened(address, size=(1280, 800)):
        page = new_page(browser)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(address if address.startswith("http") else server + address)
        return ready(page)

    yield opened
    for context in browser.contexts:
        context.close()
