"""Gets the first page's game ready while the server and the browser start.

Compiling holds the GIL, so with an empty compile cache another process does it, on another core.
"""

import atexit
import gc
import os
import subprocess
import sys

from knocklab.kernel.cache import is_empty

START = "import sys; sys.path[:] = sys.argv[1:]; import knocklab.cli.first_start as s; s.aside()"


def _play_no_deals(*, sweep: bool) -> None:
    from knocklab.games import FOLDERS, GAMES
    from knocklab.model.planning import plan
    from knocklab.model.request import Request
    from knocklab.play.executors.executor import warm_up

    game = GAMES[FOLDERS[0]]
    show = game.showcase
    keys = {"strategies": [show.swept] * 2, "x": show.axis} if sweep else {"strategies": show.pair}
    warm_up(plan(game, Request.of(game=game.name, **keys)))


def aside() -> None:
    """The other process. The server waits until its output ends, and needs no match at first."""
    from knocklab.play.executors.executor import give_way

    gc.disable()
    _play_no_deals(sweep=True)
    os.close(sys.stdout.fileno())
    give_way()
    _play_no_deals(sweep=False)
    os._exit(0)


class FirstStart:
    def __init__(self, *, plays: bool) -> None:
        self._plays, self._compiling = plays, None
        if plays and is_empty():
            # Silent: what fails there fails again in the server, which says why.
            command = [sys.executable, "-c", START, *sys.path]
            self._compiling = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
            atexit.register(self._compiling.kill)

    def get_ready(self) -> None:
        from knocklab.lab.lab import Lab

        if self._compiling and self._compiling.stdout:
            from knocklab.kernel.compiler import hold_back

            hold_back(until=self._compiling.stdout.read)
        if self._plays and not Lab().database.exists:
            _play_no_deals(sweep=True)
        if self._compiling:
            self._compiling.wait()
