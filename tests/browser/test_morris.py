from playwright.sync_api import expect

from tests.browser.harness import button, lead, new_page, select, settle

# Against this opponent and deal, no man of Black's gets in the way.
PLAY = "/play?game=morris&s=random&rule=opening=0&deal=2"


def click(page, point):
    settle(page)
    page.get_by_role("button", name=point, exact=True).last.click()


def test_a_mill_is_closed_by_clicks(browser, site):
    page = new_page(browser, f"{site}{PLAY}&moves=a1.d1")
    click(page, "g1")
    expect(page.get_by_text("A mill! Click the man to take")).to_be_visible()
    expect(button(page, "a1")).to_be_disabled()
    board = page.get_by_role("img").filter(has=page.locator(".point"))
    click(page, board.locator(".black").first.get_attribute("title"))
    expect(page.get_by_text("2 on the board · 6 in hand")).to_be_visible()
    assert "g1x" in page.url

    page.get_by_text("What each turn is worth").click()
    expect(page.get_by_text("At depth 4, White's best is")).to_be_visible()

    page.goto(f"{site}/replay?game=morris&s=greedy&s=random&show=one&step=9")
    button(page, "Run it").click()
    expect(page.get_by_text("Best line:")).to_be_visible()
    page.get_by_text("Nodes with and without pruning").click()
    expect(page.get_by_text("plain minimax visits")).to_be_visible()


def test_a_matrix_is_typed_solved_and_linked(browser, site):
    page = new_page(browser, f"{site}/theory")
    expect(lead(page)).to_contain_text("no mill is dominant")
    typed = page.get_by_role("textbox", name="Payoffs")
    typed.fill("1 2\n3")
    typed.blur()
    expect(page.get_by_text("Row 2 needs 2 cells")).to_be_visible()
    typed.fill("<b>x</b> | *y*\n<b>x</b>: 2 -1\n*y*: -1 1")
    typed.blur()
    answer = "In the only equilibrium, both play <b>x</b> 0.4, *y* 0.6."
    expect(lead(page)).to_have_text(answer)
    settle(page)
    expect(lead(new_page(browser, page.url))).to_have_text(answer)

    select(page, "Matrix", "A tournament's")
    expect(lead(page)).to_contain_text("In equilibrium, both play")
