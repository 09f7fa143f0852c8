"""What the champion notices in a position: small whole numbers, all from its view."""

import numpy as np

from knocklab.games.rummy.melds import (
    ALL_CARDS,
    TEN_POINTERS,
    dearest,
    in_melds,
    least_deadwood,
    loose_cards,
    neighbours,
    outs,
    points,
    ranks_of,
    with_company,
)
from knocklab.kit import SUIT_BITS, Record, count, inline, kernel, lowest
from knocklab.kit.cards import EVERY_SUIT

_TABLE = (
    *("players", "hand_size", "penalty", "knocking", "table_turn", "own_turn", "first_turn"),
    *("stock_left", "stock_ending", "stock_empty", "unseen_mean", "unseen_low"),
    # Of the next player, and then summed over the other opponents.
    *("next_taken", "next_taken_points", "next_discards", "next_lowest", "next_second"),
    *("next_tens", "next_taken_together", "next_discard_points"),
    *("next_keepable", "next_keepable_points"),
    *("rest_taken", "rest_taken_points", "rest_lowest", "rest_tens"),
)
_HAND = (
    *("deadwood", "loose", "dearest_1", "dearest_2", "dearest_3", "dearest_4"),
    # An idle card is loose, and no single unseen card would meld it.
    *("idle", "idle_points", "idle_dearest_1", "idle_dearest_2", "idle_mates", "mate_points"),
    *("gain", "gain_squared", "gain_8", "gain_14", "gain_20", "best_gain", "second_gain"),
    *("out_chance", "out_gain", "out_melded", "out_offered", "out_dear"),
    *("melded", "hopeful_dearest", "dearest_outs", "idle_gaps", "loose_tens"),
)
_DISCARD = ("discarding", "discard_points", "feeds", "feeds_likely", "feeds_taken", "near_taken")
NAMES = (*_TABLE, *_HAND, *_DISCARD)
FEATURES = np.dtype([(name, np.int32) for name in NAMES])

LOW_CARDS = 0xF * EVERY_SUIT
NO_DISCARD = 13  # in place of a rank


@inline
def mates(cards: int, high_aces: int = 0) -> int:
    """Cards of the same ranks, and neighbours in a suit."""
    return ranks_of(cards) * EVERY_SUIT | neighbours(cards, high_aces)


@inline
def _lowest_rank(cards: int) -> int:
    return lowest(ranks_of(cards) | 1 << NO_DISCARD)


@inline
def _keepable(discarded: int) -> int:
    """A player discards its dearest loose card, so it keeps none dearer than its cheapest."""
    rank = _lowest_rank(discarded)
    return ALL_CARDS if rank >= 9 else ((2 << rank) - 1) * EVERY_SUIT


@kernel
def suspects(view: Record) -> tuple[int, int]:
    """Cards that are cheap enough for an opponent to keep, and those that fit what one took."""
    cheap = taken = 0
    for seat in range(view.players):
        if seat != view.seat:
            cheap |= _keepable(view.discarded[seat])
            taken |= view.taken[seat]
    return cheap, mates(taken, view.high_aces)


@inline
def stock_weight(card: int, cheap: int, fitting: int) -> int:
    """In proportion to the chance that an unseen card is in the stock, not in a hand."""
    return 2 if card & fitting else 4 if card & cheap else 5


@kernel
def notice_table(view: Record, unseen: int, found: Record) -> None:
    found.players = view.players
    found.hand_size = count(view.hand) - view.has_drawn
    found.penalty = view.penalty
    found.knocking = view.knocking or view.declined
    found.table_turn = min(view.table_turn, 16)
    found.own_turn = min(view.own_turn, 20)
    found.first_turn = view.own_turn == 1
    found.stock_left = view.stock_left
    found.stock_ending = min(view.stock_left, 6)
    found.stock_empty = view.stock_left == 0
    found.unseen_mean = 16 * points(unseen) // count(unseen | 1 << 62)
    found.unseen_low = count(unseen & LOW_CARDS)

    following = (view.seat + 1) % view.players
    taken, discarded = view.taken[following], view.discarded[following]
    rank = _lowest_rank(discarded)
    cheapest = discarded & EVERY_SUIT << rank
    found.next_taken = count(taken)
    found.next_taken_points = points(taken)
    found.next_discards = count(discarded)
    found.next_lowest = min(rank, 9)
    found.next_second = min(_lowest_rank(discarded ^ cheapest & -cheapest), 9)
    found.next_tens = count(discarded & TEN_POINTERS)
    found.next_taken_together = count(with_company(taken, view.high_aces))
    found.next_discard_points = 8 * points(discarded) // max(count(discarded), 1)
    found.next_keepable = count(unseen & _keepable(discarded))
    found.next_keepable_points = points(unseen & _keepable(discarded))
    found.rest_taken = found.rest_taken_points = found.rest_lowest = found.rest_tens = 0
    for seat in range(view.players):
        if seat != view.seat and seat != following:
            found.rest_taken += count(view.taken[seat])
            found.rest_taken_points += points(view.taken[seat])
            found.rest_lowest += 9 - min(_lowest_rank(view.discarded[seat]), 9)
            found.rest_tens += count(view.discarded[seat] & TEN_POINTERS)


@kernel
def _notice_draws(view: Record, hand: int, loose: int, unseen: int, found: Record) -> int:
    """What one more card can do for the hand. Returns the loose cards that one would meld."""
    cheap, fitting = suspects(view)
    kept_back = _keepable(view.discarded[(view.seat + view.players - 1) % view.players])
    now, worst, melding = points(loose), points(dearest(loose)), outs(hand, view.high_aces)
    weights = gains = squares = over_8 = over_14 = over_20 = best = second = hopeful = 0
    chance = out_gains = melded = offered = dear = 0
    while unseen:
        card = unseen & -unseen
        value = min(lowest(card) % SUIT_BITS + 1, 10)
        unseen ^= card
        weight, gain = stock_weight(card, cheap, fitting), max(worst - value, 0)
        if card & melding:
            drawn = hand | card
            left = loose_cards(drawn, view.high_aces)
            after = (
                points(left ^ dearest(left))
                if left
                else least_deadwood(drawn, drawn, view.high_aces)
            )
            gain = max(now - after, 0)
            hopeful |= in_melds(drawn, view.high_aces)
            chance += weight
            out_gains += weight * gain
            melded += weight * (now - points(left))
            # The player before passes on dear cards, and at once those too dear to keep.
            offered += weight * gain * value
            dear += weight * gain * (card & kept_back == 0)
            second, best = max(second, min(best, gain)), max(best, gain)
        weights += weight
        gains += weight * gain
        squares += weight * gain * gain
        over_8 += weight * (gain >= 8)
        over_14 += weight * (gain >= 14)
        over_20 += weight * (gain >= 20)
    share = (1 << 20) // max(weights, 1)
    found.gain, found.gain_squared = gains * share >> 15, squares * share >> 19
    found.gain_8, found.gain_14 = over_8 * share >> 12, over_14 * share >> 12
    found.gain_20, found.out_chance = over_20 * share >> 12, chance * share >> 12
    found.out_gain, found.out_melded = out_gains * share >> 15, melded * share >> 15
    found.out_offered, found.out_dear = offered * share >> 18, dear * share >> 15
    found.best_gain, found.second_gain = best, second
    return hopeful & loose


@inline
def _pairs_melding(card: int, cards: int) -> int:
    """How many pairs out of these cards would make a meld with this one."""
    same = count(cards & ranks_of(card) * EVERY_SUIT)
    with_it = cards | card
    starts = with_it & with_it >> 1 & with_it >> 2
    return same * (same - 1) // 2 + count(starts & (card | card >> 1 | card >> 2))


@kernel
def notice_hand(view: Record, hand: int, discard: int, unseen: int, found: Record) -> None:
    """The hand as it is before a draw, or as it would be after this discard."""
    loose = loose_cards(hand, view.high_aces)
    idle = loose & ~_notice_draws(view, hand, loose, unseen, found)
    found.deadwood, found.loose = points(loose), count(loose)
    found.idle, found.idle_points = count(idle), points(idle)
    found.idle_mates = count(unseen & mates(idle, view.high_aces))
    found.mate_points = points(unseen & mates(loose, view.high_aces))
    found.idle_gaps = count(unseen & (idle << 2 | idle >> 2))
    found.melded, found.loose_tens = points(hand ^ loose), count(loose & TEN_POINTERS)
    found.hopeful_dearest = points(dearest(loose ^ idle))
    found.dearest_outs = count(
        unseen & outs(hand, view.high_aces) & ~outs(hand ^ dearest(loose), view.high_aces)
    )
    found.idle_dearest_1 = points(dearest(idle))
    found.idle_dearest_2 = points(dearest(idle ^ dearest(idle)))
    found.dearest_1 = points(dearest(loose))
    loose ^= dearest(loose)
    found.dearest_2 = points(dearest(loose))
    loose ^= dearest(loose)
    found.dearest_3 = points(dearest(loose))
    found.dearest_4 = points(dearest(loose ^ dearest(loose)))

    following = (view.seat + 1) % view.players
    taken = view.taken[following]
    likely = unseen & _keepable(view.discarded[following])
    found.discarding, found.discard_points = discard != 0, points(discard)
    found.feeds = _pairs_melding(discard, unseen)
    found.feeds_likely = _pairs_melding(discard, likely)
    found.feeds_taken = _pairs_melding(discard, unseen | taken) - found.feeds
    found.near_taken = 2 * count(discard & outs(taken, view.high_aces)) + count(
        discard & mates(taken, view.high_aces)
    )
