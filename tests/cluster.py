"""A real Dask scheduler and its workers on 127.0.0.1, for tests and benchmarks."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager

from distributed import Client

from tests.support import ROOT, free_port, listens, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Farm:
    def __init__(self, stack):
        self._stack, self.workers, port = stack, {}, free_port()
        self._folder = stack.enter_context(tempfile.TemporaryDirectory())
        self.scheduler = self._start("scheduler", "--port", str(port))
        self.address = f"tcp://127.0.0.1:{port}"
        wait_until(lambda: listens(port))
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def _start(self, command, *flags, folder=ROOT):
        line = [sys.executable, "-m", "dask", command, *LOOPBACK, *flags]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = self._stack.enter_context(subprocess.Popen(line, cwd=folder, **quiet))
        self._stack.callback(process.kill)
        return process

    def names(self):
        return {each["name"] for each in self.client.scheduler_info(-1)["workers"].values()}

    def hire(self, *names, folder=ROOT):
        """Each imports the `knocklab` that lies in `folder`, if one does."""
        flags = [self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self._folder]
        for name in names:
            self.workers[name] = self._start("worker", *flags, "--name", name, folder=folder)
        wait_until(lambda: self.names() >= set(names))

    def kill(self, name):
        self.workers.pop(name).kill()
        wait_until(lambda: name not in self.names())


@contextmanager
def farm(*names):
    with ExitStack() as stack:
        made = Farm(stack)
        made.hire(*names)
        yield made
