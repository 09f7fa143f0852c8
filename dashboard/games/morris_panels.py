"""Under a Morris board: what each turn is worth, how the game went, and what search costs."""

import pandas as pd
import streamlit as st

from dashboard.games import morris_figures
from dashboard.markup import table_html
from dashboard.parts import charts
from dashboard.parts.answers import compiling
from dashboard.parts.text import say
from dashboard.parts.visit import Visit
from engine.games.morris import analysis
from engine.games.morris.options import DEPTH, FEWEST_MEN, MOST_TABLE_MEN, TABLES
from engine.games.morris.words import read_action
from engine.kernel.records import Record
from engine.play.table import Table, whole_state

GAME_DEPTH, EFFORT_DEPTH = 4, 7


def turn_values(table: Table, key: str, first_depth: int = GAME_DEPTH) -> int:
    """Returns the depth that was picked."""
    state, view = whole_state(table), table.view()
    with st.container(horizontal=True):
        depth = st.slider("Depth", DEPTH.low, DEPTH.high, first_depth, key=f"{key}-depth")
        sizes = range(FEWEST_MEN, MOST_TABLE_MEN + 1)
        table_men = st.selectbox(
            "Endgame tables",
            sizes,
            list(sizes).index(int(str(TABLES.default))),
            lambda men: f"Up to {men} v {men}",
            f"{key}-tables",
            help="Built on first use. Five against five takes some twenty seconds.",
        )
    with compiling():
        values = analysis.turn_values(state["seen"], depth, table_men)
    solved = analysis.is_solved(state["seen"], table_men)
    worth = {
        turn: analysis.verdict(value, solved) or f"{value:+}" for turn, value in values.items()
    }
    best = next(iter(values))
    line = analysis.best_line(state, read_action(best), depth, table_men)
    source = "By the tables" if solved else f"At depth {depth}"
    say(f"{source}, {view.to_move.capitalize()}'s best is {best}: {worth[best]}.")
    say(f"Best line: {' '.join(line)}")
    alike = pd.DataFrame({"Value": worth.values(), "Turns": worth.keys()})
    rows = alike.groupby("Value", sort=False, as_index=False).agg(", ".join)
    with st.container(height=260, border=False):
        wrap = "<style>.morris-turns .numbers td:last-child { white-space: normal; }</style>"
        st.html(f'{wrap}<div class="morris-turns">{table_html(rows, index=False)}</div>')
    return depth


def _pruning(state: Record, key: str) -> None:
    rows = analysis.efforts(state["seen"], EFFORT_DEPTH)
    last = [row for row in rows if row.unpruned][-1]
    say(
        f"At depth {last.depth}, plain minimax visits {last.unpruned:,} positions from here and "
        f"alpha-beta {last.pruned:,}, for the same value."
    )
    charts.show(morris_figures.nodes_by_depth(rows), f"{key}-nodes")
    st.caption(f"Plain minimax is given up at {analysis.MOST_UNPRUNED_NODES:,} nodes.")


def extras(table: Table, visit: Visit) -> dict[str, object]:
    state, key = whole_state(table), visit.key("extras")
    depth = max(visit.integer("depth", GAME_DEPTH, DEPTH.high + 1), DEPTH.low)
    grid = st.grid(2, min_column_width=380)
    if table.seat is not None:
        with grid.card("Every legal turn", caption="By the champion's weights. A man is 100."):
            depth = turn_values(table, key, depth)
    with grid.card("The game so far", caption=f"Each position, searched {GAME_DEPTH} turns deep."):
        with compiling():
            values = analysis.values_so_far(state["seen"], GAME_DEPTH)
        charts.show(morris_figures.evaluations(values), f"{key}-evaluations")
    if table.seat is not None:
        fold = st.expander("Nodes with and without pruning", key=f"{key}-cost", on_change="rerun")
        if fold.open:
            with fold:
                _pruning(state, key)
    return {"depth": None if depth == GAME_DEPTH else depth}
