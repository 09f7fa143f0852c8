"""Nine Card as its rules read, slowly and with no bit tricks: the twin of the compiled game."""

from functools import cache
from itertools import combinations

RANKS = "A23456789TJQK"
CARDS = [rank + suit for suit in "CDHS" for rank in RANKS]


def rank(card):
    return RANKS.index(card[0])


def value(card):
    return min(rank(card) + 1, 10)


def is_meld(cards, aces="low"):
    ranks = sorted(map(rank, cards))
    orders = [ranks, sorted(each or 13 for each in ranks)] if aces == "both" else [ranks]
    in_sequence = any(order[-1] - order[0] == len(cards) - 1 for order in orders)
    is_run = len({card[1] for card in cards}) == 1 and in_sequence
    return len(cards) >= 3 and (is_run or ranks[0] == ranks[-1])


def melds(hand, aces="low"):
    # A longer run splits into runs of three to five.
    return [set(c) for size in (3, 4, 5) for c in combinations(hand, size) if is_meld(c, aces)]


@cache
def _deadwood(hand, aces):
    rests = (_deadwood(hand - meld, aces) for meld in melds(hand, aces))
    return min([sum(map(value, hand)), *rests])


def deadwood(hand, aces="low"):
    return _deadwood(frozenset(hand), aces)


def melded(hand, aces="low"):
    return {card for trio in combinations(hand, 3) if is_meld(trio, aces) for card in trio}


def has_company(card, hand, aces="low"):
    steps = (1, 12) if aces == "both" else (1,)
    return any(
        other[0] == card[0] or (other[1] == card[1] and abs(rank(other) - rank(card)) in steps)
        for other in hand
        if other != card
    )


def _best(cards, key):
    top = max(map(key, cards))
    return {card for card in cards if key(card) == top}


def choices(view, params, stock_dealt):
    """The actions that the decisions allow."""
    aces = view.rules["aces"]
    if params["until"] == "half":
        early = view.stock_left > stock_dealt / 2
    else:
        early = view.table_turn < params["until"] and view.knocker is None

    if view.must_discard:
        hand = set(view.hand)
        if params["discard"] == "best":
            return _best(hand, lambda card: -deadwood(hand - {card}, aces))
        if params["discard"] == "near" and early:
            alone = [card for card in hand if not has_company(card, hand, aces)]
            return _best(alone, rank) if alone else hand
        loose = hand - melded(hand, aces)
        return _best(loose, value) if loose else hand

    schedule = params.get("schedule") or [params["knock"]]
    turn = view.own_turn if params["clock"] == "own" else view.table_turn
    held = deadwood(view.hand, aces)
    allowed = view.knocker is None and held <= view.rules["limit"]
    if allowed and (held == 0 or held < schedule[min(turn, len(schedule)) - 1]):
        return {"knock"}
    if view.top is None or params["draw"] == "stock":
        return {"stock"}
    if params["draw"] == "pile":
        return {"pile"}
    if params["draw"] == "near" and early:
        return {"pile" if has_company(view.top, view.hand, aces) else "stock"}
    return {"pile" if view.top in melded([*view.hand, view.top], aces) else "stock"}


def payoffs(hands, knocker, penalty, bonus=0, aces="low"):
    held = [deadwood(hand, aces) for hand in hands]
    paid = [
        mine - held[knocker] - penalty * (mine < held[knocker]) + bonus * (held[knocker] == 0)
        for mine in held
    ]
    paid[knocker] = 0
    return tuple(sum(paid) if seat == knocker else -paid[seat] for seat in range(len(hands)))
