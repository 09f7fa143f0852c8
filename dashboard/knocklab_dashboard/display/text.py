"""Text on a page. Streamlit reads most strings as Markdown, and users' text must stay text."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from knocklab.kernel.status import listening
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes
from knocklab.play.progress import Progress
from knocklab.verdicts.training_gaps import training_gaps
from knocklab_dashboard import markup

STYLE = (
    markup.STYLE
    + """<style>
[data-testid=stMainBlockContainer] { padding-top: 4rem; max-width: 84rem; }
[data-testid=stMain] h1 { font-size: 1.8rem; padding: .2rem 0 .3rem; }
[data-testid=stCardCaption] { -webkit-line-clamp: none !important; }
.chart { padding-top: 26px; overflow: auto hidden; box-sizing: border-box; contain: strict; }
.chart:fullscreen { background: var(--st-background-color); }
.chart > div { height: 100%; }
/* While the next answer is on its way, the last one neither fades nor makes room. */
[data-testid=stSidebarContent], .stMain { overflow-anchor: none; } /* a scroll closes a list */
/* A fold that glides open scrolls inside itself, which closes a list that was just opened in it. */
[data-testid=stExpander] details { height: auto !important; overflow: clip !important; }
[data-stale=true] { opacity: 1 !important; }
.stSpinner, .detail, .st-key-jobs { position: fixed; z-index: 99; bottom: 1rem; right: 1rem;
  width: min(34rem, 100vw - 2rem) !important; margin: 0; padding: .6rem 1rem; border-radius: .6rem;
  background: Canvas; box-shadow: 0 0 .6rem #8888; }
.detail { bottom: 5rem; }
.stElementContainer:has(> .stSpinner, > * > .detail), div:has(> .st-key-jobs),
div:has(> .st-key-notices):not(:has(.stAlert, .about)) { position: absolute; }
.js-plotly-plot .textpoint text { fill-opacity: 1 !important; }
.stColumn .lead { min-height: 2.8em; align-content: center; }
.glossary { margin: 0; font-size: .87rem; opacity: .75; }
.glossary b { font-weight: 600; }
.stElementContainer:has(> * > .glossary:empty) { display: none; }
.about { border-left: 3px solid #8886; padding-left: .8rem; }
.about b { font-size: 1.1rem; }
.about .said { max-height: 12rem; overflow-y: auto; }
.entry { overflow-wrap: anywhere; }
.entry small { display: block; opacity: .75; font-size: .87rem; }
.entry p { margin: 0; }
.entry summary { cursor: pointer; font-size: .87rem; opacity: .75; }
.entry li { font-size: .87rem; margin: 0; }
.entry li a.go { padding: 0 .4rem; }
.entry span { display: inline-block;
  background: #8883; border-radius: .6rem; padding: 0 .5rem; margin-left: .4rem; }
.copy, .print-card { font: inherit; font-size: .875rem; color: inherit; background: none;
  border: 1px solid #8885; border-radius: .5rem; min-height: 2.5rem; padding: 0 .75rem;
  white-space: nowrap; cursor: pointer; }
.copy:hover, .print-card:hover, a.go:hover { background: #8882; }
a.go { display: inline-block; color: inherit; padding: .25rem .5rem; border-radius: .5rem; }
/* After Save, the notes hang over the answer and do not push it away. */
div:has(> .st-key-noting) { height: 0; margin-top: -1rem; z-index: 98; align-items: end; }
.st-key-noting:has(input) { width: min(34rem, 100%); flex: none; margin-top: .4rem; padding: 1rem;
  border-radius: .6rem; background: Canvas; box-shadow: 0 0 .6rem #8888; }
div:has(> .st-key-unseen) { display: none; }
</style>"""
)

# execCommand, because the newer clipboard API is missing on a team's plain http address.
SCRIPT = r"""<script>
window.knocklabCopies ??= document.addEventListener("click", event => {
  const button = event.target.closest(".copy"), label = button?.dataset.label;
  if (!button) return;
  document.addEventListener("copy", copy => {
    copy.clipboardData.setData("text/plain", button.dataset.text);
    copy.preventDefault();
  }, {once: true, capture: true});
  if (document.execCommand("copy")) button.textContent = "Copied";
  else prompt(label, button.dataset.text);
  setTimeout(() => button.textContent = label, 1500);
}) ?? true;
// For the moment of a copy, a cell that a spreadsheet would run as a formula has an apostrophe.
window.knocklabDisarms ??= document.addEventListener("copy", () => {
  for (const cell of document.querySelectorAll(".numbers :is(th, td)")) {
    const text = cell.firstChild, isNumber = /^[+-][\d,.]+%?$/.test(cell.textContent);
    if (!/^\s*[=+@-]/.test(text?.data ?? "") || isNumber) continue;
    text.insertData(0, "'");
    setTimeout(() => text.deleteData(0, 1));
  }
}) ?? true;
</script>"""

# Links, emoji and arrows are found after backslashes are resolved, so these get an invisible break.
_LIVE_AFTER_ESCAPING = re.compile(r":(?=//|[\w/+-]+:)|@|www(?=\.)|[<>~-](?=[-=>])", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(text: object) -> str:
    """Markdown that shows exactly this text."""
    broken = _LIVE_AFTER_ESCAPING.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", broken)


def lead(sentence: str) -> None:
    """The page's answer."""
    st.html(f'<p class="lead">{html.escape(sentence)}</p>')


def say(text: str) -> None:
    st.html(f'<p class="said">{html.escape(text)}</p>')


def typed(text: str) -> None:
    """One click selects it all. `st.code` would cost half a second to load its highlighter."""
    st.html(f'<div class="typed">{html.escape(text)}</div>')


def copy_button(label: str, text: str) -> None:
    label, text = html.escape(label), html.escape(text)
    button = f'<button class="copy" data-label="{label}" data-text="{text}">{label}</button>'
    st.html(button, width="content")


def figures(values: dict[str, str]) -> None:
    st.html(markup.figures_html(values))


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
