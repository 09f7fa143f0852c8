"""Prose and answers as one piece: to read, to write, and to hand on."""

from importlib.resources import files

import streamlit as st

from knocklab.lab import asking
from knocklab.questions.kinds import opened
from knocklab.questions.report.answer import Report
from knocklab.questions.report.keeping import Written, keep
from knocklab.questions.report.markdown import UNTITLED
from knocklab.store.entries import REPORT
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.importing import importer
from knocklab_dashboard.display.text import lead, plain, say, small
from knocklab_dashboard.navigation.visit import Field, current, go, redirect
from knocklab_dashboard.pages.reports import writing
from knocklab_dashboard.pages.reports.showing import show_whole
from knocklab_dashboard.reports.building import faults
from knocklab_dashboard.runs import activity, adding
from knocklab_dashboard.runs.opening import MOST_LISTED
from knocklab_dashboard.runs.sharing import copy_link, delete_button, export_menu
from knocklab_dashboard.runs.waiting import expected, start

VIEWS = {"read": "Read", "write": "Write", "markdown": "Markdown"}
EXAMPLE = files("knocklab_data") / "reports" / "ninecard.md"


def offer_new() -> None:
    if st.button("New report", icon=":material/add:", disabled=read_only()):
        go("reports", id=keep(lab(), Written(text=f"# {UNTITLED}\n")), view="write")
    if st.button("Open an example", icon=":material/menu_book:", disabled=read_only()):
        go("reports", id=keep(lab(), Written(text=EXAMPLE.read_text("utf-8"))))


def offer_to_play(report: Report) -> None:
    """Even a forecast plays a few deals, so for a report from elsewhere that waits for a click."""
    count = len(report.waiting)
    if is_running:
        st.info("Working out what it lacks. You can write on, or leave this page.")
        return
    if job and job.error and count:
        st.error(plain(job.error))
    if not count:
        return
    told = st.empty()
    lacking = f"{count} block{'s have' if count > 1 else ' has'} not been worked out here."
    told.info(lacking)
    if read_only():
        return
    with st.container(horizontal=True):
        st.button("Work it out", on_click=lambda: start(report.again()), type="primary")
        is_foreign = report.entry.unchecked or visit.as_linked
        if not is_foreign or st.button("How long would it take?"):
            told.info(f"{lacking} {expected(report.again())}")


def show_report(report: Report, view: str) -> None:
    visit.title, desk = report.name, writing.desk_of(visit, report)
    desk.keys.clear()
    if view != "read":
        st.session_state[adding.LAST] = report.id
    notices = st.container()
    with st.container(key=f"report-{view}"):
        if view == "read":
            show_whole(report)
        else:
            (writing.write_between if view == "write" else writing.write_markdown)(visit, report)
    if not read_only():
        writing.keep_drafts(visit, report)
    with notices:  # last: a first forecast compiles the game
        if desk.remark:
            st.warning(plain(desk.remark))
        for fault in faults(lab(), report.planned) if view == "markdown" else ():
            st.error(plain(fault))
        offer_to_play(report)
        if any(each.is_unchecked for each in report.shown.values()):
            small("Some of these numbers came in a bundle, and have not been played here.")


visit, stored = current(), lab().latest(MOST_LISTED, [REPORT])
id = visit.text("id") or next(iter(stored), None)
job = asking.job_for(lab(), lab().entry(id).id) if id else None
# Before the report is read, so that a job which ends in between still redraws the page.
is_running = job is not None and job.running
if job and is_running:
    activity.watch(job)
report = opened(lab(), id) if id else None
if report is not None and not isinstance(report, Report):
    redirect(report.kind.page, visit)
with st.sidebar:
    if report:
        visit.amend(id=report.id)
        picked = Field(visit, "id", visit.field("id").get, lambda it: visit.amend(id=it), report.id)
        widgets.choose("Report", picked, {report.id: report.name} | stored)
    offer_new()
    importer(visit, "Import", "A report's bundle, or its Markdown.", results=False)

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Reports", anchor=False, width="content")
    view = "read"
    if not read_only():
        field = visit.field("view", view)
        view = widgets.toggle_between("View", field, VIEWS, label_visibility="collapsed")
    if report:
        copy_link(visit, report)
        export_menu(visit, report)
        delete_button(report, visit.keep_only)
if report:
    show_report(report, view)
else:
    lead("A report is your own words, with charts and tables between them.")
    say(
        "Click “Add to a report” under any chart or table, or begin with New report. "
        "Export makes one file of it, which anybody can open without Knocklab."
    )
