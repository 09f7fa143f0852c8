"""Arguments and flags that several commands share."""

import faulthandler
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

INTERRUPTED = 130  # the shells' exit code for Ctrl-C

GameName = Annotated[str, Argument(help="A game that `strategies` lists.")]
Id = Annotated[str, Argument(help="An answer's id, or the start of it.")]

Seed = Annotated[int | None, Option(help="Picks the deals (1).")]
Rules = Annotated[
    list[str] | None, Option("--rule", metavar="KEY=VALUE", help="A house rule. May be repeated.")
]
Title = Annotated[str | None, Option(help="A title to store with it.")]
Tags = Annotated[
    list[str] | None,
    Option("--tag", metavar="TAG", help="A tag to store with it. May be repeated."),
]
Threads = Annotated[int | None, Option(help="Threads to play on (all cores).")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
Db = Annotated[Path | None, Option(help="The store (KNOCKLAB_DB, or a file in your data folder).")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Pairs = Annotated[bool, Option("--pairs", help="After a tournament's standings, print every pair.")]


TimeLimit = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        is_eager=True,
        help="For one decision in Python (3 in a folder, otherwise none).",
    ),
]


def _load_games(folders: list[Path] | None) -> None:
    for folder in folders or ():
        from knocklab.games import load_game

        load_game(folder)


Plugins = Annotated[
    list[Path] | None,
    Option(
        "--plugin",
        metavar="FOLDER",
        is_eager=True,  # before the strategies that play it
        callback=_load_games,
        help="A game of your own. May be repeated.",
    ),
]


def _load(context: Context, files: list[Path] | None) -> list[Path] | None:
    if files:
        faulthandler.enable(2)  # one that plays in this process and crashes it is named at least
        from knocklab.user_strategies.folders import load_all, try_loading

        for file in files if context.params.get("time_limit") else ():
            if file.suffix.lower() == ".py" and file.is_file():
                try_loading(file)
        for forfeit in load_all(files):
            if context.command.name != "tournament":  # which lists its forfeits
                print(forfeit.cause, file=sys.stderr)
    return files


StrategyFiles = Annotated[
    list[Path] | None,
    Option(
        "--strategies",
        metavar="PATH",
        callback=_load,
        help="Your own strategies: a .py or .toml file, or a folder of them. May be repeated.",
    ),
]
