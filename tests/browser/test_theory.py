import re

from playwright.sync_api import expect

from tests.browser.harness import lead, new_page, select


def test_a_matrix_is_typed_solved_and_linked(browser, site):
    page = new_page(browser, f"{site}/theory")
    expect(lead(page)).to_contain_text("defect is dominant")
    typed = page.get_by_role("textbox", name="Payoffs")
    typed.fill("1 2\n3")
    typed.blur()
    expect(page.get_by_text("Row 2 needs 2 cells")).to_be_visible()
    expect(page).to_have_url(re.compile("1\\+2"))
    typed.fill("<b>x</b> | *y*\n<b>x</b>: 2 -1\n*y*: -1 1")
    typed.blur()
    answer = "In the only equilibrium, both play <b>x</b> 0.4, *y* 0.6."
    expect(lead(page)).to_have_text(answer)
    expect(page).not_to_have_url(re.compile("1\\+2"))
    expect(lead(new_page(browser, page.url))).to_have_text(answer)

    select(page, "Matrix", "A tournament's")
    expect(lead(page)).to_contain_text("In equilibrium, both play")
