"""The command that checks a user's game."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from typer import Argument, Exit, Option

from knocklab.cli import options as o


def check(
    folder: Annotated[str, Argument(help="The game's folder, or an installed game's name.")],
    plain: Annotated[
        bool, Option("--plain", help="Compile nothing, so that print and a debugger work.")
    ] = False,
    deal: Annotated[int | None, Option(help="Play only this deal.")] = None,
    strategies: Annotated[
        list[str] | None,
        Option("--strategy", metavar="STRATEGY", help="Who plays. Repeat it for each seat."),
    ] = None,
    rules: o.Rules = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Check that a game of your own keeps the contract. Exits with 1 if it does not."""
    from knocklab.cli.printing import print_json, printable
    from knocklab.contract.checking import check_game
    from knocklab.model.text import read_pairs

    with redirect_stdout(sys.stderr if json else sys.stdout):  # what the game itself prints
        findings = check_game(folder, plain, deal, strategies or (), read_pairs(rules or []))
    if json:
        print_json(findings.as_json())
    else:
        print(printable(findings))
    raise Exit(0 if findings.holds else 1)
