"""Numba's settings, and its side of the compile cache. `jit.py` loads this on first use."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numba
from numba.core import caching
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from knocklab.kernel.cache import cache_folder, modules_of
from knocklab.kernel.jit import COMPILERS

# Code for a record also serves one that only adds fields, as strategies' parameters often do.
warnings.filterwarnings("ignore", r"Record\(.* subtype", numba.NumbaExperimentalFeatureWarning)

as_intrinsic = numba.extending.intrinsic


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Unlike Numba's own, it reads a folder that it cannot write to, or that has been moved."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._function, self._py_file = function, file

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(cache_folder(*modules_of(self._function)) / self._function.__module__)

    def get_source_stamp(self) -> str:
        return ""  # the folder's name is the stamp

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A file that is damaged or cannot be written only costs the time to compile."""

    class _impl_class(caching.CompileResultCacheImpl):  # type: ignore[misc]  # noqa: N801
        _locator_classes = [_Locator]

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def _dispatcher(function: Callable[..., Any], **options: Any) -> Any:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    for package, module in COMPILERS.items():
        if package in function.__module__ + function.__qualname__:  # see `kernel_for`
            options |= import_module(module).options(function)
    compiled = numba.njit(**options)(function)
    # Numba would compile the function again for each constant that a caller passes.
    resolve = compiled.get_call_template
    compiled.get_call_template = lambda types, keywords: resolve(
        tuple(map(numba.types.unliteral, types)), keywords
    )
    return compiled


def as_kernel(function: Callable[..., Any]) -> Any:
    compiled = _dispatcher(function)
    if Path(function.__code__.co_filename).is_file():
        compiled._cache = _Cache(function)
    return compiled


def as_inline(function: Callable[..., Any]) -> Any:
    return _dispatcher(function, forceinline=True, no_cpython_wrapper=True)


def hold_back(until: Callable[[], object]) -> None:
    """Other threads neither compile nor look into the cache before `until` returns."""
    with global_compiler_lock:
        cpu_target.target_context.refresh()  # half a second that the first kernel would need
        until()


def type_of(built: Any) -> Any:
    if isinstance(built, numba.core.dispatcher.Dispatcher):
        return numba.typeof(built)
    cpu_target.typing_context.refresh()  # it has not heard of an intrinsic that is made this late
    return cpu_target.typing_context.resolve_value_type(built)
