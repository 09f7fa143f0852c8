"""Shows what a formula does before it plays."""

import html

import streamlit as st

from knocklab.kit.card_words import with_suits
from knocklab.model.experiment import Side
from knocklab.model.facts import Question
from knocklab.model.game import Game
from knocklab.play.probes.previews import Preview, Sample
from knocklab.verdicts.words import listed
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.figures.formula import yes_or_no
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.navigation.visit import Field

MOST_SCORES = 10


def _position(question: Question, sample: Sample) -> str:
    shown = ((name, getattr(sample.view, name)) for name in question.shown)
    texts = [f"{name} {it if isinstance(it, str) else ' '.join(it)}" for name, it in shown if it]
    facts = ", ".join(f"{name} = {value}" for name, value in sample.facts.items())
    return f"{html.escape(with_suits(' · '.join(texts)))}<small>{facts}</small>"


def _answer(question: Question, sample: Sample) -> str:
    if isinstance(sample.answer, bool):
        return f"<b>{question.answers[sample.answer]}</b>"
    best = [action for action, score in sample.answer if score == sample.answer[0][1]]
    choice = listed(best, 4).replace(" and ", " or ") + ", by lot" * (len(best) > 1)
    scores = [f"{action}:\xa0{score:z.4g}" for action, score in sample.answer[:MOST_SCORES]]
    more = " · …" * (len(sample.answer) > MOST_SCORES)
    told = f"<b>{html.escape(choice)}</b><small>{html.escape(' · '.join(scores))}{more}</small>"
    return with_suits(told)


def _show_samples(preview: Preview, question: Question) -> None:
    rows = "".join(
        f"<tr><td>{_position(question, each)}</td><td>{_answer(question, each)}</td></tr>"
        for each in preview.samples(question)
    )
    head = f"<tr><th>A sample position</th><th>Its {question.name}</th></tr>"
    st.html(f'<table class="samples">{head}{rows}</table>')


def show_preview(game: Game, side: Side, formula: Field[str]) -> None:
    """Of one of its formulas at a time, so that the answer stays near."""
    preview, visit = Preview(game, side), formula.visit
    questions = {question.name: question for question in preview.questions}
    name = next(iter(questions))
    with st.container():
        if len(questions) > 1:
            field = visit.field(f"preview-{formula.name.removesuffix('.formula')}", name)
            name = widgets.toggle_between("What it does", field, list(questions))
    question, grid = questions[name], st.grid(2, min_column_width=340)
    if charted := preview.chart(question):
        chart, cases = charted
        others = set(preview.named(question)) - chart.varied - chart.cases_matter
        held = f" With {listed(sorted(others))} as in the first sample." if others else ""
        caption = f"Blue: it {question.answers[1]}, as the first of two.{held}"
        drawn = yes_or_no(chart, cases, question.answers)
        with grid.container(gap=None):
            charts.show(Panel(side.label, caption, drawn), formula.name)
            st.caption(plain(caption))
    with grid.container() if charted else st.container():
        _show_samples(preview, question)
