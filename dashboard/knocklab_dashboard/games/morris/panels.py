"""Beside a Morris board: what each turn is worth, how the game went, and what search costs."""

import pandas as pd
import streamlit as st

from knocklab.games.morris.house_rules import FEWEST_MEN, MOST_TABLE_MEN
from knocklab.games.morris.search import analysis
from knocklab.games.morris.strategies.champion import TABLES
from knocklab.games.morris.strategies.minimax import DEPTH
from knocklab.games.morris.words import read_action
from knocklab.kit import Snapshot
from knocklab.kit.board import Panel
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import compiling, say, table
from knocklab_dashboard.figures.panel import Panel as Chart
from knocklab_dashboard.games.morris import figures
from knocklab_dashboard.navigation.visit import current

GAME_DEPTH, EFFORT_DEPTH = 4, 7


def _pick_search() -> tuple[int, int]:
    visit = current()
    sizes = {str(men): f"Up to {men} v {men}" for men in range(FEWEST_MEN, MOST_TABLE_MEN + 1)}
    with st.container(horizontal=True):
        depth = widgets.slider("Depth", visit.field("depth", GAME_DEPTH), DEPTH.low, DEPTH.high)
        table_men = widgets.choose(
            "Endgame tables",
            visit.field("tables", TABLES.default),
            sizes,
            help="Built on first use. Five against five takes some twenty seconds.",
        )
    return depth, int(table_men)


def _turns(now: Snapshot, viewer: int | None) -> None:
    if now.seat is None:
        say("The game is over.")
        return
    (depth, table_men), state = _pick_search(), now.state
    with st.container(), compiling():
        values = analysis.turn_values(state["seen"], depth, table_men)
    solved = analysis.is_solved(state["seen"], table_men)
    worth = {turn: analysis.in_words(value, solved) for turn, value in values.items()}
    best = next(iter(values))
    line = analysis.best_line(state, read_action(best), depth, table_men)
    source = "By the tables" if solved else f"At depth {depth}"
    say(f"{source}, {now.game.seat_name(now.seat)}'s best is {best}: {worth[best]}.")
    say(f"Best line: {' '.join(line)}")
    alike = pd.DataFrame({"Value": worth.values(), "Turns": worth.keys()})
    rows = alike.groupby("Value", sort=False, as_index=False).agg(", ".join)
    table(rows, kind="advice")
    st.caption("Ratings are by the champion's weights. A man is 100.")


def _pruning(now: Snapshot) -> None:
    rows = analysis.efforts(now.state["seen"], EFFORT_DEPTH)
    last = [row for row in rows if row.unpruned][-1]
    say(
        f"At depth {last.depth}, plain minimax visits {last.unpruned:,} positions from here and "
        f"alpha-beta {last.pruned:,}, for the same value."
    )
    caption = f"Plain minimax is given up at {analysis.MOST_UNPRUNED_NODES:,} nodes."
    charts.show(
        Chart("Nodes with and without pruning", caption, figures.nodes_by_depth(rows)), "nodes"
    )
    st.caption(caption)


def _course(now: Snapshot, viewer: int | None) -> None:
    with st.container(), compiling():
        values = analysis.values_so_far(now.state["seen"], GAME_DEPTH)
    caption = f"Each position, searched {GAME_DEPTH} turns deep."
    charts.show(Chart("How the game went", caption, figures.evaluations(values)), "evaluations")
    st.caption(caption)
    if now.seat is not None:
        field = widgets.member(current().fields("open"), "pruning")
        if (fold := widgets.fold("Nodes with and without pruning", field)).open:
            with fold:
                _pruning(now)


PANELS = (Panel("turns", "Turns", _turns), Panel("course", "The game so far", _course))
