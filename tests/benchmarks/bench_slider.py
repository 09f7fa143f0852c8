"""From a released slider to the redrawn answer, on Compare, Heatmap and a bare Streamlit page.

They take turns in one Chromium, so that all meet the same load.
"""

import statistics
import sys

from knocklab.cli.serve import streamlit_flags
from tests.benchmarks.measuring import report, scratch
from tests.browser.harness import chromium, middle, new_page, serving, settle

MOVES, WARM_UP = 20, 3

BARE_PAGE = """import streamlit as st
knock = st.sidebar.slider("Knock under", 0, 100, 25)
name = f"Knock under {knock}"
st.html(f'<p class="lead">{name} wins</p>')
bars = {"type": "bar", "y": [knock, 50], "name": name, "showlegend": True}
st.plotly_chart({"data": [bars]})"""
FLAGS = [*streamlit_flags(None, [], None, browser=False), "--server.port"]

# Each is called before the release, and gives a test of whether the page shows the new value.
NAMED = """value => () => {
  const names = element => element.textContent.includes(`Knock under ${value}`);
  const legends = [...document.querySelectorAll(".js-plotly-plot .legend")];
  return names(document.querySelector(".lead")) && legends.length && legends.every(names);
}"""
REPAINTED = """value => {
  const cells = () => document.querySelector(".hm image").href.baseVal, before = cells();
  const setting = () => document.querySelector(".st-key-headline").textContent;
  return () => cells() != before && setting().includes(`penalty ${value}`);
}"""
# It ends with the first frame in which the script has ended and the page shows the new value.
# Timed in the page, so that Playwright's own delays are no part of it.
STOPWATCH = """slider => {
  const isShown = (%s)(slider.value), app = document.querySelector("[data-testid=stApp]");
  window.took = new Promise((resolve, reject) => addEventListener("pointerup", event => {
    const look = () => {
      const alert = document.querySelector("[data-testid=stAlert]");
      if (alert) reject(alert.textContent);
      else if (isShown() && app.dataset.testScriptState == "notRunning")
        setTimeout(() => resolve((performance.now() - event.timeStamp) / 1000));
      else requestAnimationFrame(look);
    };
    look();
  }, {once: true, capture: true}));
}"""


def drag(page, label, shown):
    """Always to the right: a value that was seen before would come from memory."""
    slider = page.get_by_test_id("stSlider").filter(has_text=label).first.get_by_role("slider")
    x, y = middle(slider.locator("xpath=../.."))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 4, y)
    page.wait_for_timeout(300)
    slider.evaluate(STOPWATCH % shown)
    page.mouse.up()
    return page.evaluate("window.took")


def opened(browser, address):
    page = new_page(browser, address)
    page.locator(".js-plotly-plot .legend").first.wait_for()
    settle(page)
    return page


def run():
    with scratch() as folder, chromium() as browser:
        (folder / "bare.py").write_text(BARE_PAGE)
        command = [sys.executable, "-m", "streamlit", "run", folder / "bare.py", *FLAGS]
        db = folder / "store.duckdb"
        with serving(db) as site, serving(db, command=command) as peer:
            fine = opened(browser, site)
            fine.get_by_text("Every value").click()
            fine.wait_for_function("document.querySelector('.js-plotly-plot').data[0].z[60]")
            sliders = [
                (opened(browser, peer), "knock", NAMED),
                (opened(browser, f"{site}/compare"), "knock", NAMED),
                (opened(browser, site), "Penalty", REPAINTED),
                (fine, "Penalty", REPAINTED),
            ]
            moves = [[drag(*each) for each in sliders] for _ in range(WARM_UP + MOVES)]
    bare, compare, heatmap, finer = zip(*moves[WARM_UP:], strict=True)
    report("slider to redrawn answer on a page with one slider and one chart", bare, " s")
    for what, times, target in [
        ("on Compare", compare, "3"),
        ("the penalty's slider to the redrawn 13 × 13 heatmap", heatmap, "5"),
        ("the same with every value, 61 × 61", finer, ""),
    ]:
        report(what, times, " s")
        ratio = statistics.median(times) / statistics.median(bare)
        report("  ratio of the medians", [ratio], "", target)
