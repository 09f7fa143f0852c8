"""A report as a stored answer: its life, its edits and its bundle."""

import zipfile
from functools import partial

import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.lab import asking
from knocklab.lab.lab import Lab
from knocklab.questions.kinds import opened
from knocklab.questions.report import editing, question
from knocklab.questions.report.keeping import Written, keep, revise
from knocklab.questions.report.markdown import COMMAND, Block, read
from knocklab_dashboard.pages.reports.showing import drawn
from tests.dashboard.test_pages import click, text, visit
from tests.support import ROOT

MATCH = "match ninecard conservative dynamic --rounds 200"
SOLVE = "solve ninecard conservative --against dynamic --rounds 1200"
A, B = (Block.of(COMMAND, f"show {name}") for name in "ab")
TEXT = f"# Title\n\nBefore a\n\n{A.typed}\n\nBefore b\n\n{B.typed}\n\nLast\n"
BOT = """import knocklab
@knocklab.strategy("ninecard", base="conservative")
def mine(view):
    return None
"""


def written(id, db=None):
    return opened(Lab(db), id).written.text


def test_it_is_listed_noted_exported_and_deleted(build, cli, tmp_path):
    built = build("# Our *game*", f"${MATCH}", flags="--json --tag club").json
    id, [block] = built["id"], built["blocks"]
    row = cli("list --json").json[-1]
    assert (row["id"], row["kind"], row["status"]) == (id, "report", "done")
    assert (row["description"], row["tags"], row["parts"]) == (
        "Our game",
        ["club"],
        [block["answer"]],
    )
    assert cli(f"show {id} --json").json | {"out": built["out"]} == built
    assert block["sentence"] in cli(f"show {id}").out
    knocklab.export(id, tmp_path / "again.md")
    assert (tmp_path / "again.md").read_bytes() == (tmp_path / "report.md").read_bytes()
    assert knocklab.report(tmp_path / "again.md").attrs["reused"]
    assert "Our game" in text(visit("experiments", pick=id))
    assert "cannot show another" in build(f"$show {id}").err
    with pytest.raises(knocklab.InputError, match=f"it is a part of {id}"):
        knocklab.delete(block["answer"])
    knocklab.delete(id)
    assert knocklab.list_experiments()["id"].tolist() == [block["answer"]]


def test_a_cancelled_report_keeps_its_text_and_is_resumed(lab, cli, monkeypatch):
    blocks = [Block.of(COMMAND, it).typed for it in (MATCH, f"{MATCH} --seed 2")]
    asked, ask = question.Reporting(lab, Written(text="\n".join(blocks))), question.ask

    def once(*given):
        assert opened(lab, asked.id).status == "running"
        answer = ask(*given)
        given[-1].cancel()
        return answer

    with monkeypatch.context() as patch:
        patch.setattr(question, "ask", once)
        stopped = asking.start(lab, asked).result()
    assert (stopped.status, len(stopped.waiting), len(stopped.shown)) == ("interrupted", 1, 1)
    assert cli(f"resume {asked.id} --json").json["status"] == "done"


def test_its_bundle_shows_everything_elsewhere_and_plays_nothing(
    build, cli, tmp_path, forbid_play, monkeypatch
):
    (tmp_path / "bot.py").write_text(BOT)
    week = knocklab.tournament("ninecard", "thumb", "wary", rounds=99, title="Week 1", notes="Mine")
    games = dict(GAMES)
    blocks = [
        f"${MATCH} --vary players=2,3",
        f"${SOLVE}",
        '$show "week 1"',
        f"${MATCH} --chart table".replace("dynamic", "mine"),
    ]
    built = build("# Sent", *blocks, flags=f"--json --strategies {tmp_path / 'bot.py'}").json
    knocklab.export(built["id"], tmp_path / "sent.zip")
    GAMES.update(games)  # the reader does not have the bot
    forbid_play()
    monkeypatch.setenv("KNOCKLAB_DB", str(tmp_path / "other.duckdb"))
    for _ in range(2):
        assert cli("import --json", tmp_path / "sent.zip").json | {"out": built["out"]} == built
    assert len(knocklab.list_experiments()) == 6
    assert opened(Lab(), week.attrs["id"]).notes.notes == ""
    knocklab.export(built["id"], tmp_path / "there.html")
    here, there = ((tmp_path / it).read_text("utf-8") for it in ("report.html", "there.html"))
    assert there.count('class="plot"') == here.count('class="plot"') == 5
    assert "came in a bundle" in text(visit("reports", id=built["id"]))


def test_an_imported_report_plays_only_when_asked(tmp_path, forbid_play):
    (tmp_path / "theirs.md").write_text(Block.of(COMMAND, MATCH).typed)
    allow = forbid_play()
    id = knocklab.import_file(tmp_path / "theirs.md").attrs["id"]
    knocklab.export(id, tmp_path / "bare.html")
    assert "1 block has not been worked out here." in text(app := visit("reports"))
    allow()
    assert "This takes" in text(click(app, "How long would it take?"))
    assert "worked out" not in text(click(app, "Work it out"))
    assert knocklab.show(id).attrs["status"] == "done"


def test_a_changed_report_never_replaces_the_one_that_is_there(lab, tmp_path):
    (tmp_path / "a.md").write_text("# One\n")
    id = knocklab.report(tmp_path / "a.md", tmp_path / "first.zip").attrs["id"]
    revise(lab, id, lambda _: "# One\n\nWritten on the page\n")
    again = knocklab.import_file(tmp_path / "first.zip").attrs["id"]
    assert (written(id), written(again)) == ("# One\n\nWritten on the page\n", "# One\n")
    assert knocklab.report(tmp_path / "a.md").attrs["id"] == again


def test_a_bundle_with_one_bad_answer_stores_nothing(build, cli, tmp_path):
    knocklab.export(build(f"${MATCH} --vary seed=1,2").json["id"], tmp_path / "sent.zip")
    with zipfile.ZipFile(tmp_path / "sent.zip", "a") as bundle:
        bundle.writestr("answers/more.zip", b"no bundle")
    ran = cli("import", tmp_path / "sent.zip", "--db", other := tmp_path / "other.duckdb")
    assert (ran.code, other.exists()) == (2, False)


def test_a_bundle_of_format_4_opens():
    found = knocklab.import_file(ROOT / "tests/engine/store/formats/bundle-4.zip")
    assert found["label"].tolist() == ["Seed: 1", "Seed: 2", ""]
    assert found["sentence"][2] == "Clipped."
    assert knocklab.show(found["answer"][1])["rounds"][0] == 200


def test_a_block_moves_with_the_text_above_it_and_the_title_stays():
    moved = editing.moved(TEXT, 0, A, 1)
    assert moved == f"# Title\n\nBefore b\n\n{B.typed}\n\nBefore a\n\n{A.typed}\n\nLast\n"
    assert editing.moved(moved, 1, A, -1) == TEXT
    assert editing.without_block(TEXT, 0, A) == TEXT.replace(f"{A.typed}\n\n", "")
    with pytest.raises(knocklab.InputError, match="changed elsewhere"):
        editing.without_block(moved, 0, A)


def test_two_edits_of_one_place_are_both_kept(lab):
    id = keep(lab, Written(text=TEXT))
    for typed in ("Hers", "His", "His"):
        revise(lab, id, partial(editing.with_prose, place=1, seen="Before b", typed=typed))
    assert written(id) == TEXT.replace("Before b", "Hers\n\nHis")


def test_an_edit_follows_its_text_when_that_has_moved():
    moved = editing.moved(TEXT, 0, A, 1)
    assert editing.with_prose(moved, 1, "Before b", "New") == moved.replace("Before b", "New")
    rewritten = TEXT.replace("Before a", "Hers")
    both = editing.with_prose(rewritten, 0, "# Title\n\nBefore a", "# Title\n\nHis")
    assert both == TEXT.replace("Before a", "Hers\n\nHis")


def test_an_open_fence_in_prose_swallows_no_block():
    found = read(editing.with_prose(TEXT, 1, "Before b", "```\ncode"))
    assert [each.source for each in found.blocks] == ["show a", "show b"]


def test_the_page_shows_no_command_that_an_edit_has_outdated(build, tmp_path):
    (bot := tmp_path / "bot.py").write_text(BOT)
    id = build(f"${MATCH.replace('dynamic', 'mine')}", flags=f"--json --strategies {bot}").json[
        "id"
    ]

    def has_command():
        report = opened(Lab(), id)
        return "--strategies" in drawn(report, report.planned[0])

    assert has_command()
    bot.write_text(BOT.replace("None", "None  # edited\nLIMIT = 3"))
    knocklab.load_strategies(bot)
    assert not has_command()
