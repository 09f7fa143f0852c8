"""Follows a job from the terminal."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, cast

import pandas as pd
import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from knocklab.cli.options import INTERRUPTED
from knocklab.cli.printing import jsonable, print_answer, printable
from knocklab.games import PLUGINS
from knocklab.lab.answer import Answer, Block
from knocklab.lab.asking import start
from knocklab.lab.lab import Lab
from knocklab.lab.question import Question
from knocklab.lab.rechecking import sides_in_python
from knocklab.model.errors import ClusterError, KnocklabError
from knocklab.model.notes import Notes
from knocklab.model.request import Asked
from knocklab.play.jobs import Job
from knocklab.play.probes.decision_times import DecisionTime, decision_times
from knocklab.play.result import Result
from knocklab.play.simulation import strategies_of
from knocklab.questions.experiment import Played
from knocklab.questions.kinds import question_for
from knocklab.user_strategies.loading import LOADED
from knocklab.user_strategies.versions import UnseenFileError
from knocklab.verdicts import words


def follow(job: Job) -> Any:
    """The job's result, with a bar on a terminal meanwhile. Ctrl-C cancels it."""
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    quiet, said = not sys.stderr.isatty(), ""
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=quiet) as bar:
        task = bar.add_task(job.progress.text, total=1.0)
        try:
            while not job.wait(0.1):
                bar.update(task, completed=job.progress.share, description=job.progress.text)
                text = it if (it := job.progress.text).startswith("Waiting") else job.progress.place
                if quiet and text not in ("", said):
                    print(said := text, file=sys.stderr)
        except KeyboardInterrupt:
            job.cancel()
            if job.progress.stage != "playing":
                raise  # nothing has been played, so nothing waits to be stored
        return job.result()


def _say_forecast(lab: Lab, question: Question[Any]) -> None:
    if question.experiments and lab.find(question.id) is not None:
        return  # it is done, or the bar tells how much is left
    for first in question.experiments[:1]:
        if lab.cores.limit_for(strategies_of(first)) and first.is_round_robin:
            return  # a bot that hangs would cost its time limit twice
    with suppress(UnseenFileError):  # the run meets it too, and starts again
        expected = follow(Job("", "", partial(question.forecast, lab, lab.cores)))
        if not expected.is_within(2):
            print(f"This takes {expected}.", file=sys.stderr)


def answer_to(lab: Lab, asked: Asked | Question[Any], notes: Notes | None) -> Answer:
    question = question_for(lab, asked) if isinstance(asked, Asked) else asked
    _say_forecast(lab, question)
    job = start(lab, question, notes)
    try:
        return cast(Answer, follow(job))
    except ClusterError as error:
        mend = f" {_mend(question.id)}" * bool(job.progress.done)
        raise ClusterError(f"{error}{mend}") from None
    finally:
        for notice in dict.fromkeys(job.progress.notices):
            print(notice, file=sys.stderr)


def _mend(id: str) -> str:
    given = {"--plugin": any(it.given for it in PLUGINS.values()), "--strategies": LOADED}
    flags = [flag for flag, is_given in given.items() if is_given]
    same = f", with the same {' and '.join(flags)}" * bool(flags)
    return f"`knocklab resume {id}` finishes it{same}."


def _decision_times(lab: Lab, result: Result) -> list[DecisionTime]:
    """Only where a user's code plays, whose speed is news."""
    experiment = result.experiment
    if result.status != "done" or experiment.x or not sides_in_python(experiment):
        return []
    try:
        job = Job("", "", lambda progress: lab.cores.guarding(progress, decision_times, experiment))
        return list(follow(job))
    except KnocklabError as error:  # it plays otherwise each time, or some strategy is not loaded
        print(printable(f"The decisions could not be timed. {error}"), file=sys.stderr)
        return []


def _duration(time: DecisionTime) -> str:
    scale, unit = (1e3, "ms") if time.mean >= 1e-3 else (1e6, "µs")
    return f"{words.amount(scale * time.mean, scale * time.low, scale * time.high)} {unit}"


def tell(
    answer: Answer,
    as_json: bool,
    after: Sequence[Block] = (),
    *,
    pairs: bool = False,
    **keys: object,
) -> None:
    """`after` follows its text, and `keys` join those of its JSON. Exits if it is not done."""
    if answer.reused:
        print(words.REUSED, file=sys.stderr)
    if isinstance(answer, Played) and (times := _decision_times(answer.lab, answer.result)):
        keys["cpu_per_decision"] = jsonable([each._asdict() for each in times])
        rows = [(each.strategy, _duration(each)) for each in times]
        after = [pd.DataFrame(rows, columns=["Strategy", "CPU time a decision"]), *after]
    print_answer(answer, as_json, after, pairs=pairs, **keys)
    exit_unless_done(answer)


def exit_unless_done(answer: Answer) -> None:
    if answer.status != "done":
        print(f"Stopped early. {_mend(answer.id)}", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)
