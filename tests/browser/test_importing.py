from playwright.sync_api import expect

import knocklab
from tests.browser.harness import button, lead, new_page, select, settle


def upload(page, name, text, encoding="utf-8"):
    settle(page)
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode(encoding)}
    page.locator("input[type=file]").set_input_files(file)


def test_an_unclear_league_is_asked_about_ranked_and_read_another_way(browser, site):
    page = new_page(browser, f"{site}/tournament")
    expect(lead(page)).to_contain_text("against the rest")
    rows = "Zoë;*Bo*;1\n" * 30 + "Zoë;*Bo*;0\n" * 10 + "*Bo*;Cy;1\n" * 30 + "*Bo*;Cy;0\n" * 10
    upload(page, "club.csv", "mijn;jouw;stand\n" + rows, "cp1252")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("does not say where the names are")
    expect(dialog.get_by_role("cell", name="*Bo*").first).to_be_visible()
    select(page, "1. mijn", "A name on side 1")
    select(page, "2. jouw", "A name on side 2")
    select(page, "3. stand", "The result, or the winner")
    settle(page)
    dialog.get_by_role("button", name="Rank").click()
    expect(lead(page)).to_contain_text("Zoë is best, with +185 Elo (± 92)")
    expect(page.get_by_text("'stand' is 1 for a win of the first")).to_be_visible()
    settle(page)

    button(page, "Read it another way").click()
    select(page, "The numbers are", "The winner's side: 1 or 2, or else 0 or 1")
    settle(page)
    dialog.get_by_role("button", name="Rank").click()
    expect(lead(page)).to_contain_text("Cy is best")
    assert len(knocklab.list_experiments()) == 1
    settle(page)
    page.reload()
    expect(lead(page)).to_contain_text("Cy is best")
    expect(page.get_by_text("The text is read as cp1252")).to_be_visible()

    upload(page, "cup.csv", "White,Black,Result\n" + "Ada,Bo,1-0\n" * 20)
    expect(lead(page)).to_contain_text("Ada is best")
    settle(page)
    page.go_back()
    expect(lead(page)).to_contain_text("Cy is best")
    settle(page)
    page.go_back()
    expect(lead(page)).to_contain_text("against the rest")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_score_sheet_its_switch_its_encoding_and_back(browser, site):
    page = new_page(browser, f"{site}/tournament")
    expect(lead(page)).to_contain_text("against the rest")
    rows = "".join(f"{n + 13}.1.2026;{30 + n % 5};{20 - n % 3};{n % 4}\n" for n in range(12))
    upload(page, "hearts.csv", "Date;Dvořák;Bo;Cy\n" + rows, "cp1250")
    expect(lead(page)).to_contain_text("Dvoøák is best")
    expect(page.get_by_text("The highest score wins")).to_be_visible()
    expect(page.get_by_text("From all games up to each date")).to_be_visible()
    settle(page)
    first = page.url
    select(page, "Name", "Bo")
    expect(page.get_by_role("row", name="Cy 12–0–0")).to_be_visible()
    settle(page)

    button(page, "Read it another way").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox", name="Encoding").fill("cp1250")
    dialog.get_by_role("textbox", name="Encoding").press("Enter")
    expect(dialog.get_by_role("columnheader", name="2. Dvořák")).to_be_visible()
    settle(page)
    dialog.get_by_role("button", name="Rank").click()
    expect(lead(page)).to_contain_text("Dvořák is best")
    settle(page)
    page.get_by_text("The lowest score wins").click()
    expect(lead(page)).to_contain_text("Cy is best")
    [id] = knocklab.list_experiments()["id"]
    expect(page).to_have_url(last := f"{site}/tournament?id={id}")
    settle(page)

    page.go_back()  # to before the name was picked, when the link was that of the first reading
    expect(page).to_have_url(last)
    settle(page)
    expect(lead(page)).to_contain_text("Cy is best")
    expect(lead(new_page(browser, first))).to_contain_text("Cy is best")
    page.get_by_text("The lowest score wins", exact=True).click()
    expect(lead(page)).to_contain_text("Dvořák is best")


def test_a_matrix_file_is_opened_and_its_commas_are_asked_about(browser, site):
    page = new_page(browser, f"{site}/theory")
    expect(lead(page)).to_contain_text("defect is dominant")
    upload(page, "game.csv", ";links;rechts\r\nhoog;0,5;-1,5\r\nlaag;-2,5;1,5\r\n", "utf-16")
    expect(page.get_by_text("may separate two payoffs")).to_be_visible()
    button(page, "A decimal comma").click()
    answer = "Row plays hoog 2/3, laag 1/3, and Column plays links 0.5, rechts 0.5"
    expect(lead(page)).to_contain_text(answer)
    expect(page.get_by_text("Commas are read as decimal commas")).to_be_visible()
    settle(page)
    expect(lead(new_page(browser, page.url))).to_contain_text(answer)

    page.get_by_role("textbox", name="Payoffs").fill("(2,1) (0,0)\n(0,0) (1,2)")
    page.get_by_role("textbox", name="Payoffs").blur()
    expect(lead(page)).to_contain_text("3 equilibria: 2 pure")
