import pytest

from tests.browser.harness import CHROMIUM, chromium, serving


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs Chromium on the PATH, or its path in CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture
def site(browser, db):
    with serving(db) as address:
        yield address
        for context in browser.contexts:
            context.close()
