"""The knock card as HTML, for its page, for a sheet to print and for a report."""

import html
from collections.abc import Iterable

from knocklab.questions.solving.card import HELD, KnockCard

STYLE = """<style>
.knock-card { border: 2px solid; border-radius: .8rem; padding: .6rem .9rem;
  overflow-wrap: anywhere; break-inside: avoid; }
.knock-card h3 { margin: 0; padding: 0; font-size: 1.3rem; }
.knock-card p { margin: .2rem 0; line-height: 1.35; }
.knock-card small { display: block; font-size: .8rem; line-height: 1.35; }
.knock-card > div { display: flex; flex-wrap: wrap; column-gap: 1rem; }
.knock-card table { flex: 1 1 19rem; margin: .5rem 0; border-collapse: collapse;
  overflow-wrap: normal; }
.knock-card :is(th, td) { border: 1px solid #888; padding: .1rem .2rem; text-align: center; }
.knock-card caption { caption-side: top; padding: 0; color: inherit; font-weight: 700;
  text-align: left; }
.knock-card thead th { font-size: .85rem; font-weight: 400; line-height: 1.2; }
.knock-card tbody th { font-weight: 400; }
.knock-card td { font-size: clamp(.95rem, 4vw, 1.25rem); font-weight: 700; white-space: nowrap; }
.knock-card .example td:first-of-type { background: #1f83c433; }
</style>"""


def _cells(tag: str, texts: Iterable[str], more: str = "") -> str:
    return "".join(f"<{tag} {more}>{html.escape(text)}</{tag}>" for text in texts)


def _table(card: KnockCard, hand: str, example: int | None) -> str:
    body = "".join(
        f'<tr class="{"example" * (row == example)}">{_cells("th", [turns])}'
        f"{_cells('td', cells)}</tr>"
        for row, (turns, *cells) in enumerate(card.tables[hand].to_numpy())
    )
    head = _cells("th", [card.turn_heading], 'rowspan="2"') + _cells(
        "th", [card.held_heading], 'colspan="3"'
    )
    return (
        f"<table>{_cells('caption', [hand] * bool(hand))}<thead><tr>{head}</tr>"
        f"<tr>{_cells('th', HELD)}</tr></thead><tbody>{body}</tbody></table>"
    )


def card_html(card: KnockCard, top: str = "", example: int | None = None) -> str:
    tables = (_table(card, hand, None if n else example) for n, hand in enumerate(card.tables))
    return (
        f'{STYLE}<div class="knock-card">{top}{_cells("p", [card.rule])}'
        f"<div>{''.join(tables)}</div>"
        f"{_cells('p', card.waiting)}{_cells('small', card.notes)}</div>"
    )
