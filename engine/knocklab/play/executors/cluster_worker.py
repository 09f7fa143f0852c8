"""What runs on a Dask worker. It returns sums, and never opens a store."""

import hashlib
import sys
import threading
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from cachetools import LRUCache, cached
from distributed import get_worker

from knocklab.kernel.cache import PACKAGE, digest_of_sources
from knocklab.model.errors import ClusterError, StrategyError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.play.chunk import Matchups
from knocklab.play.executors.executor import Halt, Timed, timed_chunk
from knocklab.play.executors.order import Order
from knocklab.user_strategies.versions import present_values, uncovered

PLAYING_PACKAGES = ("kernel", "model", "kit", "plugins", "games", "user_strategies", "play")
REMEMBERED_RUNS = 64

_unpacking = threading.Lock()


@cache
def engine_version() -> str:
    """Every release keeps this name, so that any two can tell each other apart."""
    trained = sorted(Path(str(files("knocklab_data"))).rglob("*.npy"))
    weights = hashlib.sha256(b"".join(each.read_bytes() for each in trained)).hexdigest()
    sources = [file for name in PLAYING_PACKAGES for file in (PACKAGE / name).rglob("*.py")]
    digest = digest_of_sources(sources, weights)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return f"{version('knocklab')}+{digest[:8]} on Python {python}"


def refusal(name: object, theirs: object, ours: str) -> ClusterError:
    """`theirs` is the worker's version, or the error that it gave when asked."""
    has = f"engine {theirs}" if isinstance(theirs, str) else f"no working Knocklab ({theirs})"
    return ClusterError(
        f"Worker {name} has {has}, and this Knocklab has engine {ours}. "
        "Install the same Knocklab there, or stop that worker."
    )


@lru_cache(REMEMBERED_RUNS)
def _halt_of(run: str) -> Halt:
    return Halt()


@cached(LRUCache(REMEMBERED_RUNS), lambda order: order.key)
def _unpack(order: Order) -> tuple[Experiment, Game]:
    try:
        experiment, game = order.unpack()
    except ImportError as error:
        raise ClusterError(
            f"Worker {get_worker().name} cannot load your strategy: {error}. Install the missing "
            "module on that worker."
        ) from None
    for name, python in ((each.name, each.python) for each in game.strategies if each.python):
        python.home.reads.add(present_values(python)[1])
        names = {path.name for path, _ in python.files}
        for file in (each for each in uncovered(python) if each.name in names):
            raise ClusterError(
                f"Worker {get_worker().name} has a different {file.name} from the one that {name} "
                "reads here. Copy your file to the worker, and restart the worker."
            )
    return experiment, game


def play_order(wanted_version: str, order: Order, matchup: Matchups, deals: range) -> Timed:
    if wanted_version != engine_version():  # it joined after the run began
        raise refusal(get_worker().name, engine_version(), wanted_version)
    with _unpacking:
        (experiment, game), halt = _unpack(order), _halt_of(order.key)
    try:
        return timed_chunk(experiment, matchup, deals, halt, game)
    except StrategyError as error:
        error.__cause__ = error.__context__ = None  # its class may exist in this process only
        raise


def halt(run: str) -> None:
    with _unpacking:
        _halt_of(run)()
