import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import button, lead, nudge, select
from tests.browser.table.at_table import (
    PHONE,
    click,
    is_in_sight,
    open_panel,
    panel,
    ready,
    says,
    sheet,
    spot,
)

FAILED_CONTRACT = "/play?game=dix&deal=1&moves=80.AS.QS.JS.KD.TH.6D.JC.7H.6C.5H"


def test_a_game_ends_with_its_winner_and_totals(sit):
    page = sit("/play?game=ninecard&deal=15&rule=target=30")
    expect(panel(page)).to_contain_text("Deadwood.")
    expect(panel(page)).to_contain_text("Points to win a game: 30 (not the usual)")
    click(page, "knock", "next round")
    spot(page, "knock").dispatch_event("click", {"detail": 2})  # it lies where Next round lay
    expect(lead(ready(page))).to_have_text("Round 2: your turn.")
    click(page, "knock")
    expect(lead(page)).to_have_text("Conservative wins, 35 to -35.")
    head, *rounds, total = sheet(page)
    assert (head, total) == (
        ["Game to 30", "You", "Conservative"],
        ["Total", "-35", "★ Winner: 35"],
    )
    assert sum(int(line[2]) for line in rounds) == 35
    click(page, "new game")
    expect(lead(page)).to_have_text("Round 1: your turn.")


def test_a_deal_has_the_rules_scores_and_opens_in_replay_with_its_panels(sit):
    page = sit(FAILED_CONTRACT)
    expect(lead(page)).to_have_text("Round 1: you and North score -80, West and East score +65.")
    assert sheet(page)[1:] == [["Round 1", "-80", "+65"], ["Total", "-80", "65"]]
    page.get_by_role("link", name="Replay round 1").click()
    expect(lead(page)).to_contain_text("your side scores -80 to +65 as South and North")
    click(page, "Next")
    expect(says(page)).to_have_text("You bid 80.")
    expect(page.locator(".holders table")).to_have_count(4)
    click(page, "End")
    expect(says(page)).to_contain_text("bid 80 and took 35: the contract has failed")


def test_the_stock_and_the_cards_are_played_by_finger_and_by_keyboard(sit):
    page = sit("/play?game=ninecard&deal=3", PHONE)
    expect(page.locator(".felt .card.back")).to_have_count(9 + 1)  # the opponent's, and the stock
    click(page, "stock")
    hand = page.locator(".near .card")
    expect(hand).to_have_count(10)
    assert all(is_in_sight(page, card) for card in hand.all())
    click(page, thrown := hand.nth(4).get_attribute("data-spot"))
    expect(says(page)).to_contain_text(re.compile(r"^You discard .* Conservative "))
    expect(page).to_have_url(re.compile(rf"moves=stock\.{thrown}"))

    spot(page, "pile").press("Enter")
    expect(hand).to_have_count(10)
    page.keyboard.press("ArrowRight")
    second = hand.nth(1).get_attribute("data-spot")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(rf"moves=stock\.{thrown}\.pile\.{second}"))
    page.go_back()
    expect(hand).to_have_count(10)


def test_a_click_shows_before_the_server_answers_and_a_second_one_does_not_count(sit):
    page = sit("/play?game=ninecard&deal=3&moves=stock")
    clicks = """cards => {
        cards[0].click();
        cards[1].click();
        return cards.filter(card => card.matches('.played')).map(card => card.dataset.spot);
    }"""
    [played] = page.locator(".near .card").evaluate_all(clicks)
    expect(ready(page)).to_have_url(re.compile(rf"moves=stock\.{played}(&|$)"))


def test_a_finished_trick_waits_with_its_winner(sit):
    page = sit("/play?game=dix&deal=1&moves=pass")
    expect(spot(page, "AS")).to_be_disabled()
    click(page, "JC")
    expect(page.locator(".trick [data-piece]")).to_have_count(4)
    expect(page.locator(".trick .marked")).to_have_attribute("aria-label", "king of clubs")
    expect(says(page)).to_contain_text("East wins the trick, with 5 points.")
    button(page, "Next trick").click()
    expect(page.locator(".trick [data-piece]")).to_have_count(1)
    expect(page.locator(".last-trick")).to_contain_text("East won")
    assert "moves=pass.JC" in page.url


def test_a_game_under_way_survives_the_sidebar(sit):
    page = sit("/play?game=ninecard&deal=3&moves=stock")
    felt = page.locator(".felt").text_content()
    nudge(page, "knock")
    expect(page.get_by_text("This game goes on as it began")).to_be_visible()
    select(page, "Game", "Dix")
    expect(page.locator(".compass")).to_be_visible()
    select(page, "Game", "Nine Card")
    expect(page.locator(".felt")).to_have_text(felt)
    expect(ready(page)).to_have_url(re.compile("begun="))
    page.reload()
    expect(page.locator(".felt")).to_have_text(felt)
    button(page, "Start that now").click()
    expect(page.locator(".felt")).to_contain_text("Knock under 26")
    expect(page.locator(".near .card")).to_have_count(9)


def test_a_formula_with_a_slip_leaves_the_game_under_way_in_sight(sit):
    formula = 's=thumb&s={name="mine",knock="deadwod<9"}'
    page = sit(f"/play?game=ninecard&deal=3&moves=stock&begun=game=ninecard&{formula}")
    expect(slip := page.locator(".slip")).to_contain_text("did you mean deadwood?")
    assert is_in_sight(page, slip)
    prompt = page.locator(".table-prompt").bounding_box()
    assert prompt["y"] + prompt["height"] < page.locator("details", has=slip).bounding_box()["y"]


@pytest.mark.parametrize(
    ("game", "seat", "name", "title"),
    [("dix", 2, "North", "Beliefs"), ("klaverjas", 3, "East", "Worlds")],
)
def test_any_seat_is_taken_and_reasons_from_its_own_cards(sit, game, seat, name, title):
    page = sit(f"/play?game={game}&deal=1&seat={seat}")
    expect(page.locator(".near .who")).to_contain_text(f"You · {name}")
    open_panel(page, title)
    own = page.locator(".near .card b").all_text_contents()
    shown = page.locator(".holders thead th")
    expect(shown.first).to_be_visible()
    assert not set(own) & set(shown.all_text_contents())
    expect(page.locator(".holders .real")).to_have_count(0)
    assert not re.search(r"[Ss]eat \d", page.get_by_test_id("stMain").inner_text())


def test_a_mill_is_closed_by_clicks(sit):
    page = sit("/play?game=morris&s=random&rule=opening=0&deal=2&moves=a1.d1")
    click(page, "g1")
    expect(page.get_by_text("A mill! Click the man to take")).to_be_visible()
    expect(spot(page, "a1")).to_be_disabled()
    click(page, "g1")
    expect(page.get_by_text("Click a point to place a man")).to_be_visible()
    click(page, "g1", page.locator(".morris-board .black").first.get_attribute("data-spot"))
    expect(ready(page).get_by_text("2 on the board · 6 in hand")).to_be_visible()
    expect(says(page)).to_contain_text(re.compile("^You place a man on g1 and take .* Black "))
