"""What leads and signals suggest, and the belief about the hidden hands that follows.

A hint belongs to one played card, named by its `index` in the deal, and is about the *top*: the
highest card of that suit that was still out. A set of seats is a bit a seat.
"""

import numpy as np

from knocklab.games.klaverjas.deck import ALL_CARDS, COURTS, JAS, SMALL, promoted, unseen
from knocklab.games.klaverjas.house_rules import TRICKS
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import from_up, seat_after, suit_of
from knocklab.games.tricks.worlds import BELIEF, know_nothing, scale
from knocklab.kit import Record, count, highest, inline, kernel, lowest

NO_HINT, LEAD, HAS_TOP, NOTHING_GOOD = range(4)
TRUE, IMPOSSIBLE, UNHEEDED, BELIEVED, CONFIRMED = range(5)

DISCREDITED = -3  # with so little credit in a match, a player is taken not to signal
# What each kind of hint does to the odds that its sender holds the top. Confirmation doubles them.
ODDS = (1.0, 5.0, 7.0, 0.2)
# The same for the cards of the player who named trump.
TRUMP_ODDS, JAS_ODDS = 2.5, 1.5


@kernel
def hint_at(view: Record, index: int) -> tuple[int, int]:
    """Its kind, and its top."""
    card = int(view.cards[index])
    is_lead = index % SEATS == 0
    if not is_lead and not view.discards >> index & 1:
        return NO_HINT, 0
    above = promoted(ALL_CARDS, view.trump) & from_up(card)
    for earlier in range(index + 1):
        above &= ~(1 << int(view.cards[earlier]))
    if not above:
        return NO_HINT, 0
    if is_lead:
        return LEAD * (count(above) <= 2), highest(above)
    return HAS_TOP * (SMALL >> card & 1) + NOTHING_GOOD * (COURTS >> card & 1), highest(above)


@kernel
def known_of(view: Record, seat: int) -> tuple[int, int]:
    """The cards that the observer knows the seat to have been dealt, and those that it may."""
    shown = 0
    for index in range(view.played):
        shown |= (view.players[index] == seat) << int(view.cards[index])
    if seat == view.seat:
        return shown | view.hand, shown | view.hand
    possible = unseen(view) & ~view.lacks[seat]
    certain = possible
    for other in range(SEATS):
        if other != seat and other != view.seat:
            certain &= view.lacks[other]
    return shown | certain, shown | possible


@kernel
def acted_on(view: Record, index: int) -> bool:
    """Whether the sender's partner has since led the suit, while the top was still out."""
    partner, top = seat_after(view.players[index], 2), hint_at(view, index)[1]
    for later in range(index + 1, view.played):
        card = int(view.cards[later])
        if card == top:
            break
        if later % SEATS == 0 and view.players[later] == partner and suit_of(top) >> card & 1:
            return True
    return False


@inline
def is_heeded(view: Record, kind: int, sender: int, sensible: int, signallers: int) -> bool:
    """The trump and the leads of sensible seats mean something, and so do signallers' discards."""
    if kind == LEAD:
        return bool(sensible >> sender & 1)
    return bool(signallers >> sender & 1 and view.credit[sender] > DISCREDITED)


@kernel
def standing(view: Record, index: int, sensible: int, signallers: int) -> int:
    """What the observer makes of a hint."""
    kind, top = hint_at(view, index)
    sender = int(view.players[index])
    certain, possible = known_of(view, sender)
    if (certain | ~possible) >> top & 1:
        return TRUE if certain >> top & 1 != (kind == NOTHING_GOOD) else IMPOSSIBLE
    if not is_heeded(view, kind, sender, sensible, signallers):
        return UNHEEDED
    return CONFIRMED if kind == HAS_TOP and acted_on(view, index) else BELIEVED


@inline
def settle_credit(view: Record) -> None:
    """After a deal everybody can tell which of its claims to a top card were true."""
    discards = view.discards
    while discards:
        index = lowest(discards)
        discards &= discards - 1
        if hint_at(view, index)[0] == HAS_TOP:
            view.credit[view.players[index]] += 1 if standing(view, index, 0, 0) == TRUE else -1


@kernel
def believe(view: Record, sensible: int, signallers: int, belief: Record) -> None:
    """Knowledge deletes worlds, and the hints that it heeds weigh the rest."""
    know_nothing(belief, view.seat, unseen(view))
    for seat in range(SEATS):
        belief.room[seat] = TRICKS
        scale(belief, seat, view.lacks[seat] & unseen(view), 0.0)
    if sensible >> view.maker & 1 and not view.drawn:
        scale(belief, view.maker, view.trump, TRUMP_ODDS)
        scale(belief, view.maker, view.trump & JAS, JAS_ODDS)
    for index in range(view.played):
        sender = int(view.players[index])
        belief.room[sender] -= 1
        kind, top = hint_at(view, index)
        if kind != NO_HINT:
            held = standing(view, index, sensible, signallers)
            if held >= BELIEVED:
                scale(belief, sender, 1 << top, ODDS[kind] * (1 + (held == CONFIRMED)))


def belief_of(view: Record, sensible: int, signallers: int) -> Record:
    belief = np.zeros(1, BELIEF)[0]
    believe(view, sensible, signallers, belief)
    return belief
