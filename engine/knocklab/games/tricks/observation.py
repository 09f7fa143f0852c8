"""The parts that the observations of the trick-taking games share."""

from knocklab.games.tricks import SEATS
from knocklab.kit import SUIT_BITS, Deck, Record, inline, set_of
from knocklab.kit.cards import SUITS
from knocklab.model.observation import ANY_NUMBER, FLAG, number, place_in

SUIT = set_of({SUIT_BITS * index: suit for index, suit in enumerate(SUITS)})  # by its lowest card


def shared_parts(deck: Deck, all_points: int) -> dict[str, object]:
    """Those by seat or by team begin with the observer's own, and go on in the order of play."""
    cards = len(deck.actions)
    return {
        "hand": deck.field,
        "gone": deck.field,
        "played_by": (deck.field, SEATS),
        "trick": (deck.field, SEATS),
        "play_order": (number(0, cards), cards),  # by card: from 1, or 0 if it is unplayed
        "trump": SUIT,
        "led": SUIT,
        "winner": (FLAG, SEATS),
        "team_points": (number(0, all_points), 2),
        "totals": (ANY_NUMBER, 2),
        "seat": number(0, SEATS - 1),
    }


@inline
def steps_to(view: Record, seat: int) -> int:
    return int((seat - view.seat) & SEATS - 1)


@inline
def fill_card(view: Record, parts: Record, index: int, card: int, deck: int) -> None:
    """The card that was played after `index` others, as a set."""
    step = steps_to(view, view.players[index])
    parts.gone |= card
    parts.played_by[step] |= card
    parts.play_order[place_in(deck, card)] = index + 1
    if index >= view.played - view.played % SEATS:
        parts.trick[step] = card


@inline
def fill_shared(view: Record, parts: Record) -> None:
    """All but the cards."""
    parts.trump, parts.led, parts.seat = view.trump, view.led, view.seat
    if view.played:  # or the winner is that of an earlier deal
        parts.winner[steps_to(view, view.winner)] = 1
    for step in range(2):
        team = (view.seat + step) & 1
        parts.team_points[step], parts.totals[step] = view.points[team], view.totals[team]
