"""Every kind of answer has the same life. A new kind needs one line in ASKED."""

import html
import re
import shlex
from typing import NamedTuple
from urllib.parse import parse_qs

import pandas as pd
import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.lab import asking
from knocklab.lab.lab import Lab
from knocklab.model.request import FORMS
from knocklab.play import jobs
from knocklab.play.executors import executor
from knocklab.questions.kinds import kind_named, opened
from knocklab.store.entries import EXPERIMENT_KINDS
from tests.dashboard.test_pages import copied_link, ran, text, visit
from tests.support import wait_until

TABLE = "--players 3 --rule penalty=10 --seed 4"
ASKED = {
    "match": "match ninecard dynamic wary --rounds 600",
    "sweep": "sweep ninecard conservative dynamic --x knock=10,30 --rounds 300",
    "tournament": "tournament ninecard thumb dynamic random --rounds 300",
    "curves": "curves ninecard conservative dynamic --rounds 600",
    "tuning": "tune ninecard conservative --against dynamic --free knock=10,30 --rounds 60",
    "solving": "solve ninecard conservative --against dynamic --rounds 1200",
    "explanation": "explain ninecard thumb dynamic --rounds 300 --costliest 0",
    "study": "study ninecard",
    "review": "review ninecard dynamic --deal 3 --moves stock.2C.knock --player Ann",
}
NOTES = {"title": "=Ours <b>", "notes": "Why it is so", "tags": ["club"]}


class First(NamedTuple):
    kind: str
    id: str
    json: dict


@pytest.fixture(params=FORMS)
def first(request, cli, monkeypatch):
    """What the command that asks it has printed."""
    study = GAMES["ninecard"].study
    monkeypatch.setitem(vars(study), "runs", {"grid": study.runs["grid"] | {"rounds": 210}})
    printed = cli(f"{ASKED[request.param]} {TABLE} --json").json
    return First(request.param, printed["id"], printed)


def experiments(db=None):
    with Lab(db).database.transaction() as connection:
        return {id for (id,) in connection.sql("SELECT id FROM experiments").fetchall()}


def test_it_is_listed_shown_noted_exported_imported_elsewhere_and_deleted(first, cli, tmp_path):
    kind, id, printed = first
    [row] = cli("list --json").json
    assert (row["id"], row["kind"], row["status"]) == (id, kind, "done")
    assert (row["players"], row["rules"]) == (3, "penalty=10")
    assert experiments() == set([id] if kind in EXPERIMENT_KINDS else row["parts"])
    assert cli(f"show {id[:6]} --json").json == printed
    again = cli("", *shlex.split(printed["command"])[1:])
    assert ("reused" in again.err, again.out.split()[0]) == (True, id)

    knocklab.annotate(id, **NOTES)
    noted = printed | NOTES
    assert cli(f"show {id} --json").json == noted
    shown, sentence = knocklab.show(id), opened(Lab(), id).sentence
    assert sentence in cli(f"show {id}").out
    assert knocklab.figure(shown).data

    files = {form: tmp_path / f"out.{form}" for form in ("html", "csv", "parquet", "toml", "zip")}
    for path in files.values():
        assert cli(f"export {id} --out", path).code == 0
    for table in (pd.read_csv(files["csv"], dtype={"id": str}), pd.read_parquet(files["parquet"])):
        assert set(table["id"]) == {id}
        assert table["mean"].tolist() == pytest.approx(shown["mean"].tolist(), nan_ok=True)
    assert pd.read_csv(files["csv"])["title"][0] == "'=Ours <b>"
    page = files["html"].read_text("utf-8")
    assert all(each in page for each in ("=Ours &lt;b&gt;", "Why it is so", 'class="plot"'))
    assert cli("run --json", files["toml"], "--db", tmp_path / "by file.duckdb").json == noted

    other = tmp_path / "elsewhere.duckdb"
    for _ in range(2):
        assert cli("import --json", files["zip"], "--db", other).json == noted
    assert knocklab.show(id, db=other).equals(shown)
    assert (knocklab.list_experiments(db=other)["id"].tolist(), experiments(other)) == (
        [id],
        experiments(),
    )

    for part in row["parts"]:
        with pytest.raises(knocklab.InputError, match=f"it is a part of {id}"):
            knocklab.delete(part)
    assert cli(f"delete {id} --json").json == {"id": id, "status": "deleted"}
    assert (cli("list --json").json, experiments()) == ([], set())


def test_one_job_is_cancelled_and_resumed_to_the_same_answer(first, cli, tmp_path, monkeypatch):
    question, lab = opened(Lab(), first.id).question, Lab(tmp_path / "other.duckdb", threads=1)
    chunks, play = [], executor.timed_chunk

    def cancelling(experiment, matchup, deals, halt, *more):
        chunks.append(deals)
        if len(chunks) == 2:
            [job] = jobs.running()
            assert opened(lab, first.id).status == "running"
            job.cancel()
            wait_until(lambda: halt._called)
        return play(experiment, matchup, deals, halt, *more)

    with monkeypatch.context() as patch:
        patch.setattr(executor, "timed_chunk", cancelling)
        assert asking.start(lab, question).result().status == "interrupted"
    there = "--db", lab.database.path
    [row] = cli("list --json", *there).json
    assert (row["id"], row["status"]) == (first.id, "interrupted")
    for form in ("html", "csv", "zip"):
        assert cli(f"export {first.id} --out", tmp_path / f"half.{form}", *there).code == 0
    assert cli("import --json", tmp_path / "half.zip").json == first.json  # the whole one stays
    assert cli(f"resume {first.id} --json", *there).json == first.json


def test_its_entry_leads_to_it_and_its_link_works_on_another_store(first, tmp_path, monkeypatch):
    knocklab.annotate(first.id, notes="Why it is so")
    said = html.escape(opened(Lab(), first.id).sentence)
    place, listed = kind_named(first.kind).page, text(visit("experiments"))
    assert all(each in listed for each in ("1 stored", said, "3 players", "penalty 10"))
    assert f'{place.replace("heatmap", "")}?id={first.id}">Open' in listed

    app = visit(place, id=first.id)
    assert re.search("Nine Card · 3 players · .*house rules: penalty 10", text(app))
    said = html.escape(html.unescape(said), quote=False)
    assert (said in text(app), "Why it is so" in text(app)) == (True, True)
    link = copied_link(app)
    monkeypatch.setenv("KNOCKLAB_DB", str(tmp_path / "other.duckdb"))
    app = visit(place, **parse_qs(link.partition("?")[2]))
    assert (said in text(app), Lab().listing().empty) == (False, True)
    [button] = [each for each in app.button if each.proto.type == "primary"]
    button.click()
    assert (said in text(ran(app)), "outdated" in text(app)) == (True, False)
    assert Lab().listing()["id"].tolist() == [first.id]
