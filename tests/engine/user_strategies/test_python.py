import re
import sys

import pytest

import knocklab
from knocklab.games import GAMES
from tests.support import experiment, played, sums

FILE = '''import knocklab

@knocklab.strategy("ninecard", decides="knock")
def patient(view, limit=knocklab.integer(25, 1, 60)):
    return view.deadwood < limit

@knocklab.strategy("ninecard", decides="draw", base="conservative:knock=30")
def blind(view):
    return "stock"

@knocklab.strategy("ninecard")
class Counting:
    """Knocks on its third turn."""
    turn = knocklab.integer(3, 1, 9)

    def __init__(self):
        self.left = self.turn

    def knock(self, view):
        self.left -= 1
        return self.left <= 0 or view.deadwood == 0

@knocklab.strategy("ninecard")
def wild(view, legal, random):
    return random.choice(legal)

@knocklab.strategy("ninecard", decides="discard")
def faulty(view, how=knocklab.choice("raises", "cheats", "scribbles")):
    if {"AS", "AH", "AD"} <= set(view.hand):
        if how == "scribbles":
            view.hand = ()
        return "knock" if how == "cheats" else 1 / 0
'''


@pytest.fixture(autouse=True)
def file(tmp_path):
    before = dict(GAMES)
    path = tmp_path / "mine.py"
    path.write_text(FILE)
    knocklab.load_strategies(path)
    yield path
    GAMES.update(before)


@pytest.mark.parametrize(
    ("own", "built_in"),
    [
        ("patient:limit=33", "conservative:knock=33"),
        ("blind", "conservative:knock=30,draw=stock"),
        ("counting", "dynamic:schedule=0/0/100,clock=own"),
    ],
)
def test_one_overridden_decision_equals_the_built_in_that_it_imitates(own, built_in):
    assert sums(played(own, "aggressive", rounds=300)) == sums(
        played(built_in, "aggressive", rounds=300)
    )


def test_its_own_randomness_repeats_in_a_replay():
    kept = played("wild", "wild", "dynamic", rounds=30).kept
    for row in kept.itertuples():
        table = knocklab.table(
            "ninecard", "wild", "wild", "dynamic", deal=row.deal, rotation=row.rotation
        )
        while table.seat is not None:
            table.play()
        assert table.payoffs[row.rotation] == row.payoff


def test_it_joins_the_commands_and_its_source_is_part_of_the_id(cli, file):
    line = "sweep ninecard patient dynamic --x limit=20,30 --rounds 20 --json --strategies"
    first = cli(line, file).json
    assert first["command"].endswith(f"--strategies {file}")
    assert "Knocks on its third turn." in cli("strategies ninecard").out
    file.write_bytes(FILE.replace("\n", "\r\n").encode())
    assert cli(line, file).json["id"] == first["id"]
    file.write_text(FILE.replace("< limit", "<= limit"))
    assert cli(line, file).json["id"] != first["id"]
    assert cli("show --json", first["id"]).json["matchups"] == first["matchups"]


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("raises", r"ZeroDivisionError: division by zero \(mine.py, line 32\)"),
        ("cheats", "'knock' is not legal"),
        ("scribbles", "FrozenInstanceError"),
    ],
)
def test_a_fault_names_its_position_and_keeps_what_was_finished(cli, lab, how, message):
    ran = cli(f"match ninecard faulty:how={how} dynamic --rounds 100000 --seed 3")
    assert (ran.code, "Traceback" in ran.err, bool(re.search(message, ran.err))) == (2, False, True)
    deal, rotation = map(int, re.search(r"seed 3, deal (\d+), rotation (\d)", ran.err).groups())
    stored = lab.result(experiment(f"faulty:how={how}", "dynamic", rounds=100_000, seed=3).id)
    assert (stored.status, stored.deals) == ("interrupted", [deal])
    assert deal > 0

    table = knocklab.table(
        "ninecard", f"faulty:how={how}", "dynamic", seed=3, deal=deal, rotation=rotation
    )
    with pytest.raises(knocklab.StrategyError, match=r"Its view: View\(.*'AD'"):
        list(iter(table.play, None))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def broken(:", "SyntaxError"),
        ("x = 1", "holds no strategy"),
        (FILE.replace("def blind", "def dynamic"), "dynamic is a built-in strategy"),
        (FILE.replace('"draw"', '"drew"'), "Did you mean 'draw'?"),
        (FILE.replace("integer(25,", "integer(99,"), "limit cannot be 99"),
    ],
    ids=range(5),
)
def test_a_bad_file(cli, file, text, message):
    file.write_text(text)
    ran = cli("strategies --strategies", file)
    assert (ran.code, message in ran.err) == (2, True), ran.err


def test_a_file_imports_its_neighbour_and_a_word_is_no_answer_to_knock(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    (folder := tmp_path / "bots").mkdir()
    (folder / "vocabulary.py").write_text("NO = 'no'")
    (folder / "wordy.py").write_text(
        "import knocklab, vocabulary\n"
        "@knocklab.strategy('ninecard', decides='knock')\n"
        "def wordy(view): return vocabulary.NO"
    )
    before = dict(GAMES)
    ran = cli("match ninecard wordy random --rounds 1,000 --strategies", folder / "wordy.py")
    assert (ran.code, "returned 'no', but knock takes True or False" in ran.err) == (2, True)
    GAMES.update(before)
    assert "--strategies FILE" in cli("resume", knocklab.list_experiments()["id"][0]).err
