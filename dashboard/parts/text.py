"""Text on a page. Streamlit reads most strings as Markdown, and users' text must stay text."""

import html
import re
from collections.abc import Sequence

import streamlit as st

from dashboard import markup

STYLE = (
    markup.STYLE
    + """<style>
[data-testid=stMainBlockContainer] { padding-top: 4rem; max-width: 84rem; }
[data-testid=stMain] h1 { font-size: 1.8rem; padding: .2rem 0 .3rem; }
[data-testid=stCardCaption] { -webkit-line-clamp: none !important; }
[class*=st-key-wide-] { overflow-x: auto; }
.js-plotly-plot .textpoint text { fill-opacity: 1 !important; }
.entry { overflow-wrap: anywhere; }
.entry small { display: block; opacity: .75; font-size: .87rem; }
.entry span { display: inline-block;
  background: #8883; border-radius: .6rem; padding: 0 .5rem; margin-left: .4rem; }
.copy { font: inherit; color: inherit; background: none; border: 1px solid #8885; cursor: pointer;
  border-radius: .5rem; min-height: 2.5rem; padding: 0 .75rem; white-space: nowrap; }
.copy:hover { background: #8882; }
</style>"""
)

# execCommand, because the newer clipboard API is missing on a team's plain http address.
SCRIPT = """<script>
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


def entry(name: str, facts: str, badges: Sequence[str]) -> None:
    marks = "".join(f"<span>{html.escape(badge)}</span>" for badge in badges)
    name, facts = html.escape(name), html.escape(facts)
    st.html(f'<div class="entry"><b>{name}</b>{marks}<small>{facts}</small></div>')
