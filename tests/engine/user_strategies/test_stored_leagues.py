"""What a teacher can see of a league afterwards."""

import html

import pandas as pd
import pytest

import knocklab
from knocklab.lab import asking
from knocklab.model.request import Request
from knocklab.play.progress import Progress
from knocklab.questions.tournament.question import PlayingTournament
from tests.engine.user_strategies.bots import bot, knocker, means, presets


@pytest.fixture
def folder(tmp_path):
    for name, limit in [("ann", 25), ("bob", 40)]:
        knocker(tmp_path / "class" / f"{name}.py", limit)
    bot(tmp_path / "class" / "broken.py", "return ((")
    bot(tmp_path / "class" / "late.py", "return 1 / (view.deadwood - 3) > 9")
    return tmp_path / "class"


def test_forfeits_are_in_every_form_of_the_answer(cli, folder, tmp_path):
    knocker(folder / "kim.py.txt", 5, "kim")
    league = cli("tournament ninecard --rounds 400 --json --strategies", folder).json
    id, causes = league["id"], {each["strategy"]: each["cause"] for each in league["forfeits"]}
    assert ("SyntaxError" in causes["broken"], "ZeroDivision" in causes["late"]) == (True, True)
    assert cli("match ninecard ann bob --rounds 2 --strategies", folder).code == 0
    assert cli(*league["command"].split(" ", 1)[1:], "--json").json["id"] == id

    for name in ("league.html", "league.zip"):
        knocklab.export(id, tmp_path / name)
    knocklab.import_file(tmp_path / "league.zip", db=(other := tmp_path / "other.duckdb"))
    for text in cli("show", id).out, html.unescape((tmp_path / "league.html").read_text("utf-8")):
        assert all(each in text for each in [*causes.values(), "kim.py.txt", "Own decisions"])
    for db in ([], ["--db", other]):
        shown = cli("show --json", id, *db).json
        assert all(shown[key] == league[key] for key in ("forfeits", "passed_over", "ranking"))
    assert knocklab.show(id).attrs["forfeits"] == league["forfeits"]

    assert cli(f"export {id} --standings --out", tmp_path / "standings.csv").code == 0
    ranked = pd.DataFrame(league["ranking"])
    query = f"FROM standings WHERE experiment = '{id}' ORDER BY rank, strategy"
    tables = (
        pd.read_csv(tmp_path / "standings.csv"),
        knocklab.sql(query),
        knocklab.sql(query, db=other),
    )
    for table in tables:
        assert table["strategy"].tolist() == [*ranked["strategy"], "broken", "late"]
        assert table["forfeit"][2:].tolist() == list(causes.values())
        for column in ("rank", "score", "low", "high", "own_share", "own_share_high"):
            assert table[column][:2].tolist() == pytest.approx(ranked[column].tolist())
    longer = knocklab.tournament("ninecard", "ann", "bob", rounds=500)
    assert longer.attrs["forfeits"] == league["forfeits"]
    for each in (id, longer):
        knocklab.delete(each)
    assert knocklab.sql("FROM standings").empty
    ran = cli("export --standings --out", tmp_path / "x.csv", knocklab.list_experiments()["id"][0])
    assert (ran.code, "is no tournament" in ran.err) == (2, True)


def test_resume_finishes_a_league_with_the_forfeits_before_and_after_the_break(cli, lab, folder):
    request = Request.of(game="ninecard", strategies=[], rounds=400, tournament=True)
    (progress := Progress()).cancel()
    broken_off = asking.ask(
        lab, PlayingTournament.of_bots(lab, request, [folder], None), None, progress
    )
    knocklab.annotate(broken_off.id, title="Week 1")
    assert (broken_off.status, "SyntaxError" in cli("show", broken_off.id).out) == (
        "interrupted",
        True,
    )
    league = cli(f"resume {broken_off.id} --json --strategies", folder).json
    assert [each["strategy"] for each in league["forfeits"]] == ["broken", "late"]
    assert knocklab.list_experiments()[["status", "title"]].values.tolist() == [["done", "Week 1"]]
    assert [row["mean"] for row in league["matchups"]] == means(presets(25, 40, rounds=400))


def test_every_file_that_looks_like_a_bot_plays_or_is_named(tmp_path):
    knocker(tmp_path / "ann.py", 25)
    bot(tmp_path / "bob" / "bot.py", "return view.deadwood < helper.N", top="import helper")
    passed = [
        "a/b/c/deep.py",
        "test_pilot.py",
        "kim.py.txt",
        "_lee.py",
        "tests/max.py",
        "ned.ipynb",
    ]
    for name in passed:
        knocker(tmp_path / name, 5, "hidden")
    (tmp_path / "oz.txt").write_text((tmp_path / "ann.py").read_text(), "utf-16")
    others = {
        "pat.toml.txt": 'game = "ninecard"',
        "quin.zip": "PK",
        "bob/helper.py": "N = 40",
        "bob/test_bot.py": "import knocklab, bot",
        "bob/notes.txt": "My strategy (simple) is to knock.",
        "README.md": '@knocklab.strategy("ninecard")',
    }
    for name, text in others.items():
        (tmp_path / name).write_text(text)
    league = knocklab.tournament("ninecard", folder=tmp_path, rounds=20)
    found = {each["file"]: each["cause"] for each in league.attrs["passed_over"]}
    assert set(found) == {
        str(tmp_path / it) for it in [*passed, "oz.txt", "pat.toml.txt", "quin.zip"]
    }
    assert "more than 2 folders down" in found[str(tmp_path / passed[0])]
    assert league["strategies"].tolist() == [["ann", "bot"]]


def test_the_share_of_its_own_decisions_and_one_base_for_all(cli, tmp_path):
    head = "import knocklab\n@knocklab.strategy('dix'{})\ndef {}(view, legal):\n    return {}\n"
    bots = {
        "idle": (", base='rules'", "None"),
        "busy": (", base='lowest'", "legal[0]"),
        "half": (", base='lowest'", "None if view.bidding else legal[0]"),
    }
    for name, (base, answer) in bots.items():
        (tmp_path / f"{name}.py").write_text(head.format(base, name, answer))
    line = "tournament dix --rounds 200 --json --strategies"
    rows = {row["strategy"]: row for row in cli(line, tmp_path).json["ranking"]}
    assert (rows["idle"]["rank"], rows["idle"]["own_share"], rows["busy"]["own_share"]) == (1, 0, 1)

    decided = knocklab.decisions(knocklab.match("dix", "half", "busy", rounds=400))
    share = (decided.query("side == 0 and choices > 1")["decision"] == "play").mean()
    assert rows["half"]["own_share_low"] - 0.02 < share < rows["half"]["own_share_high"] + 0.02 < 1

    level = cli(line, tmp_path, "--base", "random").json
    found = {tuple(row["strategies"]): row["mean"] for row in level["matchups"]}
    twin = knocklab.match("dix", "busy", "random", rounds=200)
    assert found["busy@random", "idle@random"] == pytest.approx(twin["mean"][0])


def test_a_formula_and_a_declined_knock_count_as_decisions():
    knock = knocklab.formula("ninecard", "knock", knock="deadwood < 25")
    whole = knocklab.formula("ninecard", "whole", knock="0", draw="0", discard="points")
    field = knocklab.tournament("ninecard", knock, whole, "thumb", rounds=200)
    shares = knocklab.ranking(field).set_index("strategy")["own_share"]
    assert (shares["whole"], pd.isna(shares["thumb"])) == (1, True)
    assert shares["knock"] == pytest.approx(1 / 3, abs=0.05)  # of a turn's knock, draw and discard


def test_a_forfeit_names_its_file_as_it_was_given(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    league = knocklab.tournament("ninecard", folder="class", rounds=400)
    assert {it["file"] for it in league.attrs["forfeits"]} == {"class/broken.py", "class/late.py"}
