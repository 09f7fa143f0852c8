"""Pages take input only through controls/widgets.py, whose controls the link cannot omit."""

import ast
import inspect

import pytest
import streamlit as st

from knocklab_dashboard.navigation.places import PLACES, script_of
from tests.support import ROOT

SOURCE = ROOT / "dashboard/knocklab_dashboard"
EXCUSE = "# not in the link:"
WIDGETS = {
    name
    for name, value in vars(st).items()
    if inspect.ismethod(value) and "on_change" in inspect.signature(value).parameters
} - {"popover", "file_uploader"}
HOMES = {
    **dict.fromkeys(WIDGETS, "widgets.py"),
    "query_params": "visit.py",
    "stop": "history.py",
    **dict.fromkeys(("switch_page", "page_link", "plotly_chart")),
}


def strays(source, file=""):
    lines = source.splitlines()
    return [
        f"{file}:{node.lineno} {node.attr}"
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute)
        and HOMES.get(node.attr, file) != file
        and (owner := ast.unparse(node.value)) != "widgets"
        and (node.attr != "stop" or owner == "st")
        and EXCUSE not in lines[node.lineno - 1]
    ]


def test_no_page_has_a_control_of_its_own():
    files = SOURCE.rglob("*.py")
    assert [each for file in files for each in strays(file.read_text("utf-8"), file.name)] == []


@pytest.mark.parametrize(
    "line", ["st.slider('a')", "left.radio('a', b)", "st.sidebar.toggle('a')", "st.switch_page(a)"]
)
def test_one_would_be_found(line):
    assert strays(line)
    assert not strays(f"{line}  {EXCUSE} a draft")


def test_no_page_has_a_bare_expression_for_streamlits_magic_to_print():
    """A host that lacks our settings has magic on."""
    for place in PLACES:
        tree = ast.parse(script_of(place).read_text("utf-8"))
        bare = (node.value for node in ast.walk(tree) if isinstance(node, ast.Expr))
        assert [it.lineno for it in bare if not isinstance(it, ast.Call | ast.Constant)] == []
