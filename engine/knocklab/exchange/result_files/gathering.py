"""Which rows are of one game: a row for each person, or each game once for each side."""

import numpy as np
import pandas as pd

from knocklab.analysis.scored_games import Games, Values, fingerprints, seats_in
from knocklab.exchange.result_files.layout import Layout
from knocklab.exchange.result_files.tables import Table
from knocklab.model.errors import InputError, UnclearError
from knocklab.model.limits import MAX_IMPORTED_GAMES, MAX_IMPORTED_SEATS

SURELY_MIRRORED = 20  # rows. Fewer may mirror each other by chance


def _keys(table: Table, at: int) -> Values:
    """The same for the same text. An empty cell repeats the one above."""
    texts = table.columns[at].texts
    codes = texts.where(texts != "").rank(method="dense").to_numpy(np.float32, na_value=np.nan)
    return pd.Series(table.columns[at].by_row(codes)).ffill().to_numpy()


def by_game(games: Games, layout: Layout) -> tuple[Games, list[int]]:
    """From a row for each person. With the columns that tell the games and the sides apart."""
    table, teams, [[person, *_]] = layout.table, layout.of("team")[:1], games.people
    columns = layout.of("game") + layout.of("date")[:1]
    keys = [_keys(table, at) for at in columns]
    if games.days is not None:  # the time of day may differ within a game
        keys[-1] = games.days
    if not np.diff(np.sort(fingerprints([*keys, person], table.kept))).all():
        twice = f"A name comes twice in a game, if {layout.said(columns)} tell the games apart."
        raise UnclearError(f"{twice} Another column may number them.", "columns")
    sizes = np.unique(game := fingerprints(keys, table.kept), return_counts=True)[1]
    if (most := sizes.max()) > MAX_IMPORTED_SEATS or most * len(sizes) > 2 * MAX_IMPORTED_GAMES:
        raise InputError(f"By {layout.said(columns)}, one game has {most:,} people: too many.")
    rows = seats_in(game, _keys(table, *teams) if teams else person, table.kept)
    if ((games.scores[0][rows] != games.scores[0][rows[:, :1]]) & (rows >= 0)).any():
        raise UnclearError(f"Partners by {layout.said(teams)} have different scores.", "columns")
    is_played = (rows[1:] >= 0).any(axis=(0, 1))
    table.leave_out(np.isin(np.arange(len(person)), rows[..., ~is_played]), "no opponent")
    return games.gathered(rows[..., is_played]), columns + teams


def leave_out_mirrors(layout: Layout, games: Games) -> None:
    """A log of `team,opponent` may have each game twice."""
    table, listed, is_log = layout.table, layout.choices.listed, "opp" in layout.sides
    leads = games.scores[0] - games.scores[1]
    leads += 0  # −0 would have another fingerprint
    is_plain = next(iter(layout.sides)) in ("0", "1", "a")  # and not seats, like White and Black
    if listed == "once" or not (listed or is_log or (is_plain and abs(leads @ table.kept) < 1)):
        return
    ids = [at for at in layout.of("game") if "id" in layout.words[at]]
    keys = [_keys(table, at) for at in ids or layout.of("date") or layout.of("game")]
    first, second = (np.max(side, axis=0) for side in games.people)
    has_log = np.isin(range(len(games.names) + 1), pd.unique(first)) | (not is_log)
    rows, is_turned = table.kept & has_log[second], first > second
    pair = [np.minimum(first, second), np.maximum(first, second)]
    game = [*keys, *pair, games.counts, np.subtract(0, leads, out=leads, where=is_turned)]
    turned, upright = fingerprints(game, rows & is_turned), fingerprints(game, rows & ~is_turned)
    is_whole = turned.sum() == upright.sum()
    has_twin = np.ones(len(turned), bool) if is_whole else pd.Index(turned).isin(upright)
    if listed or (is_whole and (is_log or ids)):
        rows[rows & is_turned] = has_twin
        table.leave_out(rows & is_turned, "being the other side's row")
    elif rows.sum() >= SURELY_MIRRORED and has_twin.sum() > 0.4 * rows.sum():
        some = rows[: 10**6]
        every, pairs = fingerprints(game, some), set(fingerprints([*keys, *pair], some))
        parts, kinds = [[every[::2], every[1::2]], np.array_split(every, 2)], len(set(every))
        in_step = kinds > len(pairs) * (not keys) and any(np.array_equal(a, b) for a, b in parts)
        if in_step or (is_log and keys and kinds > 0.4 * len(every)):
            count = f"{has_twin.sum():,} of {rows.sum():,} rows repeat another from the other side."
            raise UnclearError(f"{count} Each game may be listed once, or twice.", "listed")
