"""The formulas that people have named and kept in a store. A result holds its own copy."""

from pathlib import Path

from knocklab.lab.lab import Lab
from knocklab.model.game import Game
from knocklab.model.text import strategy_named
from knocklab.user_strategies.loading import know_formulas

KIND = "formula"


def kept(lab: Lab, game: Game) -> dict[str, str]:
    """Their texts by name, the last saved first."""
    found = lab.documents.list(KIND).values()
    return {each["name"]: each["text"] for each in found if each["game"] == game.name}


def keep(lab: Lab, game: Game, text: str) -> None:
    """In place of one of the same name."""
    strategy = strategy_named(game, text)
    body = {"game": game.name, "name": strategy.name, "text": strategy.formula}
    lab.documents.put(KIND, f"{game.name}/{strategy.name}", body)


def delete(lab: Lab, game: Game, name: str) -> None:
    lab.documents.delete(KIND, f"{game.name}/{name}")


def lab_with_formulas(
    db: str | Path | None,
    threads: int | None,
    scheduler: str | None,
    time_limit: float | None = None,
) -> Lab:
    """For a command or a call, which can then name the store's formulas."""
    lab = Lab(db, threads=threads, scheduler=scheduler, time_limit=time_limit)
    found = lab.documents.list(KIND).values()
    know_formulas([(each["game"], each["text"]) for each in found], lab.database.path)
    return lab
