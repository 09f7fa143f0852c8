"""From a choice in Explore to the redrawn chart, with 10,000 experiments in the store."""

from itertools import product

from knocklab.lab.lab import Lab
from knocklab.store.writing import PARTS
from tests.benchmarks.measuring import report, scratch
from tests.browser.harness import chromium, new_page, select, serving, settle
from tests.support import experiment

COPIES, TARGETS = 100, 10
CHANGES = [
    ("Colour by", "Penalty for a failed knock"),
    ("Measure", "Rounds won"),
    ("Colour by", "Opponent"),
    ("Across", "Penalty for a failed knock"),
    ("Measure", "Its knocks that failed"),
    ("Across", "Knock under"),
    ("Measure", "Payoff a round"),
    ("Strategy", "Thumb"),
    ("Strategy", "All"),
    ("Across", "Strategy"),
    ("Chart", "Heatmap"),
    ("Measure", "Turns a round"),
]
# Timed in the page, from the click to the first frame with another chart and no script running.
STOPWATCH = """() => {
  const plot = () => document.querySelector(".js-plotly-plot"), before = plot().data;
  const app = document.querySelector("[data-testid=stApp]");
  window.took = new Promise(resolve => addEventListener("pointerup", function start(event) {
    if (!event.target.closest("[role=option]")) return;
    removeEventListener("pointerup", start, true);
    const isNew = () => plot()?.data && plot().data != before;
    const look = () => isNew() && app.dataset.testScriptState == "notRunning"
      ? plot().parentNode.busy.then(() => requestAnimationFrame(() => setTimeout(() =>
          resolve((performance.now() - event.timeStamp) / 1000))))
      : requestAnimationFrame(look);
    look();
  }, true));
}"""


def fill(lab):
    """100 played experiments, and copies of them under ten seeds and ten values of a house rule."""
    others, penalties = ("dynamic", "thumb", "marathoner"), (0, 10, 25)
    for knock, other, penalty in product(range(5, 55, 5), others, penalties):
        rules = {"penalty": penalty}
        lab.run(experiment(f"conservative:knock={knock}", other, rounds=400, keep=0, rules=rules))
    for other, penalty in product(others, penalties):
        lab.run(
            experiment("thumb", other, x="knock=0:60:5", rounds=400, rules={"penalty": penalty})
        )
    lab.run(experiment("conservative", "conservative", x="knock=0:60:5", y="knock=0:60:5"))
    copies, target = f"range(1, {COPIES}) copies(n)", f"(100 + n % {TARGETS})"
    changed = {
        "stored_sides": f""", CASE WHEN {target} = 100 THEN rules
            ELSE ltrim(rules || ',target=' || {target}, ',') END AS rules""",
        "stored_fields": f""", CASE WHEN {target} = 100 THEN setup
            ELSE setup || {target} END AS setup,
            replace(house_rules, '"target": "100', '"target": "' || {target}) AS house_rules""",
    }
    with lab.database.transaction(write=True) as connection:
        connection.execute(
            f"""INSERT INTO stored_answers SELECT e.* REPLACE (
                    number + 100 * n AS number, md5(id || n)[:12] AS id, '' AS family,
                    1 + n // {TARGETS} AS seed
                ) FROM stored_experiments e, {copies} ORDER BY 1"""
        )
        for table in PARTS:
            connection.execute(
                f"""INSERT INTO {table} SELECT t.* REPLACE (
                        experiment + 100 * n AS experiment {changed.get(table, "")}
                    ) FROM {table} t, {copies} ORDER BY 1"""
            )
        counts = "SELECT count(DISTINCT experiment), count(*) FROM pairings"
        print("  {:,} experiments, {:,} results".format(*connection.execute(counts).fetchone()))


def tour(browser, db):
    """On a server of its own, so that no picture comes from memory."""
    with serving(db) as site:
        page = new_page(
            browser, f"{site}/explore?game=ninecard&name=conservative&across=first.knock"
        )
        page.locator(".js-plotly-plot .main-svg").first.wait_for()
        seconds = []
        for label, option in CHANGES:
            settle(page)
            page.wait_for_timeout(500)
            page.evaluate(STOPWATCH)
            select(page, label, option)
            seconds.append(page.evaluate("window.took"))
        page.context.close()
    return seconds


def run():
    with scratch() as folder, chromium() as browser:
        fill(lab := Lab(folder / "store.duckdb"))
        tours = [tour(browser, lab.database.path) for _ in range(3)]
        for (label, option), seconds in zip(CHANGES, zip(*tours, strict=True), strict=True):
            report(f"{label}: {option}", seconds, " s")
        report("Any change", (each for seconds in tours for each in seconds), " s", "1")
