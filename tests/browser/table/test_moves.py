"""Opponents' moves arrive one at a time, and a finished trick waits."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import button
from tests.browser.table.at_table import click, open_panel, panel, ready, says, spot

DISCARDING = "/play?game=ninecard&deal=3&moves=stock"
MORRIS = "/play?game=morris&s=random&rule=opening=0&deal=2&moves=a1"
FINISHED_TRICK = "/play?game=klaverjas&deal=2&moves=clubs.9C"

# Each sentence under the table, with the cards that were face up at that time.
RECORD = """table => {
    window.shown = new Map();
    const cards = () => [...table.querySelectorAll("[data-piece]")].map(it => it.dataset.piece);
    const note = () => shown.set(table.querySelector(".table-says").textContent, cards());
    new MutationObserver(note).observe(table.querySelector(".table-board"), {childList: true});
}"""
# From here on, a move shows until the test calls nextMove().
HOLD = """() => {
    const later = setTimeout;
    window.setTimeout = (call, ...more) =>
        call.name === "nextMove" ? void (window.nextMove = call) : later(call, ...more);
}"""


def recorded(page, name):
    page.locator(".game-table").evaluate(RECORD)
    click(page, name)
    return dict(page.evaluate("[...shown]"))


def held_after(page, name):
    page.evaluate(HOLD)
    spot(page, name).click()
    expect(page.locator(".table-prompt")).to_have_text("Click to skip.")
    return page


@pytest.mark.parametrize(
    ("address", "name", "moves"),
    [
        (DISCARDING, "QC", 3),
        ("/play?game=gin&deal=46&moves=pile", "4C", 3),
        ("/play?game=dix&deal=1", "pass", 4),
        ("/play?game=klaverjas&deal=2&moves=clubs", "9C", 4),
        (MORRIS, "d1", 2),
    ],
    ids=["ninecard", "gin", "dix", "klaverjas", "morris"],
)
def test_each_move_shows_by_itself_and_no_hidden_card_does(sit, address, name, moves):
    page = sit(address)
    cards = page.locator("[data-piece]").evaluate_all("all => all.map(it => it.dataset.piece)")
    shown = recorded(page, name)
    assert len(shown) == moves
    for count, (told, face_up) in enumerate(shown.items()):
        assert list(shown)[-1].startswith(told)
        assert len({*face_up} - {*cards}) <= count


def test_with_reduced_motion_or_after_a_reload_the_moves_are_there_at_once(sit):
    page = sit(DISCARDING)
    page.emulate_media(reduced_motion="reduce")
    [told] = recorded(page, "QC")
    page.emulate_media(reduced_motion="no-preference")
    page.add_init_script(f"({HOLD})()")
    page.reload()
    expect(says(ready(page))).to_have_text(told)


def test_a_click_among_the_moves_skips_them_and_counts_even_if_a_move_is_due(sit):
    page = held_after(sit(DISCARDING), "QC")
    spot(page, "stock").hover()
    page.mouse.down()
    page.evaluate("nextMove()")
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"moves=stock\.QC\.stock(&|$)"))


@pytest.mark.parametrize(
    ("address", "name", "changed"),
    [(DISCARDING, "QC", "pile"), (MORRIS, "d1", "g4")],
    ids=["pile", "point"],
)
def test_a_click_on_what_a_skipped_move_changes_only_skips(sit, address, name, changed):
    page = held_after(sit(address), name)
    spot(page, changed).click(force=True)
    expect(ready(page).locator(".table-prompt")).to_contain_text(re.compile("to draw|to place"))
    expect(page).to_have_url(re.compile(rf"\.{name}(&|$)"))


def test_an_arrow_key_skips_and_skipping_stops_at_a_finished_trick(sit):
    page = held_after(sit("/play?game=klaverjas&deal=2&moves=clubs"), "9C")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".trick [data-piece]")).to_have_count(4)
    expect(spot(page, "go-on")).to_be_focused()


def test_the_panels_tell_of_the_finished_trick_and_not_of_its_winners_cards(sit):
    page = sit(f"{FINISHED_TRICK}&panel=story")
    expect(page.locator(".story li")).to_have_count(5)
    click(page, "go-on", "9D")
    expect(page.locator(".story li")).to_have_count(9)
    open_panel(page, "Worlds")
    expect(panel(page)).to_contain_text("South's own 9♦")
    open_panel(page, "Cards")
    expect(panel(page)).to_have_text("This trick is over. Your cards' chances show on your turn.")
    open_panel(page, "Hint")
    expect(panel(page)).to_contain_text("A hint comes with your turn")
    button(page, "Next trick").click()
    expect(panel(page)).not_to_contain_text("A hint comes with your turn")
