"""Uploading a bundle or a file of results, and saying how the file is to be read."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import streamlit as st

from knocklab.exchange.imports import REPORT_EXTENSIONS, RESULT_EXTENSIONS, Import, import_file
from knocklab.exchange.result_files.reading import table_of
from knocklab.exchange.result_files.roles import Choices
from knocklab.lab.rereadings import latest_reading, replace_misread
from knocklab.model.errors import InputError, KnocklabError, UnclearError
from knocklab.questions.tournament.answer import Tournament
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.display.text import plain, small
from knocklab_dashboard.markup import table_html
from knocklab_dashboard.navigation.visit import Visit, current, go

LONGEST_CELL, PREVIEW_ROWS, MOST_COLUMNS = 30, 6, 60
ROLES: dict[str | None, str] = {
    None: "What its header says",
    "ignore": "Nothing: ignore it",
    "person": "One person's scores",
    **{f"name {side}": f"A name on side {side}" for side in (1, 2)},
    **{f"score {side}": f"The score of side {side}" for side in (1, 2)},
    "result": "The result, or the winner",
    "count": "How many such games",
    **{kind: f"The first side's {kind}" for kind in ("wins", "draws", "losses")},
    "date": "The date",
    "game": "The game that the row is of",
    **{it: f"With a row for each person: the {it}" for it in ("name", "score", "place", "team")},
    **{f"name {side}": f"A name on side {side}" for side in range(3, 9)},
    **{f"score {side}": f"The score of side {side}" for side in range(3, 9)},
}
# By key of the choices: a label, and the options.
QUESTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "lowest_wins": ("The winner has", {False: "The highest score", True: "The lowest score"}),
    "read_as": (
        "The numbers are",
        {
            "margin": "Each game's scores, or what the first won",
            "wins": "Only for who won: 1, ½ and 0, or the better score",
            "points": "The first's share of the points: 2-1-0, 3-1-0, or 0 to 1",
            "winner": "The winner's side: 1 or 2, or else 0 or 1",
            "running": "Running totals",
            "first-won": "Not needed: the first name won every game",
        },
    ),
    "listed": ("Each game is listed", {"once": "Once", "twice": "Once for each side"}),
    "blank": ("A row with no winner is", {"draw": "A draw", "skip": "Not played"}),
}


@dataclass
class Upload:
    name: str
    data: bytes
    choices: Choices
    stored: Import | None = None
    fault: KnocklabError | None = None
    previews: dict[object, pd.DataFrame] = field(default_factory=dict)  # a long file's takes long

    def preview(self, choices: Choices) -> pd.DataFrame:
        if (key := (choices.encoding, choices.sheet)) not in self.previews:
            found = table_of(self.data, choices)
            rows = [[cell[:LONGEST_CELL] for cell in row] for row in found.sample[:PREVIEW_ROWS]]
            header = [f"{n}. {name[:LONGEST_CELL]}" for n, name in enumerate(found.header, 1)]
            self.previews[key] = pd.DataFrame(rows, columns=header)
        return self.previews[key]


def _store(upload: Upload) -> Upload:
    try:
        stored = import_file(lab(), upload.name, upload.data, upload.choices)
    except KnocklabError as error:
        return replace(upload, fault=error.with_traceback(None))
    if (before := upload.stored) and not before.answer.reused:
        misread = lab().find(before.answer.id)
        if stored.answer.id == before.answer.id:
            stored = replace(stored, answer=before.answer)
        elif misread and misread.notes == before.answer.notes:  # nobody has written about it
            replace_misread(lab(), misread.id, stored.answer.id)
    st.session_state["upload"] = upload = replace(upload, stored=stored, fault=None)
    return upload


def _open(upload: Upload) -> None:
    assert upload.stored is not None
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1  # an empty uploader
    if upload.stored.answer.id == latest_reading(lab(), current().text("id") or ""):
        st.rerun()  # with no new entry in the history
    go(upload.stored.answer.kind.page, id=upload.stored.answer.id)


def _pick(label: str, options: dict[Any, str], first: Any) -> Any:
    keys, label, name = list(options), plain(label), options.__getitem__
    return st.selectbox(label, keys, keys.index(first), name)  # not in the link: nor is the file


def _type(label: str, first: str | None, hint: str) -> str | None:
    return st.text_input(label, first or "", placeholder=hint) or None  # not in the link: a file's


@st.dialog("How is this file to be read?", width="large")
def _ask(upload: Upload) -> None:
    message, rows, before = st.empty(), st.empty(), upload.choices
    if upload.fault:
        message.warning(plain(upload.fault))
    asked = upload.fault.keys if isinstance(upload.fault, UnclearError) else ()
    first, keys = st.container(), {}
    is_open = not QUESTIONS.keys() & asked
    more = st.expander("More choices", expanded=is_open)  # not in the link: nor is the file
    grid = more.grid(2, min_column_width=200)
    for key, (label, options) in QUESTIONS.items():
        with first if key in asked else grid:
            keys[key] = _pick(
                label, {None: "As the file suggests", **options}, getattr(before, key)
            )
    with grid:
        if upload.name.lower().endswith(".xlsx"):
            keys["sheet"] = _type("Sheet", before.sheet, "The only one with a table")
        else:
            hint = "UTF-8, or else cp1252. Try cp1250 or cp1251"
            keys["encoding"] = _type("Encoding", before.encoding, hint)
    try:
        preview = upload.preview(choices := Choices.of(**keys))
    except InputError as error:
        message.warning(plain(error))
        return
    with rows:
        st.html(table_html(preview, index=False))
    more.caption("What each column holds. Partners are names on the same side.")
    with more.grid(3, min_column_width=200):
        roles = {
            number: _pick(name, ROLES, before.columns.get(number))
            for number, name in enumerate(preview.columns[:MOST_COLUMNS], 1)
        }
    choices = choices.model_copy(update={"columns": {at: it for at, it in roles.items() if it}})
    answer = st.empty()
    if st.button("Rank", type="primary"):
        if (tried := _store(replace(upload, choices=choices))).fault is None:
            _open(tried)
        message.empty()
        answer.warning(plain(tried.fault))


def importer(visit: Visit, label: str, help: str, *, results: bool = True) -> None:
    """Stores an uploaded file and opens it, or asks what is unclear about it."""
    if read_only():
        return
    key = visit.key(f"upload-{st.session_state.get('uploads', 0)}")
    file = st.file_uploader(
        label, [".zip", *REPORT_EXTENSIONS, *(RESULT_EXTENSIONS if results else ())], key=key
    )
    st.caption(help)
    if file is None:
        return
    is_new = visit.memory.get("upload", ("",))[0] != file.file_id
    if is_new:
        with st.spinner("Reading…"):
            upload = _store(Upload(file.name, file.getvalue(), Choices()))
        visit.memory["upload"] = file.file_id, upload
        if upload.fault is None:
            _open(upload)
    _, upload = visit.memory["upload"]
    if upload.fault is not None:
        is_unclear = isinstance(upload.fault, UnclearError)
        (st.warning if is_unclear else st.error)(plain(upload.fault))
        is_asked = file.name.lower().endswith(RESULT_EXTENSIONS) and st.button("Say how to read it")
        if is_asked or (is_new and is_unclear):
            _ask(upload)


def say_how_it_was_read(found: Tournament) -> None:
    """The file that this tab uploaded last can be read again."""
    if not found.reading:
        return
    small(found.reading)
    upload: Upload | None = st.session_state.get("upload")
    if not (upload and upload.stored and upload.stored.answer.id == found.id):
        return
    if not upload.name.lower().endswith(RESULT_EXTENSIONS):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Read it another way"):
            _ask(upload)
        if (was_low := found.result.league.lowest_wins) is None:
            return
        label = "The lowest score wins"
        if st.toggle(label, was_low, key=found.id) == was_low:  # not in the link: it is in the id
            return
    choices = upload.choices.model_copy(update={"lowest_wins": not was_low})
    if (tried := _store(replace(upload, choices=choices))).fault is None:
        _open(tried)
    st.warning(plain(tried.fault))
