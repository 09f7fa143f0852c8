"""`knocklab decisions`: its peak memory must not follow the size of the file."""

import json
import subprocess

from tests.benchmarks.measuring import measured, scratch
from tests.support import KNOCKLAB

SIZES = {
    20_000: ("csv --observations", "parquet --observations"),
    100_000: ("csv", "parquet"),
    500_000: ("csv", "parquet"),
    2_000_000: ("parquet",),
}


def ran(line, *more):
    """In a process of its own, whose memory is not counted as the measured command's."""
    command = [*KNOCKLAB, *line.split(), *more, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def run():
    with scratch() as folder:
        db = "--db", folder / "store.duckdb"

        def kept(rounds):
            return ran(f"match ninecard conservative thumb --rounds {rounds} --keep {rounds}", *db)

        rows = ran(f"decisions {kept(1000)['id']} --out", folder / "compiled.csv", *db)["rows"]
        print(f"  A round has about {rows / 1000:.1f} rows.")
        for rounds, forms in SIZES.items():
            id = kept(rounds)["id"]
            for form in forms:
                extension, *flags = form.split()
                file = folder / f"rows.{extension}"
                wall, cpu, memory = measured("decisions", id, "--out", file, *flags, *db)
                print(
                    f"  {rounds:,} rounds as {file.stat().st_size / 1e6:,.0f} MB of {form}: "
                    f"{wall:.0f} s, {cpu:.0f} s of CPU, {memory:.0f} MB of memory; target 600"
                )
                file.unlink()
