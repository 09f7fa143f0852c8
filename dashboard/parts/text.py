"""Text on a page. Streamlit reads most strings as Markdown, and users' text must stay text."""

import html
import re

import streamlit as st

STYLE = """<style>
[data-testid=stMainBlockContainer] { padding-top: 4rem; max-width: 84rem; }
[data-testid=stMain] h1 { font-size: 1.8rem; padding: 0; }
.lead { font-size: 1.3rem; line-height: 1.4; margin: 0; overflow-wrap: anywhere; }
.said { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.figures { display: flex; flex-wrap: wrap; gap: .6rem 2.2rem; margin: .3rem 0; padding: 0; }
.figures dt { font-size: .85rem; font-weight: 400; opacity: .75; }
.figures dd { font-size: 1.25rem; font-weight: 600; margin: 0; font-variant-numeric: tabular-nums; }
.typed { margin: 0; padding: .6rem .8rem; border-radius: .5rem; background: #8881; user-select: all;
  font: .85rem/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
.numbers { overflow-x: auto; }
.numbers table { width: 100%; border-collapse: collapse; font-size: .9rem; }
.numbers th, .numbers td { padding: .5rem .4rem; border-top: 1px solid #8883; text-align: right; }
.numbers td { white-space: nowrap; font-variant-numeric: tabular-nums; }
.numbers tbody th { text-align: left; font-weight: 400; }
.copy { font: inherit; color: inherit; background: none; border: 1px solid #8885; cursor: pointer;
  border-radius: .5rem; min-height: 2.5rem; padding: 0 .75rem; white-space: nowrap; }
.copy:hover { background: #8882; }
</style>"""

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
    items = "".join(
        f"<div><dt>{html.escape(label)}</dt><dd>{html.escape(value)}</dd></div>"
        for label, value in values.items()
    )
    st.html(f'<dl class="figures">{items}</dl>')
