"""Klaverjassen for learners: the parts of an observation, and the actions in their order."""

from knocklab.games.klaverjas.deck import (
    ALL_CARDS,
    ALL_POINTS,
    DECK,
    FOUR_OF_A_KIND,
    demoted,
    promoted,
)
from knocklab.games.klaverjas.house_rules import MATCH_DEALS, TRICKS
from knocklab.games.klaverjas.rules import NAME_TRUMP
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.observation import fill_card, fill_shared, shared_parts, steps_to
from knocklab.kit import Array, kernel, record
from knocklab.model.observation import ANY_NUMBER, FLAG, Observation, number

ACTIONS = (*DECK.actions, *range(NAME_TRUMP, NAME_TRUMP + 4))
PARTS = record(
    **shared_parts(DECK, ALL_POINTS),
    lacks=(DECK.field, SEATS),
    thrown=DECK.field,
    maker=(FLAG, SEATS),
    team_roem=(number(0, (TRICKS + 1) * FOUR_OF_A_KIND), 2),  # four jacks count twice
    team_tricks=(number(0, TRICKS), 2),
    credit=(ANY_NUMBER, SEATS),
    deal=number(0, MATCH_DEALS),
    amsterdam=FLAG,
    random_trump=FLAG,
)


@kernel
def fill(views: Array, found: Array) -> None:
    """A card keeps its entry when it becomes a trump."""
    for row in range(len(views)):
        view, parts = views[row], found[row]
        fill_shared(view, parts)
        for index in range(view.played):
            card = demoted(1 << int(view.cards[index]))
            fill_card(view, parts, index, card, ALL_CARDS)
            parts.thrown |= card * (view.discards >> index & 1)
        unplayed = promoted(ALL_CARDS, view.trump) & ~view.gone
        for seat in range(SEATS):
            step = steps_to(view, seat)
            parts.lacks[step] = demoted(view.lacks[seat] & unplayed)
            parts.maker[step], parts.credit[step] = view.maker == seat, view.credit[seat]
        for step in range(2):
            team = (view.seat + step) & 1
            parts.team_roem[step], parts.team_tricks[step] = view.roem[team], view.tricks[team]
        parts.hand, parts.deal = demoted(view.hand), view.deal
        parts.amsterdam, parts.random_trump = view.amsterdam, view.drawn


OBSERVATION = Observation(PARTS, fill)
