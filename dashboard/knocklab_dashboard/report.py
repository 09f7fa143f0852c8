"""Every form that a result can be exported in, among them the offline HTML report."""

import html
from collections.abc import Callable
from pathlib import Path

from plotly.offline import get_plotlyjs

from knocklab.exchange import bundles, imports
from knocklab.exchange.files import write_whole
from knocklab.exchange.spreadsheets import as_csv
from knocklab.lab.lab import Lab, replayable
from knocklab.lab.links import command_of
from knocklab.model.errors import InputError
from knocklab.model.experiment import pairs_text
from knocklab.play.result import Result
from knocklab.questions.experiment import summary
from knocklab.verdicts import words
from knocklab.verdicts.ranking import is_rankable, ranking_of
from knocklab_dashboard import panels
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import CONFIG
from knocklab_dashboard.markup import STYLE, figures_html, table_html

PAGE_STYLE = """<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; overflow-wrap: anywhere; }
.small { color: #666; font-size: .9rem; }
</style>"""
OFFLINE = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'unsafe-inline'; img-src data: blob:"
)


def _text(tag: str, text: object, kind: str = "") -> str:
    return f'<{tag} class="{kind}">{html.escape(str(text))}</{tag}>'


def _body(result: Result) -> tuple[list[str], list[Panel]]:
    if not result.matchups["rounds"].any():
        return [], []
    if result.experiment.kind == "sweep":
        return [], [panels.sweep_panel(result)]
    if result.experiment.kind == "match":
        parts = [figures_html(panels.headline_figures(result, 0))]
        parts.append(table_html(panels.measure_table(result, 0)))
        return parts, [*panels.matchup_panels(result, 0), panels.curve_panel(result, 0)]
    if not is_rankable(result):
        return [], []
    ranking = ranking_of(result)
    parts = [table_html(ranking.readable, index=False), _text("p", ranking.help, "small")]
    parts += [_text("p", sentence) for sentence in ranking.cycle_sentences]
    return parts, panels.tournament_panels(result, ranking)


def as_html(result: Result) -> bytes:
    experiment, notes = result.experiment, result.notes
    facts = [f"Knocklab experiment {result.id}", experiment.game, result.status]
    facts += [f"seed {experiment.seed}", *pairs_text(experiment.rules), *notes.tags]
    parts, pictures = _body(result)
    for panel in pictures:
        chart = panel.figure.update_layout(template="plotly_white").to_html(
            full_html=False, include_plotlyjs=False, config=CONFIG
        )
        parts += [_text("h2", panel.title), _text("p", panel.caption, "small"), chart]
    if len(experiment.matchups) > 1:
        numbers = table_html(words.matchup_table(result), index=False)
        parts.append(f"<details><summary>Every matchup</summary>{numbers}</details>")
    if request := replayable(experiment):
        parts += [_text("h2", "To reproduce it"), _text("div", command_of(request), "typed")]
    page = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{OFFLINE}">',
        _text("title", result.name),
        f"{STYLE}{PAGE_STYLE}<script>{get_plotlyjs()}</script>",
        _text("h1", result.name),
        _text("p", " · ".join(facts), "small"),
        _text("p", summary(result), "lead"),
        _text("p", notes.notes, "said"),
        *parts,
        "</html>",
    ]
    return "\n".join(page).encode()


# By extension: a name for people, and the writer.
FORMS: dict[str, tuple[str, Callable[[Lab, Result], bytes]]] = {
    ".html": ("Report with live charts", lambda _, result: as_html(result)),
    ".csv": ("CSV", lambda _, result: as_csv(imports.matchup_rows(result))),
    ".parquet": (
        "Parquet",
        lambda _, result: imports.matchup_rows(result).to_parquet(index=False),
    ),
    ".toml": ("Experiment file", lambda _, result: imports.as_toml(result)),
    ".zip": ("Bundle to import", lambda lab, result: bundles.pack(result, lab.kept(result))),
}


def exported(lab: Lab, result: Result, extension: str) -> bytes:
    """A stored result is read again, since a page may hold only a part of it."""
    return FORMS[extension][1](lab, result if result.created is None else lab.result(result.id))


def export(lab: Lab, id: str, out: Path) -> Result:
    if out.suffix.lower() not in FORMS:
        raise InputError(f"The file's extension picks the form. Use one of {', '.join(FORMS)}.")
    result = lab.result(id, brief=True)
    write_whole(out, exported(lab, result, out.suffix.lower()))
    return result
