"""Gin rummy as its rules read, slowly and with no bit tricks: the twin of the compiled game."""

from tests.engine.games.ninecard.plain import deadwood, is_meld, melded, melds, value


def arrangements(hand):
    """Every way to lay melds, as (melds, loose cards)."""
    yield (), frozenset(hand)
    for meld in melds(hand):
        for rest, loose in arrangements(set(hand) - meld):
            yield (frozenset(meld), *rest), loose


def after_layoffs(laid, hand):
    """The defender's least deadwood, laying off a card at a time in every order."""
    tries = [
        after_layoffs([*laid[:index], {*meld, card}, *laid[index + 1 :]], set(hand) - {card})
        for index, meld in enumerate(laid)
        for card in hand
        if is_meld([*meld, card])
    ]
    return min([deadwood(hand), *tries])


def score(laid, loose, defender, rules):
    mine = sum(map(value, loose))
    if mine == 0:
        return rules["gin_bonus"] + deadwood(defender)
    theirs = after_layoffs(laid, defender) if rules["layoffs"] else deadwood(defender)
    return theirs - mine if mine < theirs else theirs - mine - rules["undercut_bonus"]


def scores(knocker, defender, rules):
    """One for each arrangement that the lot may choose."""
    return {
        score(laid, loose, defender, rules)
        for laid, loose in arrangements(knocker)
        if sum(map(value, loose)) == deadwood(knocker)
    }


def simple_takes(hand, top):
    return top in melded([*hand, top])


def simple_discards(hand, drawn, took, pairs):
    allowed = [c for c in hand if not (took and c == drawn) and {drawn, c} not in pairs]
    least = min(deadwood(hand - {card}) for card in allowed)
    return {card for card in allowed if deadwood(hand - {card}) == least}
