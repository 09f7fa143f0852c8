"""Tables that can be copied, with cells that a spreadsheet takes as text."""

from typing import Any

import pandas as pd
import streamlit as st

from knocklab.exchange.spreadsheets import disarmed
from knocklab_dashboard.display.offers import offered
from knocklab_dashboard.display.text import copy_button

MOST_COPIED = 5000  # rows behind the button, which travel with the page


def show_table(table: pd.DataFrame, within: Any = st) -> None:
    """The only way to a grid: it copies and downloads its cells just as it holds them."""
    table = table.copy()
    mixed: pd.DataFrame = table.select_dtypes("object", exclude="str")
    for name in mixed:
        table[name] = mixed[name].map(str, na_action="ignore")
    safe, name = disarmed(table), repr(list(table))
    with within.container():
        st.dataframe(safe, hide_index=True)
        with st.container(horizontal=True, vertical_alignment="center"):
            if 0 < len(safe) <= MOST_COPIED:
                copy_button("Copy the table", safe.to_csv(sep="\t", index=False))
            if not safe.equals(table):
                st.caption("Text that a spreadsheet would run as a formula has a ' in front.")
            if button := offered(name, table):
                st.html(button, width="content")
