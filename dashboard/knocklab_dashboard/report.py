"""Every form that an answer can be exported in, among them the offline HTML report."""

import html
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd
from plotly.offline import get_plotlyjs

from knocklab.exchange import bundles
from knocklab.exchange.files import experiment_file, write_whole
from knocklab.exchange.spreadsheets import as_csv
from knocklab.lab.answer import Answer
from knocklab.model.errors import InputError
from knocklab.questions.experiment import Played
from knocklab.questions.tournament.answer import Tournament
from knocklab.verdicts import matches
from knocklab_dashboard import gallery, panels
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import CONFIG
from knocklab_dashboard.markup import STYLE, figures_html, table_html
from knocklab_dashboard.sweep_panels import sweep_panel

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


def _table(table: pd.DataFrame) -> str:
    return table_html(table, index=False) if len(table) else ""


def _body(answer: Answer) -> list[str]:
    if not answer.has_figures or not isinstance(answer, Played):
        blocks = answer.blocks() if answer.has_figures else [answer.sentence]
        parts = [
            _text("p", it, "said") if isinstance(it, str) else _table(it)
            for it in blocks
            if len(it)
        ]
        return parts + _charts(gallery.of_answer(answer).values())
    result, parts = answer.result, [_text("p", answer.sentence, "lead")]
    absent = [
        _text("h2", heading) + "".join(_text("p", ": ".join(row), "said") for row in rows)
        for heading, rows in (answer.absent if isinstance(answer, Tournament) else {}).items()
    ]
    if not result.matchups["rounds"].any():
        return parts + absent
    if result.experiment.kind == "match":
        parts += [figures_html(panels.headline_figures(result, 0))]
        parts += [table_html(panels.measure_table(result, 0))]
        return parts + _charts([*panels.matchup_panels(result, 0), panels.curve_panel(result, 0)])
    if not isinstance(answer, Tournament):
        parts += _charts([sweep_panel(result)])
    elif ranking := answer.ranking:
        parts += [
            _table(ranking.readable),
            _table(ranking.in_theory),
            _text("p", f"{ranking.help} {answer.reading}", "small"),
        ]
        parts += [_text("p", sentence) for sentence in ranking.cycle_sentences]
        parts += absent + _charts(panels.tournament_panels(result, ranking))
    else:
        parts += absent
    numbers = _table(matches.matchup_table(result))
    return [*parts, f"<details><summary>Every matchup</summary>{numbers}</details>"]


def _charts(pictures: Iterable[Panel]) -> list[str]:
    parts = []
    for panel in pictures:
        chart = panel.figure.update_layout(template="plotly_white").to_html(
            full_html=False, include_plotlyjs=False, config=CONFIG
        )
        parts += [_text("h2", panel.title), _text("p", panel.finding) * bool(panel.finding)]
        parts += [_text("p", panel.caption, "small"), chart]
    return parts


def as_html(answer: Answer) -> bytes:
    entry, notes, parts = answer.entry, answer.notes, _body(answer)
    facts = [answer.setting(), f"Knocklab {entry.kind} {answer.id}", answer.status]
    facts += [f"seed {entry.seed}", *notes.tags]
    parts.insert(1, _text("p", notes.notes, "said"))
    if answer.command:
        parts += [_text("h2", "To reproduce it"), _text("div", answer.command, "typed")]
    page = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{OFFLINE}">',
        _text("title", answer.name),
        f"{STYLE}{PAGE_STYLE}<script>{get_plotlyjs()}</script>",
        _text("h1", answer.name),
        _text("p", " · ".join(facts), "small"),
        *parts,
        "</html>",
    ]
    return "\n".join(page).encode()


# By extension: a name for people, and the writer.
FORMS: dict[str, tuple[str, Callable[[Answer], bytes]]] = {
    ".html": ("Report with live charts", as_html),
    ".csv": ("CSV", lambda answer: as_csv(answer.as_table())),
    ".parquet": ("Parquet", lambda answer: answer.as_table().to_parquet(index=False)),
    ".toml": ("Experiment file", experiment_file),
    ".zip": ("Bundle to import", bundles.pack),
}


STANDINGS: dict[str, Callable[[Tournament], bytes]] = {
    ".csv": lambda answer: as_csv(answer.standings_table()),
    ".parquet": lambda answer: answer.standings_table().to_parquet(index=False),
}


def export(answer: Answer, out: Path, *, standings: bool = False) -> None:
    if (form := out.suffix.lower()) not in (forms := STANDINGS if standings else FORMS):
        raise InputError(f"The file's extension says what to write. Use one of {', '.join(forms)}.")
    if not standings:
        write_whole(out, FORMS[form][1](answer))
    elif isinstance(answer, Tournament):
        write_whole(out, STANDINGS[form](answer))
    else:
        raise InputError(f"{answer.id} is no tournament, so it has no standings.")
