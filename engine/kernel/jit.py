"""Numba settings, and a compile cache that no edit can leave stale."""

import hashlib
import shutil
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

ENGINE = Path(__file__).parent.parent
COMPILED_PACKAGES = ("kernel", "model", "games")
UNUSED_CACHE_SECONDS = 30 * 24 * 3600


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
        pass  # _compile goes without a cache
    return folder


def _compile(function: Function, **options: bool) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    folder = cache_folder()
    if folder.is_dir():
        # Numba reads the setting here only, so the user's own Numba code keeps its folder.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use. The code is cached on disk and runs without the GIL."""
    return _compile(function)


def inline(function: Function) -> Function:
    """A kernel that melts into its callers: for the short steps of a hot loop."""
    return _compile(function, forceinline=True)
