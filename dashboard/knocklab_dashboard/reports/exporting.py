"""Every form that an answer can be exported in."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from knocklab.exchange import bundles, report_bundles
from knocklab.exchange.files import experiment_file, write_whole
from knocklab.exchange.spreadsheets import as_csv
from knocklab.lab.answer import Answer
from knocklab.model.errors import InputError
from knocklab.questions.report.answer import Report
from knocklab.questions.tournament.answer import Tournament
from knocklab_dashboard.reports.offline import as_html

Forms = dict[str, tuple[str, Callable[[Any], bytes]]]  # by extension: a name for people, the writer

_OF_ALL: Forms = {
    ".html": ("Report with live charts", as_html),
    ".csv": ("CSV", lambda answer: as_csv(answer.as_table())),
    ".parquet": ("Parquet", lambda answer: answer.as_table().to_parquet(index=False)),
}
FORMS = _OF_ALL | {
    ".toml": ("Experiment file", experiment_file),
    ".zip": ("Bundle to import", bundles.pack),
}
OF_A_REPORT = _OF_ALL | {
    ".md": ("Markdown", lambda report: report.written.text.encode()),
    ".zip": ("Bundle to import", report_bundles.pack),
}
STANDINGS: Forms = {
    ".csv": ("Standings", lambda answer: as_csv(answer.standings_table())),
    ".parquet": ("Standings", lambda answer: answer.standings_table().to_parquet(index=False)),
}


def forms_of(answer: Answer) -> Forms:
    return OF_A_REPORT if isinstance(answer, Report) else FORMS


def export(answers: Sequence[Answer], out: Path, *, standings: bool = False) -> None:
    form = out.suffix.lower()
    if not answers:
        raise InputError("Name at least one answer to export.")
    if len(answers) > 1:
        if form != ".html" or standings:
            raise InputError("Several answers go into one .html. For any other file, export each.")
        write_whole(out, as_html(*answers))
        return
    [answer] = answers
    if form not in (forms := STANDINGS if standings else forms_of(answer)):
        raise InputError(f"The file's extension says what to write. Use one of {', '.join(forms)}.")
    if standings and not isinstance(answer, Tournament):
        raise InputError(f"{answer.id} is no tournament, so it has no standings.")
    write_whole(out, forms[form][1](answer))
