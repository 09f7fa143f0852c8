"""Any two-player payoff matrix: dominance, minimax strategies and Nash equilibria."""

import html
from functools import partial

import streamlit as st

from dashboard.markup import table_html
from dashboard.parts import controls
from dashboard.parts.answers import answer, load_brief
from dashboard.parts.context import lab
from dashboard.parts.opening import MOST_LISTED, opening, publish, stored_names
from dashboard.parts.sharing import commands, copy_link
from dashboard.parts.text import figures, lead, plain
from dashboard.parts.visit import arrive, go
from engine.analysis.bimatrix import best_replies
from engine.lab import theory
from engine.lab.lab import planned
from engine.lab.matrices import Example, examples, read_matrix
from engine.lab.result import Result
from engine.model.game import Game
from engine.model.limits import MAX_MATRIX_LENGTH
from engine.model.request import Request

TOURNAMENT = "tournament"
MOST_EQUILIBRIA = 50
SYNTAX = (
    "A row a line, with | or spaces between cells. A cell is the row player's payoff, a comma and "
    "the column player's, or one number in a zero-sum game. Names are optional: the columns' on a "
    "first line, and a row's before a colon."
)
STYLE = """<style>
.payoffs table { width: auto; min-width: min(100%, 32rem); font-size: 1.05rem; }
.payoffs :is(thead th, td) { text-align: center; padding: .7rem 1rem; }
.payoffs u { font-weight: 700; text-underline-offset: .25em; text-decoration-thickness: 2px; }
.payoffs td.stable { background: #1F83C433; }
textarea { font-family: ui-monospace, monospace !important; white-space: pre !important; }
.equilibria .numbers td { white-space: normal; }
</style>"""


def matrix_html(game: theory.Solved) -> str:
    matrix = game.matrix
    best = best_replies(matrix.payoffs[0]), best_replies(matrix.payoffs[1]).T

    def cell(row: int, column: int) -> str:
        if game.is_measured:
            return f"<td>{game.payoff_text(0, row, column)}</td>"
        marked = [each[row, column] for each in best]
        texts = (game.payoff_text(player, row, column) for player in range(2))
        both = (
            f"<u>{text}</u>" if mark else text for text, mark in zip(texts, marked, strict=True)
        )
        return f'<td class="{"stable" * all(marked)}">{", ".join(both)}</td>'

    rows, columns = ([f"<th>{html.escape(name)}</th>" for name in side] for side in matrix.choices)
    corner = html.escape("{} ↓ {} →".format(*matrix.players))
    body = "".join(
        f"<tr>{name}{''.join(cell(row, column) for column in range(len(columns)))}</tr>"
        for row, name in enumerate(rows)
    )
    return (
        f'{STYLE}<div class="numbers payoffs"><table><thead><tr><th>{corner}</th>'
        f"{''.join(columns)}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def show(game: theory.Solved, note: str = "") -> None:
    players = game.matrix.players
    with st.container(horizontal=True, vertical_alignment="center"):
        lead(game.verdict)
        copy_link(visit)
    if note:
        st.caption(plain(note))
    st.html(matrix_html(game))
    if game.is_measured:
        st.caption(
            f"What {players[0]} wins a round, and {players[1]} loses, with 95% intervals. "
            "Only dominance beyond the noise counts."
        )
    else:
        st.caption(
            f"{players[0]}'s payoff, then {players[1]}'s. A best reply is underlined, and a cell "
            "with two is a pure equilibrium." + " The game is zero-sum." * game.matrix.is_zero_sum
        )
    grid = st.grid(2, min_column_width=380)
    for player, name in enumerate(players):
        with grid.card(name):
            figures(game.findings(player))
    table = game.equilibrium_table
    caption = "Neither player gains by changing alone."
    if len(table) > 1:
        caption += " Where payoffs tie, blends of these can be equilibria too."
    if len(table) > MOST_EQUILIBRIA:
        caption += f" These are the first {MOST_EQUILIBRIA}."
    with st.card("Nash equilibria", caption=caption):
        shown = table_html(table.head(MOST_EQUILIBRIA), index=False)
        st.html(f'<div class="equilibria">{shown}</div>')


def show_typed(example: Example) -> None:
    first = visit.text("matrix") or example.matrix
    text = st.sidebar.text_area("Payoffs", first, 240, MAX_MATRIX_LENGTH, visit.key("matrix"))
    st.sidebar.caption(plain(SYNTAX))
    edited = text.split() != example.matrix.split()
    visit.publish({}, source=source, matrix=text if edited else None)
    show(theory.solved(read_matrix(text, example.players)), "" if edited else example.note)


def draw_sweep(example: Example, result: Result) -> None:
    if result.status == "done":
        show(theory.solved_sweep(example, result), example.note)
        commands(result)


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.field, tournament=True)


def draw_tournament(result: Result) -> None:
    if result.status == "done" or result.matchups["stderr"].notna().all():
        show(theory.solved_tournament(result))
        commands(result)


def show_tournament() -> None:
    start = opening(visit, usual)
    id, listing = start.experiment.id, lab().listing(None, MOST_LISTED)
    names = {id: start.experiment.description} | stored_names(listing.query("kind == 'tournament'"))
    with st.sidebar:
        picked = controls.choose("Tournament", names, id, visit.key("id"), format_func=names.get)
        if picked != id:
            go("theory", source=TOURNAMENT, id=picked)
        if st.button("Open it as a tournament", icon=":material/trophy:"):
            go("tournament", visit.published or visit.query)
        st.caption("A tournament is listed here once it is saved.")
    publish(visit, start.experiment, source=TOURNAMENT)
    answer(visit, [start.experiment], draw_tournament, load=load_brief)


visit = arrive("theory")
st.title("Game theory", anchor=False)
titles = {name: example.title for name, example in examples().items()}
titles[TOURNAMENT] = "A tournament's"
source = visit.option("source", list(titles))
with st.sidebar:
    chosen = controls.choose("Matrix", titles, source, visit.key("source"), format_func=titles.get)
if chosen != source:
    go("theory", source=chosen)
if source == TOURNAMENT:
    show_tournament()
elif sweep := examples()[source].sweep:
    visit.publish({}, source=source)
    answer(visit, [planned(Request.of(**sweep))], partial(draw_sweep, examples()[source]))
else:
    show_typed(examples()[source])
