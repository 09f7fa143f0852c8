"""docs/new-game.md, followed from an empty folder to the dashboard."""

import re
import shlex

from playwright.sync_api import expect

from tests.browser.harness import lead, new_page, open_page, serving, settle
from tests.browser.table.at_table import click, ready
from tests.support import KNOCKLAB, ROOT, edit

TUTORIAL = (ROOT / "docs/new-game.md").read_text("utf-8")


def test_the_tutorial_gets_the_answers_that_it_quotes(cli, tmp_path, monkeypatch, browser, db):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pontoon").mkdir()
    steps = re.findall(r'```(python|sh)\n(.*?)```(?:\s+It answers "(.*?)")?', TUTORIAL, re.DOTALL)
    assert [kind for kind, _, _ in steps].count("sh") == 4
    for kind, block, answer in steps:
        if kind == "python":
            (tmp_path / block.splitlines()[0].removeprefix("# ")).write_text(block)
        else:
            ran = cli("", *shlex.split(block)[1:])
            assert (ran.code, bool(answer)) == (0, True), ran.out + ran.err
            assert answer in " ".join(ran.out.split())

    flags = shlex.split(re.search(r"\$ knocklab (--plugin .*)", TUTORIAL)[1])
    command = [*KNOCKLAB, *flags, "--no-browser", "--port"]
    with serving(db, command=command, cwd=tmp_path) as site:
        page = new_page(browser, site)
        expect(lead(page)).to_contain_text(answer)
        expect(page.locator(".hm image")).to_be_attached()

        open_page(page, "Score per turn")
        expect(page.get_by_test_id("stAlert")).to_contain_text("declare CURVE in measures.py")
        open_page(page, "Play")
        expect(page.locator(".felt .card")).to_have_count(1)  # and not the other player's
        click(ready(page), "draw")
        expect(page.locator(".felt .card")).to_have_count(2)
        click(page, "stand")
        expect(page.locator(".felt .fields")).to_have_count(2)
        settle(page)

        edit(tmp_path / "pontoon/rules.py", "DRAW, STAND = 0, 1", "DRAW, STAND = 0, one")
        page.goto(f"{site}/compare")
        expect(page.get_by_test_id("stAlert").first).to_contain_text("pontoon/rules.py, line 12")
        edit(tmp_path / "pontoon/rules.py", "0, one", "0, 1")
        edit(tmp_path / "pontoon/rules.py", "min(max(lead, -1), 1)", "10 * min(max(lead, -1), 1)")
        page.goto(f"{site}/coach")
        expect(page.get_by_test_id("stAlert")).to_contain_text("edited since 1 game of yours")
        page.goto(f"{site}/compare")
        expect(lead(page)).to_contain_text("Careful beats Random by 3.97 points")
        page.context.close()
