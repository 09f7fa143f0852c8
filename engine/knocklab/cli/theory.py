"""The command that solves a payoff matrix."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from knocklab.cli import options as o

MENDS = {
    "comma": "Or say which: --comma pair, decimal or thousands.",
    "encoding": "Set it with --encoding.",
    "sheet": "Choose one with --sheet.",
}


def theory(
    file: Annotated[
        Path, Argument(help="A matrix as text, CSV, .xlsx or .nfg; - for standard input.")
    ],
    comma: Annotated[
        Literal["pair", "decimal", "thousands"] | None,
        Option(help="What a comma inside a cell means, where that is unclear."),
    ] = None,
    encoding: Annotated[
        str | None, Option(help="The file's encoding, like cp1250, if it is not UTF-8.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The workbook's sheet that holds the matrix.")] = None,
    db: o.Db = None,
    json: o.Json = False,
) -> None:
    """Find all Nash equilibria of a two-player payoff matrix, exactly."""
    from knocklab.cli.printing import print_frame, print_json, print_table, printable
    from knocklab.exchange.files import opened
    from knocklab.game_theory.equilibria import solved
    from knocklab.game_theory.matrices import matrix_text, read_matrix
    from knocklab.model.errors import InputError, UnclearError

    try:
        with sys.stdin.buffer if str(file) == "-" else opened(file) as source:
            found = matrix_text(source, encoding, sheet)
        game = solved(read_matrix(found.text, comma, found.remark))
    except UnclearError as error:
        raise InputError(f"{error} {MENDS[error.keys[0]]}") from None
    if json:
        print_json(game.as_json())
        return
    matrix = game.matrix
    print(printable(f"{game.verdict}\n\n{matrix.reading}"))
    print_table(
        ["{} \\ {}".format(*matrix.players), *matrix.choices[1]],
        (
            [name, *(game.cell_text(row, column) for column in range(len(matrix.choices[1])))]
            for row, name in enumerate(matrix.choices[0])
        ),
    )
    print()
    print_frame(game.equilibrium_table)
    print()
    first, second = game.findings(0), game.findings(1)
    print_table(["", *matrix.players], ([key, first[key], second[key]] for key in first))
