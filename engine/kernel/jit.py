"""Numba settings, and a compile cache that no edit can leave stale."""

import hashlib
import shutil
import threading
import time
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

ENGINE = Path(__file__).parent.parent
COMPILED_PACKAGES = ("kernel", "model", "games")
UNUSED_CACHE_SECONDS = 30 * 24 * 3600

_setting = threading.Lock()


@cache
def cache_folder() -> Path:
    """A folder named by all compiled sources: Numba alone misses an edit in a callee's file."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for package in COMPILED_PACKAGES:
        for source in sorted((ENGINE / package).rglob("*.py")):
            digest.update(source.read_bytes())
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("knocklab")) / "kernels"
    folder = root / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.touch()
        for other in root.iterdir():
            if time.time() - other.stat().st_mtime > UNUSED_CACHE_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    except OSError:
        pass  # kernels go without a cache
    return folder


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    # Numba would compile the function again for each constant that a caller passes.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda types, keywords: resolve(
        tuple(map(numba.types.unliteral, types)), keywords
    )
    return compiled


def kernel(function: Function) -> Function:
    """Compile on first use. The code is cached on disk and runs without the GIL."""
    compiled = _dispatcher(function)
    folder = cache_folder()
    if folder.is_dir():
        # Numba reads the setting here only, so the user's own Numba code keeps its folder.
        with _setting:
            theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                compiled.enable_caching()
            finally:
                numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)


class _Inline:
    """An entry for Python doubles the time to compile, so it is built only if Python calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._callee = _dispatcher(function, forceinline=True, no_cpython_wrapper=True)
        self._numba_type_ = numba.typeof(self._callee)  # what compiled callers see

    @cached_property
    def _entry(self) -> Callable[..., Any]:
        return kernel(self._function)

    def __call__(self, *arguments: Any) -> Any:
        return self._entry(*arguments)


def inline(function: Function) -> Function:
    """A kernel that melts into its callers: for the short steps of a hot loop."""
    return cast(Function, _Inline(function))
