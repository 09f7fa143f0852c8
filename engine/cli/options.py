"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

GameName = Annotated[str, Argument(metavar="GAME", help="A game that `strategies` lists.")]
Strategies = Annotated[
    list[str], Argument(metavar="STRATEGY...", help="name, or name:key=value,key=value.")
]
Id = Annotated[str, Argument(metavar="ID", help="An experiment's id, or the start of it.")]

Rounds = Annotated[
    int | None,
    Option(help="Rounds of each matchup, rounded up to whole deals.", show_default=False),
]
Games = Annotated[int | None, Option(help="Play this many whole games in place of single rounds.")]
Players = Annotated[int | None, Option(help="The last strategy fills the table up to this.")]
Until = Annotated[
    str | None,
    Option(
        metavar="POINTS|decided",
        help="Stop a matchup at ± POINTS, or once it is decided. --rounds is then the most.",
    ),
]
Margin = Annotated[
    float | None, Option(help="With --until decided: this near counts as equal (0.1).")
]
Seed = Annotated[int | None, Option(help="Picks the deals (1).")]
Keep = Annotated[int | None, Option(help="Single rounds to store of each matchup (1000).")]
Rules = Annotated[
    list[str] | None, Option("--rule", metavar="KEY=VALUE", help="A house rule. May be repeated.")
]
Title = Annotated[str | None, Option(help="A title to store with it.")]
Tags = Annotated[list[str] | None, Option("--tag", help="A tag to store with it. May be repeated.")]
Threads = Annotated[int | None, Option(help="Threads to play on (all cores).")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
Db = Annotated[Path | None, Option(help="The store (KNOCKLAB_DB, or a file in your data folder).")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def _load(files: list[Path] | None) -> list[Path] | None:
    for file in files or []:
        from engine.play.own import load_strategies

        load_strategies(file)
    return files


Own = Annotated[
    list[Path] | None,
    Option(
        "--strategies",
        metavar="FILE",
        callback=_load,
        help="A Python file with your own strategies.",
    ),
]
