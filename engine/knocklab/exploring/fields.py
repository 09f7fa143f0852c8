"""What a picture of stored results can be split by. A field's key is that of a sweep's axis."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError, quoted
from knocklab.model.experiment import id_from
from knocklab.model.measures import PAYOFF, WON, Measure
from knocklab.model.parameters import Parameter, by_name, uncapital
from knocklab.model.text import typed_pairs
from knocklab.store import reading
from knocklab.store.database import Connection
from knocklab.store.frames import literal
from knocklab.verdicts.names import Names, phrase, rules_in_words
from knocklab.verdicts.words import capital

# By key: its title, and its value in the view `results`.
PLAIN = {
    "strategy": ("Strategy", "strategy"),
    "name": ("Strategy, whatever its parameters", "name"),
    "opponent": ("Opponent", "opponent"),
    "opponent_name": ("Opponent, whatever its parameters", "opponent_name"),
    "itself": ("Against itself or others", "(strategy = opponent)::VARCHAR"),
    "players": ("Number of players", "players::VARCHAR"),
    "rules": ("All house rules", "rules"),
    "whole_games": ("Rounds or whole games", "whole_games::VARCHAR"),
    "seed": ("Seed", "seed::VARCHAR"),
    "version": ("Version of the strategy", "version"),
    "game_version": ("Version of the game, or file", "game_version"),
}
# By the start of a key like `first.knock`: the column that holds such values by name.
NAMED = {"first": "parameters", "second": "opponent_parameters", "rule": "house_rules"}
LABELS = ("strategy", "name", "opponent", "opponent_name")
SWITCHES = {
    "itself": {"true": "against itself", "false": "against others"},
    "whole_games": {"true": "in whole games", "false": "in single rounds"},
}
LONGEST_VERSION = 8


def is_key(key: str) -> bool:
    return key in PLAIN or bool(re.fullmatch(rf"({'|'.join(NAMED)})\.\w{{1,100}}", key))


def sql_of(key: str) -> str:
    """As text."""
    if not is_key(key):
        raise InputError(f"There is no field {quoted(key)}.")
    owner, _, name = key.partition(".")
    return PLAIN[key][1] if key in PLAIN else f"({NAMED[owner]} ->> {literal(name)})"


def number_in(text: str) -> float:
    """Infinite if it is none."""
    return float(text) if re.fullmatch(r"-?\d{1,15}(\.\d+)?(e-?\d\d?)?", text) else math.inf


def in_order(texts: Iterable[str]) -> list[str]:
    """Numbers by their size, also inside a text."""

    def pieces(text: str) -> list[str]:
        return [it.zfill(20) if it.isdigit() else it for it in re.split(r"(\d+)", text)]

    return sorted(texts, key=lambda text: (number_in(text), pieces(text)))


def games_stored(lab: Lab) -> list[str]:
    """That of the latest experiment first."""
    return lab.database.remembered("games", reading.games)


def _values(connection: Connection, where: str) -> dict[str, Counter[str]]:
    columns = {key: sql for key, (_, sql) in PLAIN.items()} | NAMED
    counts = ", ".join(f"histogram({sql})" for sql in columns.values())
    [row] = connection.execute(f"SELECT {counts} FROM results WHERE {where}").fetchall()
    found = defaultdict[str, Counter[str]](Counter)
    for key, counted in zip(columns, row, strict=True):
        for text, count in (counted or {}).items():
            named = json.loads(text).items() if key in NAMED else ()
            for field, value in [(f"{key}.{k}", v) for k, v in named] or [(key, text)]:
                found[field][value] += count
    return {key: values for key, values in found.items() if is_key(key)}


@dataclass(frozen=True)
class Fields:
    """Those of one game's stored results: of every strategy, or of the one with this `name`."""

    lab: Lab
    game: str
    name: str = ""

    @cached_property
    def conditions(self) -> list[str]:
        return [f"game = {literal(self.game)}", *[f"name = {literal(self.name)}"] * bool(self.name)]

    @cached_property
    def values(self) -> dict[str, Counter[str]]:
        """By key, how many results have each value."""
        where = " AND ".join([f"measure = '{PAYOFF.name}'", *self.conditions])
        found = self.lab.database.remembered(("fields", where), lambda it: _values(it, where))
        known = filter(None, map(self.names.strategy, self._heads(found)))
        tabled = {f"{of}.{key}" for it in known for key in it.tabled for of in ("first", "second")}
        return {key: values for key, values in found.items() if key not in tabled}

    @cached_property
    def names(self) -> Names:
        return self.lab.names(self.game)

    @cached_property
    def measures(self) -> dict[str, Measure]:
        known = self.names.game.measures.values() if self.names.game else (PAYOFF, WON)
        return {each.name: each for each in known if len(each.buckets) == 1}

    def _heads(self, values: dict[str, Counter[str]]) -> list[str]:
        labels = [*values.get("name", ()), *values.get("opponent_name", ())]
        return list(dict.fromkeys(re.split(r"[\[@ ]", label)[0] for label in labels))

    @cached_property
    def _parameters(self) -> dict[str, Parameter]:
        strategies = filter(None, map(self.names.strategy, reversed(self._heads(self.values))))
        return by_name(each for strategy in strategies for each in strategy.parameters)

    def _declared(self, key: str) -> Parameter | None:
        owner, _, name = key.partition(".")
        game = self.names.game
        rules = by_name(game.house_rules) if game else {}
        return (rules if owner == "rule" else self._parameters).get(name)

    def title(self, key: str) -> str:
        if key in PLAIN:
            return PLAIN[key][0]
        owner, _, name = key.partition(".")
        title = it.title if (it := self._declared(key)) else capital(name.replace("_", " "))
        return f"Opponent: {uncapital(title)}" if owner == "second" else title

    def offered(self) -> list[str]:
        """The keys, with those that vary first."""
        kinds = ["strategy", "first", "opponent", "second", "rule", *PLAIN]

        def place(key: str) -> tuple[bool, int]:
            return len(self.values[key]) == 1, kinds.index(key.partition(".")[0])

        return sorted(self.values, key=place)

    def marks(self, key: str, texts: Sequence[str]) -> list[str]:
        """Values as they stand along an axis, beside the field's title."""
        if key in LABELS:
            return self.labels(texts)
        if key == "players" and (game := self.names.game):
            seats = game.seats_per_side
            return [str(int(it) * seats) if it.isdecimal() and len(it) < 9 else it for it in texts]
        if key in SWITCHES or (key.endswith(("rules", "version")) and key in PLAIN):
            return list(map(capital, self.phrases(key, texts)))
        return list(texts)

    def labels(self, texts: Sequence[str]) -> list[str]:
        """Names for strategies, and for several opponents who sit together."""
        if self.names.game is None:
            return list(texts)
        seats = [text.split(" v ") for text in texts]
        alone = list(dict.fromkeys(label for labels in seats for label in labels))
        named = dict(zip(alone, self.names.of_all(alone), strict=True))
        return [", then ".join(named[label] for label in labels) for labels in seats]

    def phrases(self, key: str, texts: Sequence[str]) -> list[str]:
        """Values as they stand alone, or in a sentence."""
        name = key.partition(".")[2]
        if key in LABELS:
            return [f"against {it}" if "opponent" in key else it for it in self.labels(texts)]
        if key in SWITCHES:
            return [SWITCHES[key].get(text, text) for text in texts]
        if key == "rules":
            return list(map(self._rules, texts))
        if key == "game_version" and self.names.game is None:
            files = {it.id: self.lab.name_of(it) for it in self.lab.several(texts)}
            return [f"in {files.get(id, 'a file')} ({id[:6]})" for id in texts]
        if key.endswith("version") and not name:
            whose = {"version": "", "opponent_version": "opponent's ", "game_version": "game "}[key]
            short = (it if len(it) <= LONGEST_VERSION else id_from(it)[:6] for it in texts)
            return [f"{whose}version {it}" for it in short]
        if key in ("players", "seed"):
            return [
                f"{it} players" if key == "players" else f"seed {it}"
                for it in self.marks(key, texts)
            ]
        return [phrase(self._declared(key), name, text) for text in texts]

    def _rules(self, text: str) -> str:
        game = self.names.game
        said = ", ".join(rules_in_words(game, typed_pairs(text))) if game else text
        return said or "the usual rules"


def without(label: str, parameters: Sequence[str]) -> str:
    """A strategy's label, as if these parameters of its first part were at their defaults."""
    own, at, base = label.partition("@")
    head, _, pairs = own.partition(":")
    kept = other_pairs(pairs, parameters)
    return head + f":{kept}" * bool(kept) + at + base if parameters else label


def other_pairs(text: str, names: Sequence[str]) -> str:
    return ",".join(pair for pair in text.split(",") if pair.partition("=")[0] not in names)
