"""Nothing that a person wrote is lost."""

import shutil

from playwright.sync_api import expect

import knocklab
from tests.browser.harness import button, keep_removed_controls, lead, new_page, settle

OWN_STRATEGY = """import knocklab

@knocklab.strategy("ninecard", decides="knock")
def mine(view, below=knocklab.integer(20, 0, 100)):
    return view.deadwood < below
"""


def stored(*strategies, **keys):
    return knocklab.match("ninecard", *strategies, **{"rounds": 100} | keys)["id"][0]


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def written(id):
    row = knocklab.list_experiments().set_index("id").loc[id]
    return row["title"], row["notes"], list(row["tags"])


def save(page, says="Saved."):
    button(page, "Save the notes").click()
    expect(page.get_by_text(says)).to_be_in_viewport(ratio=1)


def add_rounds(page):
    button(page, "Add rounds").click()
    button(page, "Play them").click()
    expect(page.get_by_role("heading", name="Compare")).to_be_visible()
    expect(button(page, "Saved")).to_be_visible()


def test_a_half_typed_note_outlives_a_tick_more_rounds_back_and_a_reload(browser, site):
    first, second = stored("dynamic", "random"), stored("aggressive", "random")
    page = new_page(browser, f"{site}/experiments?pick={first}")
    field(page, "Notes").fill("Half a tho")
    tick = page.get_by_test_id("stCheckbox").filter(has_text=second).locator("label")
    tick.click()
    expect(field(page, "Notes")).to_be_hidden()
    expect(page.get_by_text("unsaved notes")).to_be_visible()
    tick.click()
    expect(field(page, "Notes")).to_have_value("Half a tho")

    add_rounds(page)
    settle(page)
    page.go_back()
    settle(page)  # until the browser has asked for the earlier view
    settle(page)
    expect(field(page, "Notes")).to_have_value("Half a tho")
    settle(page)
    field(page, "Notes").fill("Half a thought")  # and the cursor stays in the field
    page.reload()
    expect(field(page, "Notes")).to_have_value("Half a thought")
    save(page)
    assert written(first) == ("", "Half a thought", [])

    # A draft that was saved does not come back, and more rounds again leave the longer one alone.
    longer = stored("dynamic", "random", rounds=200)
    knocklab.annotate(longer, title="Longer", notes="Mine", tags=["long"])
    knocklab.annotate(first, notes="From elsewhere")
    page.reload()
    expect(field(page, "Notes")).to_have_value("From elsewhere")
    add_rounds(page)
    assert written(longer) == ("Longer", "Mine", ["long"])


def test_two_tabs_keep_each_others_notes_and_save_says_what_happened(browser, site):
    id = stored("dynamic", "random", notes="Old")
    one, two = (new_page(browser, f"{site}/experiments?pick={id}") for _ in range(2))
    expect(field(two, "Notes")).to_have_value("Old")
    field(one, "Notes").fill("From one")
    field(one, "Title").fill("First")
    field(one, "Title").press("Enter")
    expect(one.get_by_text("Saved.")).to_be_visible()
    field(two, "Notes").fill("From two")
    save(two, "changed elsewhere")
    expect(field(two, "Notes")).to_have_value("From two\n\nFrom one")
    assert written(id) == ("First", "From two\n\nFrom one", [])

    two.set_viewport_size({"width": 390, "height": 560})
    for label, text, message in [
        ("Tags", "x" * 51, "A tag takes at most 50 characters"),
        ("Title", "y" * 225, "at most 200 characters, and this one has 225"),
    ]:
        field(two, label).fill(text)
        save(two, message)
        expect(field(two, label)).to_have_value(text)
    button(two, "Discard").click()
    button(two, "Discard it").click()
    expect(field(two, "Title")).to_have_value("First")

    knocklab.delete(id)
    field(two, "Notes").fill("Too late")
    field(two, "Notes").blur()
    expect(two.locator(".typed", has_text="Too late")).to_be_visible()


def test_save_keeps_what_new_fields_show_before_the_old_ones_are_cleared_away(browser, site):
    id = stored("dynamic", "random")
    page = new_page(browser, f"{site}/experiments?pick={id}")
    expect(field(page, "Notes")).to_be_visible()
    settle(page)
    field(page, "Notes").fill("A thought")
    keep_removed_controls(page)
    page.reload()
    expect(field(page, "Notes")).to_have_value("A thought")
    settle(page)
    save(page)
    assert written(id) == ("", "A thought", [])


def test_a_tuning_opens_from_its_link_on_a_copy_of_its_store_even_without_its_strategy(
    browser, site, server, db, tmp_path, cli
):
    (path := tmp_path / "mine.py").write_text(OWN_STRATEGY)
    line = "tune ninecard mine --against dynamic --free below=10,30 --rounds 10 --json --strategies"
    foreign = cli(line, path).json["id"]
    asked = "game=ninecard&strategy=conservative&against=dynamic&free=knock=0:40:10&rounds=100"
    page = new_page(browser, f"{site}/tune?{asked}")
    button(page, "Tune a strategy").click()
    expect(lead(page)).to_contain_text("on fresh deals")
    expect(button(page, "Cancel")).to_have_count(0)
    settle(page)
    verdict, link = lead(page).text_content(), page.url.removeprefix(site)
    page.context.close()
    server.use(shutil.copy(db, tmp_path / "copy.duckdb"))  # which no job has seen
    page = new_page(browser, site + link)
    expect(lead(page)).to_have_text(verdict)
    expect(page.locator(".scatterlayer .point")).to_have_count(5 + 1)

    page.get_by_text("Stored tunings").click()
    page.locator(f"a[href*='tune?id={foreign}']").click()
    expect(lead(page)).to_contain_text("mine, below ")
    expect(page.get_by_test_id("stAlert")).to_contain_text("shown as it was stored")
    page.get_by_role("link", name="Ask something new").click()
    expect(lead(page)).to_contain_text("How should")
    page.goto(f"{site}/experiments?pick={foreign}")
    button(page, "Delete").click()
    button(page, "Delete it").click()
    expect(lead(page)).to_contain_text("1 stored")

    page.goto(f"{site}/tune?id={link.partition('id=')[2][:12]}")
    expect(lead(page)).to_have_text(verdict)
    page.goto(f"{site}/tune?id={foreign}")
    expect(page.get_by_test_id("stAlert")).to_contain_text("no answer")
    page.context.close()
