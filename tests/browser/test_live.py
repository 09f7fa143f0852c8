"""What a redraw must leave alone."""

import re

from playwright.sync_api import expect

from tests.browser.harness import (
    button,
    keep_removed_controls,
    lead,
    new_page,
    nudge,
    open_list,
    select,
    settle,
)

# Notes every way in which the first chart is seen, frame by frame.
WATCH = """() => {
  const chart = document.querySelector(".js-plotly-plot");
  window.seen = new Set();
  const look = () => {
    let opacity = 1;
    for (let at = chart; at; at = at.parentElement) opacity *= getComputedStyle(at).opacity;
    const {top, height} = chart.getBoundingClientRect(), bars = !!chart.querySelector(".point");
    seen.add(JSON.stringify([chart.isConnected, bars, opacity, top, height]));
    requestAnimationFrame(look);
  };
  look();
}"""


def opened(browser, site):
    page = new_page(browser, f"{site}/compare")
    expect(page.locator(".js-plotly-plot .legend")).to_have_count(2)
    expect(page.get_by_text("Chance to win a game")).to_be_visible()
    settle(page)
    return page


def test_a_chart_neither_blinks_nor_moves_and_its_toolbar_covers_no_legend(browser, site):
    page = opened(browser, site)
    page.evaluate(WATCH)
    for act, knock in [
        (lambda: nudge(page, "knock"), 26),
        (lambda: nudge(page, "knock"), 27),
        (page.go_back, 26),
    ]:
        act()
        expect(page.locator(".legend").last).to_contain_text(f"under {knock}")
        settle(page)
    button(page, "Save").click()
    expect(button(page, "Saved")).to_be_visible()
    assert page.evaluate("seen.size") == 1, page.evaluate("[...seen]")

    page.set_viewport_size({"width": 390, "height": 800})
    chart = page.locator(".js-plotly-plot").nth(1)
    page.wait_for_function("document.querySelectorAll('.main-svg')[3].clientWidth < 390")
    toolbar, legend = (chart.locator(each).bounding_box() for each in (".modebar", ".legend"))
    assert toolbar["y"] + toolbar["height"] <= legend["y"]


def test_a_redraw_leaves_an_open_list_open_and_the_cursor_in_its_field(browser, site):
    page = opened(browser, site)
    held = []
    # The answer is held back until the list is open, as a slow server would hold it.
    page.route_web_socket("**/stream", lambda socket: hold(socket, held))
    page.reload()
    expect(lead(page)).to_contain_text("beats")
    settle(page)

    def redrawn_during(change, begin, said):
        held.append(None)
        change()
        begin()
        while len(held) > 1:
            held.pop(1)()
        held.clear()
        expect(lead(page)).to_contain_text(said)
        settle(page)

    play = page.get_by_role("combobox", name="Play", exact=True)
    for change, said in [
        (lambda: nudge(page, "knock"), "under 26"),
        (lambda: select(page, "Strategy 1", "Dynamic"), "Dynamic"),
        (page.get_by_role("radio", name="3").click, " against "),
    ]:
        redrawn_during(change, lambda: open_list(play), said)
        expect(page.get_by_role("option", name="Until decided")).to_be_visible(timeout=1)
        page.keyboard.press("Escape")

    seed = page.get_by_role("spinbutton", name="Seed")
    redrawn_during(lambda: select(page, "Strategy 1", "Thumb"), lambda: seed.fill("4"), "Thumb")
    page.keyboard.type("2")
    expect(seed).to_be_focused()
    expect(seed).to_have_value("42")


def test_a_drawer_is_whole_from_its_first_frame_so_that_a_list_in_it_stays_open(browser, site):
    page = opened(browser, site)
    page.evaluate("window.scrolled = []")
    page.evaluate("addEventListener('scroll', event => scrolled.push(event.target.tagName), true)")
    page.get_by_text("More parameters").first.click()
    page.get_by_role("combobox", name="Throws").press("ArrowDown")
    page.get_by_role("option", name="Throws for least deadwood", exact=True).click()
    expect(lead(page)).to_contain_text("least deadwood")
    assert "DETAILS" not in page.evaluate("scrolled")


def test_a_control_that_was_just_removed_changes_nothing(browser, site):
    keep_removed_controls(page := new_page(browser))
    page.goto(f"{site}/compare")
    for act, said in [
        (lambda: nudge(page, "knock"), "under 26 beats"),
        (lambda: select(page, "Strategy 1", "Thumb"), "Thumb beats"),
        (lambda: select(page, "Strategy 2", "Random"), re.compile("^Thumb beats Random")),
    ]:
        settle(page)
        act()
        expect(lead(page)).to_contain_text(said)
    settle(page)
    assert "s=thumb&s=random&" in page.url


def test_a_chart_that_changes_while_plotly_loads_is_drawn(browser, site):
    page, held = new_page(browser), []
    page.route("**/plotly.min.js*", lambda route: held.append(route))
    page.goto(f"{site}/compare")
    expect(page.locator(".chart")).to_have_count(3)
    nudge(page, "knock")
    expect(lead(page)).to_contain_text("under 26")
    settle(page)
    held.pop().continue_()
    expect(page.locator(".legend").last).to_contain_text("under 26")
    settle(page)
    expect(page.locator(".js-plotly-plot:has(.cartesianlayer .trace)")).to_have_count(3)


def hold(socket, held):
    """Passes the server's messages on, or keeps them while `held` is not empty."""

    def on_message(message):
        if held:
            held.append(lambda: socket.send(message))
        else:
            socket.send(message)

    socket.connect_to_server().on_message(on_message)
