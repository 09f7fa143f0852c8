"""A user's program, written against release f147184. It prints its answers as JSON."""

import json
import sys
from pathlib import Path

import knocklab

HERE = Path(__file__).parent
answers = {}


def note(name, frame):
    answers[name] = json.loads(frame.to_json(orient="records", double_precision=10))
    return frame


knocklab.load_strategies(HERE / "mine.py")
few = {"rounds": 200, "keep": 10}
knocklab.match("ninecard", "thumb", "wary", rounds=300, keep=20, title="Thumb")
match = note("match", knocklab.match("ninecard", "thumb", "wary", rounds=2000, keep=20))
limit = {"limit": {"default": 22, "low": 0, "high": 60}}
formula = knocklab.formula("ninecard", "eager", knock="deadwood < limit", parameters=limit)
note("formula", knocklab.sweep("ninecard", formula, "dynamic", "limit=15,30", "players=2,3", **few))
note("hybrid", knocklab.match("ninecard", "thumb[knock]@aggressive", "careful", **few))
note("gin", knocklab.match("gin", "simple", "thumb", games=6, rules={"oklahoma": True}))
field = "conservative", "dynamic", "aggressive"
note("tables of 3", knocklab.tournament("ninecard", *field, players=3, **few))
note("imported", knocklab.import_file(HERE / "league.csv"))
knocklab.annotate(match, title="Thumb", notes="=1+1, and a note", tags=["pinned"])

search = {"against": "dynamic", "free": "knock=10:40:10", "rounds": 200}
solving = {"against": "conservative", "rounds": 4000}
asked = {
    "tuning": knocklab.tune("ninecard", "conservative", **search),
    "tuning for 4": knocklab.tune("ninecard", "conservative", players=4, **search),
    "ladder": knocklab.tune("ninecard", "conservative", ladder=2, **search),
    "own tuning": knocklab.tune("ninecard", "careful", against="dynamic", trials=3, rounds=20),
    "solving": knocklab.solve("ninecard", "conservative", **solving),
    "solving for 3": knocklab.solve("ninecard", "conservative", players=3, **solving),
    "equilibrium": knocklab.solve("ninecard", "conservative", equilibrium=True, rounds=4000),
    "explanation": knocklab.explain("ninecard", "thumb", "dynamic", rounds=400, costliest=1),
}
answers["ids"] = {name: note(name, frame).attrs["id"] for name, frame in asked.items()}
answers["card"] = asked["solving"].attrs["card"]
answers["figures"] = [knocklab.figure(frame).layout.title.text for frame in asked.values()]

note("rounds", knocklab.rounds(match).head(6))
note("decisions", knocklab.decisions(match).head(4))
note("sql", knocklab.sql("SELECT * FROM pairings WHERE strategy = 'thumb' ORDER BY ALL LIMIT 9"))
answers["theory"] = str(knocklab.theory([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])["row"][0])

json.dump(answers, sys.stdout)
