"""Commands about the games themselves. They need no store."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from engine.cli import options as o


def strategies(
    game: Annotated[str | None, Argument(help="Only this game's.")] = None,
    own: o.Own = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """List the strategies, their parameters and the house rules."""
    from engine.cli.printing import print_json, print_table
    from engine.lab.catalogue import games_named, strategy_rows
    from engine.model.experiment import pairs_text
    from engine.model.parameters import as_text, with_defaults

    if json:
        print_json(strategy_rows(game))
        return
    for each in games_named(game):
        print(f"{each.title} ({each.name})\n")
        print_table(
            ["strategy", "plays", "defaults"],
            (
                [s.name, s.summary, " ".join(pairs_text(with_defaults(s.parameters, {})))]
                for s in each.strategies
            ),
        )
        print()
        parameters = {(p.name, p.allowed): p for s in each.strategies for p in s.parameters}
        print_table(
            ["parameter", "takes", "meaning"],
            ([p.name, p.allowed, p.help] for p in parameters.values()),
        )
        print()
        print_table(
            ["house rule", "default", "takes", "meaning"],
            (
                [r.name, as_text(r.default), r.allowed, r.help]
                for r in each.rules
                if r.default is not None
            ),
        )
        print()


def analyze(
    game: o.GameName,
    file: Annotated[Path | None, Argument(help="JSON Lines; standard input without it.")] = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Answer one position a line, as JSON Lines."""
    from engine.cli.printing import print_json
    from engine.games import find_game
    from engine.lab.files import answers, opened

    found = find_game(game)
    with sys.stdin.buffer if file is None or str(file) == "-" else opened(file) as lines:
        for answer in answers(found, lines):
            print_json(answer)
