"""From the command to the finished heatmap, and from a slider to the new answer, in Chromium."""

import time

from tests.benchmarks.measuring import report, scratch, timed
from tests.browser.harness import chromium, new_page, nudge, open_page, serving, settle

DRAWN = """words => document.querySelector('.lead')?.textContent.includes(words)
    && document.querySelector('.js-plotly-plot .main-svg')
    && !document.querySelector('[data-testid=stProgress]')
    && document.querySelector('[data-testid=stApp]').dataset.testScriptState == 'notRunning'"""


def drawn(page, words):
    page.wait_for_function(DRAWN, arg=words, polling=20)


def slide(page, knock):
    nudge(page, "knock")
    drawn(page, f"conservative:knock={knock} ")


def start(browser, folder, then=None):
    page, started = new_page(browser), time.perf_counter()
    with serving(folder / "store.duckdb", NUMBA_CACHE_DIR=str(folder)) as site:
        page.goto(site)
        drawn(page, "is best")
        seconds = time.perf_counter() - started
        if then:
            then(page)
        page.context.close()
    return seconds


def sliders(page):
    open_page(page, "Compare")
    drawn(page, "wins")
    settle(page)
    report("slider to redrawn answer", (timed(slide, page, k) for k in range(26, 36)), " s", "1")


def run():
    firsts, laters = [], []
    with chromium() as browser:
        for last in (False, False, True):
            with scratch() as folder:
                firsts.append(start(browser, folder))
                laters.append(start(browser, folder, sliders if last else None))
    report("first start to the finished grid, compiling included", firsts, " s", "20")
    report("later start to the grid", laters, " s", "4")
