"""What catches the eye at the table, and what fits a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.table.at_table import PHONE, click, is_in_sight, spot

ELEVEN_IN_FOUR_FANS = "/play?game=gin&deal=46&moves=pile"

# By spot or card, what is drawn on it.
STARS = """() => Object.fromEntries([...document.querySelectorAll("[data-spot], [data-piece]")]
    .map(it => [it.dataset.spot ?? it.dataset.piece, getComputedStyle(it, "::after").content])
    .filter(([, content]) => content.includes("★")).map(([name, star]) => [name, star.slice(1, -1)])
)"""


def advice(page):
    expect(page.locator(".advice")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    return page.locator(".st-key-advice-words p").first


@pytest.mark.parametrize(
    ("address", "stars"),
    [
        ("/play?game=ninecard&deal=3&panel=hint&samples=500", {"stock": "★"}),
        ("/play?game=klaverjas&deal=2&panel=hint&samples=100", {"hearts": "★"}),
        ("/advisor?game=gin&samples=200", {"pile": "★"}),
        ("/advisor?game=morris&white=b2+d7+f4&black=a7+d2+f6", {"b2": "★1", "e4": "★2"}),
    ],
    ids=["stock", "button", "picture", "two clicks"],
)
def test_the_best_play_has_a_star(sit, address, stars):
    advice(page := sit(address))
    assert page.evaluate(STARS) == stars


def test_a_star_is_on_the_advised_card_in_replay_and_not_on_another_moment(sit):
    page = sit("/replay?game=ninecard&show=one&step=13&panel=advice&samples=50")
    told = advice(page).inner_text()
    [card] = page.evaluate(STARS)
    assert "".join(page.locator(f"[data-piece='{card}'] b").inner_text().split()) in told
    page.locator("[data-moment]").evaluate("drawing => drawing.dataset.moment += 1")
    assert page.evaluate(STARS) == {}


@pytest.mark.parametrize("game", ["ninecard", "gin", "dix", "klaverjas", "morris"])
@pytest.mark.parametrize("place", ["play?deal=46&panel=hint&", "advisor?"])
def test_on_a_small_phone_the_advice_is_in_sight_with_the_cards(sit, place, game):
    page = sit(f"/{place}game={game}&samples=2", (PHONE[0], 680))
    words, cards = advice(page), page.locator(".table-board").first
    assert is_in_sight(page, words)
    box = cards.bounding_box()
    assert 0 < box["y"] + box["height"] <= words.bounding_box()["y"]


@pytest.mark.parametrize("size", [PHONE, (1280, 800)], ids=["phone", "desk"])
def test_a_hand_of_eleven_stays_on_one_row(sit, size):
    page = sit(ELEVEN_IN_FOUR_FANS, size)
    felt = page.locator(".felt").bounding_box()
    fans = [fan.bounding_box() for fan in page.locator(".near .fan").all()]
    assert (len(fans), len({fan["y"] for fan in fans})) == (4, 1)
    assert felt["x"] < fans[0]["x"] < fans[-1]["x"] + fans[-1]["width"] < felt["x"] + felt["width"]


def test_the_pile_opens_in_the_order_discarded_and_stays_open(sit):
    page = sit("/play?game=ninecard&deal=3&moves=stock.QC", PHONE)
    pile = page.locator(".spread .card")
    expect(pile.first).to_be_hidden()
    page.get_by_text("Look through").click()
    theirs = spot(page, "pile").get_attribute("aria-label").removeprefix("Take the ")
    click(page, "stock", "3C")
    expect(pile.first).to_be_visible()
    names = [card.get_attribute("aria-label") for card in pile.all()]
    assert names[:3] == ["queen of clubs", theirs, "3 of clubs"]
    click(page, "pile")
    expect(pile).to_have_count(len(names) - 1)


@pytest.mark.parametrize(
    ("address", "banners"),
    [
        (f"{ELEVEN_IN_FOUR_FANS}.knock", ["★ You win the round"]),
        (f"{ELEVEN_IN_FOUR_FANS}.knock&rule=target=20", ["★ You win the game! ★"]),
        ("/play?game=ninecard&deal=15&rule=target=30&moves=knock.knock", []),
    ],
    ids=["round", "game", "lost"],
)
def test_a_win_has_a_banner(sit, address, banners):
    expect(sit(address).locator(".table-win")).to_have_text(banners)


def test_a_button_is_bright_only_if_the_board_offers_nothing(sit):
    page, clear = sit("/play?game=ninecard&deal=3"), "rgba(0, 0, 0, 0)"
    expect(spot(page, "knock")).to_have_css("background-color", clear)
    click(page, "knock")
    page.mouse.move(0, 0)
    expect(spot(page, "next round")).not_to_have_css("background-color", clear)
