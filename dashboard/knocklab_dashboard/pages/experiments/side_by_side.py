"""Several stored experiments at once."""

from collections.abc import Sequence

import streamlit as st

from knocklab.model.errors import InputError
from knocklab.play.result import Result
from knocklab.questions.experiment import summary
from knocklab.verdicts import contrasts
from knocklab.verdicts.ranking import is_rankable, ranking_of
from knocklab_dashboard import panels
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import entry, plain
from knocklab_dashboard.markup import table_html
from knocklab_dashboard.navigation.visit import Visit


def show_side_by_side(visit: Visit, results: Sequence[Result]) -> None:
    for warning in contrasts.warnings([result.experiment for result in results]):
        st.warning(plain(warning))
    try:
        for panel in panels.side_by_side_panels(results):
            with charts.card(panel):
                charts.show(panel, visit.key(panel.title))
    except InputError as error:
        st.info(plain(error))

    grid = st.grid(2, min_column_width=380)
    for result in results:
        with grid.container(border=True):
            entry(f"{result.name} · {result.id[:6]}", summary(result), [])
            if result.experiment.kind == "sweep" and result.matchups["rounds"].any():
                charts.show(panels.sweep_panel(result, roomy=False), visit.key(result.id))
            elif is_rankable(result):
                st.html(table_html(ranking_of(result).readable.iloc[:, :3], index=False))
