"""`make bench`, or `make bench ARGS="ninecard dashboard"` for some. Run it on a quiet machine."""

import os
import platform
import subprocess
import sys
from pathlib import Path

names = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
if unknown := set(sys.argv[1:]) - set(names):
    sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(names)}.")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in sys.argv[1:] or names:
    print(f"\n{name}", flush=True)
    # A process each: Linux counts a parent's peak memory in that of the commands it starts.
    program = f"from tests.benchmarks.bench_{name} import run; run()"
    subprocess.run([sys.executable, "-u", "-c", program], check=True)
