"""Sends a run's chunks to the workers of a Dask scheduler."""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from concurrent.futures import CancelledError, Future, wait
from typing import Any, TypeVar

from distributed import Client, KilledWorker
from distributed.comm import get_address_host_port

from knocklab.model.errors import ClusterError, quoted
from knocklab.model.experiment import Experiment
from knocklab.play.chunk import Matchups
from knocklab.play.executors import cluster_worker
from knocklab.play.executors.cluster_worker import engine_version, refusal
from knocklab.play.executors.executor import Executor, Timed
from knocklab.play.executors.order import Order
from knocklab.play.progress import Progress
from knocklab.play.simulation import check_playable

Answer = TypeVar("Answer")

# A chunk costs the coordinator about half of the second figure, so many workers get longer ones.
CHUNK_SECONDS, CHUNK_SECONDS_A_THREAD = 0.5, 0.03
CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 10
HALT_SECONDS = 0.5
RECOUNT_SECONDS = 2

_clusters: dict[str, "Cluster"] = {}
_connecting = threading.Lock()


def cluster_at(address: str) -> "Cluster":
    """One connection serves all the runs of this process."""
    with _connecting:
        if address not in _clusters or _clusters[address].client.status != "running":
            _clusters[address] = Cluster(address)
        return _clusters[address]


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        try:
            get_address_host_port(address)  # a Client that fails on its form stalls the exit
            self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(
                f"No Dask scheduler answers at {quoted(address)}: {error}. "
                "Give the address that `dask scheduler` prints."
            ) from None

    def executor(self, experiment: Experiment, progress: Progress) -> Executor:
        check_playable(experiment)
        order = Order.of(experiment)
        try:
            return DaskExecutor(self, order, self._checked_threads(), progress)
        except OSError:
            raise self.lost() from None

    def _checked_threads(self) -> int:
        try:
            self.client.wait_for_workers(1, FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise ClusterError(
                f"The scheduler has no worker. Start one with `dask worker {self.address}`."
            ) from None
        workers = self.client.scheduler_info(n_workers=-1)["workers"]
        self._check_pythons(workers)
        answers = self.client.run(engine_version, workers=list(workers), on_error="return")
        for address, theirs in answers.items():
            # One that has just died is the scheduler's to replace.
            if theirs != engine_version() and not isinstance(theirs, OSError):
                raise refusal(workers[address]["name"], theirs, engine_version())
        return sum(int(worker["nthreads"]) for worker in workers.values())

    def _check_pythons(self, workers: dict[str, Any]) -> None:
        """Dask answers this itself. Pickled code, which another Python cannot run, comes after."""
        ours = list(sys.version_info[:2])
        for address, known in self.client.get_versions()["workers"].items():
            theirs = [int(part) for part in known["packages"]["python"].split(".")[:2]]
            if theirs != ours and address in workers:
                raise ClusterError(
                    f"Worker {workers[address]['name']} runs Python {theirs[0]}.{theirs[1]}, and "
                    f"this Knocklab runs Python {ours[0]}.{ours[1]}. Start the worker with the "
                    "same version of Python."
                )

    def lost(self) -> ClusterError:
        return ClusterError(f"The scheduler at {self.address} is gone.")

    def start(self, work: Coroutine[Any, Any, Answer]) -> Future[Answer]:
        return asyncio.run_coroutine_threadsafe(work, self.client.loop.asyncio_loop)


class DaskExecutor(Executor):
    """The scheduler plays a dead worker's chunks again elsewhere, and each is collected once."""

    def __init__(self, cluster: Cluster, order: Order, threads: int, progress: Progress) -> None:
        self._cluster, self._client, self._order = cluster, cluster.client, order
        self._progress = progress
        self._resize(threads)
        self._counting = cluster.start(self._count())

    def _resize(self, threads: int) -> None:
        self.width = self.spare = max(threads, 1)
        self.chunk_seconds = max(CHUNK_SECONDS, CHUNK_SECONDS_A_THREAD * threads)

    async def _count(self) -> None:
        """Workers come and go."""
        while True:
            await asyncio.sleep(RECOUNT_SECONDS)
            threads = sum((await self._client.nthreads()).values())
            self._progress.detail = "" if threads else "Waiting for a worker to join"
            self._resize(threads)

    def get_ready(self) -> None:
        """Each worker compiles when its first chunk arrives."""

    def send(self, matchup: Matchups, deals: range) -> Future[Timed]:
        return self._cluster.start(self._play(matchup, deals))

    async def _play(self, matchup: Matchups, deals: range) -> Timed:
        if self._client.status != "running":
            raise self._cluster.lost()
        arguments = engine_version(), self._order, matchup, deals
        try:
            timed: Timed = await self._client.submit(
                cluster_worker.play_order, *arguments, pure=False
            )
        except KilledWorker as error:
            raise ClusterError(
                f"Deals {deals.start} to {deals.stop - 1} brought down every worker that played "
                f"them, the last being {error.last_worker.name}. See that worker's log."
            ) from None
        except (CancelledError, OSError):
            raise self._cluster.lost() from None
        return timed

    async def _halt(self) -> None:
        await self._client.run(cluster_worker.halt, self._order.key, on_error="ignore")

    def close(self) -> None:
        self._counting.cancel()
        if self._client.status == "running":
            wait([self._cluster.start(self._halt())], HALT_SECONDS)
