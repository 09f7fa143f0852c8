"""The functions that search, solve and explain."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from knocklab.api.frames import Db
from knocklab.exchange import files
from knocklab.lab import catalogue
from knocklab.lab.kept_formulas import lab_with_formulas
from knocklab.lab.lab import Lab
from knocklab.model.tuning import TuneRequest
from knocklab.play.progress import Progress
from knocklab.questions import studies


def tune(
    game: str,
    strategy: str | None = None,
    *,
    against: str | Sequence[str],
    free: str | Sequence[str] = (),
    trials: int | None = None,
    rounds: int | None = None,
    ladder: int | None = None,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Search a strategy's parameters. A row a rung; `mean` is from fresh deals."""
    from knocklab.questions.tuning.question import Tuning

    request = TuneRequest.of(
        game=game,
        strategy=strategy,
        against=[against] if isinstance(against, str) else against,
        free=[free] if isinstance(free, str) else free,
        trials=trials,
        rounds=rounds,
        ladder=ladder,
        players=players,
        rules=rules,
        seed=seed,
    )
    lab = lab_with_formulas(db, threads, scheduler)
    tuning = Tuning(request).run(lab, Progress())
    rungs = pd.DataFrame([rung.as_json() for rung in tuning.rungs])
    rungs.attrs["id"] = tuning.id
    return rungs.assign(tournament=tuning.tournament.id if tuning.tournament else None)


def solve(
    game: str,
    strategy: str,
    *,
    against: str | None = None,
    equilibrium: bool = False,
    rounds: int | None = None,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """The best knock for a draw and discard. One row; `attrs` has the `card` and the `gains`."""
    from knocklab.questions.solving.answer import solve_request
    from knocklab.questions.solving.question import Solving

    lab = lab_with_formulas(db, threads, scheduler)
    table = {"game": game, "rounds": rounds, "players": players, "rules": rules, "seed": seed}
    request = solve_request(strategy=strategy, against=against, equilibrium=equilibrium, **table)
    return Solving(request).answer(lab).as_frame()


def explain(
    game: str,
    first: str,
    second: str,
    *,
    rounds: int | None = None,
    costliest: int | None = None,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Each decision's share of an edge, a row each. `attrs` has the rest of `explain --json`."""
    from knocklab.questions.explanation.answer import ExplainRequest
    from knocklab.questions.explanation.question import Explaining

    lab = lab_with_formulas(db, threads, scheduler)
    table = {"game": game, "rounds": rounds, "players": players, "rules": rules, "seed": seed}
    request = ExplainRequest.of(first=first, second=second, costliest=costliest, **table)
    return Explaining(request).answer(lab).as_frame()


def study(
    game: str | None = None,
    *,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    db: Db = None,
) -> pd.DataFrame:
    """Play a game's published claims again. A row a claim, with its verdict."""
    found = catalogue.games_named(game)[0]
    runs = studies.experiments(found, rules, players, seed)
    results = studies.run_study(Lab(db, threads=threads, scheduler=scheduler), runs, Progress())
    return studies.as_frame(studies.findings(found, results))


def theory(
    matrix: str | Path | pd.DataFrame | ArrayLike,
    *,
    comma: Literal["pair", "decimal", "thousands"] | None = None,
) -> pd.DataFrame:
    """A row for each extreme Nash equilibrium of a matrix: its text, file, rows or frame."""
    from knocklab.theory import matrices
    from knocklab.theory.equilibria import solved

    if isinstance(matrix, pd.DataFrame):
        matrix, comma = matrix.rename_axis(index=None).to_csv(sep="\t"), comma or "pair"
    elif not isinstance(matrix, str | Path):
        matrix = json.dumps(np.asarray(matrix, object).tolist(), default=str)
    elif isinstance(matrix, Path) or re.fullmatch(r"[^\n]+\.[A-Za-z]+", matrix):
        with files.opened(Path(matrix)) as file:
            matrix = matrices.matrix_text(file)
    game = solved(matrices.read_matrix(matrix, comma=comma))
    rows = [(*map(list, each.mixes), each.payoffs) for each in game.equilibria]
    found = pd.DataFrame(rows, columns=["row", "column", "payoffs"])
    found.attrs |= {"choices": game.matrix.choices, "reading": game.matrix.reading}
    return found
