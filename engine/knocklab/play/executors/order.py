"""What a worker needs to play as this process would: one in a process here, or one of Dask's."""

import pickle
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import cloudpickle

from knocklab.games import find_game
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.strategy import Strategy
from knocklab.play.simulation import strategies_of
from knocklab.user_strategies.loading import LOADED, run_source
from knocklab.user_strategies.naming import declared_name


class Filed(NamedTuple):
    """A strategy from a user's file, which the worker runs for itself."""

    file: Path
    source: bytes
    name: str
    version: str


@dataclass(frozen=True)
class Order:
    key: str
    game: str
    specification: str
    filed: list[Filed]
    pickled: bytes  # the strategies of a script or a notebook
    imports: dict[str, Mapping[str, str]]  # by strategy: digests of the user's modules

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        codes = {each: each.python for each in strategies_of(experiment) if each.python}
        filed = [
            Filed(code.file, code.source, each.name, each.version)
            for each, code in codes.items()
            if code.file in LOADED
        ]
        try:
            pickled = cloudpickle.dumps(
                [it for it, code in codes.items() if code.file not in LOADED]
            )
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"Your strategy cannot be sent to the workers: {error}. Load it from a file."
            ) from None
        imports = {each.name: code.imports for each, code in codes.items()}
        return cls(
            uuid.uuid4().hex, experiment.game, experiment.model_dump_json(), filed, pickled, imports
        )

    def unpack(self) -> tuple[Experiment, Game]:
        """In the worker. The game has the built-in strategies, and those of this order."""
        sent: list[Strategy] = pickle.loads(self.pickled)

        def loaded() -> dict[object, Strategy]:
            strategies = find_game(self.game).strategies
            return {(each.file, declared_name(each.name)): each for each in strategies}

        for file, source, name, version in self.filed:
            run_source(file, source, again=(key := (file, declared_name(name))) not in loaded())
            sent.append(replace(loaded()[key], name=name, version=version))
        game = find_game(self.game)
        built_in = (each for each in game.strategies if each.is_built_in)
        experiment = Experiment.model_validate_json(self.specification)
        return experiment, replace(game, strategies=(*built_in, *sent))
