"""Gets a page its answer, of any kind, or shows how to get it."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, cast

import streamlit as st

from knocklab.lab import asking
from knocklab.lab.answer import Answer
from knocklab.lab.question import Inquiry, Question
from knocklab.lab.rechecking import as_it_plays_now
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes
from knocklab.model.request import Request
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.questions.match import Match, PlayingMatch
from knocklab.user_strategies.python_player import StrategyFaultError, UncompilableError
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.offers import speak
from knocklab_dashboard.display.text import about, compiling, lead, plain, warn_if_untrained
from knocklab_dashboard.navigation.visit import Visit
from knocklab_dashboard.runs import activity
from knocklab_dashboard.runs.opening import put_in_link
from knocklab_dashboard.runs.outdated import offer_anew, say_why
from knocklab_dashboard.runs.sharing import copy_link, method

PARTIAL_REFRESH_SECONDS = 6.0
FINDINGS_REFRESH_SECONDS = 1.0  # for a kind whose job hands over what it has found so far
SWEEP_REFRESH_SECONDS = 1.0  # all its cells show at once, and then sharpen
FIRST_PICTURE_SECONDS = 0.4  # between looks, until a sweep has one
SECONDS_A_CELL = 0.001  # so that redrawing a large grid leaves the cores to its job

Draw = Callable[[Any], None]  # takes the kind's own Answer


def expected(question: Question[Any]) -> str:
    cores = lab().cores
    with compiling():
        time = question.forecast(lab(), cores)
    where = "the cluster" if cores.scheduler else f"{cores.here} core{'s' * (cores.here > 1)}"
    return f"This takes {time} on {where}."


def start(question: Question[Any], notes: Notes | None = None) -> None:
    activity.watch(asking.start(lab(), question, notes))


def start_button(label: str, question: Question[Any], **more: Any) -> None:
    st.button(label, on_click=start, args=(question,), disabled=read_only(), **more)


def held_back(visit: Visit, id: str) -> bool:
    """A link runs nothing until its visitor changes something or says so."""
    if id != visit.memory.setdefault("first asked", None if visit.earlier else id):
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


def warn_if_outdated(visit: Visit, id: str) -> None:
    if visit.memory.get("outdated") == id:
        st.warning(
            "This link is outdated: it was made with another version of the game or of a "
            "strategy, or it was edited. The numbers here may differ from the sender's."
        )


def _show_notes(visit: Visit, found: Answer) -> None:
    if found.notes != Notes():
        visit.title = found.notes.title
        about(found.notes)


def _as_it_plays_now(question: Question[Any]) -> Question[Any]:
    progress = Progress()
    question = question.checked(partial(as_it_plays_now, lab(), progress=progress))
    for notice in set(progress.notices):
        st.info(notice)
    return question


def _known(question: Question[Any]) -> tuple[Answer, bool]:
    """The answer so far, and whether more is on its way. It says what became of a stored run."""
    job = asking.job_for(lab(), question.id)
    is_running = job is not None and job.running
    found = asking.at_hand(lab(), question)
    for notice in set(job.progress.notices if job else ()):
        st.warning(plain(notice))
    if _is_final(found):
        return found, False
    if job is not None and is_running:
        activity.watch(job)
        return found, True
    if job is not None and job.error is not None and not isinstance(job.error, CancelledError):
        st.error(plain(job.error))
    if found.status == "running":
        st.info("Another Knocklab is working on this. This is the result so far.")
    elif found.status == "done" and job is None and not isinstance(question, Inquiry):
        start(question)  # which replays a few deals
        return found, True
    elif found.status == "done":
        st.info("These numbers came in a bundle, and have not been worked out here.")
        start_button("Work it out here", question)
    elif found.entry.created:
        st.warning("This run was interrupted. This is the result so far.")
        start_button("Resume", question, key=f"resume-{question.id}")
    return found, found.status == "running"


def _follow_forfeits(visit: Visit, question: Question[Any]) -> None:
    """A tournament that lost an entry went on as that of the rest."""
    job = asking.job_for(lab(), question.id)
    id = job.progress.became if job and question.experiments[0].is_round_robin else ""
    if id not in ("", question.id) and lab().find(id):
        visit.query = {"id": [id]}
        st.rerun()


def _is_final(found: Answer) -> bool:
    if found.status != "done":
        return False
    return read_only() or not (found.is_unchecked and found.question)


def answer(
    visit: Visit,
    question: Question[Any],
    draw: Draw,
    *,
    eager: bool = False,
    label: str = "Run",
    introduce: Callable[[], None] = lambda: None,
    beside: bool = False,
) -> None:
    """Call `draw` with the answer, or show how to get it.

    With `eager`, what would wait for a click is worked out and stored without one. A kind that is
    not played under the sliders is introduced, and waits for a click on `label`. One that stands
    `beside` the page's own answer leaves the link and the notices to that.
    """
    _follow_forfeits(visit, question)
    eager = eager and not asking.job_for(lab(), question.id)
    waits = question.is_live and held_back(visit, question.id)
    if not beside:
        put_in_link(visit, question)
    # Two fixed places, so that a notice that comes or goes does not make the charts anew.
    with st.container(key=None if beside else "notices"):
        if not beside:
            warn_if_outdated(visit, question.id)
            warn_if_untrained(*question.experiments)
        question = question if waits else _as_it_plays_now(question)
        found, going = _known(question)
        is_missing = not (going or found.entry.created or found.status == "done")
        if is_missing and read_only():
            st.info("This is not stored, and this Knocklab is read-only: it starts no work.")
            widgets.link("See what is stored", "experiments")
        elif is_missing and question.is_live:
            found, going = _played(visit, found, waits=waits, eager=eager)
        elif is_missing and eager:
            start(question)
            going = True
        if not beside:
            _show_notes(visit, found)
    if going:
        seconds = _refresh_seconds(question, found)
        st.fragment(_draw_so_far, run_every=seconds)(question, draw, introduce, seconds)
        return
    with st.container():
        if is_missing or not found.has_figures:
            introduce()
        estimate = None
        if is_missing and not question.is_live:
            with st.container(horizontal=True):
                start_button(label, question, type="primary")
                if not beside:
                    copy_link(visit)
            estimate = st.container()
        _draw_if_played(found, draw)
        if not (question.is_live or beside or found.has_figures):
            method(found)
        if estimate and not read_only():  # last: a first forecast compiles the game
            with estimate:
                st.caption(expected(question))


def _played(visit: Visit, found: Answer, *, waits: bool, eager: bool) -> tuple[Answer, bool]:
    """For a live answer that is neither stored nor in memory."""
    question = found.again()
    if waits:
        missing = [each for each in question.experiments if each.id not in found.results]
        offer(visit, f"This store does not have the link's result. It takes {_size(missing)}.")
        st.caption(expected(question))
    elif visit.memory.pop("accepted", False):
        start(question)
        return found, True
    elif played := _played_if_quick(found):
        return played, played.status != "done"
    elif eager:
        start(question)
        return found, True
    else:
        st.info(f"{expected(question)} It runs in the background and is stored.")
        start_button("Run", question, type="primary")
    return found, False


def _played_if_quick(found: Answer) -> Answer | None:
    """A tournament in which a bot fails is left to a job, where that bot forfeits."""
    try:
        return asking.played_if_quick(found, compiling)
    except (StrategyFaultError, UncompilableError):
        if found.entry.kind != "tournament" or asking.job_for(lab(), found.id):
            raise
    start(found.again())
    return found


def _refresh_seconds(question: Question[Any], found: Answer) -> float:
    if isinstance(question, Inquiry):
        return FINDINGS_REFRESH_SECONDS
    experiment = question.experiments[0]
    if experiment.kind != "sweep":
        return PARTIAL_REFRESH_SECONDS
    if not _is_played(found):
        return FIRST_PICTURE_SECONDS
    return max(SWEEP_REFRESH_SECONDS, len(experiment.matchups) * SECONDS_A_CELL)


def _draw_so_far(
    question: Question[Any], draw: Draw, introduce: Callable[[], None], seconds: float
) -> None:
    """Only a redraw of the whole page can change the `seconds` between its calls."""
    found = asking.at_hand(lab(), question)
    if _is_final(found):
        st.rerun()
    if not _draw_if_played(found, draw):
        introduce()
        st.caption("Working on it. You can leave this page meanwhile: the answer is stored.")
    if _refresh_seconds(question, found) != seconds:  # last, or the first picture would wait for it
        st.rerun()


def _is_played(found: Answer) -> bool:
    is_empty = found.kind.is_live and any(it.tallies.empty for it in found.results.values())
    return found.has_figures and not is_empty


def _draw_if_played(found: Answer, draw: Draw) -> bool:
    if is_played := _is_played(found):
        speak(answer=found)
        draw(found)
    return is_played


def show_as_stored(visit: Visit, found: Answer, draw: Draw) -> None:
    """A whole page, for an answer that the controls cannot stand for."""
    with st.sidebar:
        offer_anew(visit, found.entry.game)
    say_why(found.entry)
    _show_notes(visit, found)
    if not _draw_if_played(found, draw):
        lead(found.sentence)


def side_answer(request: Request, label: str) -> Result | None:
    """A lesser result beside the page's own: played on the spot if quick, else on request."""
    question = PlayingMatch(request).checked(partial(as_it_plays_now, lab(), progress=Progress()))
    job, found = asking.job_for(lab(), question.id), asking.at_hand(lab(), question)
    if job is not None and job.running:
        activity.watch(job)
    elif not (_is_final(found) or found.status == "running" or read_only()):
        found = asking.played_if_quick(asking.pieced_together(lab(), question), compiling) or found
        if not _is_final(found):
            with compiling():
                time = question.forecast(lab(), lab().cores)
            start_button(f"{label} ({time})", question, key=f"side-{question.id}")
    played = cast(Match, found).result if found.has_figures else None
    return played if played and len(played.tallies) else None
