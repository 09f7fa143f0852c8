"""Where a user's code runs: with its own modules, in its own folder, and with its reads noted."""

import builtins
import os
import sys
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from knocklab.model.errors import InputError
from knocklab.model.strategy import Strategy
from knocklab.plugins.outside import is_local
from knocklab.user_strategies.chance import generators_in, seeded
from knocklab.user_strategies.reads import Reads

PATIENCE_SECONDS = 30


class _Now(threading.local):
    home: "Home | None" = None


now = _Now()  # whose code this thread is running
_homes: dict[str, "Home"] = {}  # by package
_moving = threading.RLock()  # a process has one working folder
_left: list[str] = []


def working_folder() -> Path:
    """Knocklab's own, also while another thread plays in a bot's."""
    return Path(*_left[:1]).absolute()


@contextmanager
def _working_in(folder: str) -> Iterator[None]:
    if not _moving.acquire(timeout=PATIENCE_SECONDS):
        raise InputError(
            "Another bot from a folder does not answer, and bots from folders can only run one at "
            "a time in this process. Restart Knocklab."
        )
    try:
        _left.append(os.getcwd())  # noqa: PTH109
        os.chdir(folder)
        yield
    finally:
        os.chdir(_left[-1])
        _left.pop()
        _moving.release()


class Home(Loader):
    """Of one load of a user's file, or of one strategy in a script, which keeps Python's modules.

    A loaded file's modules lie in a package of their own, and its `import` statements lead there.
    So two bots can each have a `helper`, whenever and on whatever thread they import it.
    """

    def __init__(self, file: Path, source: bytes, given: str = "", in_folder: bool = False) -> None:
        """`given`: the path as the user wrote it, if Knocklab loads the file."""
        _listen()
        self.file, self.source, self.given, self.in_folder = file, source, given, in_folder
        self.package, self.reads = f"knocklab_bot_{uuid.uuid4().hex[:12]}", Reads(file, source)
        self.strategies: list[Strategy] = []  # those that it declared and that joined no game
        self.executing: list[Path] = []  # the files whose top level is running
        self.harmless: list[dict[str, str]] = []  # states of its modules that change no answer
        self.is_restless = False  # it has changed its own variables
        self.is_twin = False  # loaded once more, for a check, so it joins no game
        self._moves = in_folder and file.parent.is_dir()  # a cluster's worker may lack it
        self._folder = str(file.parent)
        self._places, self._sys_path = [self._folder], list(sys.path)
        self._specs: dict[str, ModuleSpec | None] = {}
        self._aliases: list[str] = []
        self._generators = generators_in(source)

    def __reduce__(self) -> tuple[Any, ...]:
        return Home, (self.file, self.source)

    @property
    def modules(self) -> dict[str, ModuleType]:
        every, prefix = sys.modules.copy().items(), f"{self.package}."
        return {name.removeprefix(prefix): it for name, it in every if name.startswith(prefix)}

    def load(self) -> None:
        invalidate_caches()
        _homes[self.package] = self
        sys.modules[self.package] = module_from_spec(
            ModuleSpec(self.package, None, is_package=True)
        )
        name = f"{self.package}.{self.file.stem.replace('.', '_')}"
        spec = spec_from_file_location(name, self.file, loader=self)
        assert spec is not None
        sys.modules[name] = module_from_spec(spec)
        with self.running():
            self.exec_module(sys.modules[name])

    def close(self) -> None:
        for name in [*(f"{self.package}.{each}" for each in self.modules), self.package]:
            sys.modules.pop(name, None)
        _homes.pop(self.package, None)

    @contextmanager
    def running(self, seed: int = 0) -> Iterator[None]:
        before, now.home = now.home, self
        is_inside = bool(self.executing)  # a file may play as it loads, and on other threads
        self._sys_path = self._sys_path if is_inside else list(sys.path)
        try:
            with (
                _working_in(self._folder) if self._moves and not is_inside else nullcontext(),
                seeded(self._generators, seed) if self._generators else nullcontext(),
            ):
                yield
        finally:
            now.home = before
            if self.given and sys.path != self._sys_path:
                self._places[:0] = [each for each in self._added() if each not in self._places]
                sys.path[:] = [it for it in sys.path if it in self._sys_path or not is_local(it)]
            while self._aliases:
                sys.modules.pop(self._aliases.pop(), None)

    def _added(self) -> list[str]:
        """What it has put on `sys.path`, which no other bot must find there."""
        added = (each for each in sys.path if each not in self._sys_path)
        return [str((self.file.parent if self._moves else Path.cwd()) / each) for each in added]

    def _own_spec(self, name: str) -> ModuleSpec | None:
        """Of a module of the user's: beside the file, or else where Python looks."""
        if name in sys.stdlib_module_names or name in ("knocklab", "__main__"):
            return None
        if name not in self._specs:
            self._specs[name] = None  # for the finder below, which `find_spec` asks too
            spec = PathFinder.find_spec(name, [*self._added(), *self._places])
            if spec is None or spec.origin in (None, str(self.file)):
                with suppress(ValueError):  # a module that was made by hand
                    elsewhere = find_spec(name)
                    spec = elsewhere if elsewhere and elsewhere.origin else spec or elsewhere
            if spec is None:
                del self._specs[name]
            elif any(map(is_local, spec.submodule_search_locations or [spec.origin or ""])):
                self._specs[name] = spec
        return self._specs.get(name)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        # C code, like pickle's, passes a list. It looks in `sys.modules`, so it needs an alias.
        top = name.partition(".")[0]
        if level or isinstance(fromlist, list) or not self._own_spec(top):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self.package}.{name}", fromlist=fromlist or ["__name__"])
        return module if fromlist else sys.modules[f"{self.package}.{top}"]

    def _open(self, file: Any, *arguments: Any, **keys: Any) -> Any:
        """A name stands for the file beside the bot, or else for that in the working folder."""
        if isinstance(file, str | Path):
            places = (folder / file for folder in (self.file.parent, working_folder()))
            file = next(filter(Path.exists, places), file)
        return open(file, *arguments, **keys)  # noqa: PTH123

    def spec_for(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        if package != self.package:  # asked for without a statement, as by `pickle`
            return ModuleSpec(name, self) if self.given and self._own_spec(package) else None
        found = PathFinder.find_spec(name, path) if "." in inner else self._own_spec(inner)
        if found is None:
            return None
        spec = ModuleSpec(name, None)  # for a folder without `__init__.py`
        if found.origin:
            loader = self if found.origin.endswith(".py") else None
            spec = spec_from_file_location(name, found.origin, loader=loader) or spec
        if found.submodule_search_locations is not None:
            spec.submodule_search_locations = list(found.submodule_search_locations)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        """From its source. Python would trust a .pyc after an edit of the same size and second."""
        if not (name := module.__name__).startswith(self.package):
            self._aliases.append(name)
            sys.modules[name] = import_module(f"{self.package}.{name}")
            return
        file = Path(module.__file__ or "")
        source = self.source if file == self.file else file.read_bytes()
        self._generators |= generators_in(source)
        own = {"__import__": self._import, "open": self._open}
        vars(module)["__builtins__"] = vars(builtins) | own
        self.executing.append(file)
        try:
            exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
        finally:
            self.executing.pop()


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        home = _homes.get(name.partition(".")[0], now.home)
        return home.spec_for(name, path) if home else None


def _note_open(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("open", "sqlite3.connect") and (home := now.home):
        now.home = None  # the digest opens the file too
        try:
            with suppress(OSError, TypeError, ValueError):  # no file's name, as `open` will say
                home.reads.note(arguments[0], *arguments[2:])
        finally:
            now.home = home


@cache
def _listen() -> None:
    sys.meta_path.insert(0, _Finder)
    sys.addaudithook(_note_open)
