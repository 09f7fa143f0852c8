"""The knocks that have been solved in a store, as strategies with names."""

from collections import Counter
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from knocklab.model.game import Game
from knocklab.model.text import typed_pairs
from knocklab.verdicts.names import Names, rules_in_words


class SolvedKnock(NamedTuple):
    name: str
    text: str
    key: str  # see `Names.table_key`


def solved_knocks(connection: Connection, played: Game) -> list[SolvedKnock]:
    """The latest first. Only later ones are numbered, so that a new one renames none."""
    rows = connection.execute(
        """SELECT title, players, rules, body ->> 'strategy' FROM stored_answers
           WHERE kind = 'solving' AND done AND game = ? ORDER BY number""",
        [played.name],
    ).fetchall()
    found, counts, names = [], Counter[str](), Names(played)
    for title, players, rules, text in (row for row in rows if row[-1]):
        base = text.partition("@")[2]
        own = f" for {names.of(base)}" * (base != played.showcase.assumed_strategy)
        table = [f"{players} players", *rules_in_words(played, typed_pairs(rules))]
        counts[name := title or ", ".join([f"Solved knock{own}", *table])] += 1
        name += f" ({counts[name]})" * (counts[name] > 1)
        found.append(SolvedKnock(name, text, names.table_key(text)))
    return found[::-1]
