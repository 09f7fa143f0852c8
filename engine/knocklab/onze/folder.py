"""Writes a bot folder: the engine's source, and the two scripts that the contest calls."""

import shlex
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from knocklab.games.dix import GAME
from knocklab.kernel.cache import PACKAGE
from knocklab.model.errors import InputError
from knocklab.model.text import read_side, strategy_of

NEEDS = ("numba", "numpy", "platformdirs", "pydantic")

# The contest allows one process, so `run` holds only what the shell does by itself.
# The processor is named so that code compiled on one machine is found again on another.
SETTINGS = """\
#!/bin/sh
set -e
case "$0" in */*) cd "${0%/*}" ;; esac
export PYTHONPATH="$PWD:$PWD/lib" NUMBA_CACHE_DIR="$PWD/cache" NUMBA_BOUNDSCHECK=0
export NUMBA_NUM_THREADS=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1
export NUMBA_CPU_NAME=generic NUMBA_CPU_FEATURES=
"""

COMPILE = """\
# Needs Python 3.11 or later, and the packages of requirements.txt: installed, or else put in
# wheels/ beforehand with `pip download -r requirements.txt -d wheels`. PYTHON names the Python.
python="${{PYTHON:-}}"
[ -n "$python" ] || python={python}
python="$(command -v "$python" || command -v python3)"
if ! "$python" -c 'import {needs}' 2>/dev/null; then
    if [ ! -d wheels ]; then
        echo "$python lacks the packages of requirements.txt, and there is no wheels/ folder." >&2
        exit 1
    fi
    "$python" -m pip install --no-index --find-links wheels --target lib -r requirements.txt
fi
if [ "$(uname -m)" = x86_64 ]; then NUMBA_CPU_NAME=x86-64-v2; fi
"$python" -m knocklab.onze.player {strategy} --compile
echo "$NUMBA_CPU_NAME $python" > interpreter
"""

RUN = """\
read -r NUMBA_CPU_NAME python < interpreter
exec "$python" -m knocklab.onze.player {strategy}
"""


def write_bot(strategy: str, folder: Path) -> None:
    side = read_side(GAME, strategy)
    if side.base or not strategy_of(GAME, side).is_built_in:
        raise InputError(
            f"{side.label} cannot be written as a bot. Choose a single built-in strategy."
        )
    if strategy_of(GAME, side).oracle:
        raise InputError(f"{side.strategy} needs all four hands, and a bot is shown only its own.")
    words = {
        "strategy": shlex.quote(side.label),
        "python": shlex.quote(sys.executable),
        "needs": ", ".join(NEEDS),
    }
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Name a new folder.")
        for source in [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.css")]:
            copy = folder / source.relative_to(PACKAGE.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        (folder / "requirements.txt").write_text("".join(f"{n}=={version(n)}\n" for n in NEEDS))
        for name, script in {"compile": COMPILE, "run": RUN}.items():
            (folder / name).write_text(SETTINGS + script.format(**words))
            (folder / name).chmod(0o755)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from None
