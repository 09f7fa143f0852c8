"""What one seat knows and believes, as tables and sentences."""

import numpy as np

from dashboard.figures.style import colour
from dashboard.games.klaverjas_words import in_order, spoken
from engine.games.cards import members
from engine.games.klaverjas.beliefs import Mind, Reading
from engine.games.klaverjas.deck import RANKED
from engine.games.klaverjas.options import SEAT_NAMES
from engine.games.tricks import SEATS

STYLE = """<style>
.whereabouts { display: flex; flex-wrap: wrap; gap: .5rem 1.4rem; }
.whereabouts table { border-collapse: separate; border-spacing: 2px; font-size: .85rem; }
.whereabouts th, .whereabouts td { text-align: center; min-width: 1.9rem; padding: .25rem 0; }
.whereabouts tbody th { text-align: left; font-weight: 400; padding-right: .3rem; }
.whereabouts td { border-radius: .25rem; font-variant-numeric: tabular-nums; }
.whereabouts .believed { outline: 2px solid #E07B00; outline-offset: -2px; font-weight: 700; }
.whereabouts .impossible { opacity: .55; }
</style>"""
LEGEND = (
    "✓ known, ✕ impossible. A number is the share of the worlds' weight, in percent. "
    "A frame marks a belief: likelier than not, and clearly more so than by knowledge alone."
)
STANDINGS = {
    "true": "knows that it is true",
    "impossible": "drops it: impossible",
    "unheeded": "drops it: means nothing from this player",
    "believed": "believes it",
    "confirmed": "believes it, confirmed",
}


def _cell(chance: float, plain: float) -> str:
    if chance == 0:
        return '<td class="impossible">✕</td>'
    text = "✓" if chance == 1 else str(np.clip(round(100 * chance), 1, 99))
    kind = "believed" if chance > max(0.5, plain + 0.05) else ""
    return f'<td class="{kind}" style="background:{colour(0, 0.65 * chance)}">{text}</td>'


def whereabouts(mind: Mind, trump: str | None) -> str:
    """A table a suit: a column for each unseen card, and a row for each other seat."""
    unseen = {RANKED.name(card): card for card in members(mind.unseen)}
    suits: dict[str, list[int]] = {}
    for name in in_order(unseen, trump):
        suits.setdefault(name[1], []).append(unseen[name])
    tables = []
    for cards in suits.values():
        rows = "".join(
            f"<tr><th>{SEAT_NAMES[seat]}</th>"
            + "".join(_cell(mind.chances[seat, c], mind.knowledge.chances[seat, c]) for c in cards)
            + "</tr>"
            for seat in ((mind.seat + steps) % SEATS for steps in range(1, SEATS))
        )
        head = "".join(f"<th>{spoken(card)}</th>" for card in cards)
        tables.append(
            f"<table><thead><tr><td></td>{head}</tr></thead><tbody>{rows}</tbody></table>"
        )
    return f'{STYLE}<div class="whereabouts">{"".join(tables)}</div>'


def _own_mind(seat: int, reading: Reading) -> str:
    if reading.sender == seat:
        return "knows that it is " + ("true" if reading.chance else "false")
    chance = f" ({reading.chance:.0%})" if 0 < reading.chance < 1 else ""
    return STANDINGS[reading.standing] + chance


def _other_minds(reading: Reading) -> str:
    partner = (reading.sender + 2) % SEATS
    return ", ".join(
        f"{SEAT_NAMES[reader]} {chance:.0%}"
        + (" (led the suit)" if reading.acted_on and reader == partner else "")
        for reader, chance in reading.believers.items()
    )


def _thought(mind: Mind, reading: Reading) -> str:
    name = SEAT_NAMES[mind.seat]
    if mind.view["gone"] >> reading.top & 1:
        return f"Everybody has seen that it was {'true' if reading.chance else 'false'}."
    return (
        f"{name} {_own_mind(mind.seat, reading)}. "
        f"The chance, for {name}, that others believe it: {_other_minds(reading)}."
    )


def hints(mind: Mind) -> dict[str, str]:
    """Each hint, the latest first, and what the seat thinks of it."""
    return {
        f"{SEAT_NAMES[each.sender]}'s {spoken(each.card)} "
        f"{'suggests' if each.is_lead else 'signals'} {'' if each.holds else 'no '}"
        f"{spoken(each.top)}": _thought(mind, each)
        for each in reversed(mind.readings())
    }
