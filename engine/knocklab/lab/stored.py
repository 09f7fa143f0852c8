"""The answers in one store, of every kind: finding, noting, taking in and deleting them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from threading import Lock

import pandas as pd
from cachetools import LRUCache
from filelock import Timeout

from knocklab.games import GAMES
from knocklab.lab.agreeing import disagree, found_otherwise, other_numbers
from knocklab.model.errors import InputError
from knocklab.model.experiment import ID_LENGTH, Experiment
from knocklab.model.game import Game
from knocklab.model.measures import BLOCK_PAYOFF
from knocklab.model.notes import Notes, merged
from knocklab.play.estimates import BRIEF_MEASURES
from knocklab.play.result import Result, Status
from knocklab.store import documents, entries, reading, standings, writing
from knocklab.store.database import Connection, Database
from knocklab.store.entries import Entry
from knocklab.store.knocks import SolvedKnock, solved_knocks
from knocklab.verdicts.names import Names
from knocklab.verdicts.words import listed

FINISHED_RESULTS = 64  # remembered, for a page that shows many
Continues = Callable[[Entry, Entry], bool]  # see `Question.continues`


class StoredAnswers:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._finished: LRUCache[Hashable, Result] = LRUCache(FINISHED_RESULTS)
        self._remembering = Lock()

    def ids(self) -> frozenset[str]:
        return self.database.remembered("ids", entries.ids)

    def find(self, id: str) -> Entry | None:
        # Sliders ask for one id after another that is not there.
        if self.database.at_rest and len(id) == ID_LENGTH and id.lower() not in self.ids():
            return None
        return self.database.remembered(("entry", id), partial(entries.find, id=id))

    def entry(self, id: str) -> Entry:
        if (entry := self.find(id)) is None:
            raise entries.missing(id)
        return entry

    def several(self, ids: Sequence[str]) -> list[Entry]:
        with self.database.transaction() as connection:
            return entries.among(connection, ids)

    def resting_on(self, id: str) -> list[Entry]:
        return self.database.remembered(("resting", id), partial(entries.resting_on, id=id))

    def latest(self, most: int, kinds: Sequence[str], game: str | None = None) -> dict[str, str]:
        """Names by id, for a list to pick from."""
        wanted = "own AND list_contains(?, kind) AND game = coalesce(?, game)"

        def read(connection: Connection) -> list[Entry]:
            last = f"{wanted} ORDER BY number DESC LIMIT {most:d}"
            return entries.where(connection, last, list(kinds), game)

        found = self.database.remembered(("latest", most, tuple(kinds), game), read)
        return {each.id: f"{self.name_of(each)} · {each.id[:6]}" for each in found}

    def of_kind(self, kind: str) -> list[Entry]:
        """The latest first."""

        def read(connection: Connection) -> list[Entry]:
            return entries.where(connection, "kind = ? ORDER BY created DESC, number DESC", kind)

        return self.database.remembered(("kind", kind), read) if self.database.exists else []

    def titled(self, title: str) -> list[Entry]:
        """In any letter case."""
        with self.database.transaction() as connection:
            return entries.where(connection, "title <> '' AND lower(title) = lower(?)", title)

    def solved_knocks(self, game: str) -> list[SolvedKnock]:
        """The latest first."""
        if (played := self.game(game)) is None:
            return []
        return self.database.remembered(("knocks", played), partial(solved_knocks, played=played))

    def game(self, name: str) -> Game | None:
        """For showing: as it is loaded, or else as it was stored. None if played elsewhere."""
        if name in GAMES:
            return GAMES[name]
        read = partial(entries.latest_outline, game=name)
        outline = self.database.remembered(("outline", name), read)
        return outline.game if outline else None

    def names(self, game: str) -> Names:
        """A solved knock is named after the solving that this store has of it."""

        def tables() -> dict[str, str]:
            return {each.key: each.name for each in reversed(self.solved_knocks(game))}

        return Names(self.game(game), cache(tables))

    def name_of(self, entry: Entry) -> str:
        return entry.name_by(self.names(entry.game))

    def names_of(self, listing: pd.DataFrame) -> list[str]:
        """The same for rows of the `listing`."""
        names = {game: self.names(game) for game in listing["game"].unique()}
        rows = listing[["title", "game", "description", "strategies"]].to_numpy()
        return [title or names[game].in_text(text, list(own)) for title, game, text, own in rows]

    def listing(self, *, whole: bool = False) -> pd.DataFrame:
        """A row an answer, newest first. `whole` adds the parts, and what folding them needs."""
        with self.database.transaction() as connection:
            table = entries.listing(connection)
            status = list(map(self.status, table["id"].tolist(), table.pop("done").tolist()))
        table.insert(1, "status", pd.Series(status, dtype="str"))
        listed = table.pop("listed")
        return (
            table if whole else table[listed].reset_index(drop=True).drop(columns=["own", "family"])
        )

    def status(self, id: str, done: bool) -> Status:
        """Whoever works on an answer holds its lock, so a free one means that work broke off."""
        if done:
            return "done"
        if not self.database.in_writable_folder:
            return "interrupted"
        try:
            with self.database.lock(id).acquire(blocking=False):
                return "interrupted"
        except Timeout:
            return "running"

    def _result(
        self, connection: Connection, entry: Entry, brief: bool, matchup: int | None = None
    ) -> Result:
        measures = (*BRIEF_MEASURES, BLOCK_PAYOFF.name) if brief else None
        tallies = reading.tallies(connection, entry.number, matchup, measures)
        status = self.status(entry.id, entry.done)
        return Result(
            entry.experiment,
            status,
            tallies,
            entry.notes,
            entry.created,
            unchecked=entry.unchecked,
            body=entry.body,
            lacking=reading.lacking(connection, entry.number, matchup),
        )

    def result(self, id: str, *, brief: bool = False, matchup: int | None = None) -> Result:
        """An experiment's. With `brief`, only the measures that headlines and rankings need."""

        def read(connection: Connection) -> Result:
            return self._result(connection, self._experiment(connection, id), brief, matchup)

        if (result := self.database.remembered((id, brief, matchup), read)).status == "done":
            return result
        with self.database.transaction() as connection:  # a kill changes the status and no file
            return read(connection)

    def _experiment(self, connection: Connection, id: str) -> Entry:
        if not (entry := entries.get(connection, id)).is_experiment:
            raise InputError(
                f"{entry.id} is of the kind {entry.kind}, but a single experiment is needed here. "
                f"Give the id of one of its parts: {', '.join(entry.parts) or 'none yet'}."
            )
        return entry

    def results(self, ids: Sequence[str]) -> dict[str, Result]:
        """The numbers of those experiments that are stored. One of many matchups is brief."""

        def one(connection: Connection, entry: Entry) -> Result:
            key = entry.id, entry.created, entry.body
            with self._remembering:
                result = self._finished.get(key) if entry.done and not entry.unchecked else None
            result = result or self._result(connection, entry, entry.kind != "match")
            if entry.done and not entry.unchecked:
                with self._remembering:
                    self._finished[key] = result
            return result

        def read(connection: Connection) -> dict[str, Result]:
            found = entries.among(connection, ids)
            return {each.id: one(connection, each) for each in found if each.is_experiment}

        return self.database.remembered(("results", tuple(ids)), read)

    def stored_rounds(
        self, id: str, matchup: int | None
    ) -> tuple[pd.DataFrame, Experiment, dict[int, range]]:
        """With the deals that lack their details, and so their rounds."""

        def read(connection: Connection) -> tuple[pd.DataFrame, Experiment, dict[int, range]]:
            entry = self._experiment(connection, id)
            lacking = reading.lacking(connection, entry.number, matchup)
            return reading.rounds(connection, entry.number, matchup), entry.experiment, lacking

        if matchup is None:  # too large to remember
            with self.database.transaction() as connection:
                return read(connection)
        rounds, experiment, lacking = self.database.remembered(("rounds", id, matchup), read)
        return rounds.copy(), experiment, lacking

    def _as_stored(self, connection: Connection, id: str) -> Result:
        result = self._result(connection, entry := self._experiment(connection, id), brief=False)
        return replace(result, kept=reading.rounds(connection, entry.number))

    def as_stored(self, result: Result) -> Result:
        """With all the measures and single rounds that need no play."""
        if result.kept is not None:
            return result
        with self.database.transaction() as connection:
            return self._as_stored(connection, result.id)

    def annotate(self, id: str, notes: Notes, *, since: Notes | None = None) -> Notes:
        """Returns them as stored. `since`: as the editor saw them, so that later edits stay too."""
        self.entry(id)  # a wrong id must not make a store
        with self.database.transaction(write=True) as connection:
            entry = entries.get(connection, id)
            seen = since or entry.notes
            notes = merged(seen, notes.over(seen), entry.notes)
            entries.update(connection, entry, notes=notes)
        return notes

    def set_body(self, id: str, body: str) -> None:
        with self.database.transaction(write=True) as connection:
            entries.update(connection, entry := entries.get(connection, id), body=body)
            standings.derive(connection, replace(entry, body=body))

    def adopt(self, *results: Result, whole: Entry | None = None) -> bool:
        """Store what was played in memory. With `whole`, the results are its parts."""
        return self.adopt_all([(whole, results, lambda later, earlier: False)])

    def adopt_all(
        self, answers: Iterable[tuple[Entry | None, Sequence[Result], Continues]]
    ) -> bool:
        """All of them, or nothing. Returns whether the store gained numbers or notes."""
        gained = []
        with self.database.transaction(write=True) as connection:
            for whole, results, continues in answers:
                gained += [self._take_result(connection, each, whole is None) for each in results]
                if whole is not None:
                    gained.append(self._take_whole(connection, whole, continues))
        return any(gained)

    def _take_whole(self, connection: Connection, whole: Entry, continues: Continues) -> bool:
        stored, has_more = entries.find(connection, whole.id), whole.done
        if stored and stored.kind != whole.kind:
            raise other_numbers(whole.id)
        if stored and continues(whole, stored):
            stored, has_more = replace(stored, done=False), True
        elif stored and continues(stored, whole):
            has_more = False
        elif stored and whole.unchecked and found_otherwise(stored, whole):
            raise other_numbers(whole.id)
        return self._take(connection, stored, whole, has_more) is not False

    def _take_result(self, connection: Connection, result: Result, own: bool) -> bool:
        entry = replace(
            Entry.of_experiment(result.experiment),
            done=result.status == "done",
            own=own,
            notes=result.notes,
            created=result.created,
            unchecked=result.unchecked,
            body=result.body,
        )
        if stored := entries.find(connection, result.id):
            if result.kept is None:  # it is the stored one
                entries.claim(connection, stored, own, None)
                return False
            ours = self._as_stored(connection, result.id)
            if result.unchecked and disagree(ours, result):
                raise other_numbers(result.id)
        elif result.kept is None:
            raise reading.deleted_meanwhile(result.id)
        has_more = not stored or entry.done or sum(result.deals) > sum(ours.deals)
        if isinstance(added := self._take(connection, stored, entry, has_more), Entry):
            spans = {matchup: range(count) for matchup, count in enumerate(result.deals)}
            writing.extend(connection, added, spans, result.tallies, result.kept, result.lacking)
            standings.derive(connection, added)
        return added is not False

    def _take(
        self, connection: Connection, stored: Entry | None, new: Entry, has_more: bool
    ) -> Entry | bool:
        """Returns the new row, or whether the stored one, which stays, gained notes."""
        if stored is not None:
            new = replace(new, notes=stored.notes.joined(new.notes), own=stored.own or new.own)
            overrules = stored.unchecked and not new.unchecked
            status = self.status(stored.id, stored.done)
            if status == "running" or not (overrules or (has_more and status != "done")):
                entries.update(connection, stored, notes=new.notes, own=new.own)
                return new.notes != stored.notes
            writing.delete(connection, stored.number)
        return writing.add_answer(connection, new)

    def delete(self, id: str) -> str:
        """With those of its parts that are here for it alone. Returns the full id."""
        id = self.entry(id).id  # a wrong id must not make a store
        with self.database.transaction(write=True) as connection:
            entry = entries.get(connection, id)
            if not (resting := entries.resting_on(connection, id)):
                self._remove_whole(connection, entry)
                return id
        names = listed([f"{each.id} ({self.name_of(each)})" for each in resting])  # they read too
        raise InputError(
            f"{id} was not deleted, because it is a part of {names}. Delete that first."
        )

    def _remove_whole(self, connection: Connection, entry: Entry) -> None:
        if not self._remove(connection, entry):
            raise InputError(
                f"{entry.id} is running, so it was not deleted. Cancel it first, in the page or "
                "terminal that started it, or wait until it ends."
            )
        documents.delete_under(connection, entry.id)
        for part in entries.among(connection, entry.parts):
            is_wanted = part.own or part.notes != Notes()
            if not (is_wanted or entries.resting_on(connection, part.id)):
                self._remove(connection, part)

    def _remove(self, connection: Connection, entry: Entry) -> bool:
        """False if it is running."""
        # Held until its file is gone: a run that took it first would seem to be dead.
        with suppress(Timeout), self.database.lock(entry.id).acquire(timeout=0.2):
            writing.delete(connection, entry.number)
            self.database.discard_lock(entry.id)
            return True
        return False

    def sql_views(self) -> dict[str, list[str]]:
        return self.database.remembered("views", reading.sql_views)
