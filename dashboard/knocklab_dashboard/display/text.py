"""Text on a page. Streamlit reads most strings as Markdown, and users' text must stay text."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files

import pandas as pd
import streamlit as st

from knocklab.kernel.status import listening
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes
from knocklab.play.progress import Progress
from knocklab.verdicts.training_gaps import training_gaps
from knocklab_dashboard import markup
from knocklab_dashboard.display.offers import offered, speak
from knocklab_dashboard.display.terms import marked

_CSS, _PHONE_CSS, _JS = (
    (files(__package__) / name).read_text("utf-8") for name in ("page.css", "phone.css", "page.js")
)
STYLE, SCRIPT = f"{markup.STYLE}<style>{_CSS}{_PHONE_CSS}</style>", f"<script>{_JS}</script>"

# Links, emoji and arrows are found after backslashes are resolved, so these get an invisible break.
_LIVE_AFTER_ESCAPING = re.compile(r":(?=//|[\w/+-]+:)|@|www(?=\.)|[<>~-](?=[-=>])", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(text: object) -> str:
    """Markdown that shows exactly this text."""
    broken = _LIVE_AFTER_ESCAPING.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", broken)


def lead(sentence: str) -> None:
    """The page's answer."""
    speak(sentence=sentence)
    st.html(marked(f'<p class="lead">{html.escape(sentence)}</p>'))


def say(text: str) -> None:
    st.html(marked(f'<p class="said">{html.escape(text)}</p>'))


def small(text: str) -> None:
    st.html(marked(f'<p class="small">{html.escape(text)}</p>'))


def table(
    cells: pd.DataFrame, title: str = "", caption: str = "", *, index: bool = False, kind: str = ""
) -> None:
    """Of texts, with the column that matters most near the left.

    `title` and `caption` go with it into a report. `kind` is a class for styles.
    """
    shown = markup.table_html(cells, index=index)
    button = offered(shown, cells, title, caption, index=index)
    st.html(f'<div class="{kind}">{marked(shown)}{button}</div>')


def typed(text: str) -> None:
    """One click selects it all. `st.code` would cost half a second to load its highlighter."""
    st.html(f'<div class="typed">{html.escape(text)}</div>')


def copy_button(label: str, text: str) -> None:
    label, text = html.escape(label), html.escape(text)
    button = f'<button class="copy" data-label="{label}" data-text="{text}">{label}</button>'
    st.html(button, width="content")


def figures(values: dict[str, str]) -> None:
    st.html(marked(markup.figures_html(values)))


def entry(name: str, facts: str, badges: Sequence[str], sentence: str = "", more: str = "") -> None:
    """`more` is HTML."""
    marks = "".join(f"<span>{html.escape(badge)}</span>" for badge in badges)
    name, facts = html.escape(name), html.escape(facts)
    said = f"<p>{html.escape(sentence)}</p>" * bool(sentence)
    st.html(f'<div class="entry"><b>{name}</b>{marks}{said}<small>{facts}</small>{more}</div>')


def about(notes: Notes) -> None:
    """What people wrote about a stored answer."""
    tags = "".join(f"<span>{html.escape(tag)}</span>" for tag in notes.tags)
    title, text = html.escape(notes.title), html.escape(notes.notes)
    st.html(f'<div class="entry about"><b>{title}</b>{tags}<p class="said">{text}</p></div>')


@contextmanager
def compiling() -> Iterator[None]:
    """Around what may be a game's first use. Nothing shows if it is quick."""
    detail = st.empty()
    with (
        st.spinner(Progress("compiling").text),
        listening(lambda text: detail.html(f'<p class="detail">{html.escape(text)}</p>')),
    ):
        yield
    detail.empty()


def warn_if_untrained(*experiments: Experiment) -> None:
    if sentence := training_gaps(*experiments):
        st.info(plain(sentence))
