"""The running jobs, in a corner of every page. They float, so that no chart makes room for them."""

import streamlit as st

from knocklab.play import jobs
from knocklab_dashboard.context import read_only
from knocklab_dashboard.display.text import plain

# Each refresh costs the browser a redraw, while the job has the cores.
REFRESH_SECONDS = 1.0
BYSTANDER_SECONDS = 5.0  # on a page that shows none of the jobs' results
TITLE_LENGTH = 90


def watch(job: jobs.Job) -> None:
    """Redraw the page when this job ends, even if that is before the strip is drawn."""
    st.session_state.setdefault("watched", []).append(job)


def show_jobs() -> None:
    own = st.session_state.pop("watched", [])
    others = (job for job in jobs.running() if not job.is_quiet)
    if watched := list(dict.fromkeys([*own, *others])):
        with st.container(key="jobs"):
            st.fragment(_strip, run_every=REFRESH_SECONDS if own else BYSTANDER_SECONDS)(watched)


def _strip(watched: list[jobs.Job]) -> None:
    if not all(job.running for job in watched):
        st.rerun()
    for job in watched:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            text = f"**{plain(job.progress.text)}** · {plain(job.title[:TITLE_LENGTH])}"
            st.progress(job.progress.share, text)
            st.button("Cancel", key=f"cancel-{job.key}", on_click=job.cancel, disabled=read_only())
