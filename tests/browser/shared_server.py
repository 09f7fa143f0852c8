"""One Knocklab server for many tests. Each test gives it a store of its own, so none sees another.

A start costs seconds of imports. Run as a module, this is the server with a thread that listens.
"""

import json
import os
import socket
import sys
import threading
from contextlib import contextmanager

from knocklab.cli.main import main
from knocklab.play import jobs


def _obey(line):
    for settings in line:
        for job in (running := jobs.running()):
            job.cancel()
        for job in running:
            job.wait()
        os.environ.update(json.loads(settings))
        print("done", file=line, flush=True)


class SharedServer:
    def __init__(self, site, line):
        self.site, self._line = site, line

    def use(self, db, threads=""):
        """Ends its jobs. Pages that are open get the new store at their next redraw."""
        settings = {"KNOCKLAB_DB": str(db), "KNOCKLAB_THREADS": threads}
        print(json.dumps(settings), file=self._line, flush=True)
        assert self._line.readline()
        return self.site


@contextmanager
def shared_server(db, log):
    from tests.browser.harness import serving  # the server itself needs no Playwright

    ours, theirs = socket.socketpair()
    command = [sys.executable, "-m", __name__, "--no-browser", "--port"]
    with ours, theirs, serving(db, command=command, stdin=theirs, log=log) as site:
        yield SharedServer(site, ours.makefile("rw"))


if __name__ == "__main__":
    line = socket.socket(fileno=os.dup(0)).makefile("rw")
    threading.Thread(target=_obey, args=(line,), daemon=True).start()
    main()
