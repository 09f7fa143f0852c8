"""Every decision of some of a match's deals, as a row."""

import numpy as np
import pandas as pd

from knocklab.games import find_game
from knocklab.kernel.records import MAX_SEATS, Array
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.play.probes.action_masks import action_masks
from knocklab.play.probes.fact_tables import facts_table
from knocklab.play.probes.noted_play import Watched, watch, witness
from knocklab.play.progress import Progress

VIEW = "its view"  # a column of the VIEW records' bytes, which are far smaller than observations


def _page(game: Game, notes: Array, with_views: bool) -> pd.DataFrame:
    columns = {name: notes[name] for name in ("row", "round", "side", "choices", "action", "last")}
    columns |= {name: notes[name] for name in ("offered", "decision")}
    columns |= {"step": notes["move"], "seat": notes["seen"]["seat"]}
    columns |= {f"payoff{seat}": notes["payoffs"][:, seat] for seat in range(MAX_SEATS)}
    if with_views:
        columns[VIEW] = np.array([seen.tobytes() for seen in notes["seen"]], object)
    facts = facts_table(game, notes["seen"], notes["action"])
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
    return pd.DataFrame(table | ({VIEW: notes[VIEW]} if VIEW in notes else {}))


def witnessed(
    match: Experiment, deals: range, with_views: bool, threads: int, progress: Progress
) -> tuple[pd.DataFrame, Array]:
    """The decisions of these deals, and the first side's payoff in each rotation."""
    game, labels = find_game(match.game), match.matchups[0].labels

    def piece(watched: Watched) -> tuple[pd.DataFrame, Array]:
        pages = (_page(game, page, with_views) for page in watched.pages())
        notes = pd.concat(pages, ignore_index=True)
        return _tidy(game, watched, labels, notes), watched.kept["payoff"]

    pieces = watch(match, witness(game), piece, threads, progress, deals=deals)
    tables, payoffs = zip(*pieces, strict=True)
    return pd.concat(tables, ignore_index=True), np.concatenate(payoffs)


def with_observations(game: Game, table: pd.DataFrame) -> pd.DataFrame:
    """In place of its views: what an environment shows before each move, and the legal actions."""
    views = np.frombuffer(bytearray().join(table[VIEW]), game.rules.VIEW)
    for row in np.flatnonzero(table["declined"].notna()):
        game.decisions.offer_again(views[row])
    names = np.array(game.layout.actions, object)
    masks = action_masks(game, views, np.ones(len(views), bool))
    legal = [",".join(names[mask == 1]) for mask in masks]
    observations = list(game.observation.of(views))
    table = table.drop(columns=VIEW)
    table = table.rename(columns={name: f"fact_{name}" for name in ("legal", "observation")})
    return table.assign(legal=legal, observation=observations)
