"""The `rules` strategy: a club player's habits, from its own hand and what the play has proved.

A player who reads hints passes `cleared`: cards that it trusts the opponents not to hold.
"""

from knocklab.games.klaverjas.deck import (
    ACES,
    JACKS,
    NINES,
    TENS,
    action_of,
    points_of,
    roem_of,
    unseen,
    worth,
)
from knocklab.games.klaverjas.rules import NAME_TRUMP, legal_cards, may_hold
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.hands import masters_of, ruffed_by
from knocklab.games.tricks.trick import (
    beating,
    highest_ranked,
    lowest_ranked,
    seat_after,
    strongest,
    suit_of,
)
from knocklab.kit import SUIT_BITS, Record, Strategy, count, inline, kernel, lowest


@inline
def _trump_for(hand: int) -> int:
    most = best = 0
    for suit in range(4):
        trumps = hand & suit_of(SUIT_BITS * suit)
        strength = 4 * count(trumps) + 6 * count(trumps & JACKS) + 3 * count(trumps & NINES)
        strength -= count(trumps & ACES)  # it would have taken a trick anyway
        if strength > most:
            most, best = strength, suit
    return best


@inline
def safe_suits(view: Record) -> int:
    """The plain suits that no opponent is known to be able to ruff."""
    trump = view.trump
    return int(~trump & ~ruffed_by(may_hold(view, 1), trump) & ~ruffed_by(may_hold(view, 3), trump))


@kernel
def lead(view: Record, wanted: int, shunned: int, cleared: int) -> int:
    """With no winner to cash it turns to the wanted suits, and last to the shunned ones."""
    hand, trump = view.hand, view.trump
    against = (may_hold(view, 1) | may_hold(view, 3)) & ~cleared
    masters, safe = masters_of(hand, against), hand & safe_suits(view)
    if masters & trump and against & trump and 2 * count(hand & trump) >= count(against & trump):
        return lowest(masters & trump)
    if safe & masters:
        return lowest(masters & safe & suit_of(highest_ranked(safe & masters)))
    if safe & wanted:
        return highest_ranked(safe & wanted)
    cheap = hand & ~trump & ~TENS & ~ACES
    return lowest_ranked(cheap & ~shunned or cheap or hand & ~trump or hand)


@kernel
def holds_trick(view: Record, card: int, cleared: int) -> bool:
    """Whether its team should take the trick. An opponent who may follow suit is expected to."""
    takes = beating(view.best, view.trump) >> card & 1
    best = card if takes else view.best
    threats = 0 if view.played % SEATS == SEATS - 1 else may_hold(view, 1) & ~cleared
    stands = strongest(threats & view.led or threats, best, view.trump) == best
    return bool(stands and (takes or view.winner == seat_after(view.seat, 2)))


@kernel
def follow(view: Record, cards: int, cleared: int) -> int:
    """The one of these cards that gains the most now, less what it might have won later."""
    masters = masters_of(view.hand, unseen(view))
    choice, most = 0, -1000
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        stake = worth(view.trick) + points_of(card) + roem_of(view.trick | 1 << card, view.trump)
        merit = 2 * stake + 5 if holds_trick(view, card, cleared) else -2 * stake
        merit -= card % SUIT_BITS * (4 if view.trump >> card & 1 else 1)
        merit -= (masters >> card & 1) * (points_of(card) + 5)
        if merit > most:
            choice, most = card, merit
    return choice


@kernel
def decide(view: Record) -> int:
    if not view.trump:
        return NAME_TRUMP + _trump_for(view.hand)
    cards = legal_cards(view)
    if count(cards) == 1:
        return action_of(lowest(cards))
    return action_of(follow(view, cards, 0) if view.led else lead(view, 0, 0, 0))


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    return decide(view)


STRATEGY = Strategy(
    name="rules",
    title="Club player",
    summary="A club player: draws trumps, cashes winners, feeds its partner, minds the roem.",
    version="1",
    choose=choose,
)
