"""Arguments and flags that several commands share."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

_COUNT = r"-?([0-9]{1,3}([,_ ][0-9]{3}){1,6}|[0-9]{1,30})([eE][0-9]{1,2})?"


def _count(text: str) -> int:
    if not re.fullmatch(_COUNT, text.strip()):
        raise BadParameter("write a whole number, like 100000, 100,000 or 1e5.")
    return int(Decimal(re.sub("[,_ ]", "", text)))


def count_option(help: str) -> Any:
    return Option(parser=_count, metavar="N", help=help)


GameName = Annotated[str, Argument(help="A game that `strategies` lists.")]
Strategies = Annotated[list[str], Argument(help="name, or name:key=value,key=value.")]
Id = Annotated[str, Argument(help="An experiment's id, or the start of it.")]

Rounds = Annotated[
    int | None,
    count_option("Rounds of each matchup, rounded up to whole deals."),
]
Games = Annotated[int | None, count_option("Play this many whole games in place of single rounds.")]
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
Keep = Annotated[int | None, count_option("Single rounds to store of each matchup (1000).")]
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
