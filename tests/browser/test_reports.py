"""Adding to a report, writing it, and reading its file with no server."""

import re
import shlex

import pytest
from playwright.sync_api import expect

import knocklab
from knocklab.lab.lab import Lab
from knocklab.questions.kinds import opened
from knocklab.questions.report.clipping import Clipping
from tests.browser.harness import button, lead, new_page, settle

GRID = "sweep ninecard conservative conservative --x knock=0,30,60 --y knock=0,30,60 --rounds 400"
MATCH = "knocklab match ninecard thumb dynamic --rounds 200"


def fenced(*commands):
    return "".join(f"\n```knocklab\n{each}\n```\n" for each in commands)


@pytest.fixture
def stored(tmp_path):
    def build(text):
        (tmp_path / "report.md").write_text(text, "utf-8")
        return knocklab.report(tmp_path / "report.md", tmp_path / "report.html").attrs["id"]

    return build


def report():
    [entry] = Lab().of_kind("report")
    return opened(Lab(), entry.id)


def text_box(page, number):
    return page.get_by_role("textbox", name=f"Text {number}")


def add(page, name="", title=None):
    button(page, f"Add to a report{name and ': '}{name}").click()
    if title:
        page.get_by_role("dialog").get_by_label("Title").fill(title)
    button(page, "Add it").click()
    button(page, "Go on here").click()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_each_page_adds_what_it_shows_and_the_bundle_carries_it(browser, site, server, tmp_path):
    field = "ninecard", "thumb", "dynamic"
    answers = [
        (knocklab.curves(*field, rounds=200), "How many rounds", ["--chart", "still_going"]),
        (knocklab.tournament(*field, rounds=200), "Payoff matrix", ["--chart", "payoff_matrix"]),
        (knocklab.solve(*field[:2], against="wary", rounds=1200), "The knock", ["--chart", "card"]),
        (knocklab.explain(*field, rounds=300, costliest=0), "By decision", []),
    ]
    page = new_page(browser, f"{site}/?game=ninecard")
    sentence = lead(page).text_content()
    add(page, title="Our <i>game</i>")
    wanted = [shlex.split(opened(Lab(), report().entry.parts[0]).command)]
    for found, name, flags in answers:
        answer = opened(Lab(), found.attrs["id"])
        page.goto(f"{site}/{answer.kind.page}?id={answer.id}")
        add(page, name)
        wanted.append(shlex.split(answer.command) + flags)
    page.goto(f"{site}/replay?id={answers[1][0].attrs['id']}&show=one&step=4")
    cards = page.locator(".felt").text_content()
    add(page, "After move 4")
    *commands, position = report().document.blocks
    assert [shlex.split(each.source) for each in commands] == wanted
    assert "step=4" in Clipping.read(position.source).source

    knocklab.export(report().id, tmp_path / "sent.zip")
    page.context.close()
    page = new_page(browser, f"{server.use(tmp_path / 'other.duckdb')}/reports")
    page.locator("input[type=file]").set_input_files(tmp_path / "sent.zip")
    expect(page.locator(".report h1")).to_have_text("Our <i>game</i>")
    expect(lead(page)).to_have_text(sentence)
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    expect(page.locator(".knock-card")).to_be_visible()
    expect(page.frame_locator(".block iframe").locator(".felt")).to_have_text(cards)


def test_writing_reordering_and_a_reload_lose_nothing(browser, site, stored):
    other = MATCH.replace("thumb", "wary")
    stored(f"# Ours\n{fenced(MATCH, other)}")
    page = new_page(browser, f"{site}/reports?view=write")
    expect(text_box(page, 1)).to_have_value("# Ours")
    text_box(page, 2).fill("About **wary**")
    page.get_by_role("button", name="Move up").last.click()
    expect(text_box(page, 1)).to_have_value("# Ours\n\nAbout **wary**")
    expect(lead(page)).to_contain_text("Wary")
    settle(page)
    text_box(page, 3).fill("Typed, and never left")
    page.reload()
    expect(text_box(page, 3)).to_have_value("Typed, and never left")
    text = f"# Ours\n\nAbout **wary**\n{fenced(other, MATCH)}\nTyped, and never left\n"
    assert report().written.text == text

    page.get_by_role("radio", name="Markdown").click()
    box = page.get_by_role("textbox", name="Markdown")
    expect(box).to_have_value(text.strip())
    box.fill(text.replace("thumb", "tumb"))
    box.blur()
    expect(page.get_by_text("Line 10: Unknown")).to_be_visible()
    box.fill(text.replace("thumb", "random"))
    page.get_by_role("radio", name="Read").click()
    expect(page.locator(".report strong")).to_have_text("wary")
    expect(page.get_by_text("This takes")).to_be_visible()
    button(page, "Work it out").click()
    expect(page.locator(".lead").last).to_contain_text("Random")

    page.get_by_role("radio", name="Write").click()
    button(page, "Remove").click()
    button(page, "Remove it").click()
    expect(page.locator(".block")).to_have_count(1)
    expect(text_box(page, 1)).to_have_value("# Ours\n\nAbout **wary**")


@pytest.mark.parametrize(
    "look", [{}, {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark"}]
)
def test_the_file_works_offline_and_its_slider_too(browser, site, stored, tmp_path, look):
    id = stored(f"![a](http://127.0.0.1:1/a.png)\n{fenced(f'{GRID} --vary rule.penalty=0:20:10')}")
    sentences, asked, faults = knocklab.show(id)["sentence"], [], []
    page = new_page(browser, offline=True, **look)
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", faults.append)
    page.goto(address := (tmp_path / "report.html").as_uri())
    numbers = page.locator(".cell-numbers")
    before = numbers.text_content()
    expect(lead(page)).to_have_text(sentences[0])
    page.get_by_role("slider").press("End")
    expect(lead(page)).to_have_text(sentences[2])
    expect(page.locator(".typed")).to_contain_text("--rule penalty=20")
    expect(numbers).not_to_have_text(before)
    page.locator(".nsewdrag").hover(position={"x": 20, "y": 20})
    expect(page.locator(".hovertext")).to_contain_text("±")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    light_text = re.compile(r"rgb\(2\d\d" if look else r"rgb\(\d\d,")
    expect(page.locator(".xtick text").first).to_have_css("fill", light_text)
    page.emulate_media(media="print")
    expect(page.locator(".xtick text").first).to_have_css("fill", re.compile(r"rgb\(\d\d?,"))
    expect(page.locator(".on-paper")).to_contain_text(sentences[1])
    assert (asked, faults) == ([address], [])


def test_a_chart_from_explore_stays_as_it_was_and_its_command_gives_its_numbers(browser, site, cli):
    cells = knocklab.sweep("ninecard", "conservative", "thumb", "knock=10,20,30", rounds=200)
    page = new_page(browser, f"{site}/explore?game=ninecard&name=conservative&across=first.knock")
    sentence = lead(page).text_content()
    add(page, title="Explored")
    clipping = Clipping.read(report().document.blocks[0].source)
    rows = cli("", *shlex.split(clipping.source)[1:], "--json").json
    assert [row["mean"] for row in rows] == pytest.approx(cells["mean"].tolist())
    knocklab.delete(cells)
    page.goto(f"{site}/reports")
    expect(lead(page)).to_have_text(sentence)
    expect(page.locator(".errorbar")).to_have_count(3)


def test_typing_outlives_its_tab_and_meets_another_persons(browser, site, stored):
    id = stored("# Ours\n\nOld\n")
    page = new_page(browser, address := f"{site}/reports?id={id}&view=write")
    expect(text_box(page, 1)).to_have_value("# Ours\n\nOld")
    settle(page)
    text_box(page, 1).fill("# Ours\n\nHis")
    other = new_page(browser, address)
    expect(text_box(other, 1)).to_have_value("# Ours\n\nOld")
    text_box(other, 1).fill("# Ours\n\nHers")
    other.get_by_role("radio", name="Read").click()
    expect(other.locator(".report p")).to_have_text("Hers")

    page.goto("about:blank")
    (page := page.context.new_page()).goto(address)
    expect(page.get_by_text("you now see both versions")).to_be_visible()
    expect(text_box(page, 1)).to_have_value("# Ours\n\nHers\n\nHis")
    button(page, "Delete").click()
    button(page, "Delete it").click()
    expect(lead(page)).to_contain_text("A report is your own words")
