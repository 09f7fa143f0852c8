"""What the two tabs of Explore share: their heading, and waiting for an answer."""

from collections.abc import Callable
from typing import TypeVar, cast

import streamlit as st

from knocklab.play.jobs import Job
from knocklab.play.progress import Progress
from knocklab_dashboard.controls.widgets import anchor
from knocklab_dashboard.navigation.places import address
from knocklab_dashboard.navigation.visit import Visit

TABS = {"explore": "Pick and chart", "sql": "SQL"}
BAR_SECONDS = 0.3

Found = TypeVar("Found")


def heading(visit: Visit) -> None:
    """Each tab has an address of its own, and opens as it was left."""
    st.title("Explore", anchor=False)
    tabs = (
        f'<b aria-current="page">{label}</b>'
        if place == visit.place
        else anchor(label, address(place, st.session_state.get(f"last-{place}", ({},))[0]))
        for place, label in TABS.items()
    )
    st.html(f'<nav class="tabs">{"".join(tabs)}</nav>')


def waited_for(work: Callable[[Progress], Found], why: str) -> Found:
    """Any click stops the work."""
    job, bar = Job("", "", work), st.empty()
    try:
        while not job.wait(BAR_SECONDS):
            if job.progress.total:
                bar.progress(job.progress.share, f"{why} {job.progress.text}")
    finally:
        job.cancel()
    bar.empty()
    return cast(Found, job.result())
