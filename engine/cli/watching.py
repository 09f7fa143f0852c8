"""Follows a job from the terminal."""

import sys
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from engine.cli.printing import print_result
from engine.lab.lab import Lab
from engine.model.errors import ClusterError
from engine.model.experiment import Experiment
from engine.model.notes import Notes
from engine.play.jobs import Job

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
    from engine.play.forecast import forecast

    expected = follow(Job("", "", lambda progress: forecast(experiment, lab.cores, progress)))
    if not expected.is_within(2):
        print(f"This takes {expected}.", file=sys.stderr)


def play(lab: Lab, experiment: Experiment, notes: Notes | None, as_json: bool) -> None:
    _say_forecast(lab, experiment)
    mend = f"`knocklab resume {experiment.id}` finishes it."
    job = lab.start(experiment, notes)
    try:
        result = follow(job)
    except ClusterError as error:
        raise ClusterError(f"{error} {mend}" if job.progress.done else str(error)) from None
    print_result(result, as_json)
    if result.status != "done":
        print(f"Stopped early. {mend}", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)
