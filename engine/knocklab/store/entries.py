"""The store's row for an answer, of any kind. Functions work inside the caller's transaction."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Self

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from knocklab.games import GAMES
from knocklab.model import limits
from knocklab.model.errors import InputError, quoted
from knocklab.model.experiment import Experiment, id_from
from knocklab.model.notes import Notes, merged
from knocklab.model.outline import Outline
from knocklab.model.request import Asked
from knocklab.store.sides import house_rules_of, rules_text
from knocklab.verdicts.names import Names

SHORTEST_PREFIX = 4
EXPERIMENT_KINDS = ("match", "sweep", "tournament")
REPORT = "report"  # the one kind that has no request and no game


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str
    kind: str
    game: str
    description: str
    specification: str  # JSON: an experiment, or the request of any other kind
    strategies: Sequence[str]  # names
    players: int | None
    rules: str
    seed: int
    family: str = ""
    scale: int = 1
    parts: Sequence[str] = ()  # the ids of the experiments that it rests on, or that a report shows
    body: str = "{}"
    done: bool = False
    own: bool = True  # False: it is stored only as a part of other answers
    unchecked: bool = False  # its numbers came in a bundle, and have not been played here
    notes: Notes = field(default_factory=Notes.of)
    run_notes: Notes = field(default_factory=Notes.of)  # those that came with its last run
    created: datetime | None = None  # None while it is not stored
    number: int = 0  # ties an experiment's rows together, inside this store only

    @classmethod
    def of_experiment(cls, experiment: Experiment) -> Self:
        varied = {axis.parameter for axis in experiment.axes if axis.varies in ("rule", "players")}
        rules = {name: value for name, value in experiment.rules.items() if name not in varied}
        return cls(
            id=experiment.id,
            kind=experiment.kind,
            game=experiment.game,
            description=experiment.description,
            specification=experiment.model_dump_json(exclude_none=True),
            strategies=sorted({side.strategy for side in experiment.sides}),
            players=None if "players" in varied else max(experiment.rotations, 2),
            rules=rules_text(house_rules_of(experiment), rules),
            seed=experiment.seed,
            family=experiment.family,
            scale=experiment.scale,
        )

    @classmethod
    def of_request(cls, id: str, request: Asked, subject: str, labels: Iterable[str]) -> Self:
        """Its description names what is unusual about it, to tell twins apart."""
        keys, game = request.model_dump(), request.game.strip().lower()
        declared = GAMES[game].house_rules if game in GAMES else ()
        players, rules = keys["players"] or 2, rules_text(declared, request.rules)
        unusual = [f"{players} players" * (players > 2), rules]
        unusual += [f"{key} {keys[key]}" for key in ("ladder", "seed") if keys.get(key, 1) != 1]
        table = ", ".join(filter(None, unusual))
        return cls(
            id=id,
            kind=request.kind,
            game=game,
            description=f"{subject} ({table})" if table else subject,
            specification=request.model_dump_json(),
            strategies=sorted({re.split(r"[\[:@]", label)[0] for label in labels}),
            players=players,
            rules=rules,
            seed=keys["seed"],
        )

    @property
    def is_experiment(self) -> bool:
        return self.kind in EXPERIMENT_KINDS

    @cached_property
    def experiment(self) -> Experiment:
        return Experiment.model_validate_json(self.specification)

    def name_by(self, names: Names) -> str:
        return self.notes.title or names.in_text(self.description, self.strategies)


def gathering_id(kind: str, parts: Sequence[str], body: str = "{}") -> str:
    """Of an answer that has no figures beyond those of its parts."""
    return id_from(json.dumps([kind, list(parts), json.loads(body)]))


def where(connection: Connection, condition: str, *values: object) -> list[Entry]:
    cursor = connection.execute(
        f"SELECT * EXCLUDE (rounds_under) FROM stored_answers WHERE {condition}", values
    )
    names, found = [column[0] for column in cursor.description], []
    for row in cursor.fetchall():
        keys = dict(zip(names, row, strict=True))
        notes = Notes(**{name: keys.pop(name) for name in Notes.model_fields})
        run_notes = Notes.model_validate_json(keys.pop("run_notes") or "{}")
        found.append(Entry(**keys, notes=notes, run_notes=run_notes))
    return found


def latest_outline(connection: Connection, game: str) -> Outline | None:
    """Of a user's game. An experiment has it in its specification, a played game in its body."""
    row = connection.execute(
        """SELECT coalesce(specification -> 'outline', body -> 'outline') AS outline
           FROM stored_answers WHERE game = ? AND json_type(outline) = 'OBJECT'
           ORDER BY number DESC LIMIT 1""",
        [game],
    ).fetchone()
    return Outline.model_validate_json(row[0]) if row else None


def find(connection: Connection, id: str) -> Entry | None:
    """By its id, or by the first characters of it."""
    if len(id := id.strip().lower()) < SHORTEST_PREFIX:
        return None
    if len(found := where(connection, "starts_with(id, ?) LIMIT 2", id)) > 1:
        raise InputError(f"Several answers start with {quoted(id)}. Give more of the id.")
    return found[0] if found else None


def get(connection: Connection, id: str) -> Entry:
    if (entry := find(connection, id)) is None:
        raise missing(id)
    return entry


def missing(id: str) -> InputError:
    return InputError(f"This store has no answer {quoted(id)}. `knocklab list` shows them.")


def ids(connection: Connection) -> frozenset[str]:
    return frozenset(connection.execute("SELECT id FROM stored_answers").fetchnumpy()["id"])


def among(connection: Connection, ids: Sequence[str]) -> list[Entry]:
    """Those that are stored, in this order."""
    return where(connection, "list_contains($1, id) ORDER BY list_position($1, id)", list(ids))


def resting_on(connection: Connection, id: str) -> list[Entry]:
    return where(connection, "list_contains(parts, ?)", id)


def listing(connection: Connection) -> pd.DataFrame:
    """Newest first, with the parts. Only an experiment of one matchup has a mean."""
    return connection.execute(
        """WITH played AS (
               SELECT id, count(*) AS matchups, sum(rounds) AS rounds,
                      if(count(*) = 1, min(mean), NULL) AS mean,
                      if(count(*) = 1, min(low), NULL) AS low,
                      if(count(*) = 1, min(high), NULL) AS high
               FROM stored_matchups JOIN stored_answers ON experiment = number GROUP BY id
           ), gathered AS (
               SELECT whole AS id, sum(matchups) AS matchups, sum(rounds) AS rounds
               FROM (SELECT DISTINCT id AS whole, unnest(parts) AS part FROM stored_answers)
               JOIN played ON part = played.id GROUP BY whole
           )
           SELECT id, done, game, kind, description, title, notes, tags, strategies,
                  timezone('UTC', created)::TIMESTAMP AS created,
                  coalesce(matchups, 0)::BIGINT AS matchups, coalesce(rounds, 0)::BIGINT AS rounds,
                  mean, low, high, players, rules, parts,
                  own, family, id IN (SELECT id FROM answers) AS listed
           FROM stored_answers
           LEFT JOIN (FROM played UNION ALL BY NAME FROM gathered) USING (id)
           ORDER BY number DESC"""
    ).df()


def add(connection: Connection, entry: Entry) -> Entry:
    """Returns it as it is stored."""
    [(number,)] = connection.execute("SELECT max(number) FROM stored_answers").fetchall()
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    entry = replace(entry, number=(number or 0) + 1, created=entry.created or now)
    connection.execute("INSERT INTO stored_answers (number) VALUES (?)", [entry.number])
    update(connection, entry, **{each.name: getattr(entry, each.name) for each in fields(entry)})
    return entry


def update(connection: Connection, entry: Entry, /, **columns: Any) -> None:
    if len(columns.get("body", "")) > limits.MAX_DOCUMENT_BYTES:
        raise InputError(
            f"This {entry.kind} is larger than the limit of {limits.MAX_DOCUMENT_BYTES:,} bytes."
        )
    if "notes" in columns:
        columns |= columns["notes"].model_dump()
    if "run_notes" in columns:
        columns["run_notes"] = columns["run_notes"].model_dump_json()
    changes = ", ".join(f"{name} = ?" for name in columns)
    values = [list(each) if isinstance(each, tuple) else each for each in columns.values()]
    connection.execute(
        f"UPDATE stored_answers SET {changes} WHERE number = ?", [*values, entry.number]
    )


def claim(connection: Connection, entry: Entry, own: bool, given: Notes | None) -> None:
    """It was asked for. A run's notes replace the last run's, and never what was written since."""
    now = (given or Notes.of()).over(entry.run_notes)
    notes = merged(entry.run_notes, now, entry.notes)
    update(connection, entry, own=own or entry.own, notes=notes, run_notes=now)
