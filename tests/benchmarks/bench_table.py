"""From a click on the table to its effect, in Chromium, and how often Morris's advice is right."""

import random

import knocklab
from knocklab.games.morris.board import POINTS
from tests.benchmarks.measuring import report, scratch
from tests.browser.harness import chromium, new_page, serving
from tests.browser.table.at_table import ready

CLICKS, POSITIONS = 20, 200

# Seconds from a click to the first frame that differs, and to the one with the server's answer.
TIMED_CLICK = """async selector => {
    const table = document.querySelector('.game-table'), before = table.innerHTML;
    const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const spot = table.querySelector(selector), began = performance.now();
    const until = async reached => {
        do await frame(); while (!reached());
        return (performance.now() - began) / 1000;
    };
    spot.click();
    const shown = await until(() => table.innerHTML !== before);
    if (table.ariaBusy === 'false') return [shown];
    return [shown, await until(() => table.ariaBusy === 'false')];
}"""
LIVE = "[data-spot][aria-disabled=false]"
PAGES = {
    "Nine Card": ("/play?game=ninecard&deal=1", LIVE),
    "Dix": ("/play?game=dix&deal=1", LIVE),
    "Morris": ("/play?game=morris&deal=1", f"{LIVE}.next"),
    "a klaverjas replay's Next": ("/replay?game=klaverjas", "[data-spot=Next]"),
}


def clicks():
    with scratch() as folder, serving(folder / "store.duckdb") as site, chromium() as browser:
        for name, (address, selector) in PAGES.items():
            page = new_page(browser, site + address)
            page.emulate_media(reduced_motion="reduce")  # so that no opponent's move takes time
            times = [ready(page).evaluate(TIMED_CLICK, selector) for _ in range(CLICKS)]
            report(f"{name}: click to its first effect", (each[0] for each in times), " s", "0.3")
            answered = (each[1] for each in times if each[1:])
            report(f"{name}: click to the server's answer", answered, " s")
            page.context.close()


def quickest_wins():
    """In random won endgames of three or four men a side, against `analyze`."""
    chance, found = random.Random(1), []
    while len(found) < POSITIONS:
        men, white = chance.sample(POINTS, chance.choice((6, 7))), chance.choice((3, -3))
        position = {"white": men[:white], "black": men[white:]}
        solved = knocklab.analyze("morris", position | {"depth": 1, "perft": 0}).iloc[0]
        if solved["legal"] and str(solved["verdict"]).startswith("win"):
            advised = knocklab.advise("morris", position)["action"][0]
            found.append(solved["values"][advised] == solved["value"])
    print(
        f"  Morris: a quickest win leads the advice in {sum(found)} of {len(found)} won positions"
    )


def run():
    clicks()
    quickest_wins()
