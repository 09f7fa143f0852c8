"""Why one action is better than another, in facts that a rummy player can check."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice

from knocklab.games.rummy.actions import DRAW_PILE, KNOCK
from knocklab.games.rummy.melds import (
    DECK,
    deadwood,
    in_melds,
    least_deadwood,
    loose_cards,
    neighbours,
    outs,
    ranks_of,
)
from knocklab.kit import NOBODY, Array, Record, members, spoken
from knocklab.kit.cards import EVERY_SUIT
from knocklab.model.advice import Reasons, Tried, how_often, more_often
from knocklab.model.study import Z95

WORTH_SAYING, OFTEN = 0.05, 0.2  # as shares of the playouts


def _named(cards: int) -> str:
    return f"the {spoken(DECK.name(members(cards)[0]))}"


def _of_others(view: Record, field: str) -> int:
    cards = 0
    for seat in set(range(view["players"])) - {view["seat"]}:
        cards |= int(view[field][seat])
    return cards


def _live_outs(view: Record, hand: int) -> int:
    """The number of unseen cards that would meld a loose one."""
    aces, gone = int(view["high_aces"]), view["hand"] | view["pile"] | _of_others(view, "taken")
    return (outs(loose_cards(hand, aces), aces) & ~int(gone)).bit_count()


def _outs_text(number: int) -> str:
    return f"{number or 'no'} live out{'s' * (number != 1)}"


def _near(card: int) -> int:
    return (ranks_of(card) * EVERY_SUIT | neighbours(card | neighbours(card, 0), 0)) & ~card


def _of_discards(view: Record, better: int, worse: int) -> Iterator[str]:
    """Both are sets of one card."""
    hand, aces = int(view["hand"]), int(view["high_aces"])
    left, other_left = (deadwood(hand ^ card, aces) for card in (better, worse))
    live, other_live = (_live_outs(view, hand ^ card) for card in (better, worse))
    goes_on = view["knocker"] == NOBODY
    if live > other_live and goes_on:
        yield f"it keeps {_outs_text(live)}, not {other_live}"
    if left < other_left:
        yield f"it leaves {left} deadwood, not {other_left}"
    taken, thrown = _of_others(view, "taken"), _of_others(view, "discarded")
    if goes_on and (fits := taken & _near(worse)) and not taken & _near(better):
        yield f"they took {_named(fits)}, so {_named(worse)} may suit them"
    elif goes_on and (mates := thrown & _near(better)) and not thrown & _near(worse):
        yield f"they threw {_named(mates)}, so {_named(better)} is safer"


def _of_draws(view: Record, takes: bool) -> Iterator[str]:
    hand, top, aces = int(view["hand"]), int(view["top"]), int(view["high_aces"])
    now, then = deadwood(hand, aces), least_deadwood(hand | top, hand, aces)
    melds = bool(in_melds(hand | top, aces) & top)
    if takes:
        if melds:
            yield f"{_named(top)} makes a meld"
        if then < now:
            yield f"it cuts your deadwood from {now} to {then}"
        elif more := max(_live_outs(view, hand | top) - _live_outs(view, hand), 0):
            yield f"{_named(top)} adds {_outs_text(more)}"
        return
    gain = f"cuts your deadwood by {now - then}" if then < now else "does not cut your deadwood"
    yield f"{_named(top)} {'' if melds else 'makes no meld, and '}{gain}"
    if live := _live_outs(view, hand):
        yield f"you have {_outs_text(live)} to draw to"


def _of_knock(view: Record, knock: Tried, other: Tried, is_better: bool) -> Iterator[str]:
    if is_better:
        yield f"the knock wins {how_often(knock.payoffs > 0)}"
        if other.events["beaten to it"].mean() >= WORTH_SAYING:
            yield f"if you wait, they knock first {how_often(other.events['beaten to it'])}"
        return
    if other.action == DRAW_PILE:
        yield from islice(_of_draws(view, takes=True), 1)
    if (knock.payoffs < 0).mean() > max((other.payoffs < 0).mean(), WORTH_SAYING):
        yield f"a knock is undercut {how_often(knock.payoffs < 0)}"
    if other.events["gin"].mean() >= OFTEN:
        yield f"playing on goes gin {how_often(other.events['gin'])}"
    yield from more_often("playing on wins the round", other.payoffs > 0, knock.payoffs > 0)
    wins = [each.payoffs[each.payoffs > 0] for each in (other, knock)]
    if min(map(len, wins)) > 1:
        later, now = (each.mean() for each in wins)
        half = math.ceil(max(Z95 * each.std(ddof=1) / math.sqrt(len(each)) for each in wins))
        if later - now > half:
            yield f"a win pays {later:.0f} points if you play on, and {now:.0f} now (± {half})"


def facts(view: Record, better: Tried, worse: Tried) -> Iterator[str]:
    if KNOCK in (better.action, worse.action):
        knocks = better.action == KNOCK
        return _of_knock(view, *((better, worse) if knocks else (worse, better)), knocks)
    if view["has_drawn"]:
        return _of_discards(view, 1 << better.action, 1 << worse.action)
    return _of_draws(view, better.action == DRAW_PILE)


def events(view: Record, ends: Array) -> Mapping[str, Array]:
    knocker, seat = ends["seen"]["knocker"], view["seat"]
    return {
        "gin": (knocker == seat) & (ends["deadwood"][:, seat] == 0),
        "beaten to it": (knocker != seat) & (knocker != NOBODY),
    }


REASONS = Reasons(events, facts)
