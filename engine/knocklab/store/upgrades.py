"""The steps of a migration that SQL cannot take: it knows neither defaults nor intervals."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes
from knocklab.model.request import FORMS, CurvesRequest
from knocklab.model.text import read_pairs
from knocklab.play.estimates import HEADLINE_MEASURES
from knocklab.store import entries, fields, figures, reading, sides, standings
from knocklab.store.entries import Entry


def _experiments(connection: Connection) -> dict[int, Experiment]:
    stored = connection.execute("SELECT number, specification FROM stored_experiments ORDER BY 1")
    return {number: Experiment.model_validate_json(text) for number, text in stored.fetchall()}


def _derive_sides(connection: Connection) -> None:
    if experiments := _experiments(connection):
        totals = reading.all_tallies(connection, HEADLINE_MEASURES)
        rows = sides.described(experiments).merge(sides.figures(experiments, totals))
        connection.register("arriving", rows)
        connection.execute("INSERT INTO stored_sides BY NAME FROM arriving")


def _curves(connection: Connection, head: str, body: dict[str, Any]) -> Entry:
    """The set had no id of its own, and its notes stood on one of its curves: the head."""
    link, ids = body["view"], body["curves"]
    keys = {key: link[key][-1] for key in CurvesRequest.model_fields if key in link}
    request = CurvesRequest.of(**keys, strategies=link["s"])
    parts = entries.among(connection, ids)
    request = request.but(rules=read_pairs(link.get("rule", [])))
    labels = list(dict.fromkeys(part.experiment.sides[0].label for part in parts))
    subject = f"Score per turn: {', '.join(labels)}"
    for part in (each for each in parts if each.id in (head, *body["parts"])):
        entries.update(connection, part, own=False)
    return replace(
        Entry.of_request(entries.gathering_id("curves", ids), request, subject, labels),
        parts=ids,
        done=sum(part.done for part in parts) == len(ids),
        notes=next((part.notes for part in parts if part.id == head), Notes()),
    )


def _inquiry(connection: Connection, kind: str, id: str, body: dict[str, Any]) -> Entry:
    keys, done, command = body["request"], body.pop("done", True), body.pop("command")
    for name in ("id", "created"):
        body.pop(name, None)
    if kind == "tuning":
        subject, rungs = body["question"], body["rungs"]
        labels = [*rungs[0]["opponents"], rungs[0]["trials"][0][0]]
        named = [*(id for rung in rungs for id in rung["experiments"]), body["tournament"]]
    elif kind == "solving":
        keys["equilibrium"] = keys["against"] is None
        labels, named = [body["base"], body["opponent"]], [body["experiment"]]
        title = (
            "Equilibrium knock for {}" if keys["equilibrium"] else "Best knock for {} against {}"
        )
        subject = title.format(*labels)
        replies = entries.where(
            connection, "list_contains(tags, 'solved') AND strategies = ['solved']"
        )
        named += [it.id for it in replies if command[:2000] == it.run_notes.notes]
    else:
        labels, named = [body["first"], body["second"]], [body["experiment"]]
        subject = "The edge of {} over {}".format(*labels)
    parts = entries.among(connection, list(filter(None, named)))
    for part in parts:
        if part.notes == part.run_notes and set(part.notes.tags) & {"tuned", "solved"}:
            entries.update(connection, part, own=False)
    entry = Entry.of_request(id, FORMS[kind].model.of(**keys), subject, labels)
    return replace(entry, parts=[part.id for part in parts], body=json.dumps(body), done=done)


def _gather_answers(connection: Connection) -> None:
    rows = [(n, Entry.of_experiment(each)) for n, each in _experiments(connection).items()]
    tables = pd.DataFrame([(n, it.players, it.rules) for n, it in rows], columns=["n", "p", "r"])
    connection.register("arriving", tables)
    connection.execute(
        "UPDATE stored_answers SET players = p, rules = r FROM arriving WHERE number = n"
    )
    moved = "FROM stored_documents WHERE kind IN ('curve set', 'tuning', 'solving', 'explanation')"
    for kind, key, text, saved in connection.execute(f"{moved} ORDER BY saved").fetchall():
        body = json.loads(text)
        is_curves = kind == "curve set"
        entry = (
            _curves(connection, key, body) if is_curves else _inquiry(connection, kind, key, body)
        )
        if entries.find(connection, entry.id) is None:
            entries.add(connection, replace(entry, created=saved.replace(microsecond=0)))
    connection.execute(f"DELETE {moved}")
    # Named rules must not pass for the game's own.
    connection.execute(
        """UPDATE stored_documents SET key = key || ' (changed)',
               body = regexp_replace(body, '("name": "[^"]*)', '\\1 (changed)')
           WHERE kind = 'house rules' AND suffix(key, '/standard rules')"""
    )


def _derive_standings(connection: Connection) -> None:
    for entry in entries.where(connection, "kind = 'tournament'"):
        standings.derive(connection, entry)


def _derive_results(connection: Connection) -> None:
    if experiments := _experiments(connection):
        connection.register("arriving", fields.described(experiments))
        connection.execute("INSERT INTO stored_fields BY NAME FROM arriving")
        figures.derive(connection, experiments)


# By the format that they complete.
STEPS = {2: _derive_sides, 3: _gather_answers, 4: _derive_standings, 6: _derive_results}
