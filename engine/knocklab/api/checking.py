"""The function that checks a user's game."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from knocklab.contract.checking import check_game
from knocklab.contract.findings import Findings


def check(
    folder: str | Path,
    *,
    plain: bool = False,
    deal: int | None = None,
    strategies: Sequence[str] = (),
    rules: Mapping[str, object] | None = None,
) -> Findings:
    """Run the contract on the game in a folder, or on an installed one. True if it holds.

    With `plain` nothing is compiled. `deal`, `strategies` by seat and `rules` pick one round.
    """
    return check_game(folder, plain, deal, strategies, rules)
