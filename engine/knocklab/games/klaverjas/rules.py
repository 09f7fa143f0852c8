"""The rules of klaverjassen: trump, eight tricks, and the score. A seat's team is `seat & 1`."""

import numpy as np

from knocklab.games.klaverjas.deck import (
    ALL_CARDS,
    ALL_POINTS,
    LAST_TRICK,
    PIT,
    demoted,
    promoted,
    roem_of,
    unseen,
    worth,
)
from knocklab.games.klaverjas.house_rules import HOUSE_RULES, MATCH_DEALS, TRICKS, TRUMP, VARIANT
from knocklab.games.klaverjas.knowledge.hints import settle_credit
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.hands import deal_out, list_cards
from knocklab.games.tricks.trick import beating, seat_after, suit_of
from knocklab.kit import NOBODY, SUIT_BITS, Array, Record, below, inline, kernel, lowest, record
from knocklab.model.parameters import record_of

CARDS = SEATS * TRICKS
AMSTERDAM, DRAWN = VARIANT.code("amsterdam"), TRUMP.code("random")
ANYTHING = -1
NAME_TRUMP = 64  # an action below this plays that card, and NAME_TRUMP + n names suit n
DECISIONS = ("trump", "play")

RULES = record_of(HOUSE_RULES)

VIEW = record(
    # What everybody knows.
    amsterdam=np.bool_,
    drawn=np.bool_,  # nobody names trump
    deal=np.int64,  # from 0
    totals=(np.int64, 2),  # by team, before this deal
    credit=(np.int16, SEATS),  # true signals less false ones, in the deals before this
    maker=np.int64,  # who leads the first trick
    trump=np.int64,  # empty until it is named
    played=np.int64,
    cards=(np.uint8, CARDS),
    players=(np.uint8, CARDS),
    discards=np.int64,  # a bit for each of those that was thrown on the partner's trick
    gone=np.int64,  # the trick on the table included
    lacks=(np.int64, SEATS),  # the cards that a seat's play has proved it to be without
    points=(np.int64, 2),  # by team, in finished tricks
    roem=(np.int64, 2),
    tricks=(np.int64, 2),
    trick=np.int64,
    led=np.int64,
    best=np.int64,
    winner=np.int64,
    duties=(np.int64, 3),  # of the seat to play
    # The observer's own.
    seat=np.int64,
    hand=np.int64,
)

STATE = record(seen=VIEW, hands=(np.int64, SEATS), gains=(np.int64, 2), seat=np.int64)


@inline
def duties_in(
    led: int, best: int, trump: int, amsterdam: bool, partner_wins: bool
) -> tuple[int, int, int]:
    """A player takes a card from the first of these that it can, and is free if it can do none."""
    higher = beating(best, trump) & trump
    if led == trump:
        return higher, trump, trump
    if not amsterdam:
        return led, higher, trump
    return led, higher | ~trump if partner_wins else higher, ~trump


@inline
def allowed(hand: int, duties: Array | tuple[int, ...]) -> int:
    cards = hand
    for duty in range(2, -1, -1):
        cards = hand & duties[duty] or cards
    return cards


@inline
def proved_by(card: int, duties: Array) -> int:
    """Whoever plays this card could not meet the duties before the one that it meets."""
    lacks, unmet = 0, 1
    for duty in range(3):
        unmet &= ~duties[duty] >> card
        lacks |= duties[duty] * unmet
    return lacks


@inline
def legal_cards(view: Record) -> int:
    return allowed(view.hand, view.duties)


@inline
def decision(view: Record) -> int:
    return 1 if view.trump else 0


@inline
def may_hold(view: Record, steps: int) -> int:
    """The cards that the seat so many places on can have."""
    return int(unseen(view) & ~view.lacks[seat_after(view.seat, steps)])


@inline
def start(state: Record, rules: Record, seats: int) -> None:
    seen = state.seen
    seen.amsterdam, seen.drawn = rules.variant == AMSTERDAM, rules.trump == DRAWN
    seen.deal, seen.discards = -1, 0
    for seat in range(SEATS):
        seen.credit[seat] = seen.totals[seat & 1] = state.gains[seat & 1] = 0


@inline
def _name_trump(state: Record, suit: int) -> None:
    state.seen.trump = suit_of(SUIT_BITS * suit)
    for seat in range(SEATS):
        state.hands[seat] = promoted(state.hands[seat], state.seen.trump)


@kernel
def clear_table(state: Record) -> None:
    """Back to before the first lead. The hands and trump stay as they are."""
    seen = state.seen
    for team in range(2):
        seen.points[team] = seen.roem[team] = seen.tricks[team] = state.gains[team] = 0
    for seat in range(SEATS):
        seen.lacks[seat] = 0
    seen.played = seen.discards = seen.gone = seen.trick = seen.led = 0
    seen.duties[0] = ANYTHING
    state.seat = seen.maker


@kernel
def rewind(state: Record) -> None:
    """Take all cards back. `cards` and `players` keep them until they are played over."""
    for index in range(state.seen.played):
        state.hands[state.seen.players[index]] |= 1 << int(state.seen.cards[index])
    clear_table(state)


@kernel
def deal(state: Record, chance: Record) -> None:
    seen = state.seen
    settle_credit(seen)
    seen.deal += 1
    seen.maker, seen.trump = seen.deal % SEATS, 0
    for team in range(2):
        seen.totals[team] += state.gains[team]
        state.hands[team] = state.hands[team + 2] = 0
    clear_table(state)
    deal_out(state.hands, ALL_CARDS, TRICKS, chance)
    if seen.drawn:
        _name_trump(state, below(chance, 4))


@inline
def to_act(state: Record) -> int:
    return int(state.seat)


@inline
def observe(state: Record, seat: int) -> Record:
    state.seen.seat = seat
    state.seen.hand = state.hands[seat]
    return state.seen


@kernel
def legal(view: Record, actions: Array) -> int:
    if view.trump:
        return list_cards(demoted(legal_cards(view)), actions)
    for suit in range(4):
        actions[suit] = NAME_TRUMP + suit
    return 4


@inline
def taken(view: Record, team: int) -> int:
    return int(view.points[team] + view.roem[team])


@inline
def is_nat(view: Record) -> bool:
    return taken(view, view.maker & 1) <= taken(view, ~view.maker & 1)


@inline
def _score(state: Record) -> None:
    seen = state.seen
    makers, defenders = seen.maker & 1, ~seen.maker & 1
    if is_nat(seen):
        state.gains[defenders] = ALL_POINTS + seen.roem[0] + seen.roem[1]
    else:
        state.gains[makers] = taken(seen, makers) + PIT * (seen.tricks[makers] == TRICKS)
        state.gains[defenders] = taken(seen, defenders)


@inline
def _close_trick(state: Record) -> None:
    seen, team = state.seen, state.seen.winner & 1
    seen.points[team] += worth(seen.trick)
    seen.roem[team] += roem_of(seen.trick, seen.trump)
    seen.tricks[team] += 1
    seen.trick = seen.led = 0
    seen.duties[0] = ANYTHING
    state.seat = seen.winner
    if seen.played == CARDS:
        seen.points[team] += LAST_TRICK
        state.seat = NOBODY
        _score(state)


@inline
def _play(state: Record, card: int) -> None:
    seen, seat, bit = state.seen, state.seat, 1 << card
    seen.cards[seen.played], seen.players[seen.played] = card, seat
    state.hands[seat] &= ~bit
    seen.gone |= bit
    seen.trick |= bit
    if seen.led:
        seen.lacks[seat] |= proved_by(card, seen.duties)
        thrown = ((seen.led | seen.trump) & bit == 0) & (seen.winner == seat_after(seat, 2))
        seen.discards |= thrown << seen.played
        takes = beating(seen.best, seen.trump) & bit != 0
        seen.best += (card - seen.best) * takes  # a branch here could not be predicted
        seen.winner += (seat - seen.winner) * takes
    else:
        seen.led, seen.best, seen.winner = suit_of(card), card, seat
    seen.played += 1
    if seen.played % SEATS:
        state.seat = seat_after(seat, 1)
        seen.duties[0], seen.duties[1], seen.duties[2] = duties_in(
            seen.led, seen.best, seen.trump, seen.amsterdam, seen.winner == seat_after(seat, 3)
        )
    else:
        _close_trick(state)


@kernel
def apply(state: Record, action: int) -> None:
    if action >= NAME_TRUMP:
        _name_trump(state, action - NAME_TRUMP)
    else:
        _play(state, lowest(promoted(1 << action, state.seen.trump)))


@inline
def payoff(state: Record, seat: int) -> int:
    return int(state.gains[seat & 1] - state.gains[~seat & 1])


@inline
def turns(state: Record) -> int:
    return int(state.seen.played + (not state.seen.drawn))


@inline
def game_over(state: Record) -> bool:
    return bool(state.seen.deal + 1 >= MATCH_DEALS)


@inline
def won_game(state: Record, seat: int) -> bool:
    lead = state.seen.totals[seat & 1] - state.seen.totals[~seat & 1] + payoff(state, seat)
    return game_over(state) and lead > 0
