"""Pins a release: `python -m tests.release.record PYTHON FOLDER`, with that release's Python.

FOLDER holds program.py, commands.json, and pages.py if the pages store something of their own.
The store that they fill, a bundle and all the answers are written there.
Its links.json gives, for links into that store, a piece of what the release showed.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

UNFINISHED = "match ninecard thumb conservative --rounds 12000000 --keep 10"


def record(python, folder, store):
    knocklab = [Path(python).with_name("knocklab")]

    def output(*command):
        return json.loads(subprocess.check_output(command, cwd=store.parent))

    answers = {"program": output(python, folder / "program.py")}
    if (folder / "pages.py").exists():
        subprocess.check_call([python, folder / "pages.py"], cwd=store.parent)
    id = answers["program"]["match"][0]["id"]
    output(*knocklab, "export", id, "--out", folder / "bundle.zip", "--json")

    def started():
        return any(each["status"] == "running" and each["rounds"] for each in listing())

    def listing():
        return output(*knocklab, "list", "--json")

    with subprocess.Popen([*knocklab, *UNFINISHED.split(), "--threads", "1"]) as unfinished:
        while not started():
            time.sleep(0.1)
        unfinished.send_signal(signal.SIGINT)
    with ZipFile(folder / "store.zip", "w", ZIP_LZMA) as packed:
        packed.write(store, "store.duckdb")
    answers["list"] = listing()
    answers["show"] = [output(*knocklab, "show", each["id"], "--json") for each in listing()]
    answers["resumed"] = output(*knocklab, "resume", answers["list"][0]["id"], "--json")
    commands = json.loads((folder / "commands.json").read_text())
    answers["commands"] = {line: output(*knocklab, *line.split(), "--json") for line in commands}
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in answers.items())
    (folder / "answers.json").write_text("{" + ",\n".join(lines) + "}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KNOCKLAB_DB"] = f"{scratch}/store.duckdb"
        record(sys.argv[1], Path(sys.argv[2]).resolve(), Path(os.environ["KNOCKLAB_DB"]))
