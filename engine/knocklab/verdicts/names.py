"""Strategies and house rules as people say them. A name is made from a label, so any has one."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.parameters import Parameter, Value, as_text, by_name
from knocklab.model.planning import players_parameter
from knocklab.model.strategy import Strategy
from knocklab.model.text import Part, examples, parts_of, strategy_named, typed_pairs
from knocklab.play.result import Result
from knocklab.solver.strategy import SHIFT
from knocklab.verdicts.words import capital, distinct, listed

LONGEST_LIST = 3  # values of a schedule that a name spells out


def phrase(declared: Parameter | None, key: str, value: Value) -> str:
    """A parameter's value in words, even if its strategy is not here to declare it."""
    if len(steps := (text := as_text(value)).split("/")) > LONGEST_LIST:
        text = f"{steps[0]} at first and {steps[-1]} at last"
    text = re.sub(r"(?<=\d)\.0\b", "", text)
    return declared.phrase(text) if declared else f"{key.replace('_', ' ')} {text}"


def rules_in_words(game: Game, rules: Mapping[str, Value]) -> list[str]:
    declared = by_name([*game.house_rules, players_parameter(game)])
    return [phrase(declared.get(key), key, value) for key, value in rules.items()]


def table_line(game: Game, sides: int | None, opponents: str, rules: str) -> str:
    players = f"{sides * game.seats_per_side} players" if sides else ""
    return " · ".join(filter(None, [game.title, players, opponents, rules]))


@lru_cache(1024)
def _declared(game: Game, head: str) -> Strategy | None:
    try:
        return strategy_named(game, head)
    except InputError:
        return None


@lru_cache(64)
def _shipped(game: Game) -> frozenset[str]:
    return frozenset([*(it.name for it in game.strategies if it.is_built_in), *examples(game)])


def _pair_said(strategy: Strategy, said: str) -> str:
    """As key=value. Of two rivals that are said alike, the one that takes the value."""
    for each in strategy.parameters:
        before, _, after = each.phrase("\0").lower().partition("\0")
        texts = [text for text, words in each.cases.items() if words.lower() == said]
        if said.startswith(before) and said.endswith(after):
            texts.append(said.removeprefix(before).removesuffix(after))
        for text in texts:
            with suppress(InputError):
                return f"{each.name}={as_text(each.read(text))}"
    return ""


@dataclass(frozen=True)
class Names:
    game: Game | None  # None for results that were played elsewhere, whose names are their own
    tables: Callable[[], Mapping[str, str]] = dict  # gives solved knocks' names, by `table_key`

    def of(self, label: str) -> str:
        return self.of_all([label])[0]

    def of_all(self, labels: Sequence[str]) -> list[str]:
        """For strategies that are seen together. What sets two of a kind apart is spelled out."""
        if self.game is None:
            return list(labels)
        parsed = {label: self._parts(label) for label in dict.fromkeys(labels)}
        varied = {(part.head, key) for part, *_ in parsed.values() for key in self._unusual(part)}
        names = distinct(
            [self._solved(it) or self._whole(parts, varied) for it, parts in parsed.items()]
        )
        return list(map(dict(zip(parsed, names, strict=True)).__getitem__, labels))

    def by_seat(self, labels: Sequence[str]) -> list[str]:
        """No two alike."""
        return distinct(self.of_all(labels))

    def as_knockers(self, label: str) -> str:
        """As "players who knock under 25", where that says all."""
        if self.game and label == (plain := self.game.plain_strategy).name:
            knocks = (it for it in plain.parameters[:1] if it.only_knock)
            label += "".join(f":{it.name}={as_text(it.default or 0)}" for it in knocks)
        name = self.of(label)
        return f"players who k{name[1:]}" if re.fullmatch("Knock [^,]*", name) else name

    def in_text(self, text: str, strategies: Collection[str]) -> str:
        """A description that was stored, with names for its labels and words for its rules."""
        if (game := self.game) is None:
            return text
        text, *quoted = re.split("(“.*”)$", text)  # a person's own words, which stay as they are
        pieces = re.split(r"([,?)]*(?:\s+\(?|$))", text)
        labels = [it for it in pieces if re.split(r"[\[:@]", it)[0] in strategies]
        said = dict(zip(labels, self.of_all(labels), strict=True))
        for rules in (it for it in pieces if "=" in it and it not in said):
            said[rules] = ", ".join(rules_in_words(game, typed_pairs(rules)))
        return "".join([*(said.get(piece, piece) for piece in pieces), *quoted])

    def table_key(self, label: str) -> str:
        """What a solved knock is known by: its limits and its base, whatever its shift."""
        first, *base = self._parts(label)
        if not ((strategy := self.strategy(first.head)) and strategy.tabled and strategy.base):
            return ""
        limits = [pair for pair in typed_pairs(first.pairs).items() if pair[0] in strategy.tabled]
        below = self._whole(base or self._parts(strategy.base.label), set())
        return f"{limits} {first.decides} {below}"

    def summary(self, label: str) -> str:
        """What its first part does."""
        if (strategy := self.strategy((first := self._parts(label)[0]).head)) is None:
            return ""
        if strategy.tabled:
            return "Knocks by a table of limits, as When to knock finds them."
        is_changed = self._unusual(first) and not strategy.formula
        return f"A variant of {self.of(first.head)}. " * bool(is_changed) + strategy.summary

    def text_named(self, name: str) -> str | None:
        """Of the built-in strategy that has this name. Hybrids are not read."""
        said = [each.strip() for each in name.lower().split(",")]
        built_in = [it for it in self.game.strategies if it.is_built_in] if self.game else []
        plain = [self.game.plain_strategy] if self.game else []
        titled = [(it, said[1:]) for it in built_in if self.of(it.name).lower() == said[0]]
        for strategy, phrases in titled or [(it, said) for it in plain]:
            pairs = [_pair_said(strategy, each) for each in phrases]
            if all(pairs):
                return f"{strategy.name}:{','.join(pairs)}".removesuffix(":")
        return None

    def strategy(self, head: str) -> Strategy | None:
        return _declared(self.game, head) if self.game else None

    def _parts(self, label: str) -> list[Part]:
        try:
            return [it._replace(head=it.head.strip()) for it in parts_of(label)]
        except InputError:
            return [Part(label, None, "")]

    def _usual(self, head: str) -> dict[str, str]:
        declared = strategy.parameters if (strategy := self.strategy(head)) else ()
        return {it.name: as_text(it.default) for it in declared if it.default is not None}

    def _unusual(self, part: Part) -> list[str]:
        usual = self._usual(part.head)
        return [key for key, text in typed_pairs(part.pairs).items() if usual.get(key) != text]

    def _solved(self, label: str) -> str:
        """The name that it has in its store, if any."""
        if not (name := (key := self.table_key(label)) and self.tables().get(key, "")):
            return ""
        shift = typed_pairs(self._parts(label)[0].pairs).get(SHIFT.name, "0")
        return f"{name}, {SHIFT.phrase(shift)}" if shift != "0" else name

    def _whole(self, parts: list[Part], varied: set[tuple[str, str]]) -> str:
        names = [self._one(part, varied if part is parts[0] else set()) for part in parts]
        for index, (part, base) in reversed(list(enumerate(pairwise(parts)))):
            strategy = self.strategy(part.head)
            own_base = strategy.base.label if strategy and strategy.base else None
            if part.decides is None and base == parts[-1] == Part(own_base or "", None, ""):
                names.pop()
            elif part.decides is not None and not names[index].lower().startswith(part.decides):
                title, comma, rest = names[index].partition(", ")
                names[index] = f"{title}'s {listed(part.decides.split(','))}{comma}{rest}"
        return ", otherwise ".join(names)

    def _one(self, part: Part, varied: Iterable[tuple[str, str]]) -> str:
        assert self.game is not None
        strategy, given = self.strategy(part.head), typed_pairs(part.pairs)
        declared = by_name(strategy.parameters if strategy else ())
        title, lead = strategy.name if strategy else part.head, next(iter(declared), None)
        if strategy and part.head in _shipped(self.game):
            title = strategy.title or capital(title.replace("_", " "))
        # The game's plain strategy is known by its knock alone, if its text gives one.
        is_plain = strategy is self.game.plain_strategy
        differing = {key for head, key in varied if head == part.head}
        wanted = {*self._unusual(part), *(given.keys() & {*differing, lead if is_plain else None})}
        texts = self._usual(part.head) | given
        values = {
            key: texts[key]
            for key in {**declared, **given}
            if key in (wanted or differing) and key in texts
            if not (strategy and key in strategy.tabled)
            if not (key in declared and declared[key].rival in given)
        }
        phrases = [phrase(declared.get(key), key, text) for key, text in values.items()]
        if is_plain and lead and values.keys() & {lead, declared[lead].rival}:
            return capital(", ".join(phrases))
        return ", ".join([title, *phrases])


def names_in(result: Result) -> Names:
    return Names(None if result.experiment.imported else result.game, result.knock_names)


def title_of(result: Result) -> str:
    strategies = {side.strategy for side in result.experiment.sides}
    return result.notes.title or names_in(result).in_text(result.experiment.description, strategies)
