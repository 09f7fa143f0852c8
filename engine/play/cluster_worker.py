"""What runs on a Dask worker. It returns sums, and never opens a store."""

import hashlib
import pickle
import threading
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from distributed import get_worker

from engine.games import find_game
from engine.model.errors import ClusterError
from engine.model.experiment import Experiment
from engine.model.game import Game
from engine.play.crew import Halt, Timed, timed_chunk
from engine.play.own import run_source

PLAYING_PACKAGES = ("kernel", "model", "games", "play")
REMEMBERED_RUNS = 64

_unpacking = threading.Lock()


@cache
def engine_version() -> str:
    """Every release keeps this name, so that any two can tell each other apart."""
    digest, engine = hashlib.sha256(), Path(__file__).parent.parent
    for package in PLAYING_PACKAGES:
        for source in sorted((engine / package).rglob("*.py"), key=Path.as_posix):
            digest.update(source.read_text("utf-8").encode())  # alike with either line end
    for trained in sorted(Path(str(files("knocklab_data"))).rglob("*.npy")):
        digest.update(trained.read_bytes())
    return f"{version('knocklab')}+{digest.hexdigest()[:8]}"


def refusal(name: object, theirs: object, ours: str) -> ClusterError:
    """`theirs` is the worker's version, or the error that it gave when asked."""
    has = f"engine {theirs}" if isinstance(theirs, str) else f"no Knocklab that answers ({theirs})"
    return ClusterError(
        f"Worker {name} has {has}, and this Knocklab has engine {ours}. "
        "Install the same Knocklab there, or stop that worker."
    )


@dataclass(frozen=True)
class Order:
    """All that a worker needs to know of one run."""

    run: str
    specification: str
    sources: tuple[tuple[str, bytes], ...]  # the user's files of strategies, by path
    strategies: bytes  # those in Python, pickled


@lru_cache(REMEMBERED_RUNS)
def _halt_of(run: str) -> Halt:
    return Halt()


@lru_cache(REMEMBERED_RUNS)
def _unpack(order: Order) -> tuple[Experiment, Game]:
    experiment = Experiment.model_validate_json(order.specification)
    for path, source in order.sources:
        run_source(Path(path), source)
    try:
        own = pickle.loads(order.strategies)
    except ImportError as error:
        raise ClusterError(
            f"Worker {get_worker().name} cannot load your strategy: {error}. Install that there."
        ) from None
    game = find_game(experiment.game)
    built_in = (strategy for strategy in game.strategies if strategy.own is None)
    return experiment, replace(game, strategies=(*built_in, *own))


def play(wanted_version: str, order: Order, matchup: int, deals: range) -> Timed:
    if wanted_version != engine_version():  # it joined after the run began
        raise refusal(get_worker().name, engine_version(), wanted_version)
    with _unpacking:
        (experiment, game), halt = _unpack(order), _halt_of(order.run)
    return timed_chunk(experiment, matchup, deals, halt, game)


def halt(run: str) -> None:
    with _unpacking:
        _halt_of(run)()
