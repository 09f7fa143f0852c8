"""How soon each page has its answer on a large store, at rest and while a job writes."""

import subprocess
import time

import knocklab
from knocklab.lab.lab import Lab
from knocklab.store.writing import PARTS
from tests.benchmarks.measuring import report, scratch
from tests.browser.harness import chromium, new_page, serving
from tests.support import KNOCKLAB, ROOT, experiment, wait_until

ROUNDS_KEPT = 10_000_000
ANSWERED = """title => document.querySelector('h1')?.textContent == title
    && document.querySelector('[data-testid=stApp]').dataset.testScriptState == 'notRunning'"""
# As a click in the menu does, without the time that it takes to open the menu.
GO = "url => { history.pushState({}, '', url); dispatchEvent(new PopStateEvent('popstate')); }"


def fill(lab, count):
    """Copies of one played match under other ids, and then what the pages will show."""
    each = ROUNDS_KEPT // count
    match = lab.run(experiment("dynamic", "conservative", rounds=each, keep=each))
    with lab.database.transaction(write=True) as connection:
        copies = f"range(2, {count - 1}) copies(n)"
        connection.execute(
            f"""INSERT INTO stored_answers SELECT e.* REPLACE (
                    n AS number, md5(n::VARCHAR)[:12] AS id, '' AS family, 'Copy ' || n AS title,
                    ['batch ' || n % 20] AS tags
                ) FROM stored_experiments e, {copies} ORDER BY n"""
        )
        for table in (*PARTS, "stored_rounds"):
            connection.execute(
                f"""INSERT INTO {table} SELECT t.* REPLACE (n AS experiment)
                    FROM {table} t, {copies} ORDER BY n"""
            )
    axes = {"x": "knock=0:60:5", "y": "knock=0:60:5"}
    sweep = lab.run(experiment("conservative", "conservative", **axes))
    field = lab.run(experiment("dynamic", "conservative", "aggressive", "random", tournament=True))
    knocklab.study(db=lab.database.path)
    return {
        "Compare": f"compare?id={match.id}",
        "Heatmap": f"?id={sweep.id}",
        "Score per turn": f"turns?id={match.id}",
        "Tournament": f"tournament?id={field.id}",
        "Replay": f"replay?id={sweep.id}&matchup=70",
        "Experiments": "experiments?q=copy",
        "Explore": "explore",
        "Study": "study?game=ninecard",
        "Tune": "tune",
        "Game theory": "theory",
        "Play": "play",
        "Advisor": "advisor",
    }


def tour(page, site, places):
    seconds = {}
    for title, link in places.items():
        started = time.perf_counter()
        page.evaluate(GO, f"{site}/{link}")
        page.wait_for_function(ANSWERED, arg=title, polling=20)
        seconds[title] = time.perf_counter() - started
        assert not page.get_by_test_id("stAlert").count(), title
        page.wait_for_timeout(300)
    return seconds


def show(what, tours):
    print(f"  {what}")
    for title in tours[0]:
        report(f"  {title}", (seconds[title] for seconds in tours), " s", "1.5")


def run():
    for count in (1000, 10_000):
        with scratch() as folder, chromium() as browser:
            lab = Lab(folder / "store.duckdb")
            places = fill(lab, count)
            with serving(lab.database.path) as site:
                page = new_page(browser, f"{site}/sql")
                page.wait_for_function(ANSWERED, arg="Explore")
                tour(page, site, places)  # loads the scripts and the compiled game
                show(f"{count:,} experiments", [tour(page, site, places) for _ in range(3)])
                line = f"match ninecard dynamic random --rounds {10**10} --db".split()
                with subprocess.Popen(
                    [*KNOCKLAB, *line, lab.database.path], cwd=ROOT, stderr=subprocess.DEVNULL
                ) as job:
                    try:
                        wait_until(lambda lab=lab: lab.listing()["status"][0] == "running")
                        show(
                            "while a job plays on all cores and writes",
                            [tour(page, site, places) for _ in range(3)],
                        )
                    finally:
                        job.kill()
