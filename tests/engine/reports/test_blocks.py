"""What a report's block takes, and what it makes of it."""

import json
import re
import shlex

import pytest
from bs4 import BeautifulSoup

import knocklab
from knocklab.games import GAMES
from knocklab.lab.lab import Lab
from knocklab.questions.kinds import opened
from knocklab.questions.report.commands import read_command
from knocklab.questions.report.markdown import read
from knocklab_dashboard.reports.exhibits import check_name, exhibits_of
from tests.test_answers import ASKED, TABLE

MATCH = "match ninecard conservative dynamic --rounds 200"


@pytest.fixture
def page(tmp_path):
    """The built page, without Plotly."""

    def parsed(name="report.html"):
        text = (tmp_path / name).read_text("utf-8")
        assert text.count("plotly.js v") == 1
        return BeautifulSoup(text.partition("</main>")[0], "html.parser")

    return parsed


@pytest.mark.parametrize("kind", ASKED)
def test_a_printed_command_gives_its_sentence_and_each_of_its_charts(
    kind, cli, build, page, monkeypatch
):
    study = GAMES["ninecard"].study
    few = {name: run | {"rounds": 210} for name, run in study.runs.items()}
    monkeypatch.setitem(vars(study), "runs", few)
    printed = cli(f"{ASKED[kind]} {TABLE} --json").json
    answer = opened(Lab(), printed["id"])
    names = list(exhibits_of(answer))
    for name in names:
        check_name(answer.question, name)
    picked = [f"$show {answer.id[:5]} --chart {name}" for name in names]
    blocks = build(f"${printed['command']}", *picked).json["blocks"]
    assert {each["answer"] for each in blocks} == {answer.id}
    first, *others = page().select(".block")
    assert first.select_one(".lead").text == answer.sentence
    assert first.select_one(".typed").text == printed["command"]
    main = json.loads(json.loads(first.select_one(".plot script").text)["figure"])
    assert main["data"] == json.loads(knocklab.figure(answer.id).to_json())["data"]
    assert len({str(each.select("figure")) for each in others}) == len(names) > 1


@pytest.mark.parametrize(
    ("command", "vary", "twins"),
    [
        (MATCH, "rule.penalty=0:10:10", [f"{MATCH} --rule penalty={it}" for it in (0, 10)]),
        (MATCH, "players=2,3", [MATCH, f"{MATCH} --players 3"]),
        (MATCH, "seed=4-5", [f"{MATCH} --seed 4", f"{MATCH} --seed 5"]),
        (MATCH, "knock=5,9", [MATCH.replace("tive", f"tive:knock={it}") for it in (5, 9)]),
        (
            "explain ninecard thumb wary[knock]:limit=9@dynamic --rounds 300 --costliest 0",
            "second.limit=20,30",
            [
                f"explain ninecard thumb wary[knock]:limit={it}@dynamic --rounds 300 --costliest 0"
                for it in (20, 30)
            ],
        ),
    ],
)
def test_each_value_of_a_slider_is_the_answer_to_its_own_command(cli, build, command, vary, twins):
    blocks = build(f"${command} --vary {vary}").json["blocks"]
    ran = [cli(twin, "--json") for twin in twins]
    assert [each["answer"] for each in blocks] == [each.json["id"] for each in ran]
    assert all("reused" in each.err for each in ran)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("", "This block is empty"),
        ("delete abcd", "can only ask a question"),
        ("sql 'SELECT 1'", "can only ask a question"),
        ("run mine.toml", "can only ask a question"),
        ("mtach ninecard", "Did you mean 'match'"),
        (f"{MATCH} --db other.duckdb", "no file, store or server"),
        (f"{MATCH} --strategies=bots.py", "no file, store or server"),
        (f"--scheduler 127.0.0.1:1 {MATCH}", "no file, store or server"),
        (f"{MATCH} --threads 1", "Give it to `knocklab report`"),
        (f"{MATCH} > out.txt", "No shell"),
        (f"{MATCH} $(touch_it)", "touch_it"),
        (f"{MATCH} --help", "No such option"),
        (f"{MATCH} --rounds 5", "given twice"),
        (f"{MATCH} --seed many", "whole number"),
        (f"{MATCH} 'thumb", "not closed"),
        (f"{MATCH}\n{MATCH}", "one command"),
        (MATCH.replace("dynamic", "dinamic"), "Did you mean 'dynamic'"),
        ("tournament ninecard", "from 2 to"),
        ("sweep ninecard conservative dynamic", "--x"),
        (f"{MATCH} --chart payof_distribution", "Did you mean 'payoff_distribution'"),
        (f"{MATCH} --vary rule.penality=0,5", "Did you mean 'penalty'"),
        (f"{MATCH} --vary knock", "needs values"),
        (f"{MATCH} --vary players=2,9", "9"),
        (f"{MATCH} --vary seed=0:200", "at most 200 answers"),
        ("study --vary knock=1,2", "no first strategy"),
        ("sweep ninecard thumb wary --x rule.penalty=0,5 --vary rule.penalty=1,2", "same answer"),
        ("show 0123456789ab", "no answer '0123456789ab'"),
        ("show abcd --vary seed=1,2", "cannot vary"),
    ],
)
def test_a_fault_names_its_line_and_nothing_is_played(build, forbid_play, db, block, message):
    forbid_play()
    ran = build("# Title", f"${MATCH}", f"${block}")
    assert (ran.code, db.exists(), db.with_name("report.html").exists()) == (2, False, False)
    assert ("report.md: Line " in ran.err, message in ran.err) == (True, True), ran.err
    assert f"Line {8 if block else 9}: " in ran.err


def test_all_faults_are_named_at_once(build):
    ran = build(
        "$list", "> ```knocklab\n> study\n> ```", "```knocklab study\n```", "```knocklab\nstudy"
    )
    lines = ran.err.splitlines()
    wanted = [
        "Line 2: A block",
        "Line 5: This block is inside",
        "Line 9: Put",
        "Line 12: This block lacks",
    ]
    assert [start in line for start, line in zip(wanted, lines, strict=True)] == [True] * 4


@pytest.mark.parametrize(
    "typed",
    [
        f"knocklab {MATCH}",
        f"$ knocklab {MATCH}",
        f"# why\n{MATCH}",
        MATCH.replace(" --", " \\\n  --"),
        MATCH.replace(" --", "\n--"),
        MATCH.replace("match", "Knocklab Match").replace(" --rounds ", "\u00a0--rounds="),
        MATCH.replace("--", "–").replace("dynamic", "“dynamic”"),
    ],
)
def test_a_command_as_people_type_it_is_the_same_command(typed):
    assert read_command(typed) == read_command(MATCH)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_as_editors_save_it_is_the_same_report(tmp_path, ending):
    text = f"# Zoë\n\n ~~~ Knocklab\n{MATCH}\n ~~~\n\n````\n```knocklab\nlist\n```\n````\n"
    (tmp_path / "a.md").write_bytes(text.encode())
    (tmp_path / "b.md").write_bytes(text.replace("\n", ending).encode("utf-8-sig"))
    clean, saved = (knocklab.report(tmp_path / name) for name in ("a.md", "b.md"))
    assert (len(saved), saved.attrs["id"]) == (1, clean.attrs["id"])


def test_prose_is_rendered_and_html_stays_text(build, page):
    hostile = (
        "<script>x()</script> <img src=//a.test/b> ![c](https://a.test/c.png) [d](javascript:e)"
    )
    title = shlex.quote("</script><b>")
    ran = build(f"# A **b** {hostile}", "[f]", f"${MATCH} --title {title}", "[f]: https://a.test/f")
    found = page()
    assert (ran.code, found.select_one("h1 strong").text) == (0, "b")
    assert "<script>x()</script> <img src=//a.test/b>" in found.h1.text
    assert [it["href"] for it in found.select("a")] == ["https://a.test/c.png", "https://a.test/f"]
    assert (found.select("img, [src]"), found.h3.text) == ([], "</script><b>")


@pytest.mark.parametrize(
    "held",
    [
        "{",
        '{"title": "Nothing"}',
        '{"table": [["a", "b"], ["1"]]}',
        '{"figure": {"data": [{"type": "scattermap"}], "layout": {}}}',
        '{"figure": {"data": [], "layout": {"margin": 3}}}',
        '{"picture": "<a/href=//a.test>"}',
        '{"picture": "<link rel=preconnect href=//a.test>"}',
    ],
)
def test_a_damaged_clipping_is_a_fault(build, held):
    assert "Line 2: This clipping is damaged." in build(f"```knocklab-clipping\n{held}\n```").err


def test_a_clipped_chart_can_hold_no_image_and_no_link(build, page):
    layout = {"images": [{"source": "//a.test"}], "meta": {"narrow": {"layout": {"images": []}}}}
    figure = {"data": [{"x": ["<a href=//b.test>c</a><br>"], "y": [1]}], "layout": layout}
    assert build(f"```knocklab-clipping\n{json.dumps({'figure': figure})}\n```").code == 0
    drawn = json.loads(page().select_one(".plot script").text)["figure"]
    assert ("images" in drawn, json.loads(drawn)["data"][0]["x"]) == (
        False,
        ["&lt;a href=//b.test>c&lt;/a><br>"],
    )


def test_a_report_past_a_limit_is_refused(build):
    assert "at most 200,000 characters" in build("[" * 200_001).err


def test_one_answer_and_several_export_as_reports(page, tmp_path):
    notes = "It is **bold**\nand <i>plain</i>"
    one = knocklab.match("ninecard", "thumb", "dynamic", rounds=200, notes=notes)
    other = knocklab.sweep("ninecard", "conservative", "wary", "knock=5,9", rounds=200, title="Two")
    knocklab.export(one, tmp_path / "one.html")
    knocklab.export([one, other], tmp_path / "both.html")
    alone, both = page("one.html"), page("both.html")
    assert (len(alone.select(".block")), len(both.select(".block"))) == (1, 2)
    assert (
        str(alone.strong.parent)
        == "<p>It is <strong>bold</strong><br/>\nand &lt;i&gt;plain&lt;/i&gt;</p>"
    )
    assert both.select("h2")[1].text == "Two"
    with pytest.raises(knocklab.InputError, match="Several answers go into one"):
        knocklab.export([one, other], tmp_path / "both.csv")


def test_two_sweeps_together_tell_of_their_difference(build, page):
    axis = "ninecard", "conservative", "thumb", "knock=10,30"
    one, other = (knocklab.sweep(*axis, rounds=400, rules={"penalty": it}) for it in (20, 10))
    assert build(f"$show {one['id'][0]} {other['id'][0]}").code == 0
    said = re.findall(r"([+-][\d.]+) ±", page().select_one(".lead").text)
    assert list(map(float, said)) == pytest.approx(sorted(one["mean"] - other["mean"]), abs=0.051)
    assert "differs: 20 and 10" in page().figcaption.text


def test_reading_and_writing_a_report_changes_no_word():
    text = f"# A\n\n- b\n\n```knocklab\n{MATCH}\n```\n\n    code\n\n~~~knocklab\nstudy\n~~~\n"
    assert read(text).text == text
