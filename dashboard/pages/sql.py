"""Questions to the store in SQL, with a quick chart of the answer."""

import tomllib
from importlib.resources import files

import pandas as pd
import streamlit as st

from dashboard.figures.ranks import quick_chart
from dashboard.parts import charts, controls
from dashboard.parts.context import lab
from dashboard.parts.sharing import copy_link
from dashboard.parts.text import lead, plain, typed
from dashboard.parts.visit import arrive, go
from engine.lab.exchange import as_csv
from engine.model import limits
from engine.model.errors import InputError
from engine.store.sandbox import Answer, query

EXAMPLES = tomllib.loads((files("knocklab_data") / "queries.toml").read_text("utf-8"))
CHARTS = {"points": "Points", "line": "Line", "bars": "Bars"}
MOST_CHARTED = 5000
NOTHING = ""


def pick_chart(table: pd.DataFrame) -> dict[str, str]:
    columns = [str(name) for name in table]
    numeric = [str(name) for name in table.iloc[:, 1:].select_dtypes("number")]
    if not numeric or table.empty:
        return {}
    key, picked = visit.key(f"chart-{'-'.join(columns)}"), {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picked["chart"] = controls.toggle_between(
            "Chart", CHARTS, visit.option("chart", list(CHARTS)), key
        )
        for name, label, options in [
            ("across", "Across", columns),
            ("up", "Up", numeric),
            ("by", "Colour by", [NOTHING, *columns]),
        ]:
            first = visit.text(name) if visit.text(name) in options else options[0]
            picked[name] = controls.choose(label, options, first, f"{key}-{name}")
    drawn = quick_chart(table.head(MOST_CHARTED), *picked.values())
    charts.show(drawn, visit.key("picture"))
    if len(table) > MOST_CHARTED:
        st.caption(f"The chart shows the first {MOST_CHARTED:,} rows.")
    return picked


def show(sql: str, answer: Answer) -> None:
    table = answer.frame
    heading = st.container(horizontal=True, vertical_alignment="center")
    chart = pick_chart(table)
    visit.publish({"q": [sql]}, **{name: value or None for name, value in chart.items()})
    with heading:
        rows = f"{len(table):,} row{'s' * (len(table) != 1)}"
        lead(f"The first {rows}: that is the limit." if answer.cut_short else f"{rows}.")
        st.download_button("CSV", lambda: as_csv(table), "query.csv", icon=":material/download:")
        copy_link(visit)
    mixed: pd.DataFrame = table.select_dtypes("object", exclude="str")
    st.dataframe(
        table.assign(**{str(n): mixed[n].map(str, na_action="ignore") for n in mixed}),
        hide_index=True,
    )


visit = arrive("sql")
with st.sidebar:
    st.subheader("Examples", anchor=False)
    for title, example in EXAMPLES.items():
        if st.button(plain(title), type="tertiary"):
            go("sql", q=example)
    st.subheader("Views", anchor=False)
    for view, columns in lab().views().items():
        st.markdown(f"**{view}**  \n:small[{plain(', '.join(columns))}]")

st.title("SQL", anchor=False)
with st.form(visit.key("form"), border=False):
    first = visit.text("q") or next(iter(EXAMPLES.values()))
    sql = st.text_area("Query", first, "content", limits.MAX_QUERY_LENGTH, visit.key("query"))
    asked = st.form_submit_button("Run", type="primary")
st.caption(
    f"DuckDB's SQL, on a copy of the store. A query only reads, for {limits.MAX_QUERY_SECONDS} s "
    f"and {limits.MAX_QUERY_BYTES // 10**6:,} MB at most."
)

held = visit.key("answer")
if asked or (visit.text("q") and held not in st.session_state):
    try:
        st.session_state[held] = sql, query(lab().database, sql)
    except InputError as error:
        st.session_state[held] = sql, error
if held not in st.session_state:
    visit.publish({})
elif isinstance(st.session_state[held][1], Answer):
    show(*st.session_state[held])
else:
    visit.publish({"q": [st.session_state[held][0]]})
    st.error("The query failed.")
    typed(str(st.session_state[held][1]))
