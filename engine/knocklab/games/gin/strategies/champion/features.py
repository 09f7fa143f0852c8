"""What the champion notices in a position. It counts every way that two more cards can meld."""

import numpy as np

from knocklab.games.gin.strategies.champion.beliefs import CLUES, LOOSE, MELDED, WANTED, of_rank
from knocklab.games.gin.strategies.champion.stakes import needed, stake
from knocklab.games.rummy.melds import (
    dearest,
    loose_cards,
    outs,
    points,
    weigh_discards,
)
from knocklab.games.rummy.stock import unseen_by
from knocklab.kit import SUIT_BITS, Array, Record, count, inline, kernel, lowest, record

PAYOFFS = (-50, -30, -12, -4, 4, 12, 30, 50)  # whose stakes it is told
SLOTS = 7  # the dearest loose cards are described one by one

_TABLE = (
    *("limit", "gin_bonus", "undercut_bonus", "layoffs", "hand_size", "offering"),
    *("stock_left", "stock_ending", "table_turn", "early_turn", "my_need", "their_need"),
    *("their_knocks", "their_gins", "their_waits", "their_haste"),
    *("their_taken", "their_taken_points", "their_melded", "their_loose", "their_loose_points"),
    *("their_last", "their_second_last", "their_cheapest", "my_taken", "stock_points"),
)
_HAND = (
    *("deadwood", "over_limit", "within_limit", "loose", "few_loose", "melded_points", "spare"),
    # After one draw from the stock and the best discard. An out is a card that would meld.
    *("gain", "out_chance", "out_gain", "next_gin", "next_knock", "next_five", "next_two"),
    # The same for cards that the opponent holds loose, and may discard.
    *("offered", "offered_gain", "offered_gin", "offered_knock", "offered_dear"),
    # After two draws that both meld.
    *("then_any", "then_gin", "then_one_loose", "then_two_loose", "then_knock"),
    *("extensions", "exposure", "idle", "idle_points", "second_idle", "hopeful_points"),
    *("pair_chance", "layoff_points", "layoff_all", "safest", "danger"),
    *("discarding", "discard_points", "feeds"),
)
FEATURES = record(
    **dict.fromkeys((*_TABLE, *_HAND), np.float32),
    stakes=(np.float32, len(PAYOFFS)),
    loose_points=(np.float32, SLOTS),
    loose_outs=(np.float32, SLOTS),  # the chance to meld it with one draw
    loose_pairs=(np.float32, SLOTS),  # and with two
    loose_wanted=(np.float32, SLOTS),
)
INPUTS = FEATURES.itemsize // 4
PERCENT = 100  # chances are given in these, to be of a size with the rest

SCRATCH = record(
    melding=(np.float32, 64),  # by card of the hand: the chance that the next draw melds it
    pairs=(np.float32, 64),  # by card of the hand: that two draws meld it without help
    up_to=(np.float32, 11),  # by points: that the next draw is worth so many or fewer
)


@inline
def _value(index: int) -> int:
    return min(index % SUIT_BITS + 1, 10)


@inline
def _sum(chances: Array, cards: int) -> float:
    total = 0.0
    while cards:
        total += chances[lowest(cards)]
        cards &= cards - 1
    return total


@inline
def _chance(beliefs: Record, card: int, unseen: int) -> float:
    return float(beliefs.in_stock[lowest(card)]) if card & unseen else 0.0


@kernel
def _two_draws(card: int, unseen: int, beliefs: Record) -> float:
    mates = squares = 0.0
    rest = of_rank(card) & unseen
    while rest:
        chance = beliefs.in_stock[lowest(rest)]
        mates, squares, rest = mates + chance, squares + chance * chance, rest & rest - 1
    below, above = _chance(beliefs, card >> 1, unseen), _chance(beliefs, card << 1, unseen)
    runs = below * (above + _chance(beliefs, card >> 2, unseen))
    runs += above * _chance(beliefs, card << 2, unseen)
    return (mates * mates - squares) / 2 + runs


@kernel
def notice_table(
    view: Record, params: Record, win_chances: Array, beliefs: Record, found: Record, pad: Record
) -> None:
    """Once the opponent is read."""
    other, unseen = 1 - view.seat, unseen_by(view)
    found.limit, found.layoffs = view.limit, view.layoffs
    found.gin_bonus, found.undercut_bonus = view.gin_bonus, view.undercut_bonus
    found.hand_size = count(view.hand) - view.has_drawn
    found.stock_left, found.stock_ending = view.stock_left, min(view.stock_left, 8)
    found.table_turn, found.early_turn = min(view.table_turn, 32), min(view.table_turn, 10)
    mine, theirs = needed(view, view.seat, params), needed(view, other, params)
    found.my_need, found.their_need = mine, theirs
    for index in range(len(PAYOFFS)):
        found.stakes[index] = stake(win_chances, mine, theirs, PAYOFFS[index])
    habits = view.habits[other]
    found.their_knocks, found.their_gins = min(habits.knocks, 3), min(habits.gins, 3)
    found.their_waits = min(habits.waits, 2)
    found.their_haste = 2 * (habits.knocks > 0 and habits.waits == 0) - (habits.waits > 0)
    found.their_taken, found.my_taken = count(view.taken[other]), count(view.taken[view.seat])
    found.their_taken_points = points(view.taken[other])
    clues = np.frombuffer(beliefs.inputs, CLUES)[0]
    found.their_last, found.their_second_last = clues.last, clues.second_last
    found.their_cheapest = clues.cheapest

    pad.up_to[:] = 0
    melded = loose = loose_points = stock_points = 0.0
    rest = unseen
    while rest:
        index = lowest(rest)
        rest &= rest - 1
        melded += beliefs.chances[index, MELDED]
        loose += beliefs.chances[index, LOOSE]
        loose_points += beliefs.chances[index, LOOSE] * _value(index)
        stock_points += beliefs.in_stock[index] * _value(index)
        pad.up_to[_value(index)] += beliefs.in_stock[index]
    for value in range(10):
        pad.up_to[value + 1] += pad.up_to[value]
    found.their_melded, found.their_loose = melded, loose
    found.their_loose_points, found.stock_points = loose_points, 4 * stock_points
    rest = view.hand | view.top
    while rest:
        pad.pairs[lowest(rest)] = _two_draws(rest & -rest, unseen, beliefs)
        rest &= rest - 1


@kernel
def _notice_second_draws(
    hand: int, unseen: int, limit: int, weight: float, beliefs: Record, found: Record
) -> None:
    """The hand has one out already, and two cards will go."""
    rest = outs(hand) & unseen
    while rest:
        card = rest & -rest
        rest ^= card
        chance = weight * beliefs.in_stock[lowest(card)] * PERCENT * 10
        loose = loose_cards(hand | card)
        found.then_any += chance
        found.then_gin += chance * (count(loose) <= 2)
        found.then_one_loose += chance * (count(loose) <= 3)
        found.then_two_loose += chance * (count(loose) <= 4)
        loose ^= dearest(loose)
        found.then_knock += chance * (points(loose ^ dearest(loose)) <= limit)


@inline
def _chance_to_reach(goal: int, now: int, worst: int, pad: Record) -> float:
    """By changing the dearest loose card for one that does not meld."""
    return 1.0 if now <= goal else float(pad.up_to[min(max(goal - now + worst, 0), 10)])


@kernel
def _notice_draws(
    view: Record, hand: int, loose: int, beliefs: Record, found: Record, pad: Record
) -> None:
    unseen, now, worst = unseen_by(view), points(loose), points(dearest(loose))
    gain = out_chance = out_gain = gin = 0.0
    offered = offered_gain = offered_gin = offered_knock = offered_dear = 0.0
    for value in range(1, worst):
        gain += pad.up_to[value]
    knock = _chance_to_reach(view.limit, now, worst, pad)
    five, two = _chance_to_reach(5, now, worst, pad), _chance_to_reach(2, now, worst, pad)
    found.then_any = found.then_gin = found.then_knock = 0
    found.then_one_loose = found.then_two_loose = 0
    pad.melding[:] = 0
    rest = outs(hand) & unseen
    while rest:
        card, index = rest & -rest, lowest(rest)
        rest ^= card
        chance, held_loose = beliefs.in_stock[index], beliefs.chances[index, LOOSE]
        left = weigh_discards(hand | card, hand | card)[1]
        plain = now - max(worst - _value(index), 0)  # as it was counted above
        gain += chance * (plain - left)
        knock += chance * (left <= view.limit < plain)
        five += chance * (left <= 5 < plain)
        two += chance * (left <= 2 < plain)
        gin += chance * (left == 0)
        offered_gin += held_loose * (left == 0)
        if left < plain:
            out_chance += chance
            out_gain += chance * (now - left)
            offered += held_loose
            offered_gain += held_loose * (now - left)
            offered_knock += held_loose * (left <= view.limit)
            offered_dear += held_loose * _value(index)
            joined = loose & ~loose_cards(hand | card)
            while joined:
                pad.melding[lowest(joined)] += chance
                joined &= joined - 1
        _notice_second_draws(hand | card, unseen, view.limit, chance, beliefs, found)
    found.gain, found.out_gain, found.out_chance = 4 * gain, 4 * out_gain, PERCENT * out_chance
    found.next_gin, found.next_knock = PERCENT * gin, PERCENT * knock
    found.next_five, found.next_two = PERCENT * five, PERCENT * two
    found.offered, found.offered_gain = 10 * offered, offered_gain
    found.offered_gin, found.offered_knock = 20 * offered_gin, 10 * offered_knock
    found.offered_dear = offered_dear


@kernel
def _notice_loose(loose: int, beliefs: Record, found: Record, pad: Record) -> None:
    found.loose_points[:] = found.loose_outs[:] = found.loose_pairs[:] = found.loose_wanted[:] = 0
    idle = idle_points = second_idle = 0
    hopeful = pairs = layoffs = danger = 0.0
    all_laid_off = safest = 1.0
    for slot in range(count(loose)):
        index = lowest(dearest(loose))
        loose ^= 1 << index
        value, wanted = _value(index), beliefs.chances[index, WANTED]
        if slot < SLOTS:
            found.loose_points[slot], found.loose_wanted[slot] = value, 10 * wanted
            found.loose_outs[slot] = PERCENT * pad.melding[index]
            found.loose_pairs[slot] = 10 * PERCENT * pad.pairs[index]
        if pad.melding[index] == 0:
            idle += 1
            idle_points += value
            second_idle += value * (idle == 2)
            pairs += pad.pairs[index]
            danger += wanted
            safest = min(safest, wanted)
        hopeful += value * pad.melding[index]
        layoffs += value * wanted
        all_laid_off *= wanted
    found.idle, found.idle_points, found.second_idle = idle, idle_points, second_idle
    found.hopeful_points, found.pair_chance = 4 * hopeful, 10 * PERCENT * pairs
    found.layoff_points, found.layoff_all = layoffs, 10 * all_laid_off
    found.safest, found.danger = 10 * safest, 10 * danger


@kernel
def notice_hand(
    view: Record, hand: int, discard: int, beliefs: Record, found: Record, pad: Record
) -> None:
    """The hand as it is before a draw, or as it would be after this discard."""
    loose = loose_cards(hand)
    melded, now = hand ^ loose, points(loose)
    found.deadwood, found.within_limit = now, 2 * (now <= view.limit)
    found.over_limit = min(max(now - view.limit, 0), 15)
    found.loose, found.few_loose = count(loose), min(count(loose), 3)
    found.melded_points, found.spare = points(melded), count(melded) % 3
    _notice_draws(view, hand, loose, beliefs, found, pad)
    _notice_loose(loose, beliefs, found, pad)

    ends, exposure = outs(melded) & unseen_by(view), 0.0
    found.extensions = PERCENT * _sum(beliefs.in_stock, ends)
    while ends:
        exposure += beliefs.chances[lowest(ends), LOOSE] * _value(lowest(ends))
        ends &= ends - 1
    found.exposure = exposure + points(outs(melded) & view.taken[1 - view.seat]) / 4
    found.discarding, found.discard_points = 2 * (discard != 0), points(discard)
    found.feeds = 10 * beliefs.chances[lowest(discard), WANTED] if discard else 0
    found.offering = view.offering and not discard
