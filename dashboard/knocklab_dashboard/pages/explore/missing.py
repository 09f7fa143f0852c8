"""What a picture of results leaves out or lacks, and the click that plays it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from knocklab.exploring import gaps
from knocklab.exploring.results import Results
from knocklab.exploring.series import Series
from knocklab.play import jobs
from knocklab.play.forecast import Forecast
from knocklab.play.progress import Progress
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.text import compiling, plain, small
from knocklab_dashboard.navigation.visit import Visit
from knocklab_dashboard.runs import activity


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _job() -> jobs.Job | None:
    return jobs.find(f"{lab().database.path}#explore")


def play_button(visit: Visit, label: str, work: Callable[[Progress], None]) -> None:
    """One such job runs at a time."""

    def start() -> None:
        lab().database.check_writable()
        visit.memory["job"] = jobs.start(f"{lab().database.path}#explore", label, work)

    is_busy = bool((job := _job()) and job.running)
    st.button(label, type="primary", on_click=start, disabled=read_only() or is_busy)


def follow_job(visit: Visit) -> None:
    """Before the store is read, so that a job which ends in between still redraws the page."""
    if (job := _job()) and job.running:
        activity.watch(job)
    elif (own := visit.memory.pop("job", None)) and own.error and not own.progress.cancelled:
        st.error(plain(own.error))


def say_what_is_left_out(visit: Visit, results: Results) -> None:
    left = results.left_out
    reasons = {
        "in which the strategy or its opponent has no such parameter": left.unfitting,
        "that stopped once the winner was clear, which exaggerates the edge": left.decided,
        "with too few deals for an interval": left.short,
        "played without this measure, to save time": left.lacking,
    }
    for reason, number in reasons.items():
        if number:
            small(f"Left out: {counted(number, 'result')} {reason}.")
    if left.unchecked:
        small(f"From a bundle, and not checked here: {counted(left.unchecked, 'result')}.")
    if left.lacking:
        work = partial(gaps.add_details, lab(), left.lacking_in)
        play_button(visit, "Play them again with this measure", work)


def offer_to_fill(visit: Visit, series: Series) -> None:
    if not (missing := len(gaps.gaps_in(series))):
        return
    fold = widgets.fold(
        f"Play what is missing: {counted(missing, 'point')}", visit.field("gaps", False)
    )
    if not fold.open:
        return
    with fold:
        if read_only():
            small("This Knocklab is read-only: it starts no work.")
            return
        questions = gaps.filling(series)
        points = sum(len(each.experiments[0].matchups) for each in questions)
        if points < missing:
            small(
                f"{points:,} of them can be played now. One click plays "
                f"{gaps.MOST_EXPERIMENTS} experiments at most, and none of a strategy that has "
                "changed, is not here, or does not take the missing value."
            )
        if questions:
            work = partial(gaps.fill, lab(), questions, series.results.is_detail)
            play_button(visit, f"Play {counted(points, 'point')}", work)
            if not ((job := _job()) and job.running):
                with compiling():
                    expected = sum(
                        (it.forecast(lab(), lab().cores) for it in questions), Forecast(0)
                    )
                small(f"This takes {expected}. Each plays like the longest run of its series.")
