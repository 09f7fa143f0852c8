import pytest

from tests.browser.harness import CHROMIUM, check_log, chromium, new_log
from tests.browser.shared_server import shared_server


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs Chromium on the PATH, or its path in CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def log():
    with new_log() as file:
        yield file


@pytest.fixture(scope="session")
def server(tmp_path_factory, log):
    with shared_server(tmp_path_factory.mktemp("server") / "store.duckdb", log) as shared:
        yield shared


@pytest.fixture
def site(browser, server, log, db):
    """The shared server's address, on this test's store."""
    yield server.use(db)
    for context in browser.contexts:
        context.close()
    server.use(db)
    check_log(log)
