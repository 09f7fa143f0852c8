"""Nine Card as its rules read, slowly and with no bit tricks: the twin of the compiled game."""

from functools import cache
from itertools import combinations

RANKS = "A23456789TJQK"
CARDS = [rank + suit for suit in "CDHS" for rank in RANKS]


def rank(card):
    return RANKS.index(card[0])


def value(card):
    return min(rank(card) + 1, 10)


def is_meld(cards):
    ranks = sorted(map(rank, cards))
    is_run = len({card[1] for card in cards}) == 1 and ranks[-1] - ranks[0] == len(cards) - 1
    return len(cards) >= 3 and (is_run or ranks[0] == ranks[-1])


def melds(hand):
    # A longer run splits into runs of three to five.
    return [set(c) for size in (3, 4, 5) for c in combinations(hand, size) if is_meld(c)]


@cache
def _deadwood(hand):
    return min([sum(map(value, hand)), *(_deadwood(hand - meld) for meld in melds(hand))])


def deadwood(hand):
    return _deadwood(frozenset(hand))


def melded(hand):
    return {card for trio in combinations(hand, 3) if is_meld(trio) for card in trio}


def has_company(card, hand):
    return any(
        other[0] == card[0] or (other[1] == card[1] and abs(rank(other) - rank(card)) == 1)
        for other in hand
        if other != card
    )


def _best(cards, key):
    top = max(map(key, cards))
    return {card for card in cards if key(card) == top}


def choices(view, params, stock_dealt):
    """The actions that the decisions allow."""
    if params["until"] == "half":
        early = view.stock_left > stock_dealt / 2
    else:
        early = view.table_turn < params["until"] and view.knocker is None

    if view.must_discard:
        hand = set(view.hand)
        if params["discard"] == "best":
            return _best(hand, lambda card: -deadwood(hand - {card}))
        if params["discard"] == "near" and early:
            alone = [card for card in hand if not has_company(card, hand)]
            return _best(alone, rank) if alone else hand
        loose = hand - melded(hand)
        return _best(loose, value) if loose else hand

    schedule = params.get("schedule") or [params["knock"]]
    turn = view.own_turn if params["clock"] == "own" else view.table_turn
    held = deadwood(view.hand)
    if view.knocker is None and (held == 0 or held < schedule[min(turn, len(schedule)) - 1]):
        return {"knock"}
    if view.top is None or params["draw"] == "stock":
        return {"stock"}
    if params["draw"] == "pile":
        return {"pile"}
    if params["draw"] == "near" and early:
        return {"pile" if has_company(view.top, view.hand) else "stock"}
    return {"pile" if view.top in melded([*view.hand, view.top]) else "stock"}


def payoffs(hands, knocker, penalty):
    held = [deadwood(hand) for hand in hands]
    paid = [mine - held[knocker] - penalty * (mine < held[knocker]) for mine in held]
    return tuple(sum(paid) if seat == knocker else -paid[seat] for seat in range(len(hands)))
