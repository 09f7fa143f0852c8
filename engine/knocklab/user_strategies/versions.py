"""A strategy's version in Python: its source, the files that it reads, and the values around it.

What none of those show, such as a file that C code opens, is left to `lab/rechecking.py`.
"""

from dataclasses import replace
from pathlib import Path

from knocklab.model.errors import StrategyError
from knocklab.model.first_release import MISLED_BASES
from knocklab.model.game import Game
from knocklab.model.strategy import PythonCode, Strategy
from knocklab.model.text import strategies_in
from knocklab.user_strategies.loops import with_bound_variables
from knocklab.user_strategies.reads import digest_of, source_digest
from knocklab.user_strategies.values import Values


class UnseenFileError(StrategyError):
    """It has read files that its version lacks. The run starts again with one that has them."""

    def __init__(
        self, message: str, game: str = "", strategy: str = "", files: tuple[Path, ...] = ()
    ) -> None:
        super().__init__(message)
        self.game, self.strategy, self.files = game, strategy, files


def present_values(python: PythonCode, *, whole: bool = False) -> tuple[str, list[Path]]:
    """A digest, which is empty if its source says it all, and the files of the code among them."""
    values = Values(python.home, whole=whole)
    text = values.text(with_bound_variables(python.code, python.bound))
    files = [] if python.home.given else list(filter(Path.is_file, values.files))
    return "" if text.startswith("<") else text, files


def uncovered(python: PythonCode) -> list[Path]:
    """The files that it has read, and that its version lacks or has with another content.

    A cluster's worker may keep a file in another folder, and there it goes by its name.
    """
    others = python.home.reads.found - python.files
    moved = {(path.name, it) for path, it in python.files if others and not path.parent.is_dir()}
    return sorted(path for path, digest in others if (path.name, digest) not in moved)


def versioned(game: Game, strategy: Strategy, *, with_values: bool) -> Strategy:
    """With the version of now. A loaded file's values count as they were when it had loaded."""
    python, base = strategy.python, strategy.base
    assert python is not None
    assert base is not None
    values, modules = present_values(python) if with_values else (python.values, [])
    python.home.reads.add(modules)
    files, folder = python.home.reads.found, python.home.file.parent
    marks = {
        f"{(path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()}:{digest}"
        for path, digest in files
    }
    marks |= {values, "compiled exactly" * python.compiled}
    if not python.compiled and game.decisions.offers.keys() & strategy.decides:
        marks |= {MISLED_BASES.get(game.name, "")} & {it.name for it in strategies_in(game, base)}
    parts = [source_digest(python.home.source), digest_of(base.identity.encode())[:4]]
    if marks := marks - {""}:
        parts.append(digest_of(ascii(sorted(marks)).encode())[:8])
    if (version := "-".join(parts)) == strategy.version:
        return strategy
    return replace(strategy, version=version, choose=replace(python, values=values, files=files))
