"""The second tab of Explore: questions to the store in SQL, with a chart of the answer."""

import tomllib
from functools import partial
from importlib.resources import files

import pandas as pd
import streamlit as st

from knocklab.exchange.spreadsheets import as_csv
from knocklab.exploring.picture import of_query
from knocklab.lab.links import command_line
from knocklab.model import limits
from knocklab.model.errors import InputError, quoted
from knocklab.model.plot import MOST_COLUMNS, Plot
from knocklab.store.sandbox import Rows
from knocklab.verdicts.words import listed
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.offers import speak
from knocklab_dashboard.display.tables import show_table
from knocklab_dashboard.display.text import lead, plain, small, typed
from knocklab_dashboard.figures.plot import is_figures, plot_panel
from knocklab_dashboard.navigation.visit import Field, current, go
from knocklab_dashboard.pages.explore.showing import pick_kind
from knocklab_dashboard.pages.explore.tabs import heading, waited_for
from knocklab_dashboard.runs.sharing import copy_link

EXAMPLES = tomllib.loads((files("knocklab_data") / "queries.toml").read_text("utf-8"))
MEANS = ("mean", "score")  # their intervals are plain `low` and `high`
DETAILS = "This reads details of a heatmap, which are played once and then stored."


def _interval(name: str, numeric: list[str]) -> tuple[str, str] | None:
    """As the views name them."""
    for low, high in [(f"{name}_low", f"{name}_high"), *[("low", "high")] * (name in MEANS)]:
        if low in numeric and high in numeric:
            return low, high
    return None


def pick_plot(table: pd.DataFrame, cut_short: bool) -> Plot:
    columns = [str(name) for name in table]
    numeric = [name for name in columns if is_figures(table[name])]
    # The first column goes across, unless it is the only number.
    first = next((name for name in numeric if name != columns[0]), columns[0])
    usual = next(name for name in columns if name != first)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = pick_kind(visit, "points")
        across = widgets.choose("Across", visit.field("across", usual), columns)
        up = widgets.choose_several(
            "Figures" if kind == "heatmap" else "Up",
            visit.fields("up", [first]),
            numeric,
            help="Pick several if the table has a column for each series.",
            max_selections=MOST_COLUMNS,
        )
        by = widgets.choose(
            "Rows" if kind == "heatmap" else "Colour by",
            visit.field("by"),
            {"": "Nothing", **{each: each for each in columns}},
        )
    if visit.as_linked and (unknown := {*visit.fields("up").get()} - {*numeric}):
        visit.complaints.append(f"up cannot be {quoted(min(unknown))}: it takes {listed(numeric)}.")
    up = up or [first]
    return Plot.of(
        kind=kind,
        across=across,
        up=up,
        by=by or None,
        intervals={name: ends for name in up if (ends := _interval(name, numeric))},
        caption="From a query of the store.",
        note=f"Only the query's first {len(table):,} rows." * cut_short,
    )


def chart(sql: str, table: pd.DataFrame, cut_short: bool) -> None:
    if table.empty or not any(is_figures(table[name]) for name in table):
        return
    if len(table.columns) == 1:
        table = table.set_axis(range(1, len(table) + 1))
        table = table.reset_index(names="row" if "row" not in table else "row number")
    picture = of_query(table, pick_plot(table, cut_short), sql)
    speak(sentence=picture.sentence)
    charts.show(plot_panel(picture.table, picture.plot), visit.key("picture"))
    small(picture.sentence)


def show(sql: str, answer: Rows) -> None:
    table = answer.frame
    speak(command=command_line("knocklab", "sql", sql))
    top = st.container(horizontal=True, vertical_alignment="center")
    with st.container():
        chart(sql, table, answer.cut_short)
    with top:
        rows = f"{len(table):,} row{'s' * (len(table) != 1)}"
        lead(f"The first {rows}: that is the limit." if answer.cut_short else f"{rows}.")
        st.download_button("CSV", lambda: as_csv(table), "query.csv", icon=":material/download:")
        copy_link(visit)
    show_table(table)


visit = current()
with st.sidebar:
    st.subheader("Examples", anchor=False)
    for title, example in EXAMPLES.items():
        if st.button(plain(title), type="tertiary"):
            go("sql", q=example)
    st.subheader("Views", anchor=False)
    for view, columns in lab().sql_views().items():
        st.markdown(f"**{view}**  \n:small[{plain(', '.join(columns))}]")

heading(visit)
sql = visit.text("q") or next(iter(EXAMPLES.values()))
field = Field(visit, "q", lambda: sql, lambda typed: visit.amend(q=typed or None), "")
widgets.text_area("Query", field, height="content")
again = st.button("Run", type="primary", on_click=lambda: visit.change(q=visit.text("q") or sql))
st.caption(
    f"DuckDB's SQL, on a copy of the store. A query only reads, for {limits.MAX_QUERY_SECONDS} s "
    f"and {limits.MAX_QUERY_BYTES // 10**6:,} MB at most."
)

if visit.text("q"):
    if again or visit.memory.get("asked") != sql:
        try:
            found: Rows | InputError = waited_for(partial(lab().query, sql), DETAILS)
        except InputError as error:
            found = error
        visit.memory |= {"asked": sql, "answer": found}
    if isinstance(visit.memory["answer"], Rows):
        show(sql, visit.memory["answer"])
    else:
        st.error("The query failed.")
        typed(str(visit.memory["answer"]))
