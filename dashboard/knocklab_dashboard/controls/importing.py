"""Uploading a bundle or a file of results, and saying how the file is to be read."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from knocklab.exchange.imports import RESULT_EXTENSIONS, Import, import_file
from knocklab.exchange.result_files.layout import (
    MEANINGS,
    Choices,
    Layout,
    UnclearResultsError,
    layouts,
)
from knocklab.exchange.result_files.reading import table_in
from knocklab.model.errors import InputError, KnocklabError
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.markup import table_html
from knocklab_dashboard.navigation.visit import Visit, go

LONGEST_CELL = 30
BLANKS = {None: "Ask me", "draw": "A draw", "skip": "Not played"}


@dataclass
class Upload:
    name: str
    data: bytes
    choices: Choices
    stored: Import | None = None
    fault: KnocklabError | None = None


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
            lab().delete(misread.id)
    st.session_state["upload"] = upload = replace(upload, stored=stored, fault=None)
    return upload


def _open(upload: Upload) -> None:
    assert upload.stored is not None
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1  # an empty uploader
    go(upload.stored.answer.kind.page, id=upload.stored.answer.id)


def _pick(label: str, options: dict[Any, str], first: Any) -> Any:
    keys, name = list(options), options.__getitem__
    index: Any = keys.index(first) if first in keys else None
    return st.selectbox(label, keys, index, name)  # not in the link: nor is the file


def _pick_choices(upload: Upload, header: list[str]) -> Choices:
    reading = upload.stored and upload.stored.reading
    try:
        layout = reading.layout if reading else next(layouts(header, upload.choices))
    except InputError:
        layout = Layout(-1, -1, (-1,))
    columns = {str(number): f"{number}. {name}" for number, name in enumerate(header, 1)}
    first, second, result, other, *_ = [
        str(at + 1) for at in (*layout[:2], *layout.results, -2, -2)
    ]
    grid = st.grid(2, min_column_width=200)
    with grid:
        first = _pick("First name", columns, first)
        second = _pick("Second name", columns, second)
        result = _pick(
            "Result, winner or first score", {"-1": "None: the first won", **columns}, result
        )
        other = _pick("Second score", {"-1": "None", **columns}, other)
        read_as = _pick(
            "It means", {"": "What it looks like"} | MEANINGS, upload.choices.read_as or ""
        )
        blank = _pick("A row with no winner is", BLANKS, upload.choices.blank)
    names = Choices(first, second, read_as=read_as or None, blank=blank)
    if result == "-1":
        return replace(names, read_as="first-won")
    if other == "-1":
        return replace(names, result=result)
    return replace(names, first_score=result, second_score=other)


@st.dialog("How is this file to be read?", width="large")
def _ask(upload: Upload) -> None:
    table, message = table_in(upload.data), st.empty()
    if upload.fault:
        message.warning(plain(upload.fault))
    rows = [[cell[:LONGEST_CELL] for cell in row] for row in table.preview()]
    header = [f"{number}. {name[:LONGEST_CELL]}" for number, name in enumerate(table.header, 1)]
    st.html(table_html(pd.DataFrame(rows, columns=header), index=False))
    choices = _pick_choices(upload, table.header)
    if st.button("Rank", type="primary"):
        if (tried := _store(replace(upload, choices=choices))).fault is None:
            _open(tried)
        message.warning(plain(tried.fault))


def _has_columns(upload: Upload) -> bool:
    try:
        return upload.name.lower().endswith(RESULT_EXTENSIONS) and bool(table_in(upload.data))
    except InputError:
        return False


def importer(visit: Visit, label: str, help: str) -> None:
    """Stores an uploaded file and opens it, or asks what is unclear about it."""
    if read_only():
        return
    key = visit.key(f"upload-{st.session_state.get('uploads', 0)}")
    file = st.file_uploader(label, [".zip", *RESULT_EXTENSIONS], key=key)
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
        is_unclear = isinstance(upload.fault, UnclearResultsError)
        (st.warning if is_unclear else st.error)(plain(upload.fault))
        is_asked = _has_columns(upload) and st.button("Choose the columns")
        if is_asked or (is_new and is_unclear):
            _ask(upload)


def say_how_it_was_read(id: str) -> None:
    """For the file that this tab uploaded last."""
    upload: Upload | None = st.session_state.get("upload")
    if upload and upload.stored and upload.stored.reading and upload.stored.answer.id == id:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(plain(f"{upload.name}: {upload.stored.reading.text}"))
            if st.button("Read it another way"):
                _ask(upload)
