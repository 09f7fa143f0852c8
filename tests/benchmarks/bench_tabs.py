"""Ten tabs on one server, with and without a long job, and how soon Cancel takes effect."""

import time

from knocklab.lab.lab import Lab
from tests.benchmarks.bench_dashboard import drawn, slide
from tests.benchmarks.measuring import report, scratch, timed
from tests.browser.harness import button, chromium, new_page, serving
from tests.support import wait_until

TABS = 10
LONG = "compare?game=ninecard&s=dynamic&s=marathoner&rounds=10000000000"


def all_at_once(tabs, knock):
    for tab in tabs:
        tab.evaluate(
            "() => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', "
            "{key: 'ArrowRight', bubbles: true}))"
        )
    for tab in tabs:
        drawn(tab, f"Knock under {knock} ")


def run():
    with scratch() as folder, chromium() as browser, serving(folder / "store.duckdb") as site:
        lab, tabs = Lab(folder / "store.duckdb"), []
        for seed in range(TABS):  # each has its own deals, so that none reuses another's answer
            tabs.append(tab := new_page(browser, f"{site}/compare"))
            drawn(tab, "wins")
            tab.get_by_label("Seed", exact=True).fill(str(seed + 2))
            tab.keyboard.press("Enter")
            tab.wait_for_url(f"**seed={seed + 2}*")
            slide(tab, 26)
        moves = [timed(all_at_once, tabs, knock) for knock in (27, 28, 29)]
        report("all ten move a slider at once, until the last is redrawn", moves, " s")

        starter = new_page(browser, f"{site}/{LONG}")
        button(starter, "Run it").click()
        wait_until(lambda: lab.listing()["rounds"].sum())
        for tab in tabs:
            slide(tab, 30)  # from here on it follows the job
        moves = [timed(slide, tab, 31) for tab in tabs]
        report("one moves a slider, and all follow a long job", moves, " s")
        started = time.perf_counter()
        button(starter, "Cancel").click()
        wait_until(lambda: lab.listing()["status"][0] == "interrupted")
        report("Cancel", [time.perf_counter() - started], " s", "2")
