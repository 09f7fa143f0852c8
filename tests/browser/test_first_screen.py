"""What somebody who has only ever played the game sees first, on a laptop and on a phone."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import knocklab
from knocklab_dashboard.navigation.places import PLACES
from tests.browser.harness import button, lead, new_page, nudge, select, settle

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
ENGINE_WORDS = re.compile(r"\w[=_]\w|\w:\w+=|\b[2-9TJQKA][CDHS]\b|\bnan\b")


def at(browser, url, size):
    page = new_page(browser)
    page.set_viewport_size(size)
    page.goto(url)
    return page


@pytest.mark.exhaustive
@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_every_page_opens_on_its_answer_in_a_players_words(browser, site, size):
    for place in (each for each in PLACES if each != "sql"):
        page = at(browser, f"{site}/{place}", size)
        expect(lead(page)).to_be_visible()
        expect(page.locator(".st-key-jobs, .stSpinner")).to_have_count(0)
        settle(page)
        expect(lead(page), place).to_be_in_viewport(ratio=1)
        page.add_style_tag(
            content="[data-testid^=stIcon], span[role=img] { display: none !important }"
        )
        assert not ENGINE_WORDS.search(page.get_by_test_id("stApp").inner_text()), place
        assert page.evaluate("document.querySelector('.stMain').scrollWidth") <= size["width"]
        page.context.close()


def test_a_first_visit_is_told_what_this_is_and_its_first_question_opens_on_the_card(browser, site):
    page = at(browser, site, LAPTOP)
    expect(page.locator(".welcome")).to_contain_text("Knocklab plays")
    expect(page.locator(".welcome a")).to_have_count(3)
    expect(page.get_by_test_id("stSidebarLogo")).to_be_visible()
    page.get_by_role("link", name="When should I knock?").click()
    expect(lead(page)).to_contain_text("from players who knock under 25")
    expect(page.locator(".knock-card")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("The claim covers")).to_be_hidden()
    settle(page)
    page.go_back()
    expect(lead(page)).to_contain_text("is best")


def test_a_link_with_two_formulas_shows_its_answer_and_keeps_it_while_one_is_edited(browser, site):
    formulas = [f'{{name="f{n}", knock="deadwood < {n}"}}' for n in (20, 40)]
    knocklab.match("ninecard", *formulas, rounds=200)
    link = "&".join(f"s={quote(each)}" for each in formulas)
    page = at(browser, f"{site}/compare?game=ninecard&rounds=200&{link}", LAPTOP)
    expect(page.locator(".js-plotly-plot").first).to_be_in_viewport(ratio=1)
    page.get_by_text("Strategy 1: its formula").click()
    expect(page.get_by_role("textbox", name="knock ·")).to_be_in_viewport(ratio=1)
    expect(lead(page)).to_be_in_viewport(ratio=1)


def test_terms_and_names_explain_themselves_on_hover_focus_and_tap(browser, site):
    page = at(browser, f"{site}/compare", PHONE)
    tip, terms = page.get_by_role("tooltip"), lead(page).locator(".term")
    expect(terms).to_have_text(["Knock under 25", "Knock under 40", "± 0.06"])
    settle(page)
    terms.nth(1).hover()
    expect(tip.locator("code")).to_have_text("conservative:knock=40")
    expect(tip).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    terms.nth(2).focus()
    expect(tip).to_contain_text("95 times in 100")
    terms.nth(0).dispatch_event("click")
    expect(tip).to_contain_text("Takes the pile only to meld")


def test_on_a_phone_the_heatmap_fits_and_the_main_control_leaves_the_answer_in_sight(browser, site):
    axes = ["knock=0:60:5"] * 2
    id = knocklab.sweep("ninecard", "conservative", "conservative", *axes, rounds=500)["id"][0]
    page = at(browser, f"{site}/?id={id}", PHONE)
    expect(page.locator(".xtick text")).to_have_count(13)
    cells = page.locator(".heatmaplayer").bounding_box()
    assert 0 < cells["x"] < cells["x"] + cells["width"] <= PHONE["width"]
    assert not any("(" in text for text in page.locator(".cell-numbers text").all_text_contents())
    page.set_viewport_size(LAPTOP)
    expect(page.locator(".cell-numbers text").first).to_have_text("(0)")

    page = at(browser, f"{site}/compare", PHONE)
    expect(page.get_by_test_id("stSlider").first).to_be_in_viewport(ratio=1)
    nudge(page, "Knock under")
    expect(lead(page)).to_contain_text("Knock under 26")
    select(page, "Strategy 1", "Thumb")
    expect(lead(page)).to_contain_text("Thumb beats")
    expect(lead(page)).to_be_in_viewport(ratio=1)


def test_a_saved_picture_names_every_series(browser, site):
    many = "SELECT i // 40 AS x, i AS y, 'series ' || i % 40 AS k FROM range(80) t(i)"
    page = new_page(browser, f"{site}/sql?q={quote(many)}&by=k")
    page.locator(".js-plotly-plot").hover()
    with page.expect_download() as download:
        button(page, "Save as SVG").click()
    page.set_content(download.value.path().read_text("utf-8"))
    frame = page.locator(".legend .bg").bounding_box()
    last = page.locator(".legendtext", has_text="series 39").bounding_box()
    assert last["y"] + last["height"] <= frame["y"] + frame["height"]


def test_an_empty_list_of_opponents_is_told_in_our_words(browser, site):
    page = new_page(browser, f"{site}/tune")
    page.get_by_role("textbox", name="Against").fill("")
    page.get_by_role("textbox", name="Against").blur()
    expect(page.get_by_test_id("stAlert")).to_have_text("Against is empty. Name at least one.")
    select(page, "Add a strategy", "Thumb")
    expect(lead(page)).to_contain_text("against Thumb?")
