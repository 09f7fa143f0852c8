"""Follows a job from the terminal."""

import sys
from functools import partial
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from knocklab.cli.printing import jsonable, print_result, print_table, printable
from knocklab.lab.lab import Lab
from knocklab.lab.rechecking import sides_in_python
from knocklab.model.errors import ClusterError, KnocklabError
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes
from knocklab.play.jobs import Job
from knocklab.play.probes.decision_times import DecisionTime, decision_times
from knocklab.play.result import Result
from knocklab.play.simulation import strategies_of
from knocklab.verdicts import words

INTERRUPTED = 130  # the shells' exit code for Ctrl-C


def follow(job: Job) -> Any:
    """The job's result, with a bar on a terminal meanwhile. Ctrl-C cancels it."""
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    quiet, said = not sys.stderr.isatty(), ""
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=quiet) as bar:
        task = bar.add_task(job.progress.text, total=1.0)
        try:
            while not job.wait(0.1):
                bar.update(task, completed=job.progress.share, description=job.progress.text)
                if quiet and (text := job.progress.text) != said and text.startswith("Waiting"):
                    print(said := text, file=sys.stderr)
        except KeyboardInterrupt:
            job.cancel()
            if job.progress.stage != "playing":
                raise  # nothing has been played, so nothing waits to be stored
        return job.result()


def _say_forecast(lab: Lab, experiment: Experiment) -> None:
    stored = lab.find(experiment.id, brief=True)
    if stored is not None:
        return  # it is done, or the bar tells how much is left
    if lab.cores.limit_for(strategies_of(experiment)) and experiment.is_round_robin:
        return  # a bot that hangs would cost its time limit twice
    from knocklab.play.forecast import forecast

    expected = follow(Job("", "", lambda progress: forecast(experiment, lab.cores, progress)))
    if not expected.is_within(2):
        print(f"This takes {expected}.", file=sys.stderr)


def play(lab: Lab, experiment: Experiment, notes: Notes | None) -> Result:
    asked = experiment
    experiment = follow(Job("", "", partial(lab.as_it_plays_now, asked)))
    if experiment.id != asked.id:
        print(words.REVISED, file=sys.stderr)
    _say_forecast(lab, experiment)
    job = lab.start(experiment, notes, checked=True)
    try:
        result: Result = follow(job)
    except ClusterError as error:
        mend = f" {_mend(experiment)}" * bool(job.progress.done)
        raise ClusterError(f"{error}{mend}") from None
    return result


def _mend(experiment: Experiment) -> str:
    return f"`knocklab resume {experiment.id}` finishes it."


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


def report(lab: Lab, result: Result, as_json: bool, pairs: bool = False, **keys: object) -> None:
    """`keys` join those of the JSON."""
    if result.reused:
        print(words.REUSED, file=sys.stderr)
    if times := _decision_times(lab, result):
        keys["cpu_per_decision"] = jsonable([each._asdict() for each in times])
    print_result(result, as_json, pairs=pairs, **keys)
    if times and not as_json:
        print()
        rows = ([each.strategy, _duration(each)] for each in times)
        print_table(["Strategy", "CPU time a decision"], rows)


def exit_if_interrupted(result: Result) -> None:
    if result.status != "done":
        print(f"Stopped early. {_mend(result.experiment)}", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)


def run_and_print(
    lab: Lab, experiment: Experiment, notes: Notes | None, as_json: bool, pairs: bool = False
) -> None:
    report(lab, result := play(lab, experiment, notes), as_json, pairs)
    exit_if_interrupted(result)
