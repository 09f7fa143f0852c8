"""A store's own inputs, like formulas and named rules: JSON objects under a kind and a key."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, TypeAlias

from duckdb import DuckDBPyConnection as Connection

from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.store.database import Database

Document: TypeAlias = dict[str, Any]

_REMOVE = "DELETE FROM stored_documents WHERE kind = ? AND key = ?"


def delete_under(connection: Connection, id: str) -> None:
    """Those that belong to an answer, whose keys start with its id."""
    connection.execute("DELETE FROM stored_documents WHERE starts_with(key, ?)", [f"{id}/"])


class Documents:
    """Reads are remembered until the file changes, so a page may ask at every redraw."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, kind: str, key: str, body: Mapping[str, Any]) -> None:
        """Replaces what the key held."""
        if len(text := json.dumps(dict(body))) > limits.MAX_DOCUMENT_BYTES:
            raise InputError(
                f"The {kind} would exceed the limit of {limits.MAX_DOCUMENT_BYTES:,} bytes."
            )
        with self._database.transaction(write=True) as connection:
            connection.execute(_REMOVE, [kind, key])
            connection.execute(
                "INSERT INTO stored_documents VALUES (?, ?, ?, ?)",
                [kind, key, text, datetime.now(UTC).replace(tzinfo=None)],
            )

    def list(self, kind: str) -> dict[str, Document]:
        """By key, the last saved first."""
        return {key: json.loads(text) for key, text in self._texts(kind).items()}

    def delete(self, kind: str, key: str) -> bool:
        """Returns whether it was there."""
        if key not in self._texts(kind):  # a wrong key must not make a store
            return False
        with self._database.transaction(write=True) as connection:
            connection.execute(_REMOVE, [kind, key])
        return True

    def _texts(self, kind: str) -> dict[str, str]:
        def read(connection: Connection) -> dict[str, str]:
            query = "SELECT key, body FROM stored_documents WHERE kind = ? ORDER BY saved DESC"
            return dict(connection.execute(query, [kind]).fetchall())

        return self._database.remembered(("documents", kind), read) if self._database.exists else {}
