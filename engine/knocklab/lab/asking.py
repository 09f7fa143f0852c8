"""Asking a question of any kind: at once, as a job, or in memory under a page's sliders."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, cast, get_args

from knocklab.lab.answer import Answer
from knocklab.lab.lab import Lab
from knocklab.lab.question import Fault, Inquiry, Question
from knocklab.lab.rechecking import difference, rechecked, sides_in_python
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes
from knocklab.play import jobs
from knocklab.play.executors.cores import Cores
from knocklab.play.forecast import Forecast, forecast
from knocklab.play.jobs import Job
from knocklab.play.lanes import lanes_of
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.store import reading
from knocklab.store.entries import Entry
from knocklab.user_strategies.checks import covered

QUICK_SECONDS = 1.5  # what takes longer waits for a click, and is stored
HEAD_START_SECONDS = 0.15
PASS_HEAD_START_SECONDS = 0.75  # a pass is slow to set up, and so is its forecast

Waiting = Callable[[], AbstractContextManager[object]]


def _answer(
    lab: Lab, question: Question[Any], entry: Entry, results: Mapping[str, Result] | None = None
) -> Answer:
    return question.answer_type(lab, entry, type(question), question, results)


def ask(
    lab: Lab, question: Question[Any], notes: Notes | None = None, progress: Progress | None = None
) -> Answer:
    """Works out what the store lacks of the answer. After Cancel, that is the answer so far."""
    progress = progress or Progress()
    is_ours = lab.find(question.id) is None
    while True:
        try:
            question = question.checked(partial(rechecked, lab, progress=progress))
            reused = question.see_through(lab, notes, progress)
            break
        except get_args(Fault) as fault:
            before = lab.ids()
            question = question.after(lab, covered(fault), is_ours)
            is_ours = question.id not in before
            progress.became = question.id
    if (entry := lab.find(question.id)) is None:
        raise reading.deleted_meanwhile(question.id)
    answer = _answer(lab, question, entry)
    answer.reused = reused
    return answer


def _job_key(lab: Lab, id: str) -> str:
    return f"{lab.database.path}#{id}"


def start(lab: Lab, question: Question[Any], notes: Notes | None = None) -> Job:
    """`ask`, in the background."""
    lab.database.check_writable()
    work = partial(ask, lab, question, notes)
    return jobs.start(_job_key(lab, question.id), lab.name_of(question.entry), work)


def job_for(lab: Lab, id: str) -> Job | None:
    """The last one that this process started for an answer."""
    ours = (job for job in jobs.running() if job.key.startswith(_job_key(lab, "")))
    return next((job for job in ours if job.progress.became == id), jobs.find(_job_key(lab, id)))


def at_hand(lab: Lab, question: Question[Any]) -> Answer:
    """As much of the answer as needs no play: stored, or pieced together from what was played."""
    if (entry := lab.find(question.id)) is None:
        return pieced_together(lab, question)
    if (job := job_for(lab, entry.id)) and job.running and job.progress.found and not entry.done:
        entry = replace(entry, body=job.progress.found.model_dump_json())
    return _answer(lab, question, entry)


def pieced_together(lab: Lab, question: Question[Any], *played: Result) -> Answer:
    """An answer that is not stored, from stored parts and from what was played in memory."""
    wanted = [] if isinstance(question, Inquiry) else question.experiments
    stored = lab.results(question.parts) if question.parts else {}
    found = {id: it for id, it in stored.items() if it.status == "done" and not it.unchecked}
    found |= {each.id: each for each in played}
    for each in wanted:
        if each.id not in found and (result := _unsaved(lab, each)):
            found[each.id] = result
    is_done = bool(wanted) and all(each.id in found for each in wanted)
    return _answer(lab, question, replace(question.entry, done=is_done), found)


def _unsaved(lab: Lab, experiment: Experiment) -> Result | None:
    result = lab.unsaved.get(experiment.id)
    if result and sides_in_python(experiment) and difference(result, Progress(), _own_cores(lab)):
        return None
    return result and result.as_asked(experiment)


def _own_cores(lab: Lab) -> Cores:
    """A quick run must not queue behind a cluster's jobs."""
    return replace(lab.cores, scheduler=None)


def played_if_quick(known: Answer, waiting: Waiting = nullcontext) -> Answer | None:
    """The rest of an answer that is not stored, played in memory. `waiting` wraps the forecast."""
    lab, question = known.lab, known.again()
    missing = [each for each in question.experiments if each.id not in known.results]

    def is_quick() -> bool:
        with waiting():
            each = (forecast(experiment, _own_cores(lab)) for experiment in missing)
            return sum(each, Forecast(0)).is_within(QUICK_SECONDS)

    def play(progress: Progress) -> Answer:
        step = progress.steps(len(missing))
        played = [lab.try_out(it, step(), _own_cores(lab)) for it in missing]
        for result in played:
            lab.unsaved.put(result)
        return pieced_together(lab, question, *known.results.values(), *played)

    lanes = [lane for each in missing for lane in lanes_of(each)]
    if len(lanes) > 1 or question.id in lab.unsaved.slow:
        return play(Progress()) if is_quick() else None
    # One matchup or one pass is often over before a forecast would be, so it starts without one.
    progress = Progress()
    job = Job("", "", lambda _: play(progress))
    seconds = PASS_HEAD_START_SECONDS if any(it.is_pass for it in lanes) else HEAD_START_SECONDS
    try:
        is_on_course = job.wait(seconds) or progress.share >= seconds / QUICK_SECONDS
        if is_on_course or is_quick() or not job.running:
            return cast(Answer, job.result())
        lab.unsaved.slow.append(question.id)
        return None
    finally:
        progress.cancel()


def save(answer: Answer) -> None:
    """What is on the page goes into the store as it is, so nothing is played again."""
    whole = None if answer.entry.is_experiment else answer.entry
    answer.lab.adopt(*answer.results.values(), whole=whole)
