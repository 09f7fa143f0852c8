"""From a Markdown file to a page: all that can be checked is checked before anything is played."""

from collections.abc import Iterator
from pathlib import Path

from knocklab.exchange.files import decoded, read_bytes
from knocklab.lab.answer import Answer
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError
from knocklab.model.limits import MAX_REPORT_BYTES
from knocklab.questions.kinds import opened_together
from knocklab.questions.report.answer import Report
from knocklab.questions.report.keeping import Written
from knocklab.questions.report.plan import Planned
from knocklab.questions.report.question import Reporting, refuse
from knocklab_dashboard.reports.exhibits import check_name
from knocklab_dashboard.reports.exporting import export
from knocklab_dashboard.reports.sections import views_of

BUILT = (".html", ".zip")


def faults(lab: Lab, blocks: list[Planned]) -> Iterator[str]:
    """Each with its line."""
    for planned in blocks:
        try:
            if not planned.questions:
                stored = opened_together(lab, list(planned.ids.values()))
                views_of(planned, {each.id: each for each in stored})
            elif planned.chart is not None:
                for question in planned.questions.values():
                    check_name(question, planned.chart)
        except InputError as error:
            yield planned.at_line(error)


def checked(lab: Lab, file: Path, out: Path | None) -> Reporting:
    if out and out.suffix.lower() not in BUILT:
        raise InputError(f"A report is built as {' or '.join(BUILT)}, and {out.name} is neither.")
    if out and not out.absolute().parent.is_dir():
        raise InputError(f"Cannot write {out}: there is no folder {out.parent}.")
    data = read_bytes(file, MAX_REPORT_BYTES)
    try:
        if not (text := decoded(data)).strip():
            raise InputError("This file is empty.")
        question = Reporting(lab, Written(text=text))
        refuse(list(faults(lab, question.planned)))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return question


def write(report: Answer, out: Path) -> None:
    """Only now is it known whether each answer has the chart that its block asks for."""
    assert isinstance(report, Report)
    refuse(list(faults(report.lab, report.planned)))
    export([report], out)
