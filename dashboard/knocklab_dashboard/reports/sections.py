"""One block of a report as HTML. report.js draws its charts and moves its slider."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from knocklab.lab.answer import Answer
from knocklab.model.errors import InputError
from knocklab.questions.experiment import Played
from knocklab.questions.report.answer import NOT_PLAYED, Report
from knocklab.questions.report.clipping import Clipping
from knocklab.questions.report.commands import Command
from knocklab.questions.report.plan import Planned
from knocklab.questions.tournament.answer import Tournament
from knocklab.verdicts.training_gaps import training_gaps
from knocklab_dashboard import gallery
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.gallery import named
from knocklab_dashboard.markup import CHART, table_html
from knocklab_dashboard.reports.exhibits import Exhibit, exhibits_of, usual

MOST_UNFOLDED = 70  # rows of a table
LONGEST_UNFOLDED = 300  # characters of a command
REPRODUCED = "To get these numbers"
SOURCES: dict[str | tuple[str, ...], str] = {  # by how they begin
    "/": "In the dashboard",
    ("knocklab sql ", "knocklab decisions "): f"{REPRODUCED} from the store that they came from",
}
SANDBOX = (
    '<!doctype html><meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">"
    "<style>* { box-sizing: border-box } body { margin: 0; display: flow-root }</style>"
)


@dataclass(frozen=True)
class View:
    """What a block shows at one value of its slider."""

    sentence: str
    setting: str = ""
    exhibits: Sequence[Exhibit] = ()
    source: str = ""


def tagged(tag: str, text: object, kind: str = "") -> str:
    opening = f'{tag} class="{kind}"' if kind else tag
    return f"<{opening}>{html.escape(str(text))}</{tag}>" * bool(text)


def _absent(answer: Answer) -> list[Exhibit]:
    """A ranking without them would mislead."""

    def item(name: str, cause: str) -> str:
        said, _, view = cause.partition(" Its view: ")
        more = f"<details><summary>With its view</summary>{html.escape(cause)}</details>"
        return f"<li>{tagged('b', name)}{tagged('div', said)}{more * bool(view)}</li>"

    absent = answer.absent if isinstance(answer, Tournament) else {}
    return [
        Exhibit(heading, f'<ul class="absent">{"".join(item(*row) for row in rows)}</ul>')
        for heading, rows in absent.items()
    ]


def _setting(answer: Answer) -> str:
    told = [f"{answer.setting()}.", "It is not finished." * (answer.status != "done")]
    if isinstance(answer, Played) and answer.has_figures:
        told.append(training_gaps(answer.result.experiment))
    return " ".join(filter(None, told))


def view_of(answer: Answer, chart: str | None = None, *, whole: bool = False) -> View:
    found = exhibits_of(answer)
    names = usual(answer, found)
    if chart is not None and found:
        names = [named(chart, found)]
    rest = [found[name] for name in found if whole and name not in names]
    own = found[names[0]].sentence if chart is not None and names else ""
    shown = [found[name] for name in names]
    return View(
        own or answer.sentence, _setting(answer), [*shown, *_absent(answer), *rest], answer.source
    )


def _together(answers: Sequence[Answer], chart: str | None) -> View:
    found = gallery.of_several(answers[0].lab, [each.id for each in answers])
    panel = found[named(chart, found) if chart else next(iter(found))]
    setting = " ".join(dict.fromkeys(map(_setting, answers)))
    exhibit = Exhibit(panel.title, panel, panel.caption)
    return View(panel.finding, setting, [exhibit], "\n".join(each.source for each in answers))


def _clipped(clipping: Clipping) -> View:
    shows: Panel | str
    if clipping.figure:
        shows = Panel(clipping.title, clipping.caption, clipping.figure)
    elif clipping.table:
        header, *rows = clipping.table
        shows = table_html(pd.DataFrame(rows, columns=list(header)), index=False)
    else:
        inside = html.escape(f"{SANDBOX}{clipping.picture}")
        label = html.escape(clipping.title or "A picture")
        shows = f'<iframe sandbox="allow-same-origin" title="{label}" srcdoc="{inside}"></iframe>'
    exhibit = Exhibit(clipping.title, shows, clipping.caption)
    return View(clipping.sentence, clipping.setting, [exhibit], clipping.source)


def views_of(planned: Planned, answers: Mapping[str, Answer]) -> dict[str, View]:
    """By their labels on the slider. Raises the block's fault."""
    if planned.content is None:
        raise InputError(planned.fault)
    if isinstance(command := planned.content, Clipping):
        return {"": _clipped(command)}
    found = {label: answers.get(id) for label, id in planned.ids.items()}
    if len(command.shown) > 1:
        return {"": _together(list(filter(None, found.values())), command.chart)}
    missing = View(NOT_PLAYED, source=f"knocklab {planned.block.source.removeprefix('knocklab ')}")
    return {label: view_of(it, command.chart) if it else missing for label, it in found.items()}


def _exhibit_html(exhibit: Exhibit) -> str:
    title, shows = tagged("h4", exhibit.title), exhibit.shows
    if isinstance(shows, Panel):
        data = json.dumps(shows.for_browser).replace("<", "\\u003c")
        shows = f'<div class="plot">{CHART}<script type="application/json">{data}</script></div>'
    elif shows.count("<tr>") > MOST_UNFOLDED:
        title, shows = (
            "",
            f"<details>{tagged('summary', exhibit.title or 'The table')}{shows}</details>",
        )
    return f"<figure>{title}{shows}{tagged('figcaption', exhibit.caption, 'small')}</figure>"


def _source_html(source: str) -> str:
    """A word stays on one line if it can, since a browser would break a flag at its dashes."""
    how = next((it for start, it in SOURCES.items() if source.startswith(start)), REPRODUCED)
    typed = "".join(tagged("span", it) if it.strip() else it for it in re.split(r"(\s+)", source))
    typed = f'<div class="typed">{typed}</div>'
    if len(source) > LONGEST_UNFOLDED:
        return f'<details class="source"><summary>{how}</summary>{typed}</details>'
    return f'<div class="source"><small>{how}:</small>{typed}</div>' * bool(source)


def _view_html(view: View) -> str:
    said = tagged("p", view.sentence, "lead") + tagged("p", view.setting, "small")
    return said + "".join(map(_exhibit_html, view.exhibits)) + _source_html(view.source)


def section_html(views: Mapping[str, View], title: str | None = None) -> str:
    (label, first), *others = views.items()
    if not others:
        return f'<section class="block">{tagged("h3", title)}{_view_html(first)}</section>'
    slider = f'<input type="range" max="{len(others)}" value="0" autocomplete="off">'
    held = (
        f'<template data-label="{html.escape(label)}">{_view_html(view)}</template>'
        for label, view in views.items()
    )
    printed = (f"<li>{tagged('b', it)}. {html.escape(views[it].sentence)}</li>" for it in views)
    return (
        f'<section class="block">{tagged("h3", title)}'
        f'<label class="vary">{tagged("b", label)}{slider}</label>'
        f'<div class="view">{_view_html(first)}</div>{"".join(held)}'
        f'<ul class="on-paper">{"".join(printed)}</ul></section>'
    )


def block_html(report: Report, planned: Planned) -> str:
    try:
        views = views_of(planned, report.shown)
    except InputError as error:
        return f'<section class="block">{tagged("p", planned.at_line(error), "fault")}</section>'
    return section_html(
        views, planned.content.title if isinstance(planned.content, Command) else ""
    )
