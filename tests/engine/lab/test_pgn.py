"""The PGN reader, against the standard and against python-chess."""

import io
import time
import tracemalloc
from collections import Counter
from contextlib import suppress

import chess.pgn
import pytest
from hypothesis import given, strategies as st

from knocklab.exchange.result_files.pgn import games_in, is_pgn
from knocklab.model.errors import InputError
from tests.support import shared

AB, CD = '[White "A"]\n[Black "B"]\n', '[White "C"]\n[Black "D"]\n'
GAME = f'[Event "x"]\n{AB}[Result "1-0"]\n\n1. e4 1-0\n\n'
line_ends = pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])


def rows(text, line_end="\n"):
    return list(games_in(text.replace("\n", line_end).encode()))


@line_ends
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ('[ White\t"A" ][Black\n"B"\n] [Result"1-0"]', ["A,B,1-0"]),
        ('[WHITE "A"] ; note\n{[White "X"]}\n[black "B"] 0-1', ["A,B,0-1"]),
        ('[White "?"]\n[Black "Écume"] *', [",Écume,*"]),
        (f"{AB}1. e4 {{as in\n\n{CD}\n1. d4 1-0\n}} e5 0-1", ["A,B,0-1"]),
        (f'{AB}1. e4 ; {{ 1-0 [White "X"]\n% {{ 1-0\ne5 {{ ; }} 0-1', ["A,B,0-1"]),
        (f"{AB}1. e4 {{ a {{ b }} 50% 0-1", ["A,B,0-1"]),
        (f"{AB}1. e4 (1. d4 (1. c4 *) {{)}} 1-0) e5 0-1", ["A,B,0-1"]),
        (f"{AB}1. e4 e5 10. 0-0 0-0-0", ["A,B,"]),
        (f"{AB}1. e4 1-0{CD}1. d4\n{AB}1. c4 0-1", ["A,B,1-0", "C,D,", "A,B,0-1"]),
        (f"{AB}1. e4 (1. d4\n{CD}1. e4) 1-0", ["A,B,", "C,D,1-0"]),
        (f'{AB}[Result "1-0"]\n{CD}{AB}', ["A,B,1-0", "C,D,", "A,B,"]),
        (f'{AB}\n[Result "1-0"]\n{CD}', ["A,B,", "C,D,1-0"]),
        (GAME.replace("\n", "\n\n") * 2, ["A,B,1-0"] * 2),
        (f'\ufeff1. Liga [2024] ("B" 1-0\n{GAME}Round 2\n{GAME}{{1. e4 0-1}}', ["A,B,1-0"] * 2),
        (f"{GAME}1-0\n***", ["A,B,1-0"]),
        (f"1. d4 *\n{GAME}1. d4 0-1", [",,*", "A,B,1-0", ",,0-1"]),
    ],
)
def test_every_game_is_read_once(text, expected, line_end):
    assert [",".join(row[:3]) for row in rows(text, line_end)] == expected


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (r"a \"b\"] \\", 'a "b"] \\'),
        ('Bob "Rook" Li', 'Bob "Rook" Li'),
        ('Bob "Rook"', 'Bob "Rook"'),
        (r"C:\bots", r"C:\bots"),
        ("[GM] {a; (1-0 [b", "[GM] {a; (1-0 [b"),
    ],
)
def test_a_name_may_hold_any_sign(written, name):
    assert rows(f'[White "{written}"] [Black "B"]') == [[name, "B", "", "", ""]]


@pytest.mark.parametrize(
    ("tag", "closing", "result"),
    [
        *[(tag, "0-1", "0-1") for tag in ("", "?", "*", "0-1")],
        *[(tag, end, tag) for tag in ("1-0", "0-0", "+/-", "½-½") for end in ("", "*", "0-0")],
        ("½-½", "1/2-1/2", "½-½"),
        ("+/-", "1-0", "+/-"),
        ("", "½-½", "½-½"),
        ("1-0", "0-1", "1-0 in its tag and 0-1 after its moves"),
        ("0-0", "1-0", "0-0 in its tag and 1-0 after its moves"),
    ],
)
def test_the_result_is_in_the_tag_or_after_the_moves(tag, closing, result):
    assert rows(f'{AB}[Result "{tag}"]\n\n1. e4 {closing}') == [["A", "B", result, "", ""]]


@pytest.mark.parametrize(
    ("tags", "date"),
    [
        ('[UTCDate "2020.01.02"][Date "2020.01.01"]', "2020.01.01"),
        ('[UTCDate "2020.01.02"]', "2020.01.02"),
        ('[UTCDate "2020.01.02"][Date "????.??.??"]', "2020.01.02"),
        ('[Date "2020.??.??"]', ""),
        ('[UTCDate "2020.??.??"]', ""),
    ],
)
def test_only_a_whole_date_is_kept(tags, date):
    assert rows(f'{AB}{tags}[Termination "Normal"]') == [["A", "B", "", date, "Normal"]]


@line_ends
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{CD}1. e4 {{oops 1-0\n\n{GAME}", "2: a comment lacks a brace at '{oops 1-0'"),
        (f"{CD}1. e4 {{oops 1-0\n\n{AB}1. e4 {{fine}} 1-0", "2: a comment"),
        (f"{CD}1. e4 oops}} 1-0", "2: a comment"),
        ('[White "C]\n[Black "D"]', "2: a tag pair is damaged"),
        ('[White "C] [Black "D"]', "2: a tag pair"),
        ('[White "C" [Black "D"]', "2: a tag pair"),
        ('White "C"]', "2: a tag pair"),
        ("[White C]", "2: a tag pair"),
        (f'{CD}1. e4\n[White "C', "3: a tag pair"),
        (f'[White "E"]\n{CD}', "2: it has two White tags"),
        (f'{CD}[Result "1-0"]\n[Result "0-1"]\n\n1. e4 0-1\n{GAME}', "2: it has two Result tags"),
    ],
)
def test_damage_is_reported_with_its_game(text, message, line_end):
    with pytest.raises(InputError, match=f"^Game {message}"):
        rows(GAME + text, line_end)


@line_ends
@pytest.mark.parametrize("start", ["", "\ufeff", "{a\nb}", '% "\n', '; "\n', 'Cup, "B" [2024]\n\n'])
def test_pgn_is_known_after_a_comment_or_a_title(start, line_end):
    assert is_pgn((start + GAME).replace("\n", line_end).encode())


@line_ends
@pytest.mark.parametrize("row", ['A,B,"{}"', 'A,B,"\n{}"', '"{}",A,B', ';B;"{}"', "[A],[B],1-0"])
def test_a_csv_that_quotes_pgn_is_a_csv(row, line_end):
    text = "a,b,c\n" + row.format(GAME.replace('"', '""'))
    assert not is_pgn(text.replace("\n", line_end).encode())


@pytest.mark.parametrize("start", ["", AB, '[White "', AB + "{", AB + "1. e4 "])
@pytest.mark.parametrize(
    "unit", [*' \n"\\[{(1%;', '" ', "[a ", '[a "', "1\n", "{}", '[a "b"]\n\n', '[Date "b"]', AB]
)
def test_time_is_linear(start, unit):
    data, began = (start + unit * (200_000 // len(unit))).encode(), time.process_time()
    with suppress(InputError):
        is_pgn(data), list(games_in(data))
    assert time.process_time() - began < 3


@pytest.mark.parametrize(("start", "unit"), [("", GAME), (AB, "1. e4 {a} ")])
def test_memory_does_not_grow_with_the_file(start, unit):
    data = (start + unit * (10**6 // len(unit))).encode()
    rows(GAME)  # compiles the patterns
    tracemalloc.start()
    try:
        assert sum(1 for _ in games_in(data))
        assert tracemalloc.get_traced_memory()[1] < 100_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("result_in_moves", "Quin,Rae,0-1 Quin,Rae,1-0 Rae,Quin,0-1 Quin,Rae,1-0"),
        ("spaces_in_tags", "A,B,1-0 B,C,0-1 C,A,1-0 C,B,1-0 C,B,1-0"),
    ],
)
def test_the_shared_files_lose_no_game(name, expected):
    data = shared(f"cases/scores/{name}.pgn").read_bytes()
    assert is_pgn(data)
    assert [",".join(row[:3]) for row in games_in(data)] == expected.split()


def test_the_shared_league_has_its_known_shares():
    points = Counter()
    for white, black, result, *_ in games_in(shared("cases/results/games.pgn").read_bytes()):
        won = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[result]
        points.update({white: won, black: 1 - won})
    shares = {name: round(won / 60, 3) for name, won in points.items()}
    assert shares == {"Écume": 0.767, "Zinc": 0.658, "Basalt": 0.408, "Flint": 0.167}


@st.composite
def written_games(draw):
    # python-chess neither writes nor reads escapes, so these values need none.
    names = st.text("aÉ½ 10-[]{}();%*", min_size=1)
    remarks = st.lists(st.sampled_from([f"\n{AB}", "1-0", "*", "[%clk 0:01:00]", ";", "(", ")"]))
    game = chess.pgn.Game()
    game.headers.update(White=draw(names), Black=draw(names), Termination=draw(names))
    game.headers["Date"] = draw(st.dates()).isoformat().replace("-", ".")
    game.headers["Result"] = draw(st.sampled_from(["1-0", "0-1", "1/2-1/2", "*"]))
    nodes = [game]
    for _ in range(draw(st.integers(0, 8))):
        node = draw(st.sampled_from(nodes))
        if moves := list(node.board().legal_moves):
            nodes.append(node.add_variation(draw(st.sampled_from(moves))))
        node.comment = " ".join(draw(remarks))
    text = game.accept(chess.pgn.StringExporter(columns=draw(st.sampled_from([None, 20, 80]))))
    return text.replace(f'[Result "{game.headers["Result"]}"]\n', "", draw(st.integers(0, 1)))


@given(st.lists(written_games(), min_size=1, max_size=4), st.sampled_from(["\n", "\r\n", "\r"]))
def test_python_chess_reads_the_same_games(games, line_end):
    text = "\n\n".join(games)
    stream, tags = io.StringIO(text), ["White", "Black", "Result", "Date", "Termination"]
    reference = iter(lambda: chess.pgn.read_game(stream), None)
    expected = [[game.headers[tag] for tag in tags] for game in reference]
    assert is_pgn(text.encode())
    assert len(expected) == len(games)
    assert rows(text, line_end) == expected
