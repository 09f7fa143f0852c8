"""A real server and a real browser, for tests and benchmarks."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, nullcontext
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from knocklab_dashboard.navigation.places import GROUPS, PLACES
from tests.support import KNOCKLAB, ROOT, free_port, listens, wait_until

# The shell is Chromium without its windows, and so quicker.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE = 120_000  # milliseconds; a first start compiles
LAG = int(os.environ.get("LAG", "0"))  # milliseconds; it shows up a test that wins a race by luck

expect.set_options(timeout=PATIENCE)


def check_log(log):
    """What a server has said since the last check."""
    said = log.read()
    assert "Traceback" not in said, said


@contextmanager
def new_log():
    """Yields a file to read, which a server can append to by its name."""
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w+") as log:
        yield log


@contextmanager
def serving(db, *flags, command=None, port=None, cwd=ROOT, stdin=None, log=None, **environment):
    """Yields the address of a server of its own. A traceback in its log is an error."""
    port = port or free_port()
    command = [*(command or [*KNOCKLAB, "--no-browser", *flags, "--port"]), str(port)]
    environment = {**os.environ, "KNOCKLAB_DB": str(db), **environment}
    with nullcontext(log) if log else new_log() as log, Path(log.name).open("a") as out:
        process = subprocess.Popen(
            command, cwd=cwd, env=environment, stdin=stdin, stdout=out, stderr=out
        )
        try:
            wait_until(lambda: listens(port) or process.poll() is not None)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
            process.wait()
            check_log(log)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def new_page(browser, url=None, **options):
    """In a context of its own, as another person's browser would be."""
    context = browser.new_context(
        **{"viewport": {"width": 1400, "height": 1000}} | options,
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.set_default_timeout(PATIENCE)
    if LAG:
        context.add_init_script(f"({(ROOT / 'tests/browser/lag.js').read_text('utf-8')})({LAG})")
    page = context.new_page()
    if url:
        page.goto(url)
    return page


def keep_removed_controls(page):
    """From the next load on. The browser forgets them when it hears that a redraw has ended."""

    def without_ends(socket):
        def pass_on(message):
            if not ForwardMsg.FromString(message).HasField("script_finished"):
                socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    page.route_web_socket("**/stream", without_ends)


def lead(page):
    return page.locator(".lead").first


def settle(page):
    """Once a change shows. Call it before reading the address, a reload, Back or Forward."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    # The browser fills in values and writes the address in the frames that follow.
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done, 100)))")


def button(page, name):
    return page.get_by_role("button", name=name).first


def open_page(page, title):
    role = "link"
    for group, names in GROUPS.items():
        if title in (PLACES[name][0] for name in names if name in PLACES):
            page.get_by_test_id("stHeader").get_by_text(group, exact=True).first.click()
            role = "menuitem"
    page.get_by_role(role, name=re.compile(rf"\b{title}$")).first.click()
    expect(page.get_by_role("heading", name=title, exact=True).first).to_be_visible()


def nudge(page, label, key="ArrowRight", index=0):
    page.get_by_test_id("stSlider").filter(has_text=label).get_by_role("slider").nth(index).press(
        key
    )


def open_list(box):
    """A scroll closes a list, and the browser reports one a frame late. A person is slower."""
    box.scroll_into_view_if_needed()
    box.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    box.click()


def select(page, label, option):
    box = page.get_by_test_id("stSelectbox").filter(has_text=label)
    open_list(box.get_by_role("combobox").first)
    page.get_by_role("option", name=option, exact=True).click()


def click_point(page, index):
    """A point of the first chart, which Plotly covers with its own layer."""
    point = page.locator(".scatterlayer .point").nth(index)
    point.wait_for(state="attached")
    settle(page)
    point.hover(force=True)
    page.locator(".hoverlayer .hovertext").wait_for(state="attached")
    point.click(force=True)


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def cell_at(page, column, row):
    """Where on the screen a cell of the heatmap is. Rows count from the bottom."""
    chart = page.locator(".js-plotly-plot:has(.hm image)")
    chart.wait_for()
    settle(page)
    (cells := chart.locator(".nsewdrag")).scroll_into_view_if_needed()
    rows, columns = chart.evaluate("({data: [{z}]}) => [z.length, z[0].length]")
    box = cells.bounding_box()
    return (
        box["x"] + box["width"] * (column + 0.5) / columns,
        box["y"] + box["height"] * (1 - (row + 0.5) / rows),
    )


def click_cell(page, column, row):
    page.mouse.move(*(place := cell_at(page, column, row)))
    page.locator(".hoverlayer .hovertext").wait_for(state="attached")
    page.mouse.click(*place)


def copied(page, name="Copy link"):
    settle(page)
    button(page, name).click()
    return page.evaluate("navigator.clipboard.readText()")
