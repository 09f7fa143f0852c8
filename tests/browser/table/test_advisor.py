"""Clicking a position together."""

from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from knocklab.kit.card_words import with_suits
from tests.browser.harness import new_page
from tests.browser.table.at_table import click, ready, spot
from tests.support import wait_until


class SlowLine:
    """A page whose clicks reach the server, and whose answers wait until they are let through."""

    def __init__(self, page):
        self.page, self.held = page, None
        page.route_web_socket("**/stream", self._connect)

    def _connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(
            lambda message: socket.send(message) if self.held is None else self.held.append(message)
        )

    def _redraws(self):
        self.page.evaluate("0")  # Playwright hands over messages only during a call
        return sum(ForwardMsg.FromString(each).HasField("script_finished") for each in self.held)

    def unanswered(self, act):
        self.held = self.held or []
        before = self._redraws()
        act()
        wait_until(lambda: self._redraws() > before)

    def let_through(self):
        while self.held:
            self.socket.send(self.held.pop(0))
        self.held = None


@pytest.fixture
def line(browser, site):
    return SlowLine(new_page(browser))


def box(page, label):
    return page.get_by_role("textbox", name=label)


def linked(page):
    return {key: text for key, [text] in parse_qs(urlparse(ready(page).url).query).items()}


@pytest.mark.parametrize("game", ["gin", "ninecard"])
def test_clicks_that_overtake_their_answers_drop_no_card(line, site, game):
    page = line.page
    page.goto(f"{site}/advisor?game={game}&hand=AS")
    ready(page)
    for card in ("2S", "3S", "4S"):
        line.unanswered(spot(page, card).click)
    line.unanswered(page.get_by_text("How to play").click)  # the boxes' old texts go with it
    line.let_through()
    expect(page.locator(".guide")).to_be_visible()
    assert linked(page)["hand"] == "AS 2S 3S 4S"
    expect(box(page, "Your hand")).to_have_value(with_suits("AS 2S 3S 4S"))


def test_a_click_keeps_what_was_just_typed(line, site):
    page = line.page
    page.goto(f"{site}/advisor?game=ninecard&hand=AS")
    box(ready(page), "Rest of the pile").fill("KD")
    line.unanswered(lambda: page.keyboard.press("Enter"))
    line.unanswered(spot(page, "2S").click)
    line.let_through()
    assert linked(page) == {"game": "ninecard", "hand": "AS 2S", "seen": "KD"}


@pytest.mark.parametrize("game", ["gin", "ninecard"])
def test_the_examples_turn_goes_with_its_cards_and_a_typed_turn_stays(sit, game):
    page = sit(f"/advisor?game={game}&samples=2")
    expect(turn := box(page, "Table turn")).not_to_be_empty()
    click(page, "KH")
    expect(turn).to_be_empty()
    assert "turn" not in linked(page)

    page = sit(f"/advisor?game={game}&samples=2")
    box(page, "Table turn").fill("9")
    page.keyboard.press("Enter")
    expect(page.locator(".felt")).to_contain_text("Table turn 9")
    click(page, "KH")
    assert linked(page)["turn"] == "9"
