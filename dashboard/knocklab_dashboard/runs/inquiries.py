"""Gets a page the answer to an inquiry: from the store, or from a job that one click starts."""

from collections.abc import Callable

import streamlit as st

from knocklab.play.forecast import Forecast
from knocklab.questions.inquiry import Answer, Inquiry
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.runs import activity
from knocklab_dashboard.runs.waiting import forecast, on_cores


def answered(inquiry: Inquiry[Answer], label: str, introduce: Callable[[], None]) -> Answer | None:
    """Without an answer, it shows the introduction and the button, or that the job is at it."""
    job = inquiry.job(lab())
    is_running = job is not None and job.running
    if not is_running and (answer := inquiry.stored(lab())):
        return answer
    introduce()
    if job is not None and is_running:
        activity.watch(job)
        st.caption("Working on it. You can leave this page meanwhile: the answer is stored.")
    elif read_only():
        st.info("This answer is not stored, and this Knocklab is read-only: it starts no work.")
    else:
        if job is not None and job.error is not None:
            st.error(plain(job.error))
        key = f"ask-{inquiry.kind}"
        st.button(label, key, type="primary", on_click=lambda: activity.watch(inquiry.start(lab())))
        expected = forecast([inquiry.experiment]).times(inquiry.work) + Forecast(
            inquiry.further_seconds
        )
        st.caption(f"This takes {on_cores(expected)}.")
    return None
