"""A game from a folder: starting one, its version, its slips, and the processes that play it."""

import json
import os
import pickle
import shlex
import shutil
import subprocess
from zipfile import ZipFile

import pytest

import knocklab
from knocklab.cli.main import app
from knocklab.games import GAMES
from knocklab.games.templates import TEMPLATES
from knocklab.lab.lab import Lab
from knocklab.model import limits
from tests.cluster import farm
from tests.support import KNOCKLAB, edit, experiment, read_only, sums, template, unprivileged

WINS = "return int(seen.scores[seat] >= seen.goal) - int(seen.scores[1 - seat] >= seen.goal)"
DOUBLED = WINS, f"return 2 * ({WINS[7:]})"
BOT = """import knocklab

@knocklab.strategy("pig")
def twelve(view):
    return "hold" if view.pot >= 12 else "roll"
"""


@pytest.fixture
def pig(tmp_path):
    knocklab.load_game(folder := template(tmp_path, "pig"))
    return folder


def mean(*strategies, **keys):
    return knocklab.match("pig", *strategies, rounds=400, **keys)["mean"][0]


@pytest.mark.parametrize("original", [it.parent.name for it in TEMPLATES.glob("*/rules.py")])
def test_a_new_game_plays_at_once_under_its_name(original, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *_, match, _ = cli(f"new My-game --from {original}").out.splitlines()
    played = cli("", *shlex.split(match)[1:], "--rounds", "100", "--json").json
    assert (played["game"], played["matchups"][0]["rounds"]) == ("my-game", 100)
    assert played["command"].endswith("--plugin My-game")
    assert GAMES["my-game"].title == "My-game"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("new gin", "'gin' is a game of Knocklab's"),
        ("new 31", "a letter and then"),
        ("new mine --from pgi", "Did you mean 'pig'?"),
        ("new taken", "taken is there already"),
        ("strategies --plugin nowhere", "nowhere is not a folder"),
        ("strategies --plugin taken", "taken has no rules.py"),
        ("match pig random random", "add --plugin FOLDER"),
    ],
)
def test_a_slip_in_a_command_is_named_and_writes_nothing(line, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/notes.txt").write_text("mine")
    assert message in cli(line).err
    assert [it.name for it in tmp_path.rglob("*")] == ["taken", "notes.txt"]


@pytest.mark.parametrize("command", [it.name for it in app.registered_commands])
def test_every_command_takes_a_plugin(command, cli):
    assert "--plugin FOLDER" in cli(f"{command} --help").out


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("rules", "MAX_TURNS = 100", "MAX_TURNS = = 100", "rules.py, line {}: SyntaxError"),
        ("rules", "MAX_TURNS = 100", "MAX_TURNS = hundred", "rules.py, line {}: NameError"),
        ("rules", "@inline\ndef turns", "def turns", "line {}: Put @inline above turns"),
        ("rules", "@inline\ndef turns(", "@inline\ndef turns(a, ", "line {}: turns must take"),
        ("rules", "def payoff", "def pay_off", "rules.py: Declare payoff, a function payoff("),
        ("rules", "def start", "def begin", "rules.py: Declare start"),
        ("rules", '("roll", "hold")', '("roll", "Roll")', "Each name in ACTIONS must differ"),
        ("rules", "IS_OPEN = True", "PLAYERS = 6", "PLAYERS must be a number from 2 to 5"),
        ("rules", "record(seat=int, ", "record(", "VIEW needs a field `seat`"),
        ("rules", "record(seen=", "record(view=", "cannot read a field named `view`"),
        ("rules", '("roll", "hold")', '("roll.1", "hold")', "line {}: Each name in ACTIONS"),
        ("rules", "turns=int)", "turns=int, luck=STREAM)", "line {}: luck: a STREAM must be"),
        ("rules", "turns=int)", "turns=str)", "line {}: turns must hold numbers"),
        ("rules", "IS_OPEN = True", 'WHOLE_GAME = "game to {x}"', "line {}: WHOLE_GAME names x"),
        ("strategies", 'span="2:30:2"', "span=(2, 30)", "at: `span` must be text"),
        ("facts", '"pot >= 20"', '"pott >= 20"', "line {}: The starter of play"),
        ("strategies", "from .rules", "from rules", "line {}: ModuleNotFoundError"),
        ("strategies", "STRATEGIES =", "STRATEGY =", "strategies.py: Declare STRATEGIES"),
        ("strategies", "default=10", "default=101", "strategies.py, line 8: at: cannot be 101"),
        ("strategies", "parameters=(AT,)", "parameters=(AT)", "parameters of hold must be a list"),
        ("strategies", '"hold:at=5"', '"hld:at=5"', "SHOWCASE: Unknown Pig strategy 'hld'"),
        ("measures", 'measure="score_by_turn"', 'measure="score"', "CURVE must name a measure"),
        ("measures", '"mean"', '"average"', "measures.py, line"),
        ("facts", '"play",', '"hold",', "facts.py: A question must be named after a decision"),
    ],
)
def test_a_slip_in_a_file_is_named_with_its_place(file, old, new, message, tmp_path):
    before = (TEMPLATES / f"pig/{file}.py").read_text().partition(old)[0]
    folder = template(tmp_path, "pig", **{file: (old, new)})
    with pytest.raises(knocklab.InputError) as refusal:
        knocklab.load_game(folder)
    assert message.format(before.count("\n") + 1) in str(refusal.value)
    assert "pig" not in GAMES


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("from our_limits import MAX_TURNS", "A change to our_limits would go unnoticed"),
        ("MAX_TURNS = int(open('turns.txt').read())", "turns.txt is not among the game's files"),
        ("MAX_TURNS = int(open(__file__[:-8] + 'turns.log').read())", "turns.log is not among"),
    ],
)
def test_a_file_that_its_version_would_miss_is_refused(line, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    folder = template(tmp_path, "pig", rules=("MAX_TURNS = 100", line))
    (tmp_path / "our_limits.py").write_text("MAX_TURNS = 100")
    for file in (tmp_path / "turns.txt", folder / "turns.log", folder / "turns.txt"):
        file.write_text("100")
    for _ in range(2):  # the second time, the module is imported already
        with pytest.raises(knocklab.InputError, match=rf"rules\.py, line \d+: {message}"):
            knocklab.load_game(folder)
    edit(folder / "rules.py", line, "MAX_TURNS = int(open(__file__[:-8] + 'turns.txt').read())")
    assert GAMES[knocklab.load_game(folder)].rules.MAX_TURNS == 100


def test_lists_arrays_of_switches_and_a_default_in_capitals_are_taken_as_meant(pig):
    before = mean("hold", "random")
    edit(pig / "rules.py", "turns=int)", "turns=int, rolled=(bool, 2))")
    edit(
        pig / "rules.py", "    seen.turns += 1", "    seen.turns += 1\n    seen.rolled[seat] = True"
    )
    more = """from knocklab.kit import Choice, IntegerList
MORE = [Choice(name="mood", default="Calm", options=["calm", "wild"], help=""),
        IntegerList(name="plan", default=[8, 7], low=0, high=9, help="")]
STRATEGIES ="""
    edit(pig / "strategies.py", "STRATEGIES =", more)
    edit(pig / "strategies.py", "(AT,)", "[AT, *MORE]")
    assert mean("hold", "random") == before


def test_each_stream_of_the_state_gets_numbers_of_its_own_for_each_deal(pig):
    edit(pig / "rules.py", "dice=STREAM", "dice=STREAM, more=STREAM")
    edit(pig / "rules.py", "turns=int)", "turns=int, drawn=(int, 3))")
    draws = "below(chance, 10**9), below(state.dice, 10**9), below(state.more, 10**9)"
    edit(pig / "rules.py", '    """Pig has nothing', f'    state.seen.drawn[:] = {draws}\n    """')
    drawn = [knocklab.table("pig", "hold", "hold", deal=it).view().drawn for it in range(5)]
    assert len({number for each in drawn for number in each}) == 15


def test_a_sweep_equals_its_matches_where_a_knock_is_followed_by_another(tmp_path):
    again = "seat == state.to_act and view.knocker == NOBODY and", "seat == state.to_act and"
    knocklab.load_game(template(tmp_path, "thirtyone", rules=again))
    keys = {"rounds": 600, "players": 3}
    cells = knocklab.sweep("thirtyone", "greedy", "greedy", "knock=18,26", "knock=20,28", **keys)
    for (first, second, _), swept in zip(cells["strategies"], cells["mean"], strict=True):
        assert knocklab.match("thirtyone", first, second, **keys)["mean"][0] == swept


def test_a_folder_past_the_limit_is_refused(pig):
    (pig / "large.npy").write_bytes(bytes(limits.MAX_GAME_BYTES))
    with pytest.raises(knocklab.InputError, match="larger than a game may be"):
        knocklab.load_game(pig)


def test_the_version_is_that_of_the_source_and_data_wherever_they_lie(pig, tmp_path):
    def version(folder):
        return GAMES[knocklab.load_game(folder)].version

    first, copy = version(pig), shutil.copytree(pig, tmp_path / "elsewhere/pig")
    for name in ("README.md", "results.duckdb", ".gitignore", "report.html"):
        (copy / name).write_text("no game reads this")
    (copy / "rules.py").write_bytes((pig / "rules.py").read_bytes().replace(b"\n", b"\r\n"))
    assert version(copy) == first
    (copy / "dice.json").write_text("[1, 2]")
    with_data = version(copy)
    (copy / "dice.json").write_text("[1, 3]")
    assert len({first, with_data, version(copy)}) == 3


def test_an_edit_counts_from_the_next_question_also_for_users_strategies(pig, tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "dozen.toml").write_text('game = "pig"\nplay = "pot >= 12"')
    for name in ("bot.py", "dozen.toml"):
        knocklab.load_strategies(tmp_path / name)
    before = knocklab.match("pig", "hold:at=12", "random", rounds=400)
    assert before["mean"][0] > 0
    edit(pig / "rules.py", *DOUBLED)
    edit(pig / "rules.py", "record(seat=int, ", "record(spare=(int, 3), seat=int, ")
    for same in ("hold:at=12", "twelve", "dozen"):
        assert mean(same, "random") == 2 * before["mean"][0]
    assert knocklab.show(before).equals(before)
    with pytest.raises(knocklab.InputError, match="played with version"):
        knocklab.decisions(before)

    edit(pig / "rules.py", "MAX_TURNS = 100", "MAX_TURNS =")
    with pytest.raises(knocklab.InputError, match=r"rules\.py, line \d+: SyntaxError"):
        mean("hold:at=12", "random")


def test_a_run_never_goes_on_under_edited_rules(pig):
    planned = experiment("hold", "random", game="pig", rounds=100)
    edit(pig / "rules.py", *DOUBLED)
    knocklab.load_game(pig)
    with pytest.raises(knocklab.InputError, match="played with version"):
        Lab().try_out(planned)


def test_the_rules_alone_play_with_names_for_actions_and_a_readable_view(tmp_path):
    knocklab.load_game(template(tmp_path, "pig", only=["rules"]))
    assert knocklab.strategies("pig")["name"].tolist() == ["random"]
    table = knocklab.table("pig", "random", "random", deal=1)
    assert (table.legal(), table.play(" Roll").action) == (("roll",), "roll")
    view = table.view(0)
    assert (view.goal, view.scores, view.rules.goal) == (30, (0, 0), 30)
    assert pickle.loads(pickle.dumps(view)) == view
    with pytest.raises(knocklab.InputError, match="Did you mean 'hold'"):
        table.play("hld")
    for ask, mend in [
        (lambda: knocklab.curves("pig", "random"), "draw its curve, declare CURVE in measures.py"),
        (lambda: knocklab.formula("pig", play="1"), "declare FACTS and QUESTIONS in facts.py"),
        (lambda: knocklab.solve("pig", "random"), "To solve the knock, declare"),
        (lambda: knocklab.analyze("pig", {}), r"declare analyze\(position\) in advice.py"),
        (lambda: knocklab.advise("pig", {}), r"declare read_position\(position, state\) in advice"),
    ]:
        with pytest.raises(knocklab.InputError, match=mend):
            ask()


def test_advice_does_not_know_the_next_roll(pig):
    advice = {}
    for deal in range(200):
        (table := knocklab.table("pig", "hold", "hold", deal=deal)).play()
        if table.view().pot == 2:
            advised = knocklab.advise("pig", table, samples=20)
            table.play("roll")
            advice[table.view().pot == 0] = advised
    assert advice[True].equals(advice[False])


def test_bots_in_a_folder_play_it_in_worker_processes(pig, tmp_path):
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots/twelve.py").write_text(BOT)
    knocklab.load_strategies(tmp_path / "bots")
    assert mean("twelve", "random") == mean("hold:at=12", "random")


@pytest.mark.exhaustive
def test_dask_workers_play_it_without_its_folder(pig):
    planned = experiment("hold", "random", game="pig", x="at=5,20", rounds=20_000)
    here = sums(Lab().try_out(planned))
    shutil.rmtree(pig)
    with farm("one") as cluster:
        assert sums(Lab(scheduler=cluster.address).try_out(planned)) == here


def test_a_bundle_holds_none_of_its_code(pig, tmp_path):
    knocklab.export(knocklab.match("pig", "hold", "random", rounds=10), tmp_path / "out.zip")
    with ZipFile(tmp_path / "out.zip") as bundle:
        assert set(bundle.namelist()) == {"knocklab.json", "tallies.csv", "rounds.csv"}
        manifest = bundle.read("knocklab.json").decode()
    assert ("def " in manifest, str(tmp_path) in manifest) == (False, False)


@pytest.mark.exhaustive
def test_the_compile_cache_follows_edits_and_mends_itself(pig, tmp_path, db):
    cache = tmp_path / "cache"

    def play(*before):
        """Its mean, and whether it compiled."""
        db.unlink(missing_ok=True)
        line = ["match", "pig", "hold", "random", "--rounds", "200", "--json", "--plugin", pig]
        settings = {"NUMBA_CACHE_DIR": str(cache), "NUMBA_DEBUG_CACHE": "1"}
        said = subprocess.check_output(
            [*before, *KNOCKLAB, *line], env=os.environ | settings, text=True
        )
        return json.loads(said.splitlines()[-1])["matchups"][0]["mean"], "data saved" in said

    first, compiled = play()
    assert (first > 0, compiled) == (True, True)
    assert play() == (first, False)

    for pattern, kept in [("*.nbi", 0), ("*.nbc", 0.5)]:
        for file in cache.rglob(pattern):
            os.truncate(file, int(kept * file.stat().st_size))
        assert play() == (first, True)
    assert play() == (first, False)

    for file in cache.rglob("*.nbi"):
        os.truncate(file, 9)
    with read_only(cache):
        assert play(*unprivileged()) == (first, False)

    edit(pig / "rules.py", *DOUBLED)
    assert play() == (2 * first, True)
