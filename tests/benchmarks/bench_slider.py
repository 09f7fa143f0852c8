"""From releasing a slider to the redrawn answer, on Compare and on a bare Streamlit page.

The two take turns in one Chromium, so that both meet the same load.
"""

import statistics
import sys

from knocklab.cli.serve import streamlit_flags
from tests.benchmarks.measuring import report, scratch
from tests.browser.harness import chromium, new_page, serving, settle

MOVES, WARM_UP = 20, 3

BARE_PAGE = """import streamlit as st
knock = st.sidebar.slider("Knock under", 0, 100, 25)
name = f"Knock under {knock}"
st.html(f'<p class="lead">{name} wins</p>')
bars = {"type": "bar", "y": [knock, 50], "name": name, "showlegend": True}
st.plotly_chart({"data": [bars]})"""
FLAGS = [*streamlit_flags(None, [], None, browser=False), "--server.port"]

# It ends with the first frame in which the script has ended and the sentence and every legend name
# the new value. Timed in the page, so that Playwright's own delays are no part of it.
STOPWATCH = """() => {
  window.took = new Promise(resolve => addEventListener("pointerup", event => {
    const name = `Knock under ${document.querySelector("input[type=range]").value}`;
    const names = element => element.textContent.includes(name);
    const look = () => {
      const legends = [...document.querySelectorAll(".js-plotly-plot .legend")];
      if (names(document.querySelector(".lead")) && legends.length && legends.every(names)
          && document.querySelector("[data-testid=stApp]").dataset.testScriptState == "notRunning")
        setTimeout(() => resolve((performance.now() - event.timeStamp) / 1000));
      else requestAnimationFrame(look);
    };
    look();
  }, {once: true, capture: true}));
}"""


def drag(page, pixels):
    slider = page.get_by_test_id("stSlider").filter(has_text="knock").first
    thumb = slider.get_by_role("slider").locator("xpath=../..").bounding_box()
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y)
    page.wait_for_timeout(300)
    page.evaluate(STOPWATCH)
    page.mouse.up()
    return page.evaluate("window.took")


def run():
    with scratch() as folder, chromium() as browser:
        (folder / "bare.py").write_text(BARE_PAGE)
        command = [sys.executable, "-m", "streamlit", "run", folder / "bare.py", *FLAGS]
        db = folder / "store.duckdb"
        with serving(db) as site, serving(db, command=command) as peer:
            pages = new_page(browser, f"{site}/compare"), new_page(browser, peer)
            for page in pages:
                page.locator(".js-plotly-plot .legend").first.wait_for()
                settle(page)
            # Always to the right: a value that was seen before would come from memory.
            moves = [[drag(page, 4) for page in pages] for _ in range(WARM_UP + MOVES)]
    ours, bare = zip(*moves[WARM_UP:], strict=True)
    report("slider to redrawn answer on Compare", ours, " s")
    report("the same on a page with one slider and one chart", bare, " s")
    report("ratio of the medians", [statistics.median(ours) / statistics.median(bare)], "", "3")
