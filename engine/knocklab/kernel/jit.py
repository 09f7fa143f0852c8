"""Marks functions for compiling. Numba loads only when one is called, so browsing needs none."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import update_wrapper
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# By how the package of some functions begins: the module whose `options` Numba takes for them.
COMPILERS: dict[str, str] = {}
# While it is set, it gets each call from Python, with the function and its arguments.
INTERPRETER = ContextVar[Callable[[Any, tuple[Any, ...]], Any] | None]("interpreter", default=None)


class Compiled:
    """Stands in for a function, for Python and for compiled callers."""

    __qualname__: str

    def __init__(self, function: Callable[..., Any], kind: str, plain: Any = None) -> None:
        update_wrapper(self, function)
        self.plain = plain or function  # as Python can run it
        self._function, self._kind = function, kind
        self._built: dict[str, Any] = {}

    def _as(self, kind: str) -> Any:
        if kind not in self._built:
            from knocklab.kernel import compiler

            self._built.setdefault(kind, getattr(compiler, f"as_{kind}")(self._function))
        return self._built[kind]

    @property
    def dispatcher(self) -> Any:
        """An entry for Python doubles the time to compile, so an inline one is built on demand."""
        return self._as("kernel")

    @property
    def _numba_type_(self) -> Any:
        from knocklab.kernel import compiler

        return compiler.type_of(self._as(self._kind))

    def __call__(self, *arguments: Any) -> Any:
        if interpreter := INTERPRETER.get():
            return interpreter(self, arguments)
        return (self.plain if self._kind == "intrinsic" else self._as("kernel"))(*arguments)

    def __reduce__(self) -> str:
        """By name, as a function is: the compile cache keys on what a kernel closes over."""
        return self.__qualname__


def kernel(function: Function) -> Function:
    """Compile on first use. The code is cached on disk and runs without the GIL."""
    return cast(Function, Compiled(function, "kernel"))


def inline(function: Function) -> Function:
    """A kernel that melts into its callers: for the short steps of a hot loop."""
    return cast(Function, Compiled(function, "inline"))


def kernel_for(owner: Any, function: Function) -> Function:
    """A kernel that is made once for each game, and named after its module `owner`.

    Machine code is linked by name, so two games that are loaded from the cache must not share one.
    """
    function.__qualname__ = f"{function.__name__}_{owner.__name__.replace('.', '_')}"
    return kernel(function)


def intrinsic(typed: Callable[..., Any], plain: Callable[..., Any] | None = None) -> Any:
    """A step in LLVM, as for `numba.extending.intrinsic`. Python can call only its `plain` twin."""
    return Compiled(typed, "intrinsic", plain)
