"""The knock card as HTML: on a page, and as a sheet of its own to print."""

import html

from knocklab.questions.solving.answer import Solution

STYLE = """<style>
.knock-card { max-width: 30rem; border: 2px solid; border-radius: .8rem; padding: .8rem 1rem;
  overflow-wrap: anywhere; break-inside: avoid; }
.knock-card h3 { margin: 0; padding: 0; font-size: 1.3rem; }
.knock-card p { margin: .3rem 0; }
.knock-card small { display: block; font-size: .8rem; line-height: 1.35; }
.knock-card table { width: 100%; margin: .5rem 0; border-collapse: collapse;
  overflow-wrap: normal; }
.knock-card :is(th, td) { border: 1px solid #888; padding: .3rem .4rem; text-align: center; }
.knock-card thead th { font-size: .85rem; font-weight: 400; }
.knock-card tbody th { font-weight: 400; white-space: nowrap; }
.knock-card td { font-size: 1.25rem; font-weight: 700; white-space: nowrap; }
</style>"""


def _cells(tag: str, texts: list[str]) -> str:
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)


def card_html(solution: Solution) -> str:
    card, rows = solution.card, solution.card_table.to_numpy().tolist()
    body = "".join(f"<tr>{_cells('th', row[:1])}{_cells('td', row[1:])}</tr>" for row in rows)
    return (
        f'{STYLE}<div class="knock-card"><h3>When to knock</h3>'
        f"{_cells('small', [solution.table_text])}{_cells('p', [solution.card_rule])}"
        f'<table><thead><tr><th rowspan="2">{html.escape(card.turn_heading)}</th>'
        f'<th colspan="{len(card.held)}">{html.escape(card.held_heading)}</th></tr>'
        f"<tr>{_cells('th', list(card.held))}</tr></thead><tbody>{body}</tbody></table>"
        f"{_cells('small', solution.card_notes)}</div>"
    )


def card_sheet(solution: Solution) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>When to knock</title>'
        f'<body style="font-family: system-ui, sans-serif">{card_html(solution)}</body></html>'
    )
