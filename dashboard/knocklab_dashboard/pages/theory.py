"""Any two-player payoff matrix: dominance, minimax strategies and Nash equilibria."""

import html
import io
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from knocklab.analysis.bimatrix import best_replies
from knocklab.game_theory import equilibria
from knocklab.game_theory.matrices import PLAYERS, Example, examples, matrix_text, read_matrix
from knocklab.lab.answer import Answer
from knocklab.model.errors import InputError, UnclearError
from knocklab.model.game import Game
from knocklab.model.request import Request
from knocklab.questions.experiment import Played
from knocklab.questions.sweep import Sweeping
from knocklab_dashboard import markup
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.offers import offered
from knocklab_dashboard.display.text import figures, lead, plain, table
from knocklab_dashboard.navigation.visit import current, go
from knocklab_dashboard.runs.opening import MOST_LISTED, opening
from knocklab_dashboard.runs.sharing import copy_link, method
from knocklab_dashboard.runs.waiting import answer

FIRST, TOURNAMENT = "prisoners", "tournament"
MOST_EQUILIBRIA = 50
SYNTAX = (
    "Write one row on each line, with | or spaces between cells. A cell is the row player's "
    "payoff, a comma and the column player's, or one number in a zero-sum game. Names are "
    "optional: the columns' on a first line, and a row's before a colon. A block from a "
    "spreadsheet, a list like [[0,-1],[1,0]] and Gambit's .nfg will do too."
)
COMMAS = {
    "": "What it looks like",
    "pair": "Between two payoffs",
    "decimal": "A decimal comma",
    "thousands": "A thousands separator",
}
ENCODINGS = {
    "": "What it looks like",
    "cp1252": "Western European (cp1252)",
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1253": "Greek (cp1253)",
    "cp1254": "Turkish (cp1254)",
    "mac-roman": "Older Mac (mac-roman)",
    "cp932": "Japanese (cp932)",
    "gb18030": "Chinese (gb18030)",
    "cp949": "Korean (cp949)",
    "utf-16-le": "Unicode (utf-16-le)",
}
STYLE = """<style>
.payoffs table { width: auto; min-width: min(100%, 32rem); font-size: 1.05rem; }
.payoffs :is(thead th, td) { text-align: center; padding: .7rem 1rem; }
.payoffs u { font-weight: 700; text-underline-offset: .25em; text-decoration-thickness: 2px; }
.payoffs td.stable { background: #1F83C433; }
textarea { font-family: ui-monospace, monospace !important; white-space: pre !important; }
.equilibria .numbers td { white-space: normal; }
</style>"""


def matrix_html(game: equilibria.Solved) -> str:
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


def show(game: equilibria.Solved, note: str = "", found: Answer | None = None) -> None:
    players = game.matrix.players
    with st.container(horizontal=True, vertical_alignment="center"):
        lead(game.verdict)
        copy_link(visit, found)
    if note:
        st.caption(plain(note))
    if game.is_measured:
        caption = (
            f"What {players[0]} wins on average, and {players[1]} loses, with 95% intervals. "
            "Only dominance beyond the noise counts."
        )
    else:
        caption = (
            f"{players[0]}'s payoff, then {players[1]}'s. A best reply is underlined, and a cell "
            "with two is a pure equilibrium." + " The game is zero-sum." * game.matrix.is_zero_sum
        )
    matrix = matrix_html(game)
    st.html(matrix + offered("matrix", lambda: markup.STYLE + matrix, "Payoffs", caption))
    st.caption(plain(caption))
    grid = st.grid(2, min_column_width=380)
    for player, name in enumerate(players):
        with grid.card(name):
            figures(game.findings(player))
    mixes = game.equilibrium_table
    caption = "Neither player gains by changing alone."
    if game.has_blends:
        caption += " Where two of these share a player's mix, every blend of them is one too."
    if len(mixes) > MOST_EQUILIBRIA:
        caption += f" These are the first {MOST_EQUILIBRIA}."
    with st.card("Nash equilibria", caption=caption):
        table(mixes.head(MOST_EQUILIBRIA), "Nash equilibria", caption, kind="equilibria")


@dataclass
class Upload:
    file: UploadedFile
    encoding: str
    shown: str  # the text in the box, once the file was read or refused
    remark: str = ""
    refusal: str = ""
    asks_encoding: bool = False


def take_upload(text: str, file: UploadedFile | None, encoding: str = "") -> None:
    visit.memory.pop("upload", None)
    if file is None:
        return
    upload = visit.memory["upload"] = Upload(file, encoding, text)
    try:
        upload.shown, upload.remark, is_utf8 = matrix_text(io.BytesIO(file.getvalue()), encoding)
    except InputError as error:
        keys = error.keys if isinstance(error, UnclearError) else ()
        mend = " Save the sheet that you want as a file of its own." * ("sheet" in keys)
        upload.refusal, upload.asks_encoding = f"{file.name}: {error}{mend}", "encoding" in keys
    else:
        upload.asks_encoding = not is_utf8
        visit.change(matrix=upload.shown, comma=None)


def ask_for_file(text: str) -> str:
    """Gives the remark on the file that `text` came from. The link has the text, not the file."""
    held = st.session_state.get(key := visit.key("upload"))
    st.file_uploader("Or open a file", **widgets.listen(key, held, partial(take_upload, text)))
    upload: Upload | None = visit.memory.get("upload")
    # Once the text is edited, to read the file again would lose the edit.
    if upload is None or text != upload.shown:
        return ""
    if upload.refusal:
        st.error(plain(upload.refusal))
    if upload.asks_encoding:
        key = visit.key(f"encoding-{upload.file.file_id}")
        st.selectbox(  # not in the link: it has the text itself
            "The file's encoding",
            ENCODINGS,
            list(ENCODINGS).index(upload.encoding),
            ENCODINGS.__getitem__,
            help="Choose another if the names in the matrix look wrong.",
            **widgets.listen(key, upload.encoding, partial(take_upload, text, upload.file)),
        )
    return upload.remark


def show_typed(example: Example) -> None:
    with st.sidebar:
        field = visit.field("matrix", example.matrix, resets=["comma"])
        text = widgets.text_area("Payoffs", field, height=180, help=plain(SYNTAX))
        comma: Any = widgets.choose("A comma in a cell is", visit.field("comma"), COMMAS)
        remark = ask_for_file(text)
    try:
        matrix = read_matrix(text, comma or None, remark)
    except UnclearError as error:
        st.warning(plain(error))
        with st.container(horizontal=True):
            for meaning in filter(None, COMMAS):
                st.button(COMMAS[meaning], on_click=partial(visit.change, comma=meaning))
        return
    if (
        matrix.players == PLAYERS
        and example.players != PLAYERS
        and matrix.choices == read_matrix(example.matrix).choices
    ):
        matrix = replace(matrix, players=example.players)
    edited = bool(remark) or text.split() != example.matrix.split()
    show(equilibria.solved(matrix), matrix.reading if edited else example.note)


def draw_sweep(example: Example, found: Played) -> None:
    if found.status == "done":
        show(equilibria.solved_sweep(example, found.result), example.note, found)
        method(found)


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.field, tournament=True)


def draw_tournament(found: Played) -> None:
    if found.status == "done" or found.result.matchups["stderr"].notna().all():
        show(equilibria.solved_tournament(found.result), found=found)
        method(found)


def show_tournament() -> None:
    start = opening(visit, usual)
    names = {start.experiment.id: lab().name_of(start.question.entry)} | lab().latest(
        MOST_LISTED, ["tournament"]
    )
    with st.sidebar:
        field = visit.field("id").then(lambda: visit.keep_only("source", "id"))
        widgets.choose("Tournament", field, names)
        if st.button("Open it as a tournament", icon=":material/trophy:"):
            go("tournament", visit.query, source=None)
        st.caption("A tournament is listed here once it is saved.")
    answer(visit, start.question, draw_tournament)


visit = current()
st.title("Game theory", anchor=False)
titles = {FIRST: ""} | {name: example.title for name, example in examples().items()}
titles[TOURNAMENT] = "A tournament's"
with st.sidebar:
    field = visit.field("source", next(iter(titles)))
    with widgets.main_control():
        source = widgets.choose("Matrix", field.then(lambda: visit.keep_only("source")), titles)
if source == TOURNAMENT:
    show_tournament()
elif sweep := examples()[source].sweep:
    visit.from_outside = False  # an example of our own
    answer(visit, Sweeping(Request.of(**sweep)), partial(draw_sweep, examples()[source]))
else:
    show_typed(examples()[source])
