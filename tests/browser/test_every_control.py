"""Changes every control that a page shows, and checks the link, a reload, Back and Forward.

The controls are read from the page, so a new one is tested with no edit here.
"""

import re
import time

import pytest

import knocklab
from knocklab.lab.lab import Lab
from knocklab.questions.report.keeping import Written, keep
from knocklab_dashboard.navigation.places import PLACES
from tests.browser.harness import PATIENCE, button, new_page, open_list, settle

SHORT = "game=ninecard&rounds=300&s=conservative&s=dynamic"
STARTS = {
    "heatmap": f"?{SHORT}&x=knock=20,30&y=until=3,5",
    # With its drawers in use, and so open. Their controls are the same code on every page.
    "compare": f"?{SHORT}:until=5&rule=penalty=10",
    "knock": "?game=ninecard&rounds=1000",
    "turns": f"?{SHORT}",
    "replay": f"?{SHORT}",
    "tournament": f"?{SHORT}&tournament=on",
    "tune": "?game=ninecard&rounds=300",
    "explore": "?game=ninecard&across=opponent",
    "sql": "?q=SELECT+1+AS+a,+2+AS+b,+3+AS+c",
    "play": "?game=ninecard&deal=15&samples=30",
    "coach": "?game=ninecard&player=Ann",
    "advisor": "?game=ninecard&samples=30",
}
OTHER_SUBJECT = ("game", "name")  # the controls that these bring are of kinds seen already
# One piece of code draws these on every page, so Compare alone checks them: the seed, the house
# rules, the way to play, a strategy's parameters, and the strategies in the later seats.
SHARED = re.compile(
    r"^(seed|named|play)$|^rule-|-(conservative|dynamic|aggressive|thumb)-|-by-|^s-[2-9]-"
)

pytestmark = pytest.mark.exhaustive

# By the control's field: its kind, its value and the class that finds it.
READ = """() => {
  const controls = {};
  for (const box of document.querySelectorAll('[class*="st-key-"][class*="-control-"]')) {
    const found = [...box.classList].find(name => name.includes("-control-"));
    const widget = box.matches(".stExpander") ? box : box.querySelector("[data-testid]");
    if (!widget || widget.dataset.testid.includes("Skeleton")) return null;
    const all = (query, read) => [...box.querySelectorAll(query)].map(read).join("|");
    const kind = widget.dataset.testid;
    const value = kind == "stExpander" ? String(box.querySelector("details").open) : [
      all("input, textarea", each => each.type == "checkbox" ? each.checked
        : each.type == "range" ? each.ariaValueText : each.value),
      all("[aria-checked=true], [aria-pressed=true], [aria-current], [data-tag], [role=spinbutton]",
        each => each.textContent),
    ].join(" ").trim();
    const disabled = !!box.querySelector("input:disabled");
    controls[found.split("-control-")[1].split("--")[0]] = {kind, value, found, disabled};
  }
  const running = document.querySelector("[data-testid=stApp]")?.dataset.testScriptState;
  return running == "notRunning" && document.querySelector("h1") ? {
    controls,
    address: [location.pathname, ...[...new URLSearchParams(location.search)].sort((a, b) =>
      a[0].localeCompare(b[0]))].join(" "),
    failed: !!document.querySelector("[data-testid=stAlertContentError]"),
    crashed: document.querySelector("[data-testid=stException]")?.textContent,
  } : null;
}"""


def values(view):
    return {name: control["value"] for name, control in view["controls"].items()}


def wait_for(page, wanted, why=str, calm=40):
    """The first view that is as wanted and stays so for `calm` milliseconds."""
    deadline, last = time.monotonic() + PATIENCE / 1000, None
    while True:
        view = page.evaluate(READ)
        if view and view == last and wanted(view):
            assert not view["crashed"]
            return view
        assert time.monotonic() < deadline, why(view) if view else "The page is still running."
        last = view
        page.wait_for_timeout(calm if view and wanted(view) else 40)


def restored(page, view, how, *, loosely=False):
    """`loosely`: a drawer may have closed, or a job may have brought its answer's controls."""

    def differences(now):
        was, found = values(view), values(now)
        names = was.keys() & found.keys() if loosely else was.keys() | found.keys()
        pairs = {name: (was.get(name), found.get(name)) for name in names}
        pairs["address"] = view["address"], now["address"]
        return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}

    return wait_for(
        page, lambda now: not differences(now), lambda now: f"{how}: {differences(now)}"
    )


def change(page, control):
    """As a person would. False if it has no other value to offer."""
    box = page.locator(f".{control['found']}")
    match control["kind"]:
        case "stSelectbox" | "stMultiSelect":
            open_list(box.get_by_role("button", name="Open"))
            page.get_by_role("listbox").wait_for()
            others = page.locator("[role=option]:not([aria-selected=true])")
            others = others.filter(has_not_text="Select all")
            if found := others.count():
                others.first.click()
            if not found or control["kind"] == "stMultiSelect":
                page.keyboard.press("Escape")
            return bool(found)
        case "stSlider":
            slider = box.get_by_role("slider")
            lowest = slider.input_value() == slider.get_attribute("min")
            slider.press("ArrowRight" if lowest else "ArrowLeft")
        case "stButtonGroup":
            box.locator("button[data-variant]:not([data-selected])").first.click()
        case "stNumberInput":
            box.get_by_test_id("stNumberInputStepUp").click()
        case "stTextInput" | "stTextArea":
            field = box.get_by_role("textbox")
            field.fill(field.input_value() + "0")
            field.blur()
        case "stCheckbox":
            box.locator("label").first.click()
        case "stExpander":
            box.locator("summary").first.click()
        case "stDateInput":
            box.get_by_role("spinbutton").first.focus()
            page.keyboard.type("20200102")
            page.locator("h1").click()
        case kind:
            pytest.fail(f"Teach this test to change a {kind}.")
    return True


def check_controls(page, view, done, skipped):
    """Changes pile up, so that one reload checks many. One that undoes another is taken back."""
    start, steps = view, 0
    for name in [name for name in view["controls"] if name not in done and not skipped(name)]:
        done.add(name)
        loosely = name.endswith(OTHER_SUBJECT)
        before, entries = view, page.evaluate("navigation.currentEntry.index")
        if before["controls"][name]["disabled"] or not change(page, before["controls"][name]):
            continue
        after = wait_for(
            page,
            lambda now, was=before: now["address"] != was["address"],
            lambda _, name=name: f"The link omits {name}.",
            calm=500 if loosely else 150,  # the browser fills in new values after the script ends
        )
        # "Add a strategy" changes the list above it, and is then ready for the next.
        assert values(after).get(name) != values(before)[name] or name.endswith("-add")
        assert page.evaluate("navigation.currentEntry.index") == entries + 1, name
        page.go_back()
        restored(page, before, f"Back after {name}")
        page.go_forward()
        view = restored(page, after, f"Forward after {name}", loosely=loosely)
        kept = {key: value for key, value in values(before).items() if key != name}
        appeared = values(view).keys() - values(before).keys()
        if kept.items() < values(view).items() and not (appeared or view["failed"]):
            steps += 1
            continue
        page.reload()
        view = restored(page, after, f"A reload after {name}", loosely=loosely)
        if not (view["failed"] or loosely):
            check_controls(page, view, done | values(before).keys(), skipped)
        if page.locator(".st-key-jobs").count():  # another game's opening heatmap
            button(page, "Cancel").click()
        page.go_back()
        view = restored(page, before, f"Back after {name} and what it brought")
    if steps:
        page.reload()
        restored(page, view, "A reload")
        page.evaluate(f"history.go({-steps})")
        restored(page, start, "Back to the start")


@pytest.mark.parametrize("place", PLACES)
def test_the_link_a_reload_back_and_forward_restore_every_control(place, browser, site):
    for other in ("dynamic", "marathoner"):
        knocklab.match("ninecard", "conservative", other, rounds=300, tags=[other])
    for player in ("Ann", "Bob") if place == "coach" else ():
        knocklab.review("ninecard", "conservative", deal=15, moves="knock", player=player)
    for title in ("One", "Two") if place == "reports" else ():
        keep(Lab(), Written(text=f"# {title}"))
    skipped = (lambda _: False) if place == "compare" else SHARED.search
    page = new_page(browser)
    # Charts take long to draw, so their library never comes.
    page.add_init_script("window.knocklabPlotly = new Promise(() => {})")
    page.goto(f"{site}/{place}{STARTS.get(place, '')}")
    try:
        wait_for(page, lambda view: view["controls"])
        if button(page, "Run it").count():
            button(page, "Run it").click()
            page.locator(".lead").wait_for()
        settle(page)
        check_controls(page, wait_for(page, lambda view: view["controls"]), set(), skipped)
    finally:
        page.context.close()
