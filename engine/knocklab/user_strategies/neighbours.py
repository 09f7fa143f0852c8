"""The user's own modules that a strategy imports, as opposed to installed ones."""

import ast
import hashlib
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import ModuleType
from typing import NoReturn

_as_imported: dict[Path, tuple[object, bytes]] = {}


@cache
def _installed() -> tuple[Path, ...]:
    folders = sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()
    return (*(Path(folder).resolve() for folder in folders), Path(__file__).resolve().parents[1])


@lru_cache(4096)
def is_local(file: str) -> bool:
    """A notebook's cell is too."""
    path = Path(file).resolve()
    is_installed = any(map(path.is_relative_to, _installed())) or "site-packages" in path.parts
    return not (is_installed or file.startswith("<frozen"))


class _SourceOnly(SourceFileLoader):
    def path_stats(self, path: str) -> NoReturn:
        raise OSError  # so no .pyc is read or written


class _Finder:
    """Python trusts a .pyc whose source has the same size and the same second. An edit would then
    get a new version and play as the old one, so what a strategy imports comes from its source."""

    is_loading = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if self.is_loading or _as_imported else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            file = spec.loader.path
            if Path(file) in _as_imported or (self.is_loading and is_local(file)):
                spec.loader = _SourceOnly(name, file)
                return spec
        return None


_finder = _Finder()
sys.meta_path.insert(sys.meta_path.index(PathFinder), _finder)


@contextmanager
def importing_from_source() -> Iterator[None]:
    """While a file loads. What it imports later, as it plays, is known by then."""
    before, _finder.is_loading = _finder.is_loading, True
    try:
        yield
    finally:
        _finder.is_loading = before


def digest_of(source: bytes) -> str:
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:12]


@lru_cache(256)
def parsed(source: bytes) -> ast.Module:
    """Empty for a cell that holds a notebook's own syntax."""
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _imports(source: bytes, package: str) -> list[str]:
    names = []
    for node in ast.walk(parsed(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                module = resolve_name("." * node.level + (node.module or ""), package)
                names += [f"{module}.{alias.name}" for alias in node.names]
    return names


def _source(name: str, path: Path) -> bytes:
    """As it was when its module was first seen: an edit counts once Python has loaded it."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if spec is None or _as_imported.get(path, (None,))[0] is not spec:
        _as_imported[path] = spec, path.read_bytes()
    return _as_imported[path][1]


def local_modules(names: list[str]) -> dict[str, tuple[Path, bytes]]:
    """Those of these modules that are the user's, with all such that they import in turn."""
    found: dict[str, tuple[Path, bytes]] = {}
    waiting = list(names)
    while waiting:
        parts = waiting.pop().split(".")
        with suppress(ImportError, ValueError, AttributeError, OSError):  # a name, not a module
            for name in (".".join(parts[: depth + 1]) for depth in range(len(parts))):
                spec = find_spec(name)
                if spec is None or (
                    spec.origin and not (spec.has_location and is_local(spec.origin))
                ):
                    break
                if spec.origin and name not in found:
                    found[name] = path, source = Path(spec.origin), _source(name, Path(spec.origin))
                    waiting += _imports(source, spec.parent or "") if path.suffix == ".py" else []
    return found


def imported_by(source: bytes) -> dict[str, tuple[Path, bytes]]:
    return local_modules(_imports(source, ""))


def digests(modules: dict[str, tuple[Path, bytes]]) -> dict[str, str]:
    return {name: digest_of(source) for name, (_, source) in modules.items()}
