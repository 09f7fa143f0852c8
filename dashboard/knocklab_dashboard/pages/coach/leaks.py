"""Where a player loses, and how that moves over the weeks."""

from typing import Any

import pandas as pd
import streamlit as st

from knocklab.model.study import Figure
from knocklab.questions.review import wording
from knocklab.questions.review.leaks import LEAST_ROUNDS, Leaks
from knocklab.verdicts import words
from knocklab.verdicts.words import counted
from knocklab_dashboard.context import read_only
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import lead, say, small, table
from knocklab_dashboard.figures.coaching import leaks_panel, weeks_panel
from knocklab_dashboard.navigation.visit import Visit, go


def _by_stage(leaks: Leaks) -> pd.DataFrame:
    decimals = 2 if leaks.game.adviser else 1

    def cell(lost: Figure) -> str:
        if lost == Figure.exact(0):
            return words.NO_FIGURE
        value, _, high = wording.in_unit(leaks.game, lost)
        return f"{value:z.{decimals}f} ± {max(high - value, 10**-decimals):.{decimals}f}"

    rows = [
        [leak.name if leak else "All decisions", cell(leak.lost if leak else leaks.lost)]
        + [cell(leaks.in_stage(turns, leak)) for turns in leaks.stages.values()]
        for leak in (*leaks.by_kind, None)
    ]
    return pd.DataFrame(rows, columns=["", "In all", *leaks.stages])


def show_leaks(visit: Visit, heading: Any, leaks: Leaks, player: str) -> None:
    game, word = leaks.game, wording.round_word(leaks.game)
    with heading:
        lead(leaks.sentence)
    with st.container(key="coach-view"):
        with st.container(horizontal=True, vertical_alignment="center"):
            rounds = counted(len(leaks.rounds), word)
            small(f"{game.title} · {rounds} of {player or 'yours'}. {leaks.take_backs}")
            if not read_only():
                if leaks.named:
                    st.button(
                        "Drill it", type="primary", on_click=lambda: visit.change(view="drills")
                    )
                if st.button("Play", type="secondary" if leaks.named else "primary"):
                    go("play", game=game.name)
        grid = st.grid(2, min_column_width=340)
        if leaks.by_kind and len(leaks.rounds) >= LEAST_ROUNDS:
            with charts.card(panel := leaks_panel(leaks), grid):
                charts.show(panel, "leaks")
            caption = f"In {wording.unit(game)}, by the turns of the whole table."
            with grid.card("When you lose it", caption=caption):
                table(_by_stage(leaks))
            with charts.card(panel := weeks_panel(leaks), grid):
                say(leaks.trend)
                if len(leaks.by_week()) > 1:
                    charts.show(panel, "weeks")
        with grid.card("Luck and play"):
            say(leaks.luck)
