"""Every decision of an experiment's kept rounds as a row, for people's own models."""

import io
from collections.abc import Iterator
from pathlib import PurePath

import numpy as np
import pandas as pd

from knocklab.exchange.spreadsheets import as_csv
from knocklab.games import find_game
from knocklab.kernel.records import MAX_SEATS, Array
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.limits import MAX_DECISION_ROWS
from knocklab.play.probes.fact_tables import facts_table
from knocklab.play.probes.noted_play import Watched, watch, witness
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.play.simulation import check_playable
from knocklab.questions.inquiry import steps_of

FORMS = (".csv", ".parquet")


def _page(game: Game, notes: Array, with_facts: bool) -> pd.DataFrame:
    columns = {name: notes[name] for name in ("row", "round", "side", "choices", "action", "last")}
    columns |= {name: notes[name] for name in ("offered", "decision")}
    columns |= {"step": notes["move"], "seat": notes["seen"]["seat"]}
    columns |= {f"payoff{seat}": notes["payoffs"][:, seat] for seat in range(MAX_SEATS)}
    facts = facts_table(game, notes["seen"], notes["action"]) if with_facts else {}
    return pd.DataFrame(columns | {f"fact {name}": column for name, column in facts.items()})


def _tidy(game: Game, watched: Watched, labels: list[str], notes: pd.DataFrame) -> pd.DataFrame:
    ends = np.flatnonzero(notes["last"])
    payoffs = notes[[f"payoff{seat}" for seat in range(MAX_SEATS)]].to_numpy()
    own_end = ends[np.searchsorted(ends, np.arange(len(notes)))]
    deal, rotation = np.divmod(notes["row"].to_numpy(), len(labels))
    names = np.array(game.decisions.names)
    actions = {each: game.notation.action_name(each) for each in notes["action"].unique().tolist()}
    table = {
        "deal": deal + watched.deals.start,
        "rotation": rotation,
        **{name: notes[name] for name in ("round", "step", "seat", "side")},
        "strategy": np.array(labels)[notes["side"]],
        "decision": names[notes["decision"]],
        "declined": pd.Series(names[notes["offered"]]).mask(notes["offered"] == notes["decision"]),
        "choices": notes["choices"],
        "action": notes["action"].map(actions),
        "payoff": payoffs[own_end, notes["seat"]],
    }
    for column in notes.filter(like="fact "):
        name = str(column).removeprefix("fact ")
        table[f"fact_{name}" if name in table else name] = notes[column]
    return pd.DataFrame(table)


def witnessed(
    match: Experiment, deals: int, threads: int, progress: Progress, *, with_facts: bool = True
) -> tuple[pd.DataFrame, Array]:
    """The decisions of a match's first deals, and the first side's payoff in each rotation."""
    game, labels, rows = find_game(match.game), match.matchups[0].labels, 0

    def pages(watched: Watched) -> Iterator[pd.DataFrame]:
        nonlocal rows
        for notes in watched.pages():
            rows += len(notes)
            _check_rows(rows)
            yield _page(game, notes, with_facts)

    def piece(watched: Watched) -> tuple[pd.DataFrame, Array]:
        notes = pd.concat(pages(watched), ignore_index=True)
        return _tidy(game, watched, labels, notes), watched.kept["payoff"]

    pieces = watch(match, witness(game), piece, threads, progress, deals=deals)
    tables, payoffs = zip(*pieces, strict=True)
    return pd.concat(tables, ignore_index=True), np.concatenate(payoffs)


def _check_rows(rows: int) -> None:
    if rows > MAX_DECISION_ROWS:
        raise InputError(
            f"That is more than the limit of {MAX_DECISION_ROWS:,} decisions. "
            "Ask for one matchup, or play it again with a lower keep."
        )


def decisions_of(
    lab: Lab, result: Result, matchup: int | None = None, progress: Progress | None = None
) -> pd.DataFrame:
    """The store holds only a round's payoff, so the rounds are played again and checked by it."""
    experiment = result.experiment
    check_playable(experiment)
    if matchup is not None:
        experiment.matchup(matchup)
    kept = lab.kept(result, matchup)
    if kept.empty:
        raise InputError("This result has no kept rounds. Play it again with a keep above 0.")
    _check_rows(len(kept))
    tables, rows = [], 0
    step = steps_of(progress or Progress(), kept["matchup"].nunique())
    for index in kept["matchup"].unique().tolist():
        stored = kept[kept["matchup"] == index].sort_values(["deal", "rotation"])
        deals = int(stored["deal"].max()) + 1
        table, payoffs = witnessed(experiment.cell(index), deals, lab.cores.here, step())
        if not np.array_equal(payoffs, stored["payoff"]):
            raise InputError(
                "These rounds no longer play as they were stored, so their decisions are lost. "
                "A file that a strategy reads has changed, or it has randomness of its own."
            )
        table.insert(0, "matchup", index)
        tables.append(table)
        _check_rows(rows := rows + len(table))
    return pd.concat(tables, ignore_index=True)


def form_of(file: PurePath) -> str:
    if (form := file.suffix.lower()) not in FORMS:
        raise InputError(f"The file's extension picks the form. Use {' or '.join(FORMS)}.")
    return form


def as_file(decisions: pd.DataFrame, form: str) -> bytes:
    """Facts are whole numbers, which only their gaps had made floats."""
    whole = decisions.astype(dict.fromkeys(decisions.select_dtypes(float), "Int64"))
    if form == ".csv":
        return as_csv(whole)
    whole.to_parquet(buffer := io.BytesIO(), index=False)
    return buffer.getvalue()
