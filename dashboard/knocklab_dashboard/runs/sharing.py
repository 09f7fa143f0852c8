"""Around a result: its answer, and the ways to save it and pass it on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import urljoin

import streamlit as st

from knocklab.lab import curve_sets
from knocklab.lab.links import REQUEST_KEYS, command_of
from knocklab.model.errors import KnocklabError
from knocklab.model.limits import MAX_TITLE_LENGTH
from knocklab.model.notes import Notes
from knocklab.play.result import Result
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.display.glossary import explain
from knocklab_dashboard.display.text import copy_button, lead, plain, typed
from knocklab_dashboard.navigation.places import address
from knocklab_dashboard.navigation.visit import Visit
from knocklab_dashboard.runs.waiting import Gather


def _whole(relative: str) -> str:
    return urljoin(st.context.url or "", relative)


def copy_link(visit: Visit, *, short: bool = False, label: str = "Copy link") -> None:
    """A short link leaves the specification out, so it needs this store."""
    query = visit.query
    if short and "id" in query:
        query = {key: values for key, values in query.items() if key not in REQUEST_KEYS}
    copy_button(label, _whole(address(visit.place, query)))


def _is_listed(results: Sequence[Result]) -> bool:
    if any(result.created is None for result in results):
        return False
    parts = curve_sets.part_ids(lab())
    hidden = any(result.id in parts and result.notes == Notes() for result in results)
    return not hidden or curve_sets.head_of(lab(), [result.id for result in results]) is not None


def _save(results: Sequence[Result], gather: Gather) -> None:
    """What is on the page goes into the store as it is, so nothing is played or drawn again."""
    try:
        notes = gather()
        for result in results:
            if result.created is None:
                lab().adopt(replace(result, notes=notes.get(result.id, Notes())))
            elif len(results) == 1:  # a curve of a set, which a title makes an entry of its own
                lab().annotate(result.id, Notes.of(title=result.name[:MAX_TITLE_LENGTH]))
    except KnocklabError as error:
        st.toast(plain(error), duration="infinite")


def headline(
    visit: Visit, sentence: str, *results: Result, gather: Gather = dict, terms: Sequence[str] = ()
) -> None:
    """`terms`: more of the page's text, whose words are explained here too."""
    saved = _is_listed(results)
    text, buttons = st.columns([3, 2], vertical_alignment="center")
    with text:
        lead(sentence)
    with buttons.container(horizontal=True, horizontal_alignment="right"):
        st.button(
            "Saved" if saved else "Save",
            icon=":material/check:" if saved else ":material/save:",
            on_click=_save,
            args=(results, gather),
            disabled=read_only() or saved,
        )
        if head := saved and curve_sets.head_of(lab(), [result.id for result in results]):
            copy_button("Copy link", _whole(address(visit.place, {"id": [head]})))
        else:
            copy_link(visit, short=saved)
        export_menu(visit, *results)
    if not (experiment := results[0].experiment).imported:
        game, names = results[0].game, {side.strategy for side in experiment.sides}
        if experiment.is_round_robin:  # elsewhere a strategy's summary stands under its control
            explain(game, *terms, strategies=names)
        else:
            summaries = (each.summary for each in game.strategies if each.name in names)
            explain(game, sentence, *summaries, *terms)


def export_menu(visit: Visit, *results: Result) -> None:
    menu = st.popover(
        "Export", icon=":material/download:", key=visit.key("export"), on_change="rerun"
    )
    if not menu.open:
        return
    from knocklab_dashboard.report import FORMS, exported

    with menu:
        if "s" in visit.query:
            copy_link(visit, label="Copy portable link")
            st.caption("It carries the specification, so it works on any Knocklab.")
        result = results[0]
        if len(results) > 1:
            names = {each.id: f"{each.name} · {each.id[:6]}" for each in results}
            id = st.selectbox(  # not in the link: it belongs to a download
                "Experiment", names, format_func=names.__getitem__
            )
            result = next(each for each in results if each.id == id)
        for extension, (name, _) in FORMS.items():
            st.download_button(
                f"{name} ({extension})",
                partial(exported, lab(), result, extension),
                f"knocklab-{result.id}{extension}",
                on_click="ignore",
                width="stretch",
                disabled=extension == ".toml" and visit.request_of(result.experiment) is None,
            )


def commands(visit: Visit, *results: Result) -> None:
    requests = [visit.request_of(result.experiment) for result in results]
    if lines := [command_of(request) for request in requests if request]:
        st.caption("The same numbers from the command line:")
        typed("\n".join(lines))
