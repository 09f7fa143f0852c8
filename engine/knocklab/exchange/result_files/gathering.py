"""Which rows are of one game: a row for each person, or each game once for each side."""

import numpy as np
import pandas as pd

from knocklab.analysis.scored_games import Games, Values
from knocklab.exchange.result_files.layout import Layout
from knocklab.exchange.result_files.tables import LAYOUT, Table
from knocklab.model.errors import InputError, UnclearError
from knocklab.model.limits import MAX_IMPORTED_GAMES, MAX_IMPORTED_SEATS

SURELY_MIRRORED = 20  # rows. Fewer may mirror each other by chance


def _keys(table: Table, columns: list[int], *more: Values) -> "pd.Series[int]":
    """Kept rows that agree in all these get the same one. An empty cell repeats the one above."""
    keys = list(more)
    for column in map(table.columns.__getitem__, columns):
        codes = np.where(column.texts == "", np.nan, pd.factorize(column.texts)[0])
        keys.append(pd.Series(column.by_row(codes)).ffill().to_numpy())
    return pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(keys)))[table.kept], index=False)


def by_game(games: Games, layout: Layout) -> tuple[Games, list[int]]:
    """From a row for each person. With the columns that tell the games and the sides apart."""
    table, teams, [[person, *_]] = layout.table, layout.of("team")[:1], games.people
    for columns in filter(None, [layout.of("game"), layout.of("game", "date")]):
        if _keys(table, columns, person).is_unique:
            break
    else:
        raise UnclearError(f"No column says which rows are of one game. {LAYOUT}", "columns")
    game, side = _keys(table, columns), _keys(table, columns + teams, *[person] * (not teams))
    if _keys(table, columns + teams, *games.scores).nunique() > side.nunique():
        raise UnclearError(f"Partners by {layout.said(teams)} have different scores.", "columns")
    sizes = game.value_counts()
    if sizes.max() > MAX_IMPORTED_SEATS or sizes.max() * len(sizes) > 2 * MAX_IMPORTED_GAMES:
        raise InputError(
            f"One game by {layout.said(columns)} has {sizes.max():,} people: too many."
        )
    is_alone = side.groupby(game).transform("nunique") < 2
    table.leave_out(np.isin(np.arange(len(person)), game.index[is_alone]), "no opponent")
    return games.gathered(game[~is_alone], side[~is_alone]), columns + teams


def leave_out_mirrors(layout: Layout, games: Games, leads: Values) -> None:
    """A log of `team,opponent` may have each game twice. `leads` are the first side's."""
    table, listed, is_log = layout.table, layout.choices.listed, "opp" in layout.sides
    ids = [at for at in layout.of("game") if "id" in layout.words[at]]
    columns = ids or layout.of("date") or layout.of("game")
    is_level = np.isclose(leads.sum(where=table.kept, dtype=float), 0)
    is_plain = is_log or next(iter(layout.sides)) in ("0", "1", "a")  # and not seats, like White
    may_be = (is_plain and is_level) or (is_log and (columns or len(leads) < 10**6))
    if listed == "once" or not (listed or may_be):
        return
    first, second = (np.max(side, axis=0) for side in games.people)
    pair, is_turned = (np.minimum(first, second), np.maximum(first, second)), first > second
    result = np.where(is_turned, -leads, leads) + 0.0
    game = _keys(table, columns, *pair, result, games.counts)
    game += game.groupby([game, is_turned[table.kept]]).cumcount().to_numpy(np.uint64)
    again, earlier = game.index[game.duplicated()], game.index[game.duplicated(keep="last")]
    has_twin = game.duplicated(keep=False) | (is_log & ~np.isin(second, first)[table.kept])
    if listed or (has_twin.all() and (is_log or ids)):  # whoever is never first keeps no log
        table.leave_out(np.isin(np.arange(len(first)), again), "being the other side's row")
    elif has_twin.mean() > 0.8 and 2 * len(again) >= SURELY_MIRRORED:
        varies = _keys(table, [], *pair, result).nunique() > _keys(table, [], *pair).nunique()
        if (is_log and columns) or (varies and (again - earlier).nunique() == 1):
            count = f"{len(again):,} of {len(game):,} rows repeat another from the other side."
            raise UnclearError(f"{count} Each game may be listed once, or twice.", "listed")
