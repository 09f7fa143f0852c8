"""Starts a user's game as a copy of one that Knocklab ships."""

import json
import re
from importlib.resources import files
from pathlib import Path

from knocklab.games import check_free
from knocklab.model.errors import InputError, look_up
from knocklab.plugins.source import Source, checked_name, usual_title

TEMPLATES = Path(str(files("knocklab_data") / "templates"))

_PROJECT = """\
# After `pip install` of this folder, Knocklab finds the game without --plugin.
[build-system]
requires = ["setuptools>=68"]
build-backend = "setuptools.build_meta"

[project]
name = "{package}"
version = "0.1.0"

[project.entry-points."knocklab.games"]
{name} = "{package}"

[tool.setuptools]
packages = ["{package}"]
package-dir = {{ {package} = "." }}
package-data = {{ {package} = ["**/*"] }}
exclude-package-data = {{ {package} = ["build/*", "*.egg-info/*", "*.duckdb*", "*.pyc"] }}
"""


def write_game(folder: Path, template: str) -> Path:
    known = {it.parent.name: it.parent for it in sorted(TEMPLATES.glob("*/rules.py"))}
    original, place = look_up("template", template, known), folder.expanduser()
    check_free(name := checked_name(place.resolve().name))
    written = dict(Source.read(name, original).files)
    if name != original.name:
        title = f"TITLE = {json.dumps(usual_title(name))}".encode()
        written["rules.py"] = re.sub(rb'(?m)^TITLE = ".*"', title, written["rules.py"])
    package = f"knocklab_{name.replace('-', '_')}_game"
    written["pyproject.toml"] = _PROJECT.format(name=name, package=package).encode()
    try:
        if place.exists() and (place.is_file() or any(place.glob("[!.]*"))):
            raise InputError(f"{folder} is there already. Give a new name, or an empty folder.")
        for path, data in written.items():
            (place / path).parent.mkdir(parents=True, exist_ok=True)
            (place / path).write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from None
    return folder
