"""Both directions of the contest, over real pipes."""

import os
import re
import shutil
import sys
import time
import tracemalloc

import pytest

from knocklab.onze.external_bot import Bot
from knocklab.onze.player import warmed_up
from knocklab.onze.referee import plan_match, play_match
from knocklab.play.table.stepping import Table
from tests.support import experiment, played, read_only

pytestmark = pytest.mark.skipif(os.name != "posix", reason="bots are Unix programs")

# `highest`, from the protocol alone. It logs what it hears.
HIGHEST = """
import sys
for line in sys.stdin:
    word, *rest = line.split()
    if word == "player":
        log = open(f"heard-{rest[0]}", "w", buffering=1)
    log.write(line)
    if word == "hand":
        hand, played = rest, []
    elif rest == ["?"] and word == "bid":
        print(0, flush=True)
    elif rest == ["?"]:
        trick = played[len(played) // 4 * 4 :]
        cards = [c for c in hand if trick and c[0] == trick[0][0] and c not in played]
        cards = cards or [c for c in hand if c not in played]
        print(max(sorted(cards), key=lambda c: "56789TJQKA".index(c[1])), flush=True)
    elif word == "card":
        played.append(rest[1])
    elif word == "end":
        break
"""


def folder_with(tmp_path, script):
    (tmp_path / "run").write_text(script)
    (tmp_path / "run").chmod(0o755)
    return tmp_path


def test_an_outside_bot_scores_like_its_built_in_twin(cli, tmp_path):
    folder = folder_with(tmp_path, f"#!{sys.executable}\n{HIGHEST}")
    answer = cli("bot dix rules --games 4 --move-ms 9000 --json --against", folder).json
    row = played("rules", "highest", game="dix", games=4).matchups.iloc[0]
    assert answer["entrants"][1]["faults"] == {}
    assert answer["point_difference"] == round(row["mean"] * row["rounds"])
    assert answer["score"] == answer["won"] - answer["lost"] == 8 * row["game_win_rate"] - 4


def test_two_folders_hear_the_protocol_with_the_forced_bid(cli, tmp_path):
    folder = folder_with(tmp_path, f"#!{sys.executable}\n{HIGHEST}")
    ran = cli("bot dix", folder, "--games", 2, "--move-ms", 9000, "--against", folder)
    assert "1 games won and 1 lost, +0 points" in ran.out
    heard = (folder / "heard-3").read_text().splitlines()
    assert (heard[0], heard[-1], len(heard[1].split())) == ("player 3", "end", 11)
    assert heard[2:7] == ["bid 0 0", "bid 1 0", "bid 2 0", "bid 3 50", "card ?"]


@pytest.mark.parametrize(
    ("script", "fault", "example"),
    [
        ("sleep 100", "hung", "no reply"),
        ("echo oops >&2; exit 1", "died", "oops"),
        ("yes nonsense", "invalid", "'nonsense'"),
        ("yes | tr -d '\\n'", "invalid", "a line of over"),
        ("while read l; do case $l in *'?') sleep 0.06; echo 0;; esac; done", "late", "ms for"),
    ],
    ids=["hangs", "dies", "talks nonsense", "never ends its line", "dawdles"],
)
def test_a_broken_bot_is_reported_and_the_match_goes_on(tmp_path, script, fault, example):
    seconds = 0.05 if fault in ("hung", "late") else 5
    bot = Bot(folder_with(tmp_path, f"#!/bin/sh\n{script}\n"), seconds, start_seconds=0)
    entrants = ["rules", bot]
    match = play_match(plan_match(entrants, 4, None), entrants)
    assert match.won + match.lost == 4
    assert example in bot.examples[fault]
    assert bot.faults["hung"] <= 4


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("bot ninecard random --out", "Choose from: dix"),
        ("bot dix oracle --out", "all four hands"),
        ("bot dix rules --out", "not empty"),
        ("bot dix rules --against", "executable file named run"),
        ("bot dix rules --db", "either --out"),
    ],
)
def test_refusals(cli, tmp_path, line, fault):
    (tmp_path / "notes").touch()
    ran = cli(line, tmp_path)
    assert ran.code == 2
    assert fault in ran.err


def test_a_written_bot_plays_from_a_moved_and_read_only_folder(cli, tmp_path, monkeypatch):
    chmod = shutil.which("chmod")
    assert cli("bot dix rules:daring=5 --out", tmp_path / "written").code == 0
    folder = (tmp_path / "written").rename(tmp_path / "moved here")
    # The contest allows one process: the script finds no program, and Python may start none.
    monkeypatch.setenv("PATH", str(tmp_path / "programs"))
    (tmp_path / "programs").mkdir()
    (tmp_path / "programs/chmod").symlink_to(chmod)
    (folder / "sitecustomize.py").write_text(
        "import os, sys\nFORKS = ('os.fork', 'os.posix_spawn', 'os.system', 'subprocess.Popen')\n"
        "sys.addaudithook(lambda event, _: event in FORKS and os._exit(1))"
    )
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    assert not re.search(r"\$\(|`", (folder / "run").read_text())
    with read_only(folder):
        files = sorted(folder.rglob("*"))
        bot = Bot(folder, move_seconds=30, start_seconds=120)
        entrants, twins = [bot, "rules"], ["rules:daring=5", "rules"]
        match = play_match(plan_match(entrants, 2, None), entrants)
        assert not bot.faults
        assert match == play_match(plan_match(twins, 2, None), twins)
        assert sorted(folder.rglob("*")) == files  # nothing was compiled again


def test_a_champion_that_could_think_for_minutes_answers_legally_by_its_deadline():
    player = warmed_up("champion:samples=1000,depth=10")
    table = Table(experiment("lowest", "lowest", game="dix"))
    player.hear("player 3")
    player.hear("hand " + " ".join(card[::-1] for card in table.view(3).hand))
    for line in ("bid 0 0", "bid 1 0", "bid 2 0", "bid 3 50"):
        player.hear(line)
    for _ in range(3):
        table.play()
    started = time.process_time()
    while table.seat is not None:
        seat, card = table.play(player.hear("card ?")[::-1] if table.seat == 3 else None)
        player.hear(f"card {seat} {card[::-1]}")
    assert time.process_time() - started < 5


def test_the_champion_spends_none_of_its_time_on_copies_of_its_tables():
    player = warmed_up("champion")
    tracemalloc.start()
    try:
        assert player.hear("card ?")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 100_000
