"""Games of more than two, and files in which a row is not simply one game."""

import io
import json
import zipfile
from datetime import date, timedelta

import openpyxl
import pytest

import knocklab
from knocklab.model.errors import InputError, UnclearError
from tests.support import ranked, shared

# Each game's scores. Di missed the second, and Al and Bo share the last.
TABLES = [
    {"Al": 30, "Bo": 12, "Cy": -4, "Di": 7},
    {"Bo": 25, "Al": 21, "Cy": 3},
    {"Cy": 9, "Di": 2, "Al": 44, "Bo": 15},
    {"Di": 0, "Al": 18, "Bo": 18, "Cy": 11},
]
RECORDS = {"Al": (2, 1, 1), "Bo": (1, 1, 2), "Cy": (0, 0, 4), "Di": (0, 0, 3)}
PEOPLE = list(RECORDS)
# Two partners, the two others, and each side's score.
DOUBLES = [("Al", "Bo", "Cy", "Di", 110, 52), ("Al", "Cy", "Di", "Bo", 90, 72)]
DOUBLES += [("Bo", "Cy", "Di", "Al", 60, 102), ("Di", "Cy", "Bo", "Al", 81, 81)]
PARTNERS = {"Al": (3, 1, 0), "Bo": (1, 1, 2), "Cy": (1, 1, 2), "Di": (1, 1, 2)}
CHESS = "White,Black,Result\nAl,Bo,1-0\nBo,Cy,½-½\nCy,Al,0-1\n"


def lines(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def sheet(header="Round,Al,Bo,Cy,Di", row="{n},{scores}", absent="", sign=1):
    def scores(game):
        return ",".join(str(sign * game[it]) if it in game else absent for it in PEOPLE)

    rows = (
        row.format(n=n, scores=scores(game), best=max(game, key=game.get))
        for n, game in enumerate(TABLES, 1)
    )
    return "\n".join([header, *rows]) + "\n"


def seats(header):
    return lines([header], *([cell for seat in game.items() for cell in seat] for game in TABLES))


def long(header="game,player,score", row="{n},{name},{score}"):
    rows = (
        row.format(n=n, name=name, score=score, once=n if name == next(iter(game)) else "",
                   place=1 + sum(it > score for it in game.values()), low=-score, day=(n + 1) // 2,
                   of_day=n % 2)
        for n, game in enumerate(TABLES, 1)
        for name, score in game.items()
    )  # fmt: skip
    return "\n".join([header, *rows]) + "\n"


def doubles(header, row="{0},{1},{2},{3},{4},{5}"):
    rows = (row.format(*game, n=n) for n, game in enumerate(DOUBLES))
    return "\n".join([header, *rows]) + "\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def records(found):
    return {it["strategy"]: (it["wins"], it["draws"], it["losses"]) for it in found["ranking"]}


CELLS = [
    ["Sunday games"],
    [],
    ["Date", *PEOPLE],
    *([date(2026, 3, n), *map(game.get, PEOPLE)] for n, game in enumerate(TABLES, 1)),
    ["Total", "=SUM(B4:B7)", 70, 19, 9],
]
SAME_TABLES = {
    "a total": sheet() + "Total,113,70,19,9\n",
    "totals and averages": sheet() + ",,,,\nTOTAL:,113,70,19,9\nAverage,28.25,17.5,4.75,3\n",
    "a total with no label": sheet("Al,Bo,Cy,Di", "{scores}") + "113,70,19,9\n",
    "exponents": sheet().replace("30", "3e1").replace("21", "2.1E+01").replace("44", "4.4e1"),
    "rows of figures below": sheet() + "Total,113,70,19,9\nWins,2,1,0,0\nRank,1,2,3,4\n",
    "numbers that are no scores": sheet("Al,Bo,Cy,Di,Season,Minutes,Eve", "{scores},2026,4{n},"),
    "a winner and a loser": sheet("Al,Bo,Cy,Di,Winner,Loser", "{scores},{best},Cy"),
    "money": sheet().replace("30", "$30").replace("21", "21 €").replace("-4", "-$4"),
    "long, by the game's title": long(
        "date,game,player,score", "2026-01-0{n} 20:{place},Dix,{name},{score}"
    ),
    "dashes": sheet(absent="-"),
    "an unknown word for the round": sheet("Potje,Al,Bo,Cy,Di"),
    "an empty corner": sheet(",Al,Bo,Cy,Di", "Game {n},{scores}"),
    "more columns": sheet("Date,Dealer,Al,Bo,Cy,Di,Total,Notes", "2026-01-0{n},Bo,{scores},9,fun"),
    "a title and semicolons": "Sundays, 2026\n\n" + sheet().replace(",", ";"),
    "a padded title": "Season,2026,,,\n" + sheet(),
    "score in each header": sheet("Game,Al score,Bo score,Cy score,Di score"),
    "the lowest wins by the winner": sheet("Al,Bo,Cy,Di,Winner", "{scores},{best}", sign=-1),
    "a row a person": lines(
        ["Name", "R1", "R2", "R3", "R4", "Total"],
        *([name, *(game.get(name, "") for game in TABLES), 99] for name in PEOPLE),
    ),
    "seats": seats("player1,score1,player2,score2,player3,score3,player4,score4"),
    "short seats": seats("P1,P1 pts,P2,P2 pts,P3,P3 pts,P4,P4 pts"),
    "seats of one name": seats("Name,Score,Name,Score,Name,Score,Name,Score"),
    "the winds": seats("North,North score,East,East score,South,South score,West,West score"),
    "long": long(),
    "long, sorted by name": "name,points,game_id\n"
    + "".join(sorted(long("", "{name},{score},{n}").splitlines(keepends=True))),
    "long, the game written once": long(row="{once},{name},{score}"),
    "long, by day and round": long(
        "date,round,player,score", "2026-01-0{day},{of_day},{name},{score}"
    ),
    "long, with places": long("game,player,score,place", "{n},{name},{low},{place}"),
    "lists in JSON": "".join(
        json.dumps({"players": list(game), "scores": list(game.values())}) + "\n" for game in TABLES
    ),
    "names as keys": "".join(json.dumps({"scores": game}) + "\n\n" for game in TABLES),
    "objects in JSON": "".join(
        json.dumps({"players": [{"name": a, "score": b} for a, b in game.items()]}) + "\n"
        for game in TABLES
    ),
    "a workbook": workbook(Notes=[["Bring snacks"]], Games=CELLS),
}


@pytest.mark.parametrize("name", SAME_TABLES)
def test_every_layout_of_tables_is_one_league(name):
    found = ranked(SAME_TABLES[name])
    assert records(found) == RECORDS
    assert found["id"] == ranked(sheet())["id"]
    assert found["matchups"][0]["mean"] == (18 - 4 + 29 + 0) / 4  # Al over Bo


@pytest.mark.parametrize(
    "text",
    [
        doubles("team1_player1,team1_player2,team2_player1,team2_player2,team1_score,team2_score"),
        doubles("player1_team1,player2_team1,player1_team2,player2_team2,score_team1,score_team2"),
        doubles("A1,A2,B1,B2,Score A,Score B"),
        doubles("T1P1,T1P2,T2P1,T2P2,Team 1,Team 2"),
        doubles("Red Offense,Red Defense,Blue Offense,Blue Defense,Red Score,Blue Score"),
        doubles("game,player 1,player 2,score", "{n},{0},{1},{4}\n{n},{2},{3},{5}"),
        doubles("Team 1,Team 2,Score 1,Score 2", '"{0}, {1}","{2}, {3}",{4},{5}'),
        doubles("Home 1,Home 2,Away 1,Away 2,Result", "{0},{1},{2},{3},{4}-{5}"),
        doubles("Wij 1,Wij 2,Zij 1,Zij 2,Wij,Zij"),
        doubles("North,East,South,West,NS,EW", "{0},{2},{1},{3},{4},{5}"),
        doubles("player,partner,opponent1,opponent2,score,opponent_score"),
        doubles("player1,partner1,player2,partner2,score1,score2"),
        doubles("Team 1,Team 2,Score 1,Score 2", "{0} & {1},{2} & {3},{4},{5}"),
        doubles("Team A,Team B,Score", "{0}/{1},{2}/{3},{4}:{5}"),
        doubles(
            "game,team,player,points", "{n},x,{0},{4}\n{n},y,{2},{5}\n{n},x,{1},{4}\n{n},y,{3},{5}"
        ),
    ],
    ids=range(15),
)
def test_every_layout_of_partners_is_one_league(text):
    found = ranked(text)
    assert records(found) == PARTNERS
    assert found["id"] == ranked(doubles("A1,A2,B1,B2,Score A,Score B"))["id"]


def test_places_are_scores_of_which_only_the_order_counts():
    places = ranked(long("game,player,place", "{n},{name},{place}"))
    assert places["id"] == ranked(sheet(), read_as="wins")["id"] != ranked(sheet())["id"]
    assert places["matchups"][0]["mean"] == (1 - 1 + 1 + 0) / 4


@pytest.mark.parametrize(
    "text",
    [
        "first,second,third\nAl,Bo,Cy\nAl,Cy,Bo\nBo,Al,Cy\n",
        "1st place,2nd place,3rd place\nAl,Bo,Cy\nAl,Cy,Bo\nBo,Al,Cy\n",
        "p1,p2,p3,winner\nAl,Bo,Cy,Al\nCy,Bo,Al,Al\nAl,Bo,Cy,Bo\n",
        "p1,rank1,p2,rank2,p3,rank3\nAl,1st,Bo,2nd,Cy,3rd\nCy,2,Bo,3,Al,1\nAl,2,Bo,1,Cy,3\n",
        "game,player,won\n1,Al,1\n1,Bo,0\n1,Cy,0\n2,Al,1\n2,Bo,0\n2,Cy,0\n3,Al,0\n3,Bo,1\n3,Cy,0\n",
    ],
)
def test_tables_that_say_only_who_won(text):
    found = ranked(text)
    assert records(found) == {"Al": (2, 0, 1), "Bo": (1, 0, 2), "Cy": (0, 0, 3)}
    assert list(records(found)) == ["Al", "Bo", "Cy"]


def test_the_lowest_score_can_win_and_the_reading_says_which_does(cli, tmp_path):
    (file := tmp_path / "hearts.csv").write_text(sheet(sign=-1))
    assert "The highest score wins" in cli("import", file).out
    found = cli("import --lowest-wins --json", file).json
    assert (records(found), "The lowest score wins" in found["reading"]) == (RECORDS, True)
    assert cli(f"show {found['id']} --json").json["reading"] == found["reading"]
    assert knocklab.import_file(file, lowest_wins=True)["id"][0] == found["id"]
    golf = "winner,loser,winner_score,loser_score\nAl,Bo,70,72\nAl,Bo,69,75\n"
    assert records(ranked(golf))["Al"] == (2, 0, 0)
    assert records(ranked("home,away,score\nAl,Bo,70-72\n", lowest_wins=True))["Al"] == (1, 0, 0)


EACH_GAME = (
    "winner,loser,draw\n" + "Al,Bo,0\n" * 5 + "Bo,Al,0\n" * 2 + "Al,Bo,1\n" + "Cy,Bo,0\n" * 3
)


@pytest.mark.parametrize(
    "text",
    [
        "p1,p2,result,count\nAl,Bo,1-0,5\nAl,Bo,0-1,2\nAl,Bo,½-½,1\nBo,Cy,0-1,3\nAl,Cy,1-0,0\n",
        "winner,loser,draw,weight\nAl,Bo,no,5\nBo,Al,no,2\nAl,Bo,yes,1\nCy,Bo,no,3.0\n",
        "engine,opponent,wins,draws,losses,score\nAl,Bo,5,1,2,5.5\nBo,Cy,0,0,3,0\n",
        "Team,Opponent,W,L,T\nAl,Bo,5,2,1\nAl,Total,5,2,1\nBo,Cy,0,3,0\n",
        "Team,Opponent,W,D,L\nAl,Bo,5,1,2\nBo,Cy,,,3\n",
        "engine,opponent,wins,draws,losses\nAl,Bo,5,1,2\nBo,Cy,0,0,3\nCy,Al,,0,9\n",
        "bot_a,bot_b,wins_a,wins_b,ties\nAl,Bo,5,2,1\nBo,Cy,0,3,0\n",
        "player,opponent,games,won,lost\nAl,Bo,8,5,2\nBo,Cy,3,0,3\n",
        "player,opponent,wins,draws,losses\nAl,Bo,5,1,2\nBo,Al,2,1,5\nBo,Cy,0,0,3\nCy,Bo,3,0,0\n",
    ],
)
def test_counts_are_so_many_games(text):
    found = ranked(text)
    assert records(found) == {"Al": (5, 1, 2), "Bo": (2, 1, 8), "Cy": (3, 0, 0)}
    assert found["id"] == ranked(EACH_GAME)["id"]


def log(header, row):
    """Al beats Bo 14 to 6, with each game once for each side."""
    both = [("Al", "Bo", 1), ("Bo", "Al", -1)]
    rows = [
        row.format(n=n, a=a, b=b, x=(x := sign * (1 if n % 10 < 7 else -1)), r="WL"[x < 0])
        for n in range(1, 21)
        for a, b, sign in both
    ]
    return "\n".join([header, *rows]) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        log("team,opponent,result", "{a},{b},{r}"),
        log("date,team,opponent,result", "2026-05-{n:02},{a},{b},{r}"),
        "team,opponent,result\n" + "".join(sorted(log("", "{a},{b},{r}").splitlines(True))),
        log("game_id,player1,player2,score", "{n},{a},{b},{x}"),
        log("game,player,result", "{n},{a},{r}"),
        log("game,team,opponent,points", "{n},{a},{b},{x}")
        .replace(",1\n", ",21\n")
        .replace("-1", "9"),
    ],
    ids=range(6),
)
def test_a_game_that_is_listed_for_each_side_counts_once(text):
    found = ranked(text)
    assert records(found) == {"Al": (14, 0, 6), "Bo": (6, 0, 14)}
    assert all(row["tied_for_best"] for row in found["ranking"])


@pytest.mark.parametrize(
    "text",
    [
        "White,Black,Result\nAl,Bo,1-0\nBo,Al,0-1\n",
        "first,second,score\nAl,Bo,1\nBo,Al,-1\n",
        "date,team,opponent,result\n2026-01-01,Al,Bo,W\n2026-01-08,Bo,Al,L\n",
        "game_id,team,opponent,result\n1,Al,Bo,W\n2,Bo,Al,L\n",
    ],
)
def test_a_return_game_is_another_game(text):
    assert records(ranked(text))["Al"] == (2, 0, 0)


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("Al,BYE,1-0", "a bye in 'Black': line 5"),
        ("(bye),Al,0-1", "a bye in 'White': line 5"),
        ("Al,-,1", "an empty cell in 'Black': line 5"),
        ("Al,,1-0", "an empty cell in 'Black': line 5"),
        ("Al,Bo,0-0", "a double forfeit in 'Result': line 5"),
        *(
            (f"Cy,Bo,{result}", "a forfeit in 'Result': line 5")
            for result in ["+/-", "- - +", "+:-", "--+", "1-0 ff", "1F-0F", "W/O", "1-0 (forfeit)"]
        ),
        ("Cy,Bo,walkover", "a forfeit in 'Result': line 5"),
        ("Cy,Bo,", "no result in 'Result': line 5"),
        ("Round 2,,", "an empty cell in 'Black': line 5"),
        ("White,Black,Result", "repeating the header: line 5"),
        ("Yew,Zed,1-0", "no game links them to the rest: Yew and Zed"),
    ],
)
def test_what_is_no_game_is_left_out_and_named(row, said):
    found = ranked(CHESS + row)
    assert (found["id"], said in found["reading"]) == (ranked(CHESS)["id"], True), found["reading"]


@pytest.mark.parametrize(
    "text",
    [
        "Winner,Loser,W1,L1,Comment\nAl,Bo,6,4,Completed\nBo,Al,,,Walkover\n",
        "winner_name,loser_name,winner_rank,loser_rank,score\nAl,Bo,9,2,6-4 6-3\nBo,Al,2,9,W/O\n",
        "home,away,home_score,away_score,forfeit\nAl,Bo,1,0,\nBo,Al,3,0,yes\n",
        "home,away,home_score,away_score,how\nAl,Bo,1,0,time forfeit\nBo,Al,3,0,won by forfeit\n",
        "White,Black,white_score,black_score\nAl,Bo,1,0\nBo,Al,0,0\n",
    ],
)
def test_a_walkover_is_found_in_any_column(text):
    found = ranked(text)
    assert (records(found)["Al"], "forfeit in" in found["reading"]) == ((1, 0, 0), True)


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Al,Bo\n1,25,\n2,,12\n3,31,\n4,,\n",
        "Hand,Bidder,Bid,Trump,Al,Bo\n1,Cy,60,hearts,75,25\n2,Di,55,clubs,40,60\n3,Cy,50,clubs,90,10\n",
        "n,White,Black,Result,Rules\n1,Al,Bo,1-0,default\n2,Al,Bo,1-0,no walkover\n3,Al,Bo,0-1,\n",
        "winner,loser,games\nAl,Bo,2\nBo,Al,1\n",
        "player1,player2,first_player,winner\nAl,Bo,Al,Al\nAl,Bo,Bo,Al\nAl,Bo,Al,Bo\n",
        "white,black,white_result,black_result\n"
        + "Al,Bo,win,abandoned\n" * 2
        + "Bo,Al,win,timeout",
        "team,opponent,result\nAl,@ Bo,W\nAl,vs Bo,W\nAl,Bo,L\n",
        "home,away,score,status\nAl,Bo,2-1,ok\nAl,Bo,2-0,ok\nAl,Bo,0-1,ok\nAl,Bo,0-0,Scheduled\n",
    ],
    ids=range(8),
)
def test_what_stands_beside_the_games_does_not_change_them(text):
    assert records(ranked(text)) == {"Al": (2, 0, 1), "Bo": (1, 0, 2)}


@pytest.mark.parametrize("joint", ["/", "+", ", ", " - "])
def test_names_that_share_a_part_are_no_partners(joint):
    names = [joint.join(parts) for parts in [("a", "big"), ("a", "small"), ("b", "big")]]
    text = "winner;loser\n{0};{1}\n{1};{2}\n".format(*names)
    assert list(records(ranked(text))) == names


def test_the_scores_can_be_given_without_the_names():
    text = "home,away,home_score,away_score\nAl,Bo,2,1\n"
    assert records(ranked(text, first_score=4, second_score=3))["Bo"] == (1, 0, 0)


def test_no_goals_are_a_draw_in_football():
    assert records(ranked("Home,Away,Score\nAl,Bo,1-0\nBo,Al,0-0\n"))["Al"] == (1, 1, 0)


def test_every_column_that_is_not_used_is_named():
    text = "League\nWhite,Elo,Black,Result,,Venue\nAl,1500,Bo,1-0,x1,Hall\n"
    assert "Ignored columns: 'Elo', 'column 5' and 'Venue'." in ranked(text)["reading"]
    assert "Ignored above the header: 'League'." in ranked(text)["reading"]
    assert "Ignored sheets: 'Notes'." in ranked(SAME_TABLES["a workbook"])["reading"]


RUNNING = "Al,Bo\n5,0\n6,9\n17,10\n20,11\n20,12\n31,14\n"
SIDES = dict(enumerate(["name 1", "name 1", "name 2", "name 2"], 1))


@pytest.mark.parametrize(
    ("text", "key", "answer", "record"),
    [
        (doubles("p1,p2,p3,p4,score1,score2"), "columns", SIDES, (3, 1, 0)),
        (doubles("p1,with,p2,and,score1,score2"), "columns", SIDES, (3, 1, 0)),
        ("p1,p2,score1,score2,score3\nAl,Bo,2,1,9\n", "columns", {"score3": "ignore"}, (1, 0, 0)),
        ("p1,p2,score,points\nAl,Bo,5,-7\n", "result", "score", (1, 0, 0)),
        ("winner,loser,games\nAl,Bo,3\n", "columns", {"games": "count"}, (3, 0, 0)),
        ("Al,Al roem,Bo,Bo roem\n90,20,72,0\n", "columns", {1: "person", 3: "person"}, (1, 0, 0)),
        ("Al,Bo,Cy\n1,2,3\n1,3,2\n2,1,3\n", "lowest_wins", True, (2, 0, 1)),
        (RUNNING, "read_as", "running", (4, 0, 2)),
        (RUNNING + "0,4\n7,4\n5,12\n19,13\n25,20\n", "read_as", "running", (6, 0, 5)),
        (log("first,second,score", "{a},{b},{x}"), "listed", "twice", (14, 0, 6)),
        (log("first,second,score", "{a},{b},{x}"), "listed", "once", (28, 0, 12)),
        (
            log("date,team,opponent,result", "2026-05-{n:02},{a},{b},{r}").removesuffix(
                "2026-05-20,Bo,Al,L\n"
            ),
            "listed",
            "twice",
            (14, 0, 6),
        ),
        ("Home,Away,Margin\nAl,Bo,4\nBo,Al,7\n", "read_as", "margin", (1, 0, 1)),
        ("player,score,potje\nAl,5,1\nBo,4,1\n", "columns", {"potje": "game"}, (1, 0, 0)),
        (workbook(May=CELLS, June=CELLS[:5]), "sheet", "June", (1, 0, 1)),
    ],
    ids=range(15),
)
def test_what_could_change_the_meaning_is_asked(text, key, answer, record):
    with pytest.raises(UnclearError) as asked:
        ranked(text)
    assert key in asked.value.keys
    assert records(ranked(text, **{key: answer}))["Al"] == record


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",Al,Bo,Cy\nAl,,1,0\nBo,0,,1\nCy,1,0,\n", "crosstable.* like White,Black,Result"),
        ("Name,Al,Bo,Cy,Total\nAl,x,1,½,1.5\nBo,0,x,1,1\nCy,½,0,x,0.5\n", "crosstable"),
        (
            "Rk,Name,Rtg,1,2,3,Pts\n1,Al,1900,*,1,1,2\n2,Bo,1800,0,*,1,1\n3,Cy,1700,0,0,*,0\n",
            "crosstable",
        ),
        (
            "Name,R1,R2\nAl,2w1,3b0\nBo,1b0,4w1\nCy,4w1,1w1\n",
            "'2w1' looks like a cell of a crosstable",
        ),
        (
            "p1,p2,score\nAl,Bo,6-4 3-6 7-6(5)\nBo,Al,6-1 6-2\n",
            "sets of a tennis match.*Home score",
        ),
        ("p1,p2,Set 1,Set 2\nAl,Bo,6-4,3-6\nBo,Al,6-1,6-2\n", "tennis"),
        ("Home,Away,Score\nAl,Bo,0-0\nAl,Bo,02-Jan\n", "Line 3: '02-Jan' .* into a date"),
        ("Home,Away,Score\nAl,Bo,2/1/2026\n", "into a date"),
        (
            workbook(A=[["Home", "Away", "Score"], ["Al", "Bo", date(2026, 2, 1)]]),
            "Row 2: .* a date",
        ),
        ("Team,Played,Won,Lost,Points\nAl,3,2,1,6\nBo,3,1,2,3\n", "Give each game a row"),
        ("Spieler A;Gegner;Tore;Gegentore\nAl;Bo;3;1\nBo;Al;2;2\n", "where the names are"),
        ("winner,loser,weight\nAl,Bo,0.5\n", "Line 2: '0.5' is not a count. If the column"),
        ("winner,loser,count\nAl,Bo,900000000\n", "more games than the limit"),
        ("p1,p2,games,wins,draws,losses\nAl,Bo,9,5,1,2\n", "'9' is not the sum"),
        (sheet() + "Round,Di,Cy,Bo,Eve\n1,1,2,3,4\n", "Line 6: 'Di' is not a number"),
        ("Ronde,Wij,Roem wij,Zij,Roem zij\n1,80,50,82,0\n", "does not say where"),
        (sheet() + "5,1,2,three,4\n", "Line 6: 'three' is not a number. Its column is 'Cy'"),
        ('{"p1": "Al"}\n{"p1": \n', "Line 2 is not one JSON object"),
        (b"PK\3\4 and no more", "no .xlsx workbook"),
    ],
    ids=range(19),
)
def test_a_refusal_names_what_it_saw(text, message):
    with pytest.raises(InputError, match=message):
        ranked(text)


def test_an_encoding_is_said_and_can_be_set(cli, tmp_path):
    (file := tmp_path / "klub.csv").write_bytes("winner,loser\nDvořák,Šimek\n".encode("cp1250"))
    assert "read as cp1252" in cli("import", file).out
    assert "Dvořák" in records(cli("import --encoding cp1250 --json", file).json)
    assert "is not in the encoding 'utf-8'" in cli("import --encoding utf-8", file).err
    assert "is no encoding" in cli("import --encoding klingon", file).err
    assert "read as" not in ranked("winner,loser\nDvořák,Šimek\n")["reading"]
    text = "winner,loser\nŠťastný,Dvořák\n".encode("cp1250")  # cp1252 has no letter there
    assert "not as UTF-8" in ranked(text)["reading"]


def test_partners_who_never_parted_are_best_together(cli, tmp_path):
    games = "".join(f"Al,Bo,Cy,Di,{100 + n % 3},{62 - n % 3}\n" for n in range(12))
    (file := tmp_path / "dix.csv").write_text(text := "A1,A2,B1,B2,Score A,Score B\n" + games)
    assert "Al and Bo, who always played together, are best" in cli("import", file).out
    found = ranked(text)
    assert [row["score"] for row in found["ranking"]] == pytest.approx([40, 40, -40, -40])


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d %B %Y", "%Y-%m-%dT20:15:00"]
)
def test_with_dates_the_ratings_are_followed_over_time(form):
    days = [date(2026, 1, 5) + timedelta(7 * n) for n in range(3)]
    rows = [(day.strftime(form), 10 * n, 4) for n, day in enumerate(days)]
    history = ranked(lines(["Date", "Al", "Bo"], *rows, ["", 0, 0]))["history"]
    found = [(it["date"], it["rating"]) for it in history if it["strategy"] == "Al"]
    assert found == [(str(day), mean) for day, mean in zip(days, [-4, 1, 4.5], strict=True)]


def test_dates_that_may_be_either_way_round_are_named_as_ignored():
    found = ranked("Date,Al,Bo\n01/01/2026,3,1\n02/02/2026,1,2\n03/04/2026,5,2\n")
    assert (found["history"], "Ignored columns: 'Date'" in found["reading"]) == ([], True)


def test_a_league_of_tables_travels_in_a_bundle_and_a_damaged_one_is_refused(tmp_path):
    (file := tmp_path / "family.xlsx").write_bytes(SAME_TABLES["a workbook"])
    id, other = knocklab.import_file(file)["id"][0], tmp_path / "other.duckdb"
    for form in ("html", "zip"):
        knocklab.export(id, tmp_path / f"out.{form}")
    with (
        zipfile.ZipFile(tmp_path / "out.zip") as whole,
        zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut,
    ):
        for name in set(whole.namelist()) - {"league.json"}:
            cut.writestr(name, whole.read(name))
    with pytest.raises(InputError, match="damaged"):
        knocklab.import_file(tmp_path / "cut.zip", db=other)
    knocklab.import_file(tmp_path / "out.zip", db=other)
    assert knocklab.ranking(id, db=other).equals(knocklab.ranking(id))
    assert knocklab.sql("SELECT strategy FROM standings WHERE rank = 1", db=other).squeeze() == "Al"


def test_the_shared_score_files(cli):
    for case in map(json.loads, shared("cases/scores/answers.jsonl").read_text().splitlines()):
        found = cli("import --json", shared(f"cases/scores/{case['file']}")).json
        rows = {row["strategy"]: row for row in found["ranking"]}
        order, tied = list(rows), {name for name, row in rows.items() if row["tied_for_best"]}
        assert order[: len(case.get("order", []))] == case.get("order", []), case
        assert order[-1] == case.get("last", order[-1]), case
        assert all(rows[name]["games"] == it for name, it in case.get("games", {}).items()), case
        assert set(case.get("tied", [])) <= tied, case
        assert not set(case.get("not_tied", [])) & tied, case
        for name in case.get("absent", []):
            assert (name in rows, name.lower() in found["reading"].lower()) == (False, True), case


def test_a_chess_game_with_two_results_is_left_out_and_named():
    game = '[White "Al"]\n[Black "Bo"]\n[Result "1-0"]\n\n1. e4 {}\n\n'
    found = ranked(game.format("1-0") + game.format("0-1"))
    assert "Left out for no clear result in 'Result': game 2." in found["reading"]
