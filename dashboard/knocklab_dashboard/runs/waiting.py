"""Gets a page its results: from the store, played on the spot, or from a background job."""

import html
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock

import pandas as pd
import streamlit as st
from cachetools import LRUCache

from knocklab.kernel.status import listening
from knocklab.lab import curve_sets, rechecking
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes
from knocklab.play import forecast as timing
from knocklab.play.executors.cores import Cores
from knocklab.play.jobs import Job
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.verdicts import words
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls.house_rules import warn_if_untrained
from knocklab_dashboard.display.text import about, plain
from knocklab_dashboard.navigation.visit import Visit
from knocklab_dashboard.runs import activity

QUICK_SECONDS = 1.5  # what takes longer waits for a click, and is stored
HEAD_START_SECONDS = 0.15
PARTIAL_REFRESH_SECONDS = 6.0
UNSAVED_ROWS = 500_000


def _rows(result: Result) -> int:
    return len(result.tallies) + (0 if result.kept is None else len(result.kept))


_unsaved: LRUCache[str, Result] = LRUCache(UNSAVED_ROWS, _rows)
_unsaved_lock = Lock()
_slow: deque[str] = deque(maxlen=100)  # ids that a head start is wasted on

Load = Callable[[Experiment], Result | None]
Gather = Callable[[], dict[str, Notes]]  # makes several experiments one entry: see curve_sets


def load_whole(experiment: Experiment) -> Result | None:
    return lab().find(experiment.id)


def load_brief(experiment: Experiment) -> Result | None:
    return lab().find(experiment.id, brief=True)


@contextmanager
def compiling() -> Iterator[None]:
    """Around what may be a game's first use. Nothing shows if it is quick."""
    detail = st.empty()
    with (
        st.spinner(Progress("compiling").text),
        listening(lambda text: detail.html(f'<p class="detail">{html.escape(text)}</p>')),
    ):
        yield
    detail.empty()


def forecast(experiments: Sequence[Experiment], *, here: bool = False) -> timing.Forecast:
    """`here`: on this machine, even if jobs go to a cluster."""
    with compiling():
        cores = _own_cores() if here else lab().cores
        return sum((timing.forecast(each, cores) for each in experiments), timing.Forecast(0))


def on_cores(expected: timing.Forecast) -> str:
    cores = lab().cores
    if cores.scheduler:
        return f"{expected} on the cluster"
    return f"{expected} on {cores.here} core{'s' * (cores.here > 1)}"


def show_forecast(experiments: Sequence[Experiment]) -> None:
    """Put it below its button, which need not wait while a first forecast compiles the game."""
    st.caption(f"This takes {on_cores(forecast(experiments))}.")


def _is_quick(experiments: Sequence[Experiment]) -> bool:
    return forecast(experiments, here=True).is_within(QUICK_SECONDS)


def _own_cores() -> Cores:
    """A quick run must not queue behind a cluster's jobs."""
    return Cores(lab().cores.threads)


def _known(experiment: Experiment, load: Load) -> Result | None:
    if (result := load(experiment)) is None:
        with _unsaved_lock:
            result = _unsaved.get(experiment.id)
        if result and rechecking.difference(result, Progress()):
            return None
    return result and result.as_asked(experiment)


def _as_they_play_now(experiments: Sequence[Experiment]) -> list[Experiment]:
    now = list(map(lab().as_it_plays_now, experiments))
    if now != list(experiments):
        st.info(words.REVISED)
    return now


def kept_rounds(experiment: Experiment, matchup: int) -> pd.DataFrame | None:
    """A matchup's single rounds, if it is stored or was played here a short while ago."""
    result = _known(experiment, load_brief)
    return None if result is None else lab().kept(result, matchup)


def _try_out(experiment: Experiment, progress: Progress) -> Result:
    result = lab().try_out(experiment, progress, _own_cores())
    if result.status == "done" and _rows(result) <= UNSAVED_ROWS:
        with _unsaved_lock:
            _unsaved[experiment.id] = result
    return result


def _played_if_quick(experiments: Sequence[Experiment]) -> list[Result] | None:
    """One matchup is often over before a forecast would be, so it starts without one."""
    first, *others = experiments
    if others or len(first.matchups) > 1 or first.id in _slow:
        return [_try_out(e, Progress()) for e in experiments] if _is_quick(experiments) else None
    progress = Progress()
    job = Job("", "", lambda _: _try_out(first, progress))
    try:
        if job.wait(HEAD_START_SECONDS) or _is_quick(experiments):
            return [job.result()]
        _slow.append(first.id)
        return None
    finally:
        progress.cancel()


def start(experiments: Sequence[Experiment], gather: Gather = dict) -> None:
    notes = gather()
    for experiment in experiments:
        activity.watch(lab().start(experiment, notes.get(experiment.id)))


def show_notes(visit: Visit, results: Sequence[Result | None]) -> None:
    """Of the stored result, or of the head of a stored set of curves. Its title is the tab's."""
    stored = {result.id: result for result in results if result and result.created}
    head = curve_sets.head_of(lab(), list(stored)) if len(results) > 1 else next(iter(stored), None)
    if head and (notes := stored[head].notes) != Notes():
        visit.title = notes.title
        about(notes)


def held_back(visit: Visit, experiments: Sequence[Experiment]) -> bool:
    """A link runs nothing until its visitor changes something or says so."""
    asked = tuple(experiment.id for experiment in experiments)
    if asked != visit.memory.setdefault("first asked", None if visit.earlier else asked):
        visit.from_outside = False
    return visit.from_outside


def offer(visit: Visit, text: str) -> None:
    """The one click that lets a link start its work."""

    def accept() -> None:
        visit.from_outside = False
        visit.memory["accepted"] = True

    st.info(text)
    st.button("Run it", type="primary", on_click=accept)


def _size(experiments: Sequence[Experiment]) -> str:
    count = sum(len(each.matchups) * each.deals * each.rotations for each in experiments)
    unit = "games" if experiments[0].whole_games else "rounds"
    return f"{'up to ' if experiments[0].until else ''}{count:,} {unit}"


def warn_if_outdated(visit: Visit, experiment: Experiment) -> None:
    if visit.memory.get("outdated") == experiment.id:
        st.warning(
            "This link is outdated: it was made with another version of the game or of a "
            "strategy, or it was edited. The numbers here may differ from the sender's."
        )


def _unfinished(experiment: Experiment, result: Result | None) -> bool:
    """Say what became of a run that is not done. True if it is still going."""
    job = lab().job(experiment.id)
    if job is not None and job.running:
        activity.watch(job)
        return True
    if job is not None and job.error is not None:
        st.error(plain(job.error))
    if result is not None and result.status == "running":
        st.info("Another Knocklab is playing this experiment. This is the result so far.")
        return True
    if result is not None:
        st.warning("This run was interrupted. This is the result so far.")
        key = f"resume-{experiment.id}"
        st.button("Resume", key, on_click=start, args=([experiment],), disabled=read_only())
    return False


def answer(
    visit: Visit,
    experiments: Sequence[Experiment],
    draw: Callable[..., None],
    *,
    load: Load = load_whole,
    eager: bool = False,
    gather: Gather = dict,
) -> None:
    """Call `draw` with a result for each experiment, or show how to get them.

    With `eager`, what is missing is played and stored without asking, however long it takes.
    """
    waits = held_back(visit, experiments)
    visit.show_address()
    # Two fixed places, so that a notice that comes or goes does not make the charts anew.
    with st.container(key="notices"):
        warn_if_outdated(visit, experiments[0])
        warn_if_untrained(*experiments)
        experiments = experiments if waits else _as_they_play_now(experiments)
        results, going = _at_hand(visit, experiments, load, gather, waits=waits, eager=eager)
        show_notes(visit, results)
    if going:
        st.fragment(_draw_so_far, run_every=PARTIAL_REFRESH_SECONDS)(experiments, load, draw)
    else:
        with st.container():
            _draw_if_played(results, draw)


def _at_hand(
    visit: Visit,
    experiments: Sequence[Experiment],
    load: Load,
    gather: Gather,
    *,
    waits: bool,
    eager: bool,
) -> tuple[list[Result | None], bool]:
    """The results that can be had at once, and whether more is being played."""
    results = [_known(experiment, load) for experiment in experiments]
    open_ones = [
        (e, r) for e, r in zip(experiments, results, strict=True) if not r or r.status != "done"
    ]
    going = [each for each, result in open_ones if _unfinished(each, result)]
    missing = [each for each, result in open_ones if result is None and each not in going]
    eager = eager and all(lab().job(each.id) is None for each in missing)  # not after Cancel

    if not missing:
        pass
    elif read_only():
        st.info("This result is not stored, and this Knocklab is read-only: it starts no work.")
    elif waits:
        offer(visit, f"This store does not have the link's result. It takes {_size(missing)}.")
        show_forecast(missing)
    elif eager or visit.memory.pop("accepted", False):
        start(missing, gather)
        going += missing
    elif played := _played_if_quick(missing):
        by_id = {result.id: result for result in played}
        results = [r or by_id.get(e.id) for e, r in zip(experiments, results, strict=True)]
    else:
        st.info(
            f"This takes {on_cores(forecast(missing))}. It runs in the background and is stored."
        )
        st.button("Run", type="primary", on_click=start, args=(missing, gather))
    return results, bool(going)


def _draw_so_far(experiments: Sequence[Experiment], load: Load, draw: Callable[..., None]) -> None:
    results = [_known(experiment, load) for experiment in experiments]
    if all(result and result.status == "done" for result in results):
        st.rerun()
    if not _draw_if_played(results, draw):
        st.caption("The picture appears as soon as the first rounds are played.")


def _draw_if_played(results: Sequence[Result | None], draw: Callable[..., None]) -> bool:
    played = all(result is not None and not result.tallies.empty for result in results)
    if played:
        draw(*results)
    return played


def side_answer(experiment: Experiment, offer: str) -> Result | None:
    """A lesser result beside the page's own: played on the spot if quick, else on request."""
    experiment = lab().as_it_plays_now(experiment)
    result = _known(experiment, load_whole)
    job = lab().job(experiment.id)
    if job is not None and job.running:
        activity.watch(job)
    elif (result is None or result.status == "interrupted") and not read_only():
        if played := _played_if_quick([experiment]):
            return played[0]
        label = f"{offer} ({forecast([experiment])})"
        st.button(label, f"side-{experiment.id}", on_click=start, args=([experiment],))
    return result if result and not result.tallies.empty else None
