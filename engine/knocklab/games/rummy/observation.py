"""The parts that the observations of the knock rummies share."""

from knocklab.games.rummy.actions import MAX_TURNS
from knocklab.games.rummy.house_rules import TARGET
from knocklab.games.rummy.melds import DECK, in_melds
from knocklab.kit import Record, inline
from knocklab.model.observation import ANY_NUMBER, FLAG, number

CARDS, POINTS, BONUS = DECK.field, number(0, 110), number(0, 100)


def shared_parts(seats: int) -> dict[str, object]:
    """Those by seat begin with the observer's own, and go on in the order of play."""
    return {
        "hand": CARDS,
        "melded": CARDS,
        "top": CARDS,
        "pile": CARDS,
        "upcard": CARDS,
        "taken": (CARDS, seats),
        "discarded": (CARDS, seats),
        "knocker": (FLAG, seats),
        "totals": (ANY_NUMBER, seats),
        "deadwood": POINTS,
        "has_drawn": FLAG,
        "own_turn": number(1, MAX_TURNS + 1),
        "table_turn": number(1, MAX_TURNS),
        "stock_left": number(0, 52),
        "stock_dealt": number(0, 52),
        "seat": number(0, seats - 1),
        "knocking": FLAG,
        "knock_limit": BONUS,
        "target": number(TARGET.low, TARGET.high),
    }


@inline
def fill_shared(view: Record, parts: Record) -> None:
    """All but the deadwood."""
    parts.hand, parts.melded = view.hand, in_melds(view.hand, view.high_aces)
    parts.top, parts.pile, parts.upcard = view.top, view.pile, view.upcard
    for step in range(view.players):
        seat = (view.seat + step) % view.players
        parts.taken[step], parts.discarded[step] = view.taken[seat], view.discarded[seat]
        parts.knocker[step], parts.totals[step] = view.knocker == seat, view.totals[seat]
    parts.has_drawn, parts.seat = view.has_drawn, view.seat
    parts.own_turn, parts.table_turn = view.own_turn, view.table_turn
    parts.stock_left, parts.stock_dealt = view.stock_left, view.stock_dealt
    parts.knocking = view.knocking or view.declined  # a hybrid's later part sees the same array
    parts.knock_limit, parts.target = view.limit, view.target
