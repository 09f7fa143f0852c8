import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def report(what, values, unit="", target="", digits=2):
    """The median, with the least and the most."""
    values = list(values)
    middle, low, high = (f"{f(values):,.{digits}f}" for f in (statistics.median, min, max))
    spread = f" ({low} to {high}, {len(values)} runs)" if len(values) > 1 else ""
    print(f"  {what}: {middle}{unit}{spread}{target and f'; target {target}'}", flush=True)


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)
