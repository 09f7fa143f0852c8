"""Serves Plotly's script from its Python package, and has the browser load it once."""

import json
from importlib.metadata import version
from importlib.resources import files

import streamlit as st
from streamlit.components.v1 import declare_component

FOLDER = str(files("plotly") / "package_data")
VERSION = version("plotly")

# A function of the script's address, which promises Plotly.
LOAD = """(url => window.knocklabPlotly ??= new Promise((resolve, reject) => {
  const script = Object.assign(document.createElement("script"), {src: url, onerror: reject});
  script.onload = () => resolve(window.Plotly);
  document.head.append(script);
}))"""


def address() -> str:
    return f"component/{declare_component('plotly', path=FOLDER).name}/plotly.min.js?{VERSION}"


def load_ahead() -> None:
    """It takes the browser a second, which the server can use to work out the first chart."""
    st.html(f"<script>{LOAD}({json.dumps(address())})</script>", unsafe_allow_javascript=True)
