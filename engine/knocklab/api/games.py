"""The functions about games and strategies, which store nothing."""

import json
import re
import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from knocklab import games
from knocklab.api.frames import Db
from knocklab.exchange import files
from knocklab.games import find_game
from knocklab.games.templates import write_game
from knocklab.lab import catalogue
from knocklab.lab.lab import Lab
from knocklab.lab.planning import planned
from knocklab.model.errors import InputError
from knocklab.model.formula import Formula
from knocklab.model.request import Request
from knocklab.model.text import read_side
from knocklab.play.table import advice
from knocklab.play.table.stepping import Table, whole_state
from knocklab.user_strategies.folders import load_all
from knocklab.user_strategies.loading import up_to_date


def new(name: str | Path, template: str = "pig") -> Path:
    """Write the folder `name`, with a copy of a template that plays at once under that name."""
    return write_game(Path(name), template)


def load_game(folder: str | Path) -> str:
    """Make known the game in a folder, and return its name. Edits count from the next question."""
    return games.load_game(folder).name


def load_strategies(file: str | Path) -> None:
    """Make known the strategies of a .py or .toml file, or of a folder. A bad one there warns."""
    for forfeit in load_all([file]):
        warnings.warn(forfeit.cause, stacklevel=2)


def strategies(game: str | None = None) -> pd.DataFrame:
    """The strategies of one game, or of all."""
    return pd.DataFrame(catalogue.strategy_rows(game))


def formula(game: str, name: str = "formula", **keys: Any) -> str:
    """A formula strategy, from the keys of its file, as text that every function takes."""
    found = find_game(game)
    return read_side(found, Formula.of_table(found, {"name": name, **keys}).text).text


def formulas(game: str, *, db: Db = None) -> pd.DataFrame:
    """The formulas that a store keeps, and the examples."""
    return pd.DataFrame(catalogue.formula_rows(Lab(db), find_game(game)))


def facts(game: str) -> pd.DataFrame:
    """What a formula, or a compiled strategy's view, can name."""
    return pd.DataFrame(catalogue.fact_rows(find_game(game)))


def analyze(
    game: str, positions: Iterable[Mapping[str, Any]] | Mapping[str, Any] | str | Path
) -> pd.DataFrame:
    """A row of answers for each position, given as dicts or as a JSON Lines file."""
    found = find_game(game)
    if isinstance(positions, str | Path):
        with files.opened(Path(positions)) as file:
            return pd.DataFrame(list(files.answers(partial(files.analysis, found), file)))
    listed = [positions] if isinstance(positions, Mapping) else positions
    return pd.DataFrame([files.analysis(found, position) for position in listed])


def advise(
    game: str,
    position: Mapping[str, Any] | Table,
    *,
    opponent: str | None = None,
    playing_on: str | None = None,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    samples: int | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Each legal action's worth, best first, in a typed position or at a table.

    Where the game's totals are known, it ranks by `win_chance`.
    """
    found = find_game(game)
    up_to_date(game, list(filter(None, (playing_on, opponent))))
    named: dict[str, Any] = {"seed": seed, "playing_on": playing_on, "opponent": opponent}
    if not isinstance(position, Table):
        posed = advice.posed(found, files.position_in(position), players, rules, **named)
        return advice.advise(*posed, samples)
    if (played := position.experiment).game != found.name:
        raise InputError(f"That table plays {played.game}, not {game}.")
    sides = played.rotations
    own, *seated = (position.sides[((position.seat or 0) + n) % sides] for n in range(sides))
    named |= {"partner": own if found.seats_per_side > 1 else None, "seated": seated}
    experiment = advice.advised(found, sides, played.rules, whole_games=played.whole_games, **named)
    return advice.advise(experiment, whole_state(position), samples)


def table(
    game: str,
    *strategies: str,
    deal: int = 0,
    rotation: int = 0,
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
    whole_game: bool = False,
) -> Table:
    """One round to step through, the same as in a match with this seed. It stores nothing."""
    request = Request.of(game=game, strategies=strategies, seed=seed, rules=rules)
    up_to_date(game, strategies)
    return Table(planned(request.but(games=1) if whole_game else request), 0, deal, rotation)


def theory(
    matrix: str | Path | pd.DataFrame | ArrayLike,
    *,
    comma: Literal["pair", "decimal", "thousands"] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """A row for each extreme Nash equilibrium of a matrix: its text, file, rows or frame.

    `encoding` is that of a text file, and `sheet` names one of an .xlsx workbook.
    """
    from knocklab.game_theory import matrices
    from knocklab.game_theory.equilibria import solved

    remark = ""
    if isinstance(matrix, pd.DataFrame):
        matrix, comma = matrix.rename_axis(index=None).to_csv(sep="\t"), comma or "pair"
    elif not isinstance(matrix, str | Path):
        matrix = json.dumps(np.asarray(matrix, object).tolist(), default=str)
    elif isinstance(matrix, Path) or re.fullmatch(r"[^\n]+\.[A-Za-z]+", matrix):
        with files.opened(Path(matrix)) as file:
            matrix, remark, _ = matrices.matrix_text(file, encoding, sheet)
    game = solved(matrices.read_matrix(matrix, comma, remark))
    rows = [(*map(list, each.mixes), each.payoffs) for each in game.equilibria]
    found = pd.DataFrame(rows, columns=["row", "column", "payoffs"])
    found.attrs |= {"choices": game.matrix.choices, "reading": game.matrix.reading}
    return found
