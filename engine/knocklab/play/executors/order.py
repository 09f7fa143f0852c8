"""What a worker needs to play as this process would: one in a process here, or one of Dask's."""

import pickle
import uuid
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import cloudpickle

from knocklab.games import add_game, find_game
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.strategy import Strategy
from knocklab.play.simulation import strategies_of
from knocklab.plugins.source import SOURCES, Source
from knocklab.user_strategies.loading import forget, load_source
from knocklab.user_strategies.naming import declared_name
from knocklab.user_strategies.python_player import StrategyFaultError


class Filed(NamedTuple):
    """A strategy from a user's file, which the worker runs for itself."""

    load: str  # tells one load of the file here from the next
    home: tuple[Path, bytes, str, bool]
    declared_in: Path | None
    name: str
    version: str
    files: frozenset[tuple[Path, str]]


_loads: dict[Path, str] = {}  # in a worker: the load that each of its files stands for


@dataclass(frozen=True)
class Order:
    key: str
    game: str
    specification: str
    filed: list[Filed]
    pickled: bytes  # the strategies of a script or a notebook
    source: Source | None  # of a user's game

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        filed, others = [], []
        for each in dict.fromkeys(strategies_of(experiment)):
            if (code := each.python) and (it := code.home).given:
                home = it.file, it.source, it.given, it.in_folder
                filed.append(
                    Filed(it.package, home, each.file, each.name, each.version, code.files)
                )
            elif code:
                others.append(replace(each, choose=replace(code, declared_with={})))
        try:
            pickled = cloudpickle.dumps(others)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"Your strategy cannot be sent to the workers: {error}. Load it from a file."
            ) from None
        source = SOURCES.get(find_game(experiment.game).package)
        specification = experiment.model_dump_json()
        return cls(uuid.uuid4().hex, experiment.game, specification, filed, pickled, source)

    def unpack(self) -> tuple[Experiment, Game]:
        """In the worker. The game has the built-in strategies, and those of this order."""
        if self.source:
            add_game(self.source.at_hand())
        sent: list[Strategy] = pickle.loads(self.pickled)
        for each in self.filed:
            if _loads.get(each.home[0]) != each.load or self._known(each) is None:
                forget(each.home[0])
        for each in self.filed:
            load_source(*each.home)
            _loads[each.home[0]], own = each.load, self._known(each)
            if own is None or own.python is None:
                raise StrategyFaultError(
                    f"{each.name} was missing when a worker loaded its file again. Make the file "
                    "declare it every time that it is loaded.",
                    0,
                    each.name,
                )
            code = replace(own.python, files=each.files)
            sent.append(replace(own, name=each.name, version=each.version, choose=code))
        game = find_game(self.game)
        built_in = (each for each in game.strategies if each.is_built_in)
        experiment = Experiment.model_validate_json(self.specification)
        return experiment, replace(game, strategies=(*built_in, *sent))

    def _known(self, filed: Filed) -> Strategy | None:
        known = {(it.file, declared_name(it.name)): it for it in find_game(self.game).strategies}
        return known.get((filed.declared_in, declared_name(filed.name)))
