"""Numba's cache, in a bot folder that is compiled in one place and run read-only in another."""

from contextlib import suppress
from pathlib import Path

from numba.core.caching import UserProvidedCacheLocator


class MovableCache(UserProvidedCacheLocator):  # type: ignore[misc]
    def ensure_cache_path(self) -> None:
        """Numba would not even read a cache that it cannot write to."""
        with suppress(OSError):
            super().ensure_cache_path()

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        """Numba's own depends on where the folder lies."""
        return Path(py_file).parent.name
