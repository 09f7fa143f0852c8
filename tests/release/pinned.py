"""The releases that are pinned here, and how today's answers are held to theirs."""

import json
from fnmatch import fnmatchcase
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support import ROOT

HERE = Path(__file__).parent
RELEASES = ["first", "second"]  # c7829e7 and f147184

# Answers that were wrong in a release, and may differ now. The key is a pattern of places, like
# "second/program/imported/*/low". The value is a phrase from "Corrected results" in the changelog.
CORRECTED = {
    "first/program/advise/*": "Advice in the rummies was too hopeful",
    "first/program/late/*": "over Nine Card's `champion` as its declared `base`",
    "second/commands/tune ninecard --against thumb *": "A best reply searched one strategy",
    "second/program/decisions/*/deadwood": "At a Nine Card discard, the fact `deadwood`",
}


def read(release, name):
    return json.loads((HERE / release / f"{name}.json").read_text("utf-8"))


def put_store(release, path):
    with ZipFile(HERE / release / "store.zip") as packed:
        path.write_bytes(packed.read("store.duckdb"))
    return path


def listed_corrections():
    sections = (ROOT / "CHANGELOG.md").read_text("utf-8").split("\n#")
    found = (each for each in sections if each.lstrip("# ").startswith("Corrected results"))
    return " ".join(" ".join(found).split())


def assert_kept(then, now, where):
    """Later releases may add keys and correct what the changelog lists, and nothing else."""
    for pattern, phrase in CORRECTED.items():
        if fnmatchcase(where, pattern):
            assert phrase in listed_corrections(), f"The changelog does not list {phrase!r}."
            return
    if isinstance(then, dict):
        for key, value in then.items():
            # A command names a user's file where it lies, and the time is the reader's own.
            if key != "created" and not (key == "command" and "--strategies" in str(now[key])):
                assert_kept(value, now[key], f"{where}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, pair in enumerate(zip(then, now, strict=True)):
            assert_kept(*pair, f"{where}/{index}")
    else:
        same = pytest.approx(then, rel=1e-7, abs=1e-9) if type(then) is float else then
        assert now == same, where
