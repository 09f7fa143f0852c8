import os
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.support import KNOCKLAB


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def cpu_seconds(work, *arguments, **keys):
    started = time.process_time()
    work(*arguments, **keys)
    return time.process_time() - started


def measured(*arguments):
    """Wall seconds, CPU seconds and the peak memory in MB."""
    started = time.perf_counter()
    command = subprocess.Popen([*KNOCKLAB, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(command.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def ratio_text(ours, theirs, seed, digits=1):
    """Of the means of two arrays of times on the same deals, with a bootstrap's 95% interval."""
    picks = np.random.default_rng(seed).integers(len(ours), size=(2000, len(ours)))
    low, high = np.quantile(ours[picks].mean(axis=1) / theirs[picks].mean(axis=1), [0.025, 0.975])
    ratio = ours.mean() / theirs.mean()
    return f"{ratio:.{digits}f} ({low:.{digits}f}–{high:.{digits}f}, {len(ours)} deals)"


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
