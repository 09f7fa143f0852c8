"""From the command to the finished heatmap, in Chromium."""

import sys
import time

from playwright.sync_api import sync_playwright

from knocklab.cli.serve import streamlit_flags
from tests.benchmarks.measuring import report, scratch
from tests.browser.harness import CHROMIUM, QUIET, nudge, serving
from tests.support import free_port

DRAWN = """words => document.querySelector('.lead')?.textContent.includes(words)
    && document.querySelector('.js-plotly-plot .main-svg')
    && document.querySelector('[data-testid=stApp]').dataset.testScriptState == 'notRunning'"""
NO_JOB = "() => !document.querySelector('[data-testid=stProgress]')"

# The peer: the least that Streamlit and Plotly can show.
BARE_PAGE = """import streamlit as st
st.html('<p class="lead">is best</p>')
st.plotly_chart({"data": [{"type": "heatmap", "z": [[1, 2], [3, 4]]}]})"""
FLAGS = [*streamlit_flags(None, [], None, browser=False), "--server.port"]


def drawn(page, words):
    page.wait_for_function(DRAWN, arg=words, polling=20)


def slide(page, knock):
    nudge(page, "knock")
    drawn(page, f"Knock under {knock} ")


def start(profile, folder, port, command=None):
    page, started = profile.new_page(), time.perf_counter()
    with serving(
        folder / "store.duckdb", port=port, command=command, NUMBA_CACHE_DIR=str(folder)
    ) as site:
        page.goto(site)
        drawn(page, "is best")
        page.wait_for_function(NO_JOB, polling=20)
        drawn(page, "is best")
        seconds = time.perf_counter() - started
        page.close()
    return seconds


def run():
    """A first start has an empty store, compile cache and browser profile; later ones keep all."""
    firsts, laters, bare = [], [], []
    for _ in range(2):
        with scratch() as folder, sync_playwright() as playwright:
            profile = playwright.chromium.launch_persistent_context(
                folder / "profile", executable_path=CHROMIUM, args=QUIET
            )
            port = free_port()
            firsts.append(start(profile, folder, port))
            laters += [start(profile, folder, port) for _ in range(2)]
            (folder / "bare.py").write_text(BARE_PAGE)
            command = [sys.executable, "-m", "streamlit", "run", folder / "bare.py", *FLAGS]
            bare.append(start(profile, folder, port, command=command))
            profile.close()
    report("first start to the finished grid, compiling included", firsts, " s", "20")
    report("later start to the drawn grid", laters, " s", "4")
    report("the same for a Streamlit page with nothing but one chart", bare, " s")
