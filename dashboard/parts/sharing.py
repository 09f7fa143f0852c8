"""Around a result: its answer, and the ways to save it and pass it on."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from dashboard.parts.answers import start
from dashboard.parts.context import lab, read_only
from dashboard.parts.places import PLACE_OF_KIND
from dashboard.parts.text import copy_button, lead, plain, typed
from dashboard.parts.visit import Visit, go
from engine.lab.lab import replayable
from engine.lab.links import REQUEST_KEYS, Query, command_of
from engine.lab.result import Result
from engine.model.errors import KnocklabError


def _link(query: Query) -> str:
    return f"{st.context.url or ''}?{urlencode(query, doseq=True, safe=':/,=')}".rstrip("?")


def copy_link(visit: Visit, *, short: bool = False, label: str = "Copy link") -> None:
    """A short link leaves the specification out, so it needs this store."""
    query = visit.published
    if short and "id" in query:
        query = {key: values for key, values in query.items() if key not in REQUEST_KEYS}
    copy_button(label, _link(query))


def headline(visit: Visit, sentence: str, *results: Result) -> None:
    unsaved = [result.experiment for result in results if result.created is None]
    text, buttons = st.columns([3, 2], vertical_alignment="center")
    with text:
        lead(sentence)
    with buttons.container(horizontal=True, horizontal_alignment="right"):
        st.button(
            "Save" if unsaved else "Saved",
            icon=":material/save:" if unsaved else ":material/check:",
            on_click=start,
            args=(unsaved,),
            disabled=read_only() or not unsaved,
        )
        copy_link(visit, short=not unsaved)
        export_menu(visit, *results)


def export_menu(visit: Visit, *results: Result) -> None:
    menu = st.popover(
        "Export", icon=":material/download:", key=visit.key("export"), on_change="rerun"
    )
    if not menu.open:
        return
    from dashboard.report import FORMS, exported

    with menu:
        if "s" in visit.published:
            copy_link(visit, label="Copy portable link")
            st.caption("It carries the specification, so it works on any Knocklab.")
        result = results[0]
        if len(results) > 1:
            names = {each.id: f"{each.name} · {each.id[:6]}" for each in results}
            id = st.selectbox("Experiment", names, format_func=names.__getitem__)
            result = next(each for each in results if each.id == id)
        for extension, (name, _) in FORMS.items():
            st.download_button(
                f"{name} ({extension})",
                partial(exported, lab(), result, extension),
                f"knocklab-{result.id}{extension}",
                on_click="ignore",
                width="stretch",
                disabled=extension == ".toml" and replayable(result.experiment) is None,
            )


def importer(visit: Visit, label: str, help: str) -> None:
    """Stores an uploaded file and opens it."""
    if read_only():
        return
    upload = st.file_uploader(label, ["zip", "csv", "tsv", "txt"], key=visit.key("upload"))
    st.caption(help)
    if upload is not None:
        from engine.lab.exchange import import_file

        try:
            result, _ = import_file(lab(), upload.name, upload.getvalue())
        except KnocklabError as error:
            st.error(plain(error))
        else:
            go(PLACE_OF_KIND[result.experiment.kind], id=result.id)


def commands(*results: Result) -> None:
    requests = [replayable(result.experiment) for result in results]
    if lines := [command_of(request) for request in requests if request]:
        st.caption("The same numbers from the command line:")
        typed("\n".join(lines))
