"""Copies of the templates with a fault in them."""

import shutil
from pathlib import Path

import knocklab_data

TEMPLATES = Path(knocklab_data.__file__).parent / "templates"
HERE = "# here"  # marks the line that the fault must be put down to


def planted(folder, template, *edits):
    """Each edit is a file, a text in it, and its replacement. Returns the marked file and line."""
    shutil.copytree(TEMPLATES / template, folder, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "home.txt").write_text(str(folder))  # equal files are one game, in its first folder
    for file, old, new in edits:
        text = (folder / file).read_text("utf-8")
        assert old in text
        (folder / file).write_text(text.replace(old, new, 1), "utf-8")
    marked = [
        (file.name, number)
        for file in folder.glob("*.py")
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1)
        if HERE in line
    ]
    return marked[0] if marked else None


def before(file, line, *new):
    """Puts lines in front of one, as far indented."""
    indent = line[: len(line) - len(line.lstrip())]
    return file, line, "".join(f"{indent}{it}\n" for it in new) + line


def marked(file, line, new=None):
    return file, line, f"{new or line}  {HERE}"
