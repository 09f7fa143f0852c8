"""`make bench`, or `make bench ARGS="ninecard dashboard"` for some. Run it on a quiet machine."""

import importlib
import os
import platform
import sys
from pathlib import Path

names = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
if unknown := set(sys.argv[1:]) - set(names):
    sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(names)}.")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in sys.argv[1:] or names:
    print(f"\n{name}")
    importlib.import_module(f"tests.benchmarks.bench_{name}").run()
