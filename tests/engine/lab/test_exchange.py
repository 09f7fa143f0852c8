import contextlib
import io
import json
import shlex
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, strategies as st

import knocklab
from knocklab.exchange import bundles
from knocklab.exchange.spreadsheets import as_csv
from knocklab.lab.lab import Lab
from knocklab.lab.links import query_of, request_in
from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.model.request import Request
from knocklab.verdicts import contrasts
from tests.engine.store.test_database import FORMATS, contents
from tests.release.pinned import read
from tests.support import experiment, packed, played, sums

TITLE = "=1+1 </script><b>x</b>"
LINES = [
    "match ninecard dynamic random aggressive --games 6 --rule target=30",
    "sweep ninecard conservative dynamic --x knock=0:20:10 --y schedule=40/30,20 --rounds 50",
    "sweep ninecard dynamic aggressive --x knock=10,20 --together --players 3 --until 5 --seed 7",
    "sweep ninecard thumb[knock]@dynamic random --x players=2,3 --y rule.penalty=0,9 --rounds 50",
    "tournament ninecard dynamic random conservative --until decided --margin 2",
]


@pytest.mark.exhaustive
@pytest.mark.parametrize("line", LINES)
def test_every_form_carries_the_result(cli, tmp_path, db, line):
    made = cli(f"{line} --json --tag a --title", TITLE).json
    files = {form: tmp_path / f"out.{form}" for form in ("html", "csv", "parquet", "toml", "zip")}
    for path in files.values():
        assert cli("export", made["id"], "--out", path).code == 0

    means = [matchup["mean"] for matchup in made["matchups"]]
    for table in (pd.read_csv(files["csv"]), pd.read_parquet(files["parquet"])):
        assert table["mean"].tolist() == pytest.approx(means)
    assert pd.read_csv(files["csv"])["title"][0] == f"'{TITLE}"
    report = files["html"].read_text("utf-8")
    assert '"showSendToCloud": false' in report
    assert ("<b>x</b>" in report, "&lt;b&gt;x" in report, 'class="plot"' in report) == (
        False,
        True,
        True,
    )

    assert made.get("forfeits", []) == []
    assert cli("run --json", files["toml"], "--db", tmp_path / "a.duckdb").json == made
    again = cli("", *shlex.split(made["command"])[1:], "--json", "--db", tmp_path / "b.duckdb").json
    assert (again["id"], again["matchups"]) == (made["id"], made["matchups"])

    other = tmp_path / "c.duckdb"
    for _ in range(2):
        assert cli("import --json", files["zip"], "--db", other).json == made
    assert contents(other) == contents(db)
    assert sums(Lab(other).result(made["id"])) == sums(Lab().result(made["id"]))


def test_a_bundle_of_each_format_opens():
    assert bundles.REPORT == 4  # the last. test_details.py opens 3, and test_keeping.py 4
    solved = knocklab.import_file(FORMATS / "bundle-2.zip")
    assert solved["id"][0] == read("second", "answers")["program"]["ids"]["solving"]
    assert knocklab.show(solved["experiment"][0])["mean"][0] == solved["mean"][0]
    table = knocklab.import_file(FORMATS / "bundle-1.zip")
    assert table[["id", "rounds", "mean"]].to_numpy().tolist() == [["b22eb6c318a4", 1000, -0.715]]


def test_a_bundle_completes_an_interrupted_run_and_never_the_reverse(lab, tmp_path):
    whole = played("dynamic", "random", rounds=40)
    part = played("dynamic", "random", rounds=10)
    part = type(part)(whole.experiment, "interrupted", part.tallies, kept=part.kept)
    for result, status in [(part, "interrupted"), (whole, "done"), (part, "done")]:
        (tmp_path / "b.zip").write_bytes(packed(result))
        assert knocklab.import_file(tmp_path / "b.zip")["status"][0] == status
    assert sums(lab.result(whole.id)) == sums(whole)


BUNDLE = Path(FORMATS / "bundle-1.zip").read_bytes()


def edited(name, edit):
    zipped = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(BUNDLE)) as old, zipfile.ZipFile(zipped, "w") as new:
        for member in old.namelist():
            text = old.read(member).decode()
            if (text := edit(text) if member == name else text) is not None:
                new.writestr(member, text)
    return zipped.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (BUNDLE[:500], "damaged"),
        (edited("rounds.csv", lambda _: None), "lacks rounds.csv"),
        (
            edited("rounds.csv", lambda text: "".join(text.splitlines(True)[:9])),
            "more or fewer rounds",
        ),
        (edited("tallies.csv", lambda text: text.replace("\n0,", "\n7,")), "do not fit"),
        (edited("tallies.csv", lambda text: text + "0,0,payoff,x"), "damaged"),
        (
            edited("knocklab.json", lambda text: text.replace('"seed": 1', '"seed": 2')),
            "match its id",
        ),
        (edited("knocklab.json", lambda text: json.dumps({"format": 99})), "newer Knocklab"),
    ],
    ids=range(7),
)
def test_a_bad_bundle_stores_nothing(cli, tmp_path, db, data, message):
    (tmp_path / "bad.zip").write_bytes(data)
    ran = cli("import", tmp_path / "bad.zip")
    assert (ran.code, message in ran.err, db.exists()) == (2, True, False), ran.err


def test_a_bundle_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        bundles.unpack(BUNDLE)


@given(
    st.sampled_from(["knocklab.json", "tallies.csv", "rounds.csv"]),
    st.integers(0, 900),
    st.text('019-,"{x\n', max_size=3),
)
def test_any_edit_of_a_bundle_opens_or_is_refused(name, at, text):
    with contextlib.suppress(InputError):
        assert (
            bundles.unpack(edited(name, lambda old: old[:at] + text + old[at + 1 :]))[1][0].id
            == "b22eb6c318a4"
        )


def test_only_text_is_disarmed_for_spreadsheets():
    table = pd.DataFrame({"=h": ["-2+3", "@a", "\tb", "plain"], "n": [-2.0, 1, 2, 3]})
    assert as_csv(table).decode("utf-8-sig").splitlines() == [
        "'=h,n",
        "'-2+3,-2.0",
        "'@a,1.0",
        "'\tb,2.0",
        "plain,3.0",
    ]


def test_a_link_gives_back_its_request():
    request = Request.of(
        game="ninecard",
        strategies=["a:k=1,l=2/3", "b"],
        x="k=1,2",
        together=True,
        until=0.5,
        rules={"upcard": "on"},
    )
    assert request_in(Request, query_of(request)) == request


@given(
    st.dictionaries(
        st.sampled_from(["game", "s", "rule", "rounds", "until", "x", "other"]),
        st.lists(st.text(max_size=5), min_size=1, max_size=2),
    )
)
def test_any_link_is_read_or_refused(query):
    with contextlib.suppress(InputError):
        assert list(request_in(Request, query).strategies) == list(filter(None, query["s"]))


def test_the_difference_of_two_sweeps_is_paired():
    plain, other = (
        played("conservative", "marathoner", x=x, rounds=6400, rules={"penalty": penalty})
        for x, penalty in [("knock=10,30,50", 0), ("knock=50,30", 1)]
    )
    cells = contrasts.difference(plain, other)
    assert cells["x"].tolist() == [30, 50]
    assert cells["mean"][1] == pytest.approx(plain.matchups["mean"][2] - other.matchups["mean"][0])
    assert (cells["stderr"] < plain.matchups["stderr"].min() / 5).all()
    assert contrasts.warnings([plain.experiment, other.experiment]) == [
        "The rule “Penalty for a failed knock” differs: 0 and 1."
    ]
    assert contrasts.warnings([experiment("dynamic", "random", seed=seed) for seed in (1, 2)]) == []
