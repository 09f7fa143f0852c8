"""The knock card: on its page, and as a sheet of its own to print."""

import html
import json

import streamlit as st

from knocklab.questions.solving.card import KnockCard
from knocklab_dashboard.display.offers import offered
from knocklab_dashboard.display.terms import marked
from knocklab_dashboard.knock_card import card_html

# From a frame of its own, so that only the card is printed.
PRINTING = """<button class="print-card">Print the card</button>
<script>
window.knocklabSheet = SHEET;
window.knocklabPrints ??= document.addEventListener("click", event => {
  if (!event.target.closest(".print-card")) return;
  document.querySelector("#card-sheet")?.remove();
  const frame = Object.assign(document.createElement("iframe"), {
    id: "card-sheet", srcdoc: window.knocklabSheet, onload: () => frame.contentWindow.print(),
  });
  frame.style.cssText = "position: fixed; width: 0; height: 0; border: 0";
  document.body.append(frame);
}) ?? true;
</script>"""


def show_card(card: KnockCard) -> None:
    button = offered("card", lambda: card_html(card), "The knock card")
    st.html(marked(card_html(card, example=card.example_row)) + button)


def offer_sheet(card: KnockCard) -> None:
    top = f"<h3>When to knock</h3><small>{html.escape(card.setting)}</small>"
    sheet = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>When to knock</title>'
        f'<body style="font-family: system-ui, sans-serif">{card_html(card, top)}</body></html>'
    )
    with st.container(horizontal=True):
        script = PRINTING.replace("SHEET", json.dumps(sheet).replace("<", "\\u003c"))
        st.html(script, unsafe_allow_javascript=True, width="content")
        st.download_button("Save the card", sheet, "knock-card.html", on_click="ignore")
