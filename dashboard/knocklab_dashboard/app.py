"""Where every redraw begins. It imports little, so that a first one reaches the browser early."""

from importlib.resources import files

import streamlit as st

from knocklab_dashboard.display import plotly_library
from knocklab_dashboard.navigation.places import navigation

MARK, LOGO = (
    (files("knocklab_dashboard.display") / f"{name}.svg").read_text("utf-8")
    for name in ("mark", "logo")
)


def main() -> None:
    st.set_page_config(page_icon=MARK, layout="wide")
    st.logo(LOGO, size="large")
    page = st.navigation(navigation(), position="top")
    unseen = st.container(key="unseen")
    with unseen.container():
        if not page.url_path:  # the landing page is all chart
            plotly_library.load_ahead()
    from knocklab_dashboard.frame import show_page

    show_page(page, unseen)
