"""Starts the dashboard with Knocklab's own settings, from any folder."""

import os
import threading
import tomllib
from collections.abc import Iterator
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from typing import Annotated, Any

from typer import Option

from engine.cli.options import Db, Own, Scheduler, Threads

EVERY_ADDRESS = ("0.0.0.0", "::")
SERVER_START_SECONDS = 0.3


def _flags(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flags(value, f"{prefix}{key}.")
        else:
            for item in value if isinstance(value, list) else [value]:
                yield f"--{prefix}{key}={item}"


def streamlit_flags(host: str | None, port: int | None, browser: bool) -> list[str]:
    settings = tomllib.loads((files("knocklab_settings") / "config.toml").read_text("utf-8"))
    server = settings["server"]
    if host is not None:
        server["address"] = host
        # By which names a team knows this machine cannot be told from here.
        server["allowedHosts"].append("*" if host in EVERY_ADDRESS else host)
    if port is not None:
        server["port"] = port
    if not browser:
        server["headless"] = True
    return list(_flags(settings))


def _get_ready() -> None:
    """Load what the first page needs while the browser is starting."""
    from engine.games import GAMES
    from engine.lab.lab import Lab, planned
    from engine.model.request import Request

    if not Lab().database.exists and "KNOCKLAB_READ_ONLY" not in os.environ:
        from engine.play.crew import warm_up

        game = next(iter(GAMES.values()))
        warm_up(planned(Request.of(game=game.name, strategies=game.showcase.pair)))


def serve(
    port: Annotated[int | None, Option(min=1, max=65535, help="The port (8501 or next).")] = None,
    host: Annotated[
        str | None, Option(help="The address to listen on (127.0.0.1). There is no login.")
    ] = None,
    read_only: Annotated[
        bool, Option("--read-only", help="Visitors can browse, but change and start nothing.")
    ] = False,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
    own: Own = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    db: Db = None,
) -> None:
    """Open the dashboard."""
    files = os.pathsep.join(str(file.resolve()) for file in own or []) or None
    handed_on = {
        "DB": db,
        "THREADS": threads,
        "SCHEDULER": scheduler,
        "READ_ONLY": read_only or None,
        "STRATEGIES": files,
    }
    for name, value in handed_on.items():
        if value is not None:
            os.environ[f"KNOCKLAB_{name}"] = str(value)
    script = find_spec("streamlit_app")
    assert script is not None
    command = import_module("streamlit.web.cli").main
    # Sooner would hold up the server, whose imports also trip over a half-imported NumPy.
    getting_ready = threading.Timer(SERVER_START_SECONDS, _get_ready)
    getting_ready.daemon = True
    getting_ready.start()
    command(["run", str(script.origin), *streamlit_flags(host, port, browser)], "streamlit")
