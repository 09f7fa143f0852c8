"""What a person does at the table."""

from playwright.sync_api import expect

from tests.browser.harness import settle

PHONE = 390, 800


def ready(page):
    expect(page.locator(".game-table").first).to_have_attribute("aria-busy", "false")
    settle(page)
    return page


def spot(page, name):
    return page.locator(f'.game-table [data-spot="{name}"]').first


def click(page, *names):
    for name in names:
        spot(page, name).click()
        ready(page)


def panel(page):
    return page.locator("[class*=st-key-table-panel-]").last


def open_panel(page, title):
    page.locator(".st-key-table-side").get_by_text(title, exact=True).first.click()


def says(page):
    return page.locator(".table-says").first


def sheet(page):
    rows = page.locator(".score-sheet tr").all()
    return [row.locator("th, td").all_text_contents() for row in rows]


def is_in_sight(page, locator):
    """Whole, with nothing scrolled."""
    box, size = locator.bounding_box(), page.viewport_size
    right, bottom = box["x"] + box["width"], box["y"] + box["height"]
    return min(box["x"], box["y"]) >= 0 and right <= size["width"] and bottom <= size["height"]
