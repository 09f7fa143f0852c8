"""Starts the dashboard with Knocklab's own settings, from any folder."""

import os
import sys
import threading
import tomllib
from collections.abc import Iterator
from importlib import import_module
from importlib.resources import files
from typing import Annotated, Any
from urllib.parse import urlsplit

from typer import BadParameter, Option

from knocklab.cli.options import Db, Scheduler, StrategyFiles, Threads, TimeLimit

EVERY_ADDRESS = ("0.0.0.0", "::")
SERVER_START_SECONDS = 0.3


def _flags(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flags(value, f"{prefix}{key}.")
        else:
            for item in value if isinstance(value, list) else [value]:
                yield f"--{prefix}{key}={item}"


def streamlit_flags(
    host: str | None, names: list[str], port: int | None, browser: bool
) -> list[str]:
    settings = tomllib.loads((files("knocklab_app") / "config.toml").read_text("utf-8"))
    server = settings["server"]
    if host is not None:
        server["address"] = host
    if host in EVERY_ADDRESS and not names:
        names = ["*"]  # by which names a team knows this machine cannot be told from here
    server["allowedHosts"] += [*names, *([host] if host and host not in EVERY_ADDRESS else [])]
    if port is not None:
        server["port"] = port
    if not browser:
        server["headless"] = True
    return list(_flags(settings))


def _host_names(given: list[str] | None) -> list[str]:
    """An address as it is copied from a browser gives its name."""
    try:
        names = [urlsplit(each if "//" in each else f"//{each}").hostname for each in given or []]
    except ValueError:
        names = [None]
    if not all(name and " " not in name for name in names):
        raise BadParameter("give a name like lab.example.org.")
    return list(filter(None, names))


def _plugin_folders() -> list[str]:
    """Those of --plugin. Without one the games are not imported, and the server starts sooner."""
    plugins = getattr(sys.modules.get("knocklab.games"), "PLUGINS", {})
    return [source.given for source in plugins.values() if source.given]


def serve(
    port: Annotated[int | None, Option(min=1, max=65535, help="The port (8501 or next).")] = None,
    host: Annotated[
        str | None, Option(help="The address to listen on (127.0.0.1). There is no login.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            callback=_host_names,
            help="A name that browsers may use for it. May be repeated.",
        ),
    ] = None,
    read_only: Annotated[
        bool, Option("--read-only", help="Visitors can browse, but change and start nothing.")
    ] = False,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
    strategy_files: StrategyFiles = None,
    time_limit: TimeLimit = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    db: Db = None,
) -> None:
    """Open the dashboard."""
    from knocklab.cli.first_start import FirstStart

    paths = os.pathsep.join(str(file) for file in strategy_files or []) or None
    handed_on = {
        "DB": db,
        "THREADS": threads,
        "TIME_LIMIT": time_limit,
        "SCHEDULER": scheduler,
        "READ_ONLY": read_only or None,
        "STRATEGIES": paths,
        "PLUGINS": os.pathsep.join(_plugin_folders()) or None,
    }
    for name, value in handed_on.items():
        if value is not None:
            os.environ[f"KNOCKLAB_{name}"] = str(value)
    script = files("knocklab_app") / "knocklab_streamlit_app.py"
    first_start = FirstStart(plays="KNOCKLAB_READ_ONLY" not in os.environ)
    command = import_module("streamlit.web.cli").main
    # Sooner would hold up the server, whose imports also trip over a half-imported NumPy.
    getting_ready = threading.Timer(SERVER_START_SECONDS, first_start.get_ready)
    getting_ready.daemon = True
    getting_ready.start()
    command(
        ["run", str(script), *streamlit_flags(host, allow_host or [], port, browser)], "streamlit"
    )
