"""Formulas and compiled Python beside the built-in strategies that they restate."""

import time

import psutil
from playwright.sync_api import expect

import knocklab
from knocklab.kernel.machine_code import REMEMBERED
from knocklab.lab.lab import Lab
from knocklab.play.progress import Progress
from tests.benchmarks.measuring import cpu_seconds, report, scratch
from tests.browser.harness import chromium, lead, new_page, select, serving, settle
from tests.support import experiment, sums

ROUNDS, RUNS, EDITS, NEW_FORMULAS = 1_000_000, 5, 8, 300
PAIRS = {
    "a knock formula / its preset": ('{knock="deadwood < 25"}', "conservative", "0.6"),
    "thumb as a formula / thumb": ("rule_of_thumb", "thumb", "0.33"),
    "a compiled Python knock / its preset": ("compiled", "conservative", "0.5"),
}


def stored(lab, strategy, seed):
    """Against itself, which is the harder case: no cheap opponent halves the difference."""
    started = time.process_time()
    result = lab.run(experiment(strategy, strategy, rounds=ROUNDS, seed=seed))
    return time.process_time() - started, sums(result)


def speeds(folder):
    @knocklab.strategy("ninecard", decides="knock", compiled=True)
    def compiled(view):
        return view.deadwood < 25

    for index, (name, (ours, peer, target)) in enumerate(PAIRS.items()):
        lab, ratios = Lab(folder / f"{index}.duckdb", threads=1), []
        for seed in range(RUNS + 1):
            (mine, numbers), (its, same) = (stored(lab, each, seed) for each in (ours, peer))
            assert numbers == same
            ratios.append(its / mine)
        report(name, ratios[1:], target=target)  # the first compiles


def memory(folder):
    """After so many formulas that the caches are full."""
    lab, process = Lab(folder / "memory.duckdb", threads=1), psutil.Process()

    def play(number):
        match = experiment(f'{{knock="deadwood < 20 + {number} / 1000"}}', "dynamic", rounds=20)
        return cpu_seconds(lab.try_out, match, Progress())

    for number in range(2 * REMEMBERED):
        play(-number)
    before = process.memory_info().rss
    report("a new formula's first match", map(play, range(1, NEW_FORMULAS + 1)), " s", digits=3)
    grown = (process.memory_info().rss - before) / NEW_FORMULAS / 1e6
    report("memory for each new formula", [grown], " MB", "0", digits=3)


def edits(folder):
    """On a server that has never compiled anything."""
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
    with serving(folder / "page.duckdb", **cache) as url, chromium() as browser:
        page = new_page(browser, f"{url}/compare")
        expect(lead(page)).to_contain_text("conservative")
        select(page, "Strategy 1", "Write a formula…")
        expect(lead(page)).to_contain_text("my_formula")
        seconds = []
        for edit in range(EDITS):
            settle(page)
            before, box = lead(page).text_content(), page.get_by_role("textbox", name="knock ·")
            box.fill(f"deadwood < {20 + 2 * edit} - top_points - {edit} * opponent_takes")
            started = time.perf_counter()
            box.press("Control+Enter")
            page.wait_for_function(
                "was => (document.querySelector('.lead')?.textContent ?? was) != was",
                arg=before,
            )
            seconds.append(time.perf_counter() - started)
    report("the first edit to its answer", seconds[:1], " s", "1")
    report("later edits", seconds[1:], " s", "1")


def run():
    with scratch() as folder:
        speeds(folder)
        memory(folder)
        edits(folder)
