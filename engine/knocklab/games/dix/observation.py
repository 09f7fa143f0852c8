"""Dix for learners: the parts of an observation, and the actions in their order."""

from knocklab.games.dix.house_rules import ALL_POINTS, BID_STEP, GAME_BID, LOWEST_BID, TARGET
from knocklab.games.dix.rules import ALL_CARDS, DECK, MAX_CALLS, MAX_DEALS, PASS
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.observation import SUIT, fill_card, fill_shared, shared_parts, steps_to
from knocklab.kit import Array, kernel, record
from knocklab.model.observation import FLAG, Observation, number

ACTIONS = (*DECK.actions, PASS, *range(PASS + LOWEST_BID, PASS + GAME_BID + 1, BID_STEP))
PARTS = record(
    **shared_parts(DECK, ALL_POINTS),
    voids=(SUIT, SEATS),
    bidding=FLAG,
    contract=number(0, GAME_BID),
    declarer=(FLAG, SEATS),
    passed=(FLAG, SEATS),
    bidders=(FLAG, SEATS),
    calls=(number(0, GAME_BID), MAX_CALLS),  # in order, and 0 is a pass
    callers=(FLAG, (MAX_CALLS, SEATS)),
    deal=number(0, MAX_DEALS),
    target=number(TARGET.low, TARGET.high),
)


@kernel
def fill(views: Array, found: Array) -> None:
    for row in range(len(views)):
        view, parts = views[row], found[row]
        fill_shared(view, parts)
        for index in range(view.played):
            fill_card(view, parts, index, 1 << int(view.cards[index]), ALL_CARDS)
        for seat in range(SEATS):
            step = steps_to(view, seat)
            parts.voids[step], parts.declarer[step] = view.lacks[seat], view.declarer == seat
            parts.passed[step] = view.passed >> seat & 1
            parts.bidders[step] = view.bidders >> seat & 1
        for index in range(view.called):
            parts.calls[index] = view.calls[index]
            parts.callers[index, steps_to(view, view.callers[index])] = 1
        parts.hand, parts.bidding, parts.contract = view.hand, view.bidding, view.contract
        parts.deal, parts.target = view.deal, view.target


OBSERVATION = Observation(PARTS, fill)
