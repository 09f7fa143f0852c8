import re

from playwright.sync_api import expect

import knocklab
from knocklab.games import GAMES
from knocklab.lab.kept_formulas import kept
from knocklab.verdicts.words import worth
from tests.browser.harness import button, lead, new_page, nudge, select, settle


def write(page, label, text):
    settle(page)
    box = page.get_by_role("textbox", name=label).first
    box.fill(text)
    box.press("Control+Enter")
    return box


def test_a_formula_is_written_mended_kept_and_sent_elsewhere(browser, site, server, tmp_path):
    same = knocklab.match("ninecard", "conservative:knock=10", "conservative:knock=40").iloc[0]
    size = worth(*same[["mean", "low", "high"]], "points a round")
    answer = f"my_formula beats Knock under 40 by {size}"
    server.use(tmp_path / "here.duckdb")
    page = new_page(browser, f"{site}/compare")
    select(page, "Strategy 1", "Write a formula…")
    expect(page.locator(".facts")).to_contain_text("opponent_takes")
    expect(page.locator(".samples")).to_contain_text("plays on")

    box = write(page, "knock ·", "deadwod < limit")
    expect(page.locator(".slip")).to_contain_text("deadwod: did you mean deadwood?")
    expect(page.locator(".slip mark")).to_have_text("deadwod")
    expect(page).to_have_url(re.compile("deadwod"))
    page.reload()
    expect(box).to_have_value("deadwod < limit")

    write(page, "knock ·", "deadwood < limit")
    button(page, "Make limit a parameter").click()
    expect(page.get_by_test_id("stSlider").filter(has_text="limit")).to_be_visible()
    expect(lead(page)).to_contain_text(answer)

    button(page, "Keep").click()
    expect(button(page, "Kept")).to_be_disabled()
    select(page, "Strategy 1", "Thumb")
    expect(lead(page)).to_contain_text("Thumb beats")
    expect(page.locator(".facts")).to_have_count(0)
    select(page, "Strategy 1", "my_formula (kept formula)")
    expect(lead(page)).to_contain_text(answer)
    settle(page)
    server.use(tmp_path / "there.duckdb")
    other = new_page(browser, page.url)
    button(other, "Run it").click()
    expect(lead(other)).to_contain_text(answer)

    other.context.close()
    server.use(tmp_path / "here.duckdb")
    by_name = knocklab.match(
        "ninecard", "my_formula", "conservative:knock=40", db=tmp_path / "here.duckdb"
    )
    assert by_name["mean"][0] == same["mean"]
    write(page, "knock ·", "deadwood <= limit")
    for asking in ("Replace the kept one", "Delete the kept one"):
        expect(button(page, "Replace the kept one")).to_be_enabled()
        settle(page)
        button(page, asking).click()
        expect(page.get_by_role("dialog")).to_contain_text("deadwood < limit")
        button(page, "Keep it").click()
        expect(page.get_by_role("dialog")).to_have_count(0)
    write(page, "knock ·", "deadwood < limit")
    expect(button(page, "Kept")).to_be_disabled()
    button(page, "Delete the kept one").click()
    button(page, "Delete it").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(button(page, "Keep")).to_be_enabled()
    expect(box).to_have_value("deadwood < limit")


def test_the_best_knock_for_each_penalty_is_one_heatmap(browser, site):
    link = "game=ninecard&s=conservative&s=dynamic&x=knock=0:40:10&y=knock=25&rounds=10000"
    page = new_page(browser, f"{site}/?{link}")
    select(page, "Vary up", "Rule: penalty for a failed knock")
    expect(page.get_by_role("textbox", name="Values up")).to_have_value("0:10:1")
    write(page, "Values up", "0,50").press("Enter")
    expect(lead(page)).to_contain_text("The best choice moves with “Penalty")
    cells = knocklab.sweep(
        "ninecard",
        "conservative",
        "dynamic",
        "knock=0:40:10",
        "rule.penalty=0,50",
        rounds=10000,
    )
    best = cells.loc[cells.groupby("y")["mean"].idxmax()]
    for cell in best.itertuples():
        expect(lead(page)).to_contain_text(f"{cell.x or 'gin only'} with penalty {cell.y}")
    frames = "document.querySelector('.js-plotly-plot')?.layout.shapes"
    frames += "?.filter(s => s.line.width > 2)"
    page.wait_for_function(f"{frames}?.length == 2")
    assert page.evaluate(f"{frames}.map(s => Math.round(s.x0) * 10)") == best["x"].tolist()


def test_a_chart_saves_as_png_and_svg_with_its_title_and_intervals(browser, site):
    id = knocklab.match("ninecard", "thumb", "dynamic", rounds=2000)["id"][0]
    page = new_page(browser, f"{site}/compare?id={id}")
    chart, saved = page.get_by_test_id("stCard").filter(has_text="Who knocked"), {}
    for form in ("PNG", "SVG"):
        chart.locator(".js-plotly-plot").hover()
        with page.expect_download() as download:
            button(chart, f"Save as {form}").click()
        assert download.value.suggested_filename == f"who-knocked-and-when.{form.lower()}"
        saved[form] = download.value.path().read_bytes()
    assert saved["PNG"].startswith(b"\x89PNG")
    for text in (b"Who knocked, and when", b"Whiskers are 95% intervals.", b"Dynamic"):
        assert text in saved["SVG"]


def test_a_formulas_two_parameters_are_the_grid_and_keep_takes_its_sliders(browser, site, lab):
    link = "game=ninecard&s=conservative&s=conservative&x=knock=20,30&y=knock=20,30&rounds=500"
    page = new_page(browser, f"{site}/?{link}")
    select(page, "Player", "Write a formula…")
    write(page, "Parameters ·", "start = 30 from 20 to 40\nfall = 2 from 0 to 4")
    expect(page).to_have_url(re.compile("x=start"))
    write(page, "knock ·", "deadwood < start - fall * own_turn")
    expect(page).to_have_url(re.compile("start-fall|start\\+-\\+fall"))
    settle(page)
    page.get_by_role("radio", name="Grid").click()
    expect(page.get_by_role("combobox", name="Vary up")).to_have_value("Player: fall")
    expect(lead(page)).to_contain_text("pair")
    assert lead(page).bounding_box()["y"] < 200

    settle(page)
    page.get_by_role("radio", name="One axis").click()
    nudge(page, "Fall")
    expect(page).to_have_url(re.compile("fall=3"))
    settle(page)
    button(page, "Keep").click()
    expect(button(page, "Kept")).to_be_disabled()
    assert "fall={default=3," in kept(lab, GAMES["ninecard"])["my_formula"]
