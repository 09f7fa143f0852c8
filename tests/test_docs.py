"""The manual's examples run, and what it lists exists."""

import pkgutil
import re
import shlex

import pytest

import knocklab
from knocklab.cli.main import app
from knocklab.lab.lab import Lab
from knocklab.model.request import FORMS
from knocklab.questions.kinds import opened
from tests.support import ROOT

DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "example",
    [
        text
        for page in ("python", "formulas", "explain", "environments")
        for text in blocks(f"{page}.md", "python")
    ],
    ids=len,
)
def test_python_examples(example):
    assert "assert" in example
    exec(compile(example, "python.md", "exec"), {})


COMMANDS = [
    shlex.split(line)[1:]
    for page in ("command-line", "formulas", "solve", "explain", "coach")
    for line in blocks(f"{page}.md", "sh")[0].splitlines()
]


@pytest.mark.exhaustive
@pytest.mark.parametrize("words", [it for it in COMMANDS if it[0] != "sql"], ids=" ".join)
def test_command_examples(cli, words):
    """Each answers what its line asks: the stored request has every strategy and flag of it."""
    ran = cli("", *words)
    assert ran.code == 0, ran.err
    answer = opened(Lab(), ran.out.split()[0])
    assert (answer.status, FORMS[answer.entry.kind].command) == ("done", words[0])
    assert answer.sentence in ran.out
    figures = answer.as_frame()
    if "count" in figures:  # one deal, in its two seatings, has no interval
        figures = figures[figures["count"] > 2]
    assert figures["mean"].between(figures["low"], figures["high"]).all()
    asked = [word for word in words if word.startswith("--")]
    assert set(asked) - {"--players"} <= set(shlex.split(answer.command))
    again = cli("", *shlex.split(answer.command)[1:])
    assert ("reused" in again.err, again.out.split()[0]) == (True, answer.id)


def test_the_query_example_ranks_what_is_stored(cli):
    [query] = (words for words in COMMANDS if words[0] == "sql")
    cells = knocklab.sweep("ninecard", "conservative", "dynamic", "knock=0:60:10", rounds=200)
    rows = cli("", *query, "--json").json
    assert [row["mean"] for row in rows] == pytest.approx(cells["mean"].nlargest(5).tolist())


def test_the_formula_file_example(tmp_path):
    (tmp_path / "falling.toml").write_text(*blocks("formulas.md", "toml"))
    knocklab.load_strategies(tmp_path / "falling.toml")
    assert knocklab.match("ninecard", "falling", "conservative", rounds=20_000)["low"][0] > 0


def test_the_tutorial_gets_the_answers_that_it_quotes(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hunch.toml").write_text(*blocks("tutorial.md", "toml"))
    quoted = re.findall(r'It answers "(.*?)"', (DOCS / "tutorial.md").read_text("utf-8"))
    for line, answer in zip(blocks("tutorial.md", "sh"), quoted, strict=True):
        assert answer in " ".join(cli("", *shlex.split(line)[1:]).out.split())


def test_the_experiment_file_example(tmp_path):
    [text] = blocks("command-line.md", "toml")
    (tmp_path / "example.toml").write_text(text.replace("200_000", "8"))
    assert len(knocklab.run(tmp_path / "example.toml")) == 9


def test_every_command_and_view_column_is_in_the_manual(lab):
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    names = [command.name for command in app.registered_commands]
    names += [column for columns in lab.sql_views().values() for column in columns]
    assert [name for name in names if not re.search(rf"`(knocklab )?{name}\b", manual)] == []


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
                assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]


def test_no_package_hides_a_public_function():
    """Importing `knocklab.theory`, say, would put a module in the place of that function."""
    modules = {each.name for each in pkgutil.iter_modules(knocklab.__path__)}
    assert modules.isdisjoint(knocklab.__all__)
    assert all(callable(getattr(knocklab, name)) for name in knocklab.__all__)


def test_the_report_example(tmp_path):
    [text] = re.findall(r"````markdown\n(.*?)````", (DOCS / "reports.md").read_text("utf-8"), re.S)
    (tmp_path / "sunday.md").write_text(text.replace("--vary", "--rounds 20 --vary"))
    found = knocklab.report(tmp_path / "sunday.md", tmp_path / "sunday.html")
    assert found["label"].tolist() == [f"House rule: penalty {n}" for n in range(0, 21, 5)]
