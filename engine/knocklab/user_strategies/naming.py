"""Two files may give their strategies one name. Each then has its file's before it: `old.mine`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from knocklab.model.errors import InputError
from knocklab.model.formula import Formula
from knocklab.model.game import Game
from knocklab.model.strategy import Strategy
from knocklab.model.text import parts_of, strategy_named


def declared_name(name: str) -> str:
    return name.rpartition(".")[2]


def plain_word(text: str) -> str:
    return re.sub(r"\W+", "_", text.lower()).strip("_")[:50] or "_"


def _prefixes(files: list[Path]) -> list[str]:
    """The least that tells them apart."""
    stems, folders = [file.stem for file in files], [file.parent.name for file in files]
    both = list(map("{} {}".format, folders, stems))
    for words in (stems, folders, both):
        if len(set(prefixes := list(map(plain_word, words)))) == len(files):
            return prefixes
    return [f"{plain_word(stem)}_{number}" for number, stem in enumerate(stems, 1)]


def _renamed(game: Game, strategy: Strategy, name: str) -> Strategy:
    if strategy.name == name:
        return strategy
    if strategy.formula is None:
        return replace(strategy, name=name)
    formula = Formula.of_text(game, strategy.formula).model_copy(update={"name": name})
    return replace(strategy_named(game, formula.text), file=strategy.file)


def told_apart(game: Game, strategies: Iterable[Strategy]) -> Game:
    """The game with these strategies, each under a name of its own."""
    listed, rivals = list(strategies), defaultdict[str, list[Path]](list)
    for each in listed:
        rivals[declared_name(each.name)] += [each.file] if each.file else []
    for index, each in enumerate(listed):
        if each.file:
            files = rivals[name := declared_name(each.name)]
            prefix = f"{_prefixes(files)[files.index(each.file)]}." if len(files) > 1 else ""
            listed[index] = _renamed(game, each, prefix + name)
    return replace(game, strategies=tuple(listed))


def versions_named(game: Game, name: str) -> list[str]:
    """In the order in which they were loaded."""
    return [each.name for each in game.strategies if each.name.endswith(f".{name.strip().lower()}")]


def spelled_apart(game: Game, texts: Sequence[str]) -> tuple[str, ...]:
    """A shared name that is given once for each of its files stands for each in turn."""
    heads, found = [parts_of(text)[0].head for text in texts], list(texts)
    for head in dict.fromkeys(heads):
        if not (versions := versions_named(game, head)):
            continue
        places = [index for index, other in enumerate(heads) if other == head]
        if len(places) != len(versions):
            raise InputError(
                f"{len(versions)} files define {head}. Say which: {', '.join(versions)}."
            )
        for index, name in zip(places, versions, strict=True):
            found[index] = texts[index].replace(head, name, 1)
    return tuple(found)
