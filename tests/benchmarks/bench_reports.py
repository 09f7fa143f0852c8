"""The Nine Card report that we ship, each time from an empty store."""

import os

from tests.benchmarks.measuring import measured, report, scratch
from tests.support import ROOT

SOURCE = ROOT / "data/knocklab_data/reports/ninecard.md"


def run():
    with scratch() as folder:
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "compiled")
        out = folder / "ninecard.html"
        cold, *warm = (
            measured("report", SOURCE, "--out", out, "--db", folder / f"{run}.duckdb")[0]
            for run in range(4)
        )
        report("with nothing compiled yet", [cold], " s", "60", digits=1)
        report("with the compiled code at hand", warm, " s", digits=1)
        report("the file", [out.stat().st_size / 1e6], " MB", "8")
