"""What a picture of results leaves out or lacks, and the click that plays it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from knocklab.exploring import gaps
from knocklab.exploring.results import Results
from knocklab.exploring.series import Series
from knocklab.model.experiment import Experiment
from knocklab.play import jobs
from knocklab.play.forecast import Forecast, forecast
from knocklab.play.progress import Progress
from knocklab.verdicts.words import counted
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.text import compiling, plain, small
from knocklab_dashboard.navigation.visit import Visit
from knocklab_dashboard.runs import activity

Work = Callable[[Progress], None]


def _key() -> str:
    return f"{lab().database.path}#explore"


def _is_busy() -> bool:
    return (job := jobs.find(_key())) is not None and job.running


def play_button(visit: Visit, label: str, work: Work) -> None:
    """One such job runs at a time."""

    def start() -> None:
        visit.memory["job"] = jobs.start(_key(), label, work)

    st.button(label, type="primary", on_click=start, disabled=read_only() or _is_busy())


def follow_job(visit: Visit) -> None:
    """Before the store is read, so that a job which ends in between still redraws the page."""
    if (job := jobs.find(_key())) and job.running:
        activity.watch(job)
    elif (own := visit.memory.pop("job", None)) and own.error and not own.progress.cancelled:
        st.error(plain(own.error))


def offer_details(visit: Visit, results: Results) -> None:
    left = results.left_out
    if left.lacking and (fold := _fold(visit, "Play them with this measure", "details")):
        entries = lab().several(left.lacking_in[: gaps.MOST_EXPERIMENTS])
        with fold:
            label = f"Play {counted(len(entries), 'experiment')} again"
            work = partial(gaps.add_details, lab(), [each.id for each in entries])
            _offer(visit, label, work, [each.experiment for each in entries], detailed=True)


def _fold(visit: Visit, label: str, key: str) -> Any:
    """None unless it is open, and work can be started."""
    fold = widgets.fold(label, visit.field(key, False))
    if fold.open and read_only():
        with fold:
            small("This Knocklab is read-only: it starts no work.")
    return fold if fold.open and not read_only() else None


def _offer(
    visit: Visit, label: str, work: Work, experiments: Sequence[Experiment], detailed: bool
) -> None:
    play_button(visit, label, work)
    if not _is_busy():
        with compiling():
            each = (forecast(it, lab().cores, detailed=detailed) for it in experiments)
            expected = sum(each, Forecast(0))
        small(f"This takes {expected}. It runs in the background and is stored.")


def offer_to_fill(visit: Visit, series: Series) -> None:
    missing, is_detail = len(gaps.gaps_in(series)), series.results.is_detail
    label = f"Play what is missing: {counted(missing, 'point')}"
    if not (missing and (fold := _fold(visit, label, "gaps"))):
        return
    questions = gaps.filling(series)
    experiments = [each.experiments[0] for each in questions]
    points = sum(len(each.matchups) for each in experiments)
    with fold:
        small("Each is played like the longest run of its series, on the same deals.")
        if points < missing:
            small(
                f"{points:,} of them can be played now. One click plays "
                f"{gaps.MOST_EXPERIMENTS} experiments at most, and none of a strategy that has "
                "changed, is not here, or does not take the missing value."
            )
        if questions:
            work = partial(gaps.fill, lab(), questions, is_detail)
            _offer(visit, f"Play {counted(points, 'point')}", work, experiments, is_detail)
