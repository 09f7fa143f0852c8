"""The kit is what its page says, and our own games take its names from it."""

import ast
import re

from knocklab import kit
from tests.support import ROOT


def test_every_name_is_on_its_page():
    code = " ".join(re.findall(r"`([^`]+)`", (ROOT / "docs/kit.md").read_text("utf-8")))
    assert [name for name in kit.__all__ if not re.search(rf"\b{name}\b", code)] == []


def test_our_own_games_import_those_names_from_the_kit():
    folders = "engine/knocklab/games", "dashboard/knocklab_dashboard/games"
    files = [file for folder in folders for file in (ROOT / folder).glob("*/**/*.py")]
    around = [
        f"{file.relative_to(ROOT)}: {alias.name}"
        for file in [*files, *(ROOT / folders[1]).glob("*.py")]
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
        and re.match(r"knocklab\.(kernel|model|kit|play)\.", node.module or "")
        for alias in node.names
        if alias.name in kit.__all__
    ]
    assert files
    assert around == []
