"""Gets a page its results: from the store, played on the spot, or from a background job."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from threading import Lock
from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st
from cachetools import LRUCache

from dashboard.parts import activity
from dashboard.parts.context import lab, read_only
from dashboard.parts.text import plain
from dashboard.parts.visit import Visit
from engine.kernel.status import listening
from engine.lab.result import Result
from engine.model.experiment import Experiment
from engine.play.cores import Cores
from engine.play.progress import Progress

if TYPE_CHECKING:
    from engine.play.forecast import Forecast

QUICK_SECONDS = 1.5  # what takes longer waits for a click, and is stored
PARTIAL_REFRESH_SECONDS = 6.0
UNSAVED_ROWS = 500_000


def _rows(result: Result) -> int:
    return len(result.tallies) + (0 if result.kept is None else len(result.kept))


_unsaved: LRUCache[str, Result] = LRUCache(UNSAVED_ROWS, _rows)
_unsaved_lock = Lock()

Load = Callable[[Experiment], Result | None]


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
        listening(lambda text: detail.caption(plain(text))),
    ):
        yield
    detail.empty()


def forecast(experiments: Sequence[Experiment], *, here: bool = False) -> "Forecast":
    """`here`: on this machine, even if jobs go to a cluster."""
    with compiling():
        from engine.play import forecast as timing  # browsing a store needs no compiler

        cores = _own_cores() if here else lab().cores
        return sum((timing.forecast(each, cores) for each in experiments), timing.Forecast(0))


def _is_quick(experiments: Sequence[Experiment]) -> bool:
    return forecast(experiments, here=True).is_within(QUICK_SECONDS)


def _own_cores() -> Cores:
    """A quick run must not queue behind a cluster's jobs."""
    return Cores(lab().cores.threads)


def _known(experiment: Experiment, load: Load) -> Result | None:
    result = load(experiment)
    with _unsaved_lock:
        result = result or _unsaved.get(experiment.id)
    # The labels are spelled as asked now.
    return result and replace(result, experiment=experiment)


def kept_rounds(experiment: Experiment, matchup: int) -> pd.DataFrame | None:
    """A matchup's single rounds, if it is stored or was played here a short while ago."""
    result = _known(experiment, load_brief)
    return None if result is None else lab().kept(result, matchup)


def _try_out(experiment: Experiment) -> Result:
    result = lab().try_out(experiment, cores=_own_cores())
    if _rows(result) <= UNSAVED_ROWS:
        with _unsaved_lock:
            _unsaved[experiment.id] = result
    return result


def start(experiments: Sequence[Experiment]) -> None:
    for experiment in experiments:
        activity.watch(lab().start(experiment))


def held_back(visit: Visit, experiments: Sequence[Experiment]) -> bool:
    """A link runs nothing until its visitor changes something or says so."""
    asked = tuple(experiment.id for experiment in experiments)
    visit.first_asked = visit.first_asked or asked
    visit.from_outside &= asked == visit.first_asked
    st.session_state[f"held-back-{visit.place}"] = visit.from_outside
    return visit.from_outside


def offer(visit: Visit, text: str) -> None:
    """The one click that lets a link start its work."""

    def accept() -> None:
        visit.from_outside = False
        st.session_state[visit.key("accepted")] = True

    st.info(text)
    st.button("Run it", type="primary", on_click=accept)


def _size(experiments: Sequence[Experiment]) -> str:
    count = sum(len(each.matchups) * each.deals * each.rotations for each in experiments)
    unit = "games" if experiments[0].whole_games else "rounds"
    return f"{'up to ' if experiments[0].until else ''}{count:,} {unit}"


def warn_if_outdated(visit: Visit, experiment: Experiment) -> None:
    if st.session_state.get(visit.key("outdated")) == experiment.id:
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
) -> None:
    """Call `draw` with a result for each experiment, or show how to get them.

    With `eager`, what is missing is played and stored without asking, however long it takes.
    """
    waits = held_back(visit, experiments)
    warn_if_outdated(visit, experiments[0])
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
    elif eager or st.session_state.pop(visit.key("accepted"), False):
        start(missing)
        going += missing
    elif _is_quick(missing):
        results = [
            r or (e in missing and _try_out(e)) or None
            for e, r in zip(experiments, results, strict=True)
        ]
    else:
        st.info(f"This takes {forecast(missing)}. It runs in the background and is stored.")
        st.button("Run", type="primary", on_click=start, args=(missing,))

    if going:
        st.fragment(_draw_so_far, run_every=PARTIAL_REFRESH_SECONDS)(experiments, load, draw)
    else:
        _draw_if_played(results, draw)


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
    result = _known(experiment, load_whole)
    job = lab().job(experiment.id)
    if job is not None and job.running:
        activity.watch(job)
    elif (result is None or result.status == "interrupted") and not read_only():
        if _is_quick([experiment]):
            return _try_out(experiment)
        label = f"{offer} ({forecast([experiment])})"
        st.button(label, f"side-{experiment.id}", on_click=start, args=([experiment],))
    return result if result and not result.tallies.empty else None
