"""Commands about the games themselves."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from knocklab.cli import options as o
from knocklab.flags import count

Positions = Annotated[Path | None, Argument(help="JSON Lines; standard input without it.")]


def new(
    name: Annotated[Path, Argument(help="The folder to write, whose name the game takes.")],
    template: Annotated[
        str, Option("--from", metavar="TEMPLATE", help="The game to copy. A wrong name lists them.")
    ] = "pig",
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Start a game of your own, as a copy of one that works."""
    from knocklab.cli.printing import print_json
    from knocklab.games import load_game
    from knocklab.games.templates import write_game
    from knocklab.lab.links import command_line

    game, plugin = load_game(write_game(name, template)), ("--plugin", str(name))
    files = sorted(file.name for file in name.expanduser().iterdir())
    if json:
        print_json({"game": game.name, "folder": str(name), "files": files})
        return
    print(f"Wrote {name}: {', '.join(files)}. Begin with rules.py, and then:")
    for words in (("check", str(name)), ("match", game.name, *game.showcase.pair, *plugin), plugin):
        print(" ", command_line("knocklab", *words))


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


def _answer_each(file: Path | None, answer: Callable[[object], dict[str, Any]]) -> None:
    from knocklab.cli.printing import print_json
    from knocklab.exchange.files import answers, opened

    with sys.stdin.buffer if file is None or str(file) == "-" else opened(file) as lines:
        for each in answers(answer, lines):
            print_json(each)


def analyze(
    game: o.GameName, file: Positions = None, db: o.Db = None, json: o.Json = False
) -> None:
    """Answer one position a line, as JSON Lines."""
    from knocklab.exchange.files import analysis
    from knocklab.games import find_game

    _answer_each(file, partial(analysis, find_game(game)))


def advise(
    game: o.GameName,
    file: Positions = None,
    opponent: Annotated[
        str | None, Option(metavar="STRATEGY", help="How the opponents are taken to play.")
    ] = None,
    playing_on: Annotated[
        str | None, Option(metavar="STRATEGY", help="How you are taken to play on.")
    ] = None,
    samples: Annotated[
        int | None, Option(parser=count, metavar="N", help="Playouts of each action.")
    ] = None,
    players: Annotated[int | None, Option(help="At the table.")] = None,
    rules: o.Rules = None,
    seed: Annotated[int | None, Option(help="Picks the guesses (1).")] = None,
    threads: o.Threads = None,
    strategy_files: o.StrategyFiles = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Say what each action is worth, for one position a line, as JSON Lines."""
    from knocklab.exchange.files import position_in
    from knocklab.games import find_game
    from knocklab.lab.kept_formulas import spelled_out
    from knocklab.lab.lab import Lab
    from knocklab.model.request import Request
    from knocklab.model.text import read_pairs
    from knocklab.play.result import records
    from knocklab.play.table import advice

    found, house_rules = find_game(game), read_pairs(rules or [])
    named = {key: it for key, it in (("opponent", opponent), ("playing_on", playing_on)) if it}
    if named:  # they may be formulas that the store keeps
        request = spelled_out(Lab(db), Request.of(game=game, strategies=list(named.values())))
        named = dict(zip(named, request.strategies, strict=True))

    def answer(position: object) -> dict[str, Any]:
        posed = advice.posed(found, position_in(position), players, house_rules, seed=seed, **named)
        rows = records(advice.advise(*posed, samples, threads))
        return {**rows[0], "actions": rows}

    _answer_each(file, answer)
