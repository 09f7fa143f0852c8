import io

import openpyxl
from playwright.sync_api import expect

from tests.browser.harness import lead, new_page, select, settle

ENCODING = "The file's encoding"
GAME = ",Łódź,B\r\nx,3000000,-1000000\r\ny,-2000000,1000000\r\n"


def upload(page, name, data):
    settle(page)
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator("input[type=file]").set_input_files(file)


def opened(browser, site):
    page = new_page(browser, f"{site}/theory")
    expect(lead(page)).to_contain_text("defect is dominant")
    return page


def test_the_encoding_is_asked_for_only_when_it_is_not_utf8(browser, site):
    page = opened(browser, site)
    upload(page, "plain.csv", GAME.replace("B", "plain").encode())
    expect(lead(page)).to_contain_text("Łódź 2/7, plain 5/7")
    expect(page.get_by_text(ENCODING)).to_have_count(0)

    upload(page, "polish.csv", GAME.encode("cp1250"))
    expect(page.get_by_text("not as UTF-8")).to_be_visible()
    select(page, ENCODING, "Central European (cp1250)")
    expect(lead(page)).to_contain_text("Łódź 2/7, B 5/7")
    expect(page.get_by_text("read as cp1250")).to_be_visible()
    settle(page)
    expect(lead(new_page(browser, page.url))).to_contain_text("Łódź 2/7, B 5/7")

    page.get_by_role("textbox", name="Payoffs").fill("(2,1) (0,0)\n(0,0) (1,2)")
    page.get_by_role("textbox", name="Payoffs").blur()
    expect(lead(page)).to_contain_text("3 equilibria")
    expect(page.get_by_text(ENCODING)).to_have_count(0)

    upload(page, "wide.csv", GAME.encode("utf-16-le"))
    expect(page.get_by_text("wide.csv: This is not text")).to_be_visible()
    select(page, ENCODING, "Unicode (utf-16-le)")
    expect(lead(page)).to_contain_text("Łódź 2/7, B 5/7")


def workbook(*titles):
    book = openpyxl.Workbook()
    for sheet in map(book.create_sheet, titles):
        for row in ([None, "L", "R"], ["x", 3, -1], ["y", -2, 1]):
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook_is_opened(browser, site):
    page = opened(browser, site)
    upload(page, "two.xlsx", workbook("One", "Two"))
    expect(page.get_by_text("Save the sheet that you want")).to_be_visible()
    upload(page, "one.xlsx", workbook("One"))
    expect(lead(page)).to_contain_text("L 2/7, R 5/7")
    expect(page.get_by_text("Ignored sheets: 'Sheet'")).to_be_visible()
    expect(page.get_by_text(ENCODING)).to_have_count(0)
