"""A large file of results, a large matrix, Python strategies on all cores, and a bot that hangs."""

import itertools
import random
import time
from datetime import date, timedelta

import knocklab
from knocklab.model.limits import MAX_UPLOAD_BYTES
from knocklab.play.executors.cores import Cores
from tests.benchmarks.measuring import measured, scratch
from tests.support import played

PGN = '[Event "x"]\n[White "bot {a}"]\n[Black "bot {b}"]\n[Result "{result}"]\n\n1. e4 {result}\n\n'
DOUBLES = "{day},p{a},p{b},p{c},p{d},{goals},{bit}\n"
# A name for each kind of file, its header, its row, and how many names it has.
FILES = [
    ("shortest rows.csv", "first,second,score\n", "{a},{b},{bit}\n", 10),
    ("all scores differ.csv", "first,second,score\n", "{a},{b},{real:.6f}\n", 64),
    ("two scores.csv", "home,away,home_goals,away_goals\n", "{a},{b},{bit},{goals}\n", 10),
    ("winners.csv", "model_a,model_b,winner,note\n", "é{a},é{b},é{a},😀 {real}\n", 300),
    ("shortest games.pgn", "", PGN, 64),
    ("score sheet.csv", "Round,Al,Bo,Cy,Di\n", "{n},{a},{b},{c},{d}\n", 100),
    ("doubles.csv", "date,a1,a2,b1,b2,a score,b score\n", DOUBLES, 64),
    ("a row a person.csv", "game,player,score\n", "{n},p{a},{b}\n{n},p{b},{c}\n{n},p{c},{d}\n", 64),
    ("both sides.csv", "date,team,opponent,result\n", "{day},{a},{b},W\n{day},{b},{a},L\n", 64),
    ("battles.jsonl", "", '{{"model_a": "m{a}", "model_b": "m{b}", "winner": "m{b}"}}\n', 64),
]
BOT = 'import knocklab\n@knocklab.strategy("ninecard", decides="knock")\ndef {}(view):\n    {}\n'


def write(file, header, row, names):
    rng, size = random.Random(1), 0
    with file.open("wb") as out:
        for count in itertools.count():
            a, b, c, d = rng.sample(range(names), 4)
            day = date(2020, 1, 1) + timedelta(count // 5000)
            cells = {"bit": rng.getrandbits(1), "goals": count % 4, "real": rng.gauss(a - b, 9)}
            cells |= {"n": count, "day": day, "result": rng.choice(["1-0", "0-1"])}
            line = row.format(a=a, b=b, c=c, d=d, **cells)
            if (size := size + len(data := (header + line).encode())) > MAX_UPLOAD_BYTES:
                break
            out.write(data)
            header = ""
    return count


def large_files(folder):
    for name, *shape in FILES:
        games = write(file := folder / name, *shape)
        wall, cpu, memory = measured("import", file, "--db", folder / "store.duckdb")
        print(f"{name}, {games:,} games: {wall:.1f} s, {cpu:.1f} s of CPU, {memory:.0f} MB")
        file.unlink()


def largest_matrices():
    rng = random.Random(1)
    cells = {
        "of 15-digit payoffs": lambda *_: f"{rng.random():.15f}, {rng.random():.15f}",
        "of coordination": lambda row, column: "1, 1" if row == column else "0, 0",
    }
    for name, cell in cells.items():
        text = "\n".join(" | ".join(cell(row, n) for n in range(10)) for row in range(10))
        started = time.process_time()
        found = len(knocklab.theory(text))
        print(f"10 × 10 {name}: {found} equilibria in {time.process_time() - started:.2f} s of CPU")


def all_cores(folder, rounds=150_000):
    (file := folder / "mine.py").write_text(BOT.format("mine", "return view.deadwood < 25"))
    knocklab.load_strategies(file)
    played("mine", "conservative", rounds=100, threads=1)
    seconds = {}
    for threads in 1, Cores().here:  # the second has to start its workers
        started = time.perf_counter()
        played("mine", "conservative", rounds=rounds, threads=threads)
        seconds[threads] = time.perf_counter() - started
        print(f"{threads} cores: {seconds[threads]:.1f} s, {seconds[1] / seconds[threads]:.2f}×")


def endless_loop(folder):
    (bots := folder / "class").mkdir()
    for limit in 10, 25, 40:
        (bots / f"b{limit}.py").write_text(
            BOT.format(f"b{limit}", f"return view.deadwood < {limit}")
        )
    line = "tournament", "ninecard", "--rounds", "1000", "--strategies", bots, "--db"
    sound, *_ = measured(*line, folder / "sound.duckdb")
    (bots / "loop.py").write_text(BOT.format("loop", "while True: pass"))
    hung, *_ = measured(*line, folder / "hung.duckdb")
    print(f"A league of three: {sound:.1f} s, and {hung:.1f} s with a fourth that never answers")


def run():
    with scratch() as folder:
        for part in large_files, all_cores, endless_loop:
            part(folder)
    largest_matrices()
