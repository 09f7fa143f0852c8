from types import SimpleNamespace

import pytest

import knocklab
from knocklab.exchange.result_files import tables
from tests.support import ranked, shared

# With each one's goals.
GAMES = [("Éva", "Bo", 3, 1), ("Bo", "Éva", 0, 1), ("Bo", "Cy", 2, 2), ("Cy", "Éva", 4, 0)]
GAMES += [("Éva", "Bo", 1, 1), ("Cy", "Bo", 0, 2)]
RECORDS = {"Éva": (2, 1, 1), "Bo": (1, 2, 2), "Cy": (1, 1, 1)}


def file_of(header, row, win="", draw="", loss=""):
    lines = [
        row.format(
            a=a, b=b, x=x, y=y, d=x - y, tie=int(x == y), high=max(x, y), low=min(x, y),
            w=a if x >= y else b, l=b if x >= y else a, n=n,
            r=(win if x > y else loss if x < y else draw).format(a=a, b=b),
        )
        for n, (a, b, x, y) in enumerate(GAMES)
    ]  # fmt: skip
    return "\n".join([header, *lines]).lstrip("\n") + "\n"


PLAIN = "{a},{b},{r}"
WINS = file_of("first,second,score", PLAIN, "1", "0.5", "0")
PGN = '[Event "x"]\n[White "{a}"]\n[Black "{b}"]\n[Result "{r}"]\n'
CHESS = "1-0", "1/2-1/2", "0-1"


@pytest.fixture
def read(cli, tmp_path):
    def run(text, flags="", encoding="utf-8"):
        (tmp_path / "league.csv").write_bytes(text.encode(encoding))
        return cli(f"import --json {flags}", tmp_path / "league.csv")

    return run


def ranked_in_memory(text):
    return SimpleNamespace(json=ranked(text))


def records(ran):
    rows = ran.json["ranking"]
    return {row["strategy"]: (row["wins"], row["draws"], row["losses"]) for row in rows}


@pytest.mark.parametrize(
    "text",
    [
        WINS,
        file_of("first;second;score", "{a};{b};{r}", "1", "0,5", "0"),
        file_of("Player 1,Player 2,Result", PLAIN, "1", "½", "0"),
        file_of("White,Black,Result", PLAIN, "1-0", "½–½", "0 - 1"),
        file_of("Black,White,WhiteElo,BlackElo,Result", "{b},{a},1500,1400,{r}", *CHESS),
        file_of("white_id,black_id,winner", PLAIN, "white", "draw", "black"),
        file_of("model_a,model_b,winner", PLAIN, "model_a", "tie (bothbad)", "model_b"),
        file_of("model_a,model_b,winner", PLAIN, "A", "both_bad", "B"),
        file_of("left,right,winner", PLAIN, "left", "tie", "right"),
        file_of("generator_1,generator_2,preference", PLAIN, "1.0", "1.5", "2.0"),
        file_of("player0,player1,winner", PLAIN, "0", "-1", "1"),
        file_of("p1,p2,winner", PLAIN, "1", "0", "2"),
        file_of("bot_a,bot_b,Winner", PLAIN, "{a}", "Draw", " {b}"),
        file_of("HomeTeam,AwayTeam,HTHG,HTAG,FTR", "{a},{b},0,9,{r}", "H", "D", "A"),
        file_of("home,away,result", PLAIN, "1", "X", "2"),
        file_of("home,away,away_win", PLAIN, "FALSE", "draw", "TRUE"),
        file_of("Team,Opponent,W/L", PLAIN, "W", "T", "L"),
        file_of("id,model_a,model_b,prompt,winner_model_a,winner_model_b,winner_tie",
                '{n},{a},{b},"one,\n""two""",{r}', "1,0,0", "0,0,1", "0,1,0"),
        file_of("winner_name,loser_name,winner_id,loser_id,draw", "{w},{l},7,8,{tie}"),
        file_of("", PGN + "\n1. e4 {{ a\n\n[%clk 0:01] }} e5 {r}\n", *CHESS),
        file_of("", PGN + "1. e4 e5 {r}", *CHESS),
        file_of("", PGN, *CHESS) + PGN.format(a="Bo", b="Cy", r="*"),
        "Our league\n\n" + WINS.replace("Cy,Bo", "Round 2\nfirst,second,score\nCy,Bo") + "Sum,,3",
        WINS.replace("Éva", "E\u0301va", 1) + "Bo,Cy,\n",
        file_of("p1,p2,winner,score", PLAIN + ",{high}-{low}", "{a}", "draw", "{b}"),
        file_of("p1,p2,winner,score", PLAIN + ",2{high}", "{a}", "draw", "{b}"),
        file_of("player,opponent,win,loss,draw", PLAIN, "1,0,0", "0,0,1", "0,1,0"),
        file_of("white,black,white_result,black_result", PLAIN,
                "win,resigned", "agreed,agreed", "timeout,win"),
        file_of("No.,Name,Pts.,Result,Pts.,Name", "{n},{a},0,{r},9,{b}", "1 - 0", "½", "0 - 1"),
        file_of("White,Black,Result", PLAIN, "'1-0", "1/2", '="0-1"'),
        file_of("model_a,model_b,verdict", PLAIN, "A>>B", "A=B", "B>A"),
        file_of("R_fighter,B_fighter,Winner", PLAIN, "Red", "Draw", "Blue"),
        file_of("", PGN.partition("\n")[2], *CHESS),
    ],
    ids=range(33),
)  # fmt: skip
def test_every_layout_of_who_won_is_one_experiment(text):
    ran = ranked_in_memory(text)
    assert records(ran) == RECORDS
    assert ran.json["id"] == ranked_in_memory(WINS).json["id"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("first,second,score", "{a},{b},{d}"),
        ("date,home_team,away_team,home_score,away_score", "2026-01-01,{a},{b},{x},{y}"),
        ("HomeTeam,AwayTeam,FTAG,FTHG,HTHG,HTAG", "{a},{b},{y},{x},0,9"),
        ("team1,team2,elo1,elo2,score1,score2", "{a},{b},9,0,{x},{y}"),
        ("Team 1,FT,Team 2", "{a},{x}-{y},{b}"),
        ("Home,Score,Away", "{a},{x}:{y} (aet),{b}"),
        ("Visitor/Neutral,PTS,Home/Neutral,PTS", "{b},{y},{a},{x}"),
        ("player,opponent,score,opponent_score", "{a},{b},{x},{y}"),
        ("Team,Opponent,GF,GA", "{a},{b},{x},{y}"),
        ("Winner/tie,Loser/tie,PtsW,PtsL", "{w},{l},{high},{low}"),
        ("WTeamID,WScore,LTeamID,LScore", "{w},{high},{l},{low}"),
        ("Winner/tie,,Loser/tie,,Pts,Pts", "{w},@,{l},box,{high},{low}"),
        ("Visitor,Score,Home", "{b},{y}-{x},{a}"),
        ("Team,Opponent,Result", "{a},{b},{r} {high}-{low}"),
        ("Team,Opponent,Result", "{a},{b},{high}-{low} ({r})"),
        ("home,away,home_score,away_score,home_win", "{a},{b},{x},{y},{tie}"),
        ("Team,Score,Score,Team", "{a},{x},{y},{b}"),
        ("Home,Score,Away,Score.1", "{a},{x},{b},{y}"),
        ("Home,Score,,Away", "{a},{x},{y},{b}"),
        ("Home,Away,Margin,Home goals,Away goals", "{a},{b},{high},{x},{y}"),
        ("Team,Opponent,Pts,GF,GA", "{a},{b},3,{x},{y}"),
        ('"Home\nteam","Away\nteam","Home\nscore","Away\nscore"', "{a},{b},{x},{y}"),
        ("game,player,score", "{n},{a},{x}\n{n},{b},{y}"),
        ("Player,Points,Player,Points", "{a},{x},{b},{y}"),
    ],
)
def test_every_layout_of_scores_gives_the_margins(header, row):
    ran = ranked_in_memory(file_of(header, row, "W", "T", "L"))
    assert [each["mean"] for each in ran.json["matchups"]] == [1, -1, 4]
    assert records(ran) == RECORDS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_what_excel_saves(read, encoding):
    assert records(read(WINS.replace(",", "\t").replace("\n", "\r\n"), "", encoding)) == RECORDS


@pytest.mark.parametrize(
    ("text", "question", "flags"),
    [
        (
            file_of("us,them,diff", "{a},{b},{d}"),
            "1 'us', 2 'them'",
            "--first us --second 2 --result DIFF",
        ),
        (
            file_of("", "{a},{b},{x},{y}"),
            "where the names are",
            "--first 1 --second 2 --first-score 3 --second-score 4",
        ),
        (
            file_of("up,down,draw", "{w},{l},{tie}"),
            "where the names are",
            "--first up --second down --read-as first-won",
        ),
        (
            file_of("p1,p2,white,black,score", "{a},{b},k,l,{d}"),
            "may be in 'p1' and 'p2', or",
            "--first p1 --second p2",
        ),
        (file_of("first,second,score", PLAIN, "3", "1", "0"), "--read-as", "--read-as points"),
        (file_of("first,second,score", PLAIN, "1", "0", "2"), "(winner)", "--read-as winner"),
        (file_of("first,second,score", PLAIN, "0.9", "0.5", "0.2"), "share", "--read-as points"),
        (
            file_of("p1,p2,winner", PLAIN, "0", "-1", "1"),
            "A 1 in 'winner' may mean",
            "--read-as winner",
        ),
        (
            file_of("p1,p2,winner", PLAIN, "{a}", "", "{b}"),
            "Line 4 names no winner",
            "--blank draw",
        ),
        (file_of("p1,p2,winner", PLAIN, "{a}", "-", "{b}"), "names no winner", "--blank draw"),
        (
            file_of("Away,Home,Score", "{a},{b},{x}-{y}"),
            "may be that of 'Home' or of 'Away'",
            "--first Away --second Home",
        ),
        (file_of("p1,p2,result", PLAIN, "1", "1.5", "2"), "(winner)", "--read-as winner"),
    ],
    ids=range(12),
)
def test_what_is_unclear_is_asked_and_a_flag_answers(read, db, text, question, flags):
    asked = read(text)
    assert (asked.code, question in asked.err, db.exists()) == (2, True, False), asked.err
    assert records(read(text, flags)) == RECORDS


def test_it_says_how_it_read_and_a_flag_says_otherwise(read, cli, tmp_path):
    text = "first,second,score\n" + "A,B,1\n" + "A,B,0\n" * 3 + "A,A,1\nA,B,\n"
    assert read(text).json["reading"] == (
        "Read 4 games among 2 names, from 'first' against 'second'. 'score' is 1 for a win of the "
        "first, ½ for a draw and 0 for a loss. The highest score wins. Left out for no result in "
        "'score': line 7. Left out for a name twice in one game: line 6."
    )
    assert "Read 4 games" in cli("import", tmp_path / "league.csv").out
    assert read(text).json["matchups"][0]["mean"] == -0.5
    assert read(text, "--read-as margin").json["matchups"][0]["mean"] == 0.25
    frame = knocklab.import_file(tmp_path / "league.csv", read_as="margin")
    assert "the first never lost" in frame.attrs["reading"]


def test_names_that_look_alike_are_pointed_out(read):
    said = read("winner,loser\nÉva,Bo\nBo,Eva.\n").json["reading"]
    assert "'Eva.' and 'Éva' look alike, and count as two" in said


def test_names_that_are_numbers_or_sides_are_still_names(read):
    assert records(read("p1,p2,winner\n1,2,2\n2,1,2\n2,1,1\n")) == {"2": (2, 0, 1), "1": (1, 0, 2)}
    assert records(read("model_a,model_b,winner\nB,A,A\nB,A,A\n"))["A"] == (2, 0, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p1,p2,winner\nAl,Bo,Al\nAl,Bo,Cy\n", "Line 3: 'Cy' is not a result"),
        (
            'p1,p2,note,result\nAl,Bo,"a\nb",1-0\nAl,Bo,,01-Feb\n',
            "Line 4: '01-Feb' looks like a score that a spreadsheet turned into a date",
        ),
        ("p1,p2,score1,score2\nAl,Bo,1,\n", "no result in 'score2': line 2"),
        ('p1,p2,score\nAl,Bo,1\n"Al,Bo,1\nAl,Bo,1\n', "Line 3 opens a quotation mark"),
        (PGN.format(a="Al", b="Bo", r="2-x"), "Game 1: '2-x' is not a result"),
        ("p1,p2,score\n" + "".join(f"a{n},b,1\n" for n in range(1000)), "1,000 names, not 1,001"),
    ],
    ids=range(6),
)
def test_a_bad_cell_is_named(read, text, message):
    assert message in read(text).err


def test_a_file_read_in_many_pieces_is_the_same(read, monkeypatch):
    whole = read(WINS).json["id"]
    monkeypatch.setattr(tables, "CELLS_AT_ONCE", 8)
    monkeypatch.setattr("knocklab.exchange.imported_results.KEYS_AT_ONCE", 4)
    monkeypatch.setattr("knocklab.analysis.scored_games.SEATS_AT_ONCE", 4)
    assert read(WINS).json["id"] == whole


SAME = [
    "win_draw_loss.csv",
    "chess.csv",
    "winner.csv",
    "two_scores.csv",
    "excel_1252.csv",
    "games.pgn",
]


@pytest.mark.parametrize(
    ("name", "order"),
    [
        *((name, "Écume Zinc Basalt Flint") for name in SAME),
        ("always_first.csv", "Zinc Basalt"),
        ("gauntlet.csv", "Zinc New Basalt Flint"),
    ],
)
def test_the_shared_leagues(cli, name, order):
    ranking = cli("import --json", shared(f"cases/results/{name}")).json["ranking"]
    assert [row["strategy"] for row in ranking] == order.split()
    if name in SAME:
        assert [round(row["share"], 3) for row in ranking] == [0.767, 0.658, 0.408, 0.167]


def test_59_to_41_is_too_close_to_call(cli, read, tmp_path):
    ranking = read("first,second,score\n" + "A,B,1\n" * 59 + "A,B,-1\n" * 41).json["ranking"]
    assert [row["tied_for_best"] for row in ranking] == [True, True]
    assert (
        "Too close to call: A leads, with a margin of +0.18 a game (± 0.20)"
        in cli("import", tmp_path / "league.csv").out
    )


def test_a_long_ladder_is_ranked_and_travels_in_a_bundle(read, tmp_path):
    steps = "".join(f"n{n},n{n + 1},{result}\n" for n in range(99) for result in (1, 1, 1, 0))
    stored = read("first,second,score\n" + steps).json
    assert [row["strategy"] for row in stored["ranking"]] == [f"n{n}" for n in range(100)]
    assert len(stored["matchups"]) == 99
    for form in ("html", "zip"):
        knocklab.export(stored["id"], tmp_path / f"out.{form}")
    knocklab.import_file(tmp_path / "out.zip", db=tmp_path / "other.duckdb")
    theirs = knocklab.ranking(stored["id"], db=tmp_path / "other.duckdb")
    assert theirs.equals(knocklab.ranking(stored["id"]))


def test_an_uneven_league_of_margins_allows_for_whom_each_met(read):
    ranking = read("first,second,score\nA,B,1\nA,B,3\nB,C,9\nB,C,11\n").json["ranking"]
    assert [(row["strategy"], round(row["score"])) for row in ranking] == [
        ("A", 7),
        ("B", 4),
        ("C", -11),
    ]
