"""Commands about the games themselves."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from knocklab.cli import options as o


def strategies(
    game: Annotated[str | None, Argument(help="Only this game's.")] = None,
    strategy_files: o.StrategyFiles = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """List the strategies, their parameters and the house rules."""
    from knocklab.cli.printing import print_json, print_table
    from knocklab.lab.catalogue import games_named, strategy_rows
    from knocklab.model.experiment import pairs_text
    from knocklab.model.parameters import as_text, with_defaults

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
                for r in each.house_rules
                if r.default is not None
            ),
        )
        print()


def formulas(game: o.GameName, db: o.Db = None, json: o.Json = False) -> None:
    """List the facts that a formula can name, the examples, and the formulas that are kept."""
    from knocklab.cli.printing import print_json, print_table
    from knocklab.games import find_game
    from knocklab.lab.catalogue import fact_rows, formula_rows
    from knocklab.lab.lab import Lab

    facts, rows = fact_rows(find_game(game)), formula_rows(Lab(db), find_game(game))
    if json:
        print_json({"facts": facts, "formulas": rows})
        return
    print_table(["fact", "in", "meaning"], ([row["name"], row["in"], row["help"]] for row in facts))
    for row in rows:
        print(f"\n{row['name']} ({'kept' if row['kept'] else 'an example'})\n{row['text']}")


def analyze(
    game: o.GameName,
    file: Annotated[Path | None, Argument(help="JSON Lines; standard input without it.")] = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Answer one position a line, as JSON Lines."""
    from knocklab.cli.printing import print_json
    from knocklab.exchange.files import answers, opened
    from knocklab.games import find_game

    found = find_game(game)
    with sys.stdin.buffer if file is None or str(file) == "-" else opened(file) as lines:
        for answer in answers(found, lines):
            print_json(answer)
