"""A new game's first match, from the start of the command, with nothing compiled."""

import os

from knocklab.games import load_game
from knocklab.games.templates import TEMPLATES, write_game
from tests.benchmarks.measuring import measured, report, scratch


def first_match(template):
    with scratch() as folder:
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "compiled")
        game = write_game(folder / "mine", template)
        flags = "--plugin", game, "--threads", "1", "--db", folder / "store.duckdb"
        return measured("match", "mine", *load_game(game).showcase.pair, *flags)[0]


def run():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    for template in sorted(it.parent.name for it in TEMPLATES.glob("*/rules.py")):
        report(template, [first_match(template) for _ in range(5)], " s", "20", digits=1)
