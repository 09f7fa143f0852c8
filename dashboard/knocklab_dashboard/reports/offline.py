"""A report as one HTML file, which holds all that it needs and may fetch nothing."""

from collections.abc import Callable, Iterable
from importlib.resources import files

from plotly.offline import get_plotlyjs

from knocklab.lab.answer import Answer
from knocklab.questions.report.answer import Report
from knocklab.questions.report.markdown import notes_html
from knocklab.questions.report.plan import Planned
from knocklab.verdicts.words import listed
from knocklab_dashboard import markup
from knocklab_dashboard.reports.sections import block_html, section_html, tagged, view_of

_PAGE_CSS, CSS, _JS = (
    (files(__package__) / name).read_text("utf-8")
    for name in ("offline.css", "report.css", "report.js")
)
SCRIPT = markup.CHART_SCRIPT + _JS
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'unsafe-inline'; img-src data: blob:"
)
START = """const loaded = async () => Plotly, show = () => showReport(document.body);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show);
show();"""


def _page(title: str, parts: Iterable[str], answers: Iterable[Answer]) -> bytes:
    made = ", ".join(f"{each.entry.kind} {each.id}" for each in answers)
    page = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<link rel="icon" href="data:,">',  # or a browser asks the host for one
        tagged("title", title),
        f'{markup.STYLE}<style>{_PAGE_CSS}{CSS}</style></head><body><main class="report">',
        *parts,
        tagged("footer", f"Made with Knocklab: {made}.", "small"),
        f"</main><script>{get_plotlyjs()}</script>",  # last, so that the text shows at once
        f'<script type="module">{SCRIPT}{START}</script></body></html>',
    ]
    return "\n".join(page).encode()


def _about(answer: Answer, heading: str) -> list[str]:
    tags = tagged("p", " · ".join(answer.notes.tags), "small")
    return [tagged(heading, answer.name), tags, notes_html(answer.notes.notes)]


def report_parts(report: Report, draw: Callable[[Report, Planned], str] = block_html) -> list[str]:
    document = report.document
    parts = [document.html_of(document.prose[0])]
    for planned, after in zip(report.planned, document.prose[1:], strict=True):
        parts += [draw(report, planned), document.html_of(after)]
    title, *noted = _about(report, "h1")
    return [title * (not document.heading), *parts, *noted]


def as_html(*answers: Answer) -> bytes:
    """Any other answer is a report of one block, which holds all its charts."""
    title = listed([each.name for each in answers])
    is_several = len(answers) > 1
    parts = [tagged("h1", title)] * is_several
    for each in answers:
        if isinstance(each, Report):
            parts += report_parts(each)
        else:
            parts += _about(each, "h2" if is_several else "h1")
            parts.append(section_html({"": view_of(each, whole=True)}))
    return _page(title, parts, answers)
