import pytest
from scipy import stats

import knocklab

ROWS = [
    ("Ada", "Bo", 1.5),
    ("Bo", "Ada", -2.25),
    ("Ada", "Bo", 0),
    ("Bo", "Cy, Jr", 3),
    ("Bo", "Cy, Jr", 2),
    ("Cy, Jr", "Ada", 1),
    ("Ada", "Cy, Jr", -4),
]
CLEAN = "first,second,score\n" + "".join(f'"{a}","{b}",{score}\n' for a, b, score in ROWS)
SEMICOLONS = "first;second;score\n" + "".join(
    f"{a};{b};{str(s).replace('.', ',')}\n" for a, b, s in ROWS
)


@pytest.fixture
def imported(cli, tmp_path):
    def run(text, name="bots.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return cli("import --json", tmp_path / name)

    return run


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Our bots, week 3\n\n" + SEMICOLONS.replace("first;second;score", " First ;SECOND;Score"),
        "sep=;\n" + SEMICOLONS.replace("\n", "\n;;\n\n").replace("-", "−"),
        SEMICOLONS.replace(";", "\t").replace("\nBo\tAda", "\nbo\tADA"),
        "score,round,second,first\n" + "".join(f'{s},1,"{b}","{a}"\n' for a, b, s in ROWS),
        CLEAN + "Ada,Ada,5\n",
    ],
    ids=range(8),
)
def test_a_file_as_people_save_it(imported, text):
    result = imported(text).json
    rows = [(each["strategies"], each["rounds"], each["mean"]) for each in result["matchups"]]
    assert rows == [
        (["Ada", "Bo"], 3, 1.25),
        (["Ada", "Cy, Jr"], 2, -2.5),
        (["Bo", "Cy, Jr"], 2, 2.5),
    ]
    assert result["matchups"][0]["stderr"] == pytest.approx(stats.sem([1.5, 2.25, 0]))
    assert imported(CLEAN).json["id"] == result["id"]
    assert len(knocklab.list_experiments()) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one line of words\n", "No table found"),
        ("first,second,score\n", "no rounds"),
        (f"Title\n\n{CLEAN}Ada,Bo,lots\n", "Line 11: 'lots' is not a number"),
        (f"{CLEAN}Ada,Bo,inf\n", "Line 9: 'inf' is not a number"),
        (f"{CLEAN}Ada,Bo,1,5\n", "Line 9: '5' lies beyond the header's columns"),
        (
            f"{SEMICOLONS}Ada;Bo;1.234\n",
            "Line 2: '1,5' has a comma, but other scores have a decimal point",
        ),
        (
            'first,second,score\nA,B,2\nA,B,"1,234"\n',
            "Line 3: '1,234' may mean thousands or decimals",
        ),
        (f"Title\n{CLEAN}Ada,Bo,1,2,3\n", "Line 10 has too many cells"),
        (f"{CLEAN}Ada,ADA,1\n", "Line 9: 'Ada' and its opponent differ only in case"),
        (f"{CLEAN}Ada,Bo,1e30\n", "Line 9: '1e30' is past the limit"),
    ],
    ids=range(10),
)
def test_a_bad_file_names_its_cause_and_stores_nothing(imported, db, text, message):
    ran = imported(text)
    assert (ran.code, message in ran.err, db.exists()) == (2, True, False), ran.err


def test_thousands_with_spaces(imported):
    result = imported("first;second;score\nA;B;1 200,5\nA;B;-1\xa0000\n").json
    assert result["matchups"][0]["mean"] == 100.25


def test_imported_rounds_rank_as_the_tournament_that_played_them(imported, tmp_path):
    ours = knocklab.tournament("ninecard", "aggressive", "conservative", "random", rounds=1000)
    lines = [
        f"{','.join(ours['strategies'][row.matchup])},{row.payoff}"
        for row in knocklab.rounds(ours).itertuples()
    ]
    id = imported("\n".join(["first,second,score", *lines])).json["id"]
    played, brought = knocklab.ranking(ours), knocklab.ranking(id)
    assert (
        played["strategy"].tolist()
        == brought["strategy"].tolist()
        == ["conservative", "aggressive", "random"]
    )
    for column in ("score", "nash", "nash_score", "rank_low", "rank_high"):
        assert brought[column].tolist() == pytest.approx(played[column].tolist())

    for form in ("html", "zip"):
        knocklab.export(id, tmp_path / f"out.{form}")
    knocklab.import_file(tmp_path / "out.zip", db=tmp_path / "other.duckdb")
    assert knocklab.ranking(id, db=tmp_path / "other.duckdb").equals(brought)
