"""Several stored experiments at once."""

from collections.abc import Sequence

import streamlit as st

from dashboard import panels
from dashboard.markup import table_html
from dashboard.parts import charts
from dashboard.parts.text import entry, plain
from dashboard.parts.visit import Visit
from engine.lab import contrasts
from engine.lab.ranking import is_rankable, ranking_of
from engine.lab.result import Result
from engine.lab.summary import summary
from engine.model.errors import InputError


def show_side_by_side(visit: Visit, results: Sequence[Result]) -> None:
    for warning in contrasts.warnings([result.experiment for result in results]):
        st.warning(plain(warning))
    played = [result for result in results if result.matchups["rounds"].any()]
    pictures = []
    if len(matches := [result for result in played if result.experiment.kind == "match"]) > 1:
        pictures.append(panels.matches_panel(matches))
    if len(sweeps := [result for result in played if result.experiment.kind == "sweep"]) == 2:
        try:
            pictures.append(panels.difference_panel(*sweeps))
        except InputError as error:
            st.info(plain(error))
    for panel in pictures:
        with charts.card(panel):
            charts.show(panel.figure, visit.key(panel.title))

    grid = st.grid(2, min_column_width=380)
    for result in results:
        with grid.container(border=True):
            entry(f"{result.name} · {result.id[:6]}", summary(result), [])
            if result in sweeps:
                charts.show(panels.sweep_panel(result, roomy=False).figure, visit.key(result.id))
            elif is_rankable(result):
                st.html(table_html(ranking_of(result).readable.iloc[:, :3], index=False))
