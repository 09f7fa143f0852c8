"""A user's program, written against the first release. It prints its answers as JSON."""

import json
import sys
from pathlib import Path

import knocklab

HERE = Path(__file__).parent
HAND = "AS 2S 3S TH 9D 9C KH 4D 6C"
answers = {}


def note(name, frame):
    answers[name] = json.loads(frame.to_json(orient="records", double_precision=10))
    return frame


knocklab.load_strategies(HERE / "mine.py")
few = {"rounds": 200, "keep": 10}
match = note("match", knocklab.match("ninecard", "dynamic", "conservative", rounds=2000, keep=20))
note("three", knocklab.match("ninecard", "thumb", "random", players=3, rules={"upcard": 1}, **few))
note("games", knocklab.match("ninecard", "champion", "Hoarder", games=4, seed=5))
note("until", knocklab.match("ninecard", "thumb", "aggressive", until="decided", keep=0))
note("grid", knocklab.sweep("ninecard", "patient", "marathoner", "fall=1,3", "knock=0,9", **few))
pair = "conservative", "aggressive"
note("in step", knocklab.sweep("ninecard", *pair, ("knock", [15, 35]), together=True, **few))
note("late", knocklab.match("ninecard", "late", "conservative", **few))
field = note("dix", knocklab.tournament("dix", "rules", "highest", "random", "meek", **few))
note("searchers", knocklab.match("dix", "champion:samples=2", "lowest", rounds=4))
note("klaverjas", knocklab.match("klaverjas", "signals:kripke=on,bluff=0.5", "rules", **few))
note("morris", knocklab.match("morris", "minimax:depth=2", "dice", rounds=20))
note("file", knocklab.run(HERE / "experiment.toml"))
note("imported", knocklab.import_file(HERE / "league.csv"))

knocklab.annotate(match, title="Dynamic", notes="=1+1, and a note", tags=["pinned"])
note("ranking", knocklab.ranking(field))
note("curve", knocklab.curve(match).head(4))
note("measure", knocklab.measure(match, "knocked"))
note("rounds", knocklab.rounds(match).head(6))
note("sql", knocklab.sql("SELECT * FROM measures WHERE measure = 'payoff' ORDER BY ALL LIMIT 9"))
note("analyze", knocklab.analyze("ninecard", {"hand": HAND}))
note("advise", knocklab.advise("ninecard", {"hand": HAND, "top": "9H", "turn": 5}, samples=50))
answers["learn"] = knocklab.learn(match)

table = knocklab.table("ninecard", "conservative", "dynamic", deal=7)
answers["view"] = [table.view().hand, table.view().deadwood, table.legal()]
table.play("stock")
while table.seat is not None:
    table.play()
answers["table"] = [table.moves, table.payoffs, table.strategies]

try:
    knocklab.match("ninecard", "nobody", "random")
except knocklab.InputError as error:
    answers["error"] = isinstance(error, knocklab.KnocklabError)
json.dump(answers, sys.stdout)
