"""The Kripke endgame of `signals`: the worlds of the last three tricks, one by one."""

from engine.games.klaverjas import club
from engine.games.klaverjas.deck import action_of, promoted
from engine.games.klaverjas.hints import believe
from engine.games.klaverjas.kit import (
    ENDGAME_TRICKS,
    best_action,
    list_options,
    try_out,
)
from engine.games.klaverjas.layouts import UNLIMITED, lay_out
from engine.games.klaverjas.options import KRIPKE
from engine.games.klaverjas.rules import legal_cards, may_hold, unseen
from engine.games.klaverjas.solver import solve_for
from engine.games.tricks import SEATS
from engine.games.tricks.trick import beating, following, highest_ranked, seat_after, suit_of
from engine.kernel.bits import count, lowest
from engine.kernel.jit import inline, kernel
from engine.kernel.records import MAX_PAYOFF, Array, Record

OFF, SOLVE = KRIPKE.code("off"), KRIPKE.code("solve")


@inline
def _weight(belief: Record, hands: Array) -> float:
    weight = 1.0
    for index in range(belief.unseen_count):
        card = belief.unseen[index]
        for seat in range(SEATS):
            if hands[seat] >> card & 1:
                weight *= belief.weights[seat, card]
    return weight


@kernel
def list_worlds(view: Record, prune: float, kit: Record) -> int:
    """Those of `kit.belief` that weigh at least `prune` times the heaviest. Returns how many."""
    left, partner = seat_after(view.seat, 1), seat_after(view.seat, 2)
    hands, found, heaviest = kit.trial.hands, 0, 0.0
    hands[view.seat], hands[left] = view.hand, 0
    while True:  # over the subsets of what each may hold
        hands[partner], free = 0, may_hold(view, 2) & ~hands[left]
        while count(hands[left]) == kit.belief.room[left]:
            if count(hands[partner]) == kit.belief.room[partner]:
                hands[seat_after(view.seat, 3)] = unseen(view) ^ hands[left] ^ hands[partner]
                kit.weights[found] = _weight(kit.belief, hands)
                heaviest = max(heaviest, kit.weights[found])
                for seat in range(SEATS):
                    kit.listed[found, seat] = hands[seat]
                found += 1
            hands[partner] = hands[partner] - free & free
            if not hands[partner]:
                break
        hands[left] = hands[left] - may_hold(view, 1) & may_hold(view, 1)
        if not hands[left]:
            break
    kept = 0
    for world in range(found):
        if kit.weights[world] > 0 and kit.weights[world] / heaviest >= prune:
            kit.weights[kept] = kit.weights[world]
            for seat in range(SEATS):
                kit.listed[kept, seat] = kit.listed[world, seat]
            kept += 1
    return kept


@kernel
def sure_in(view: Record, worlds: Array) -> int:
    """The legal cards that take the trick, and that no opponent can beat in any of these worlds."""
    sure = cards = legal_cards(view) & (beating(view.best, view.trump) if view.led else -1)
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        for steps in range(1, SEATS - view.played % SEATS, 2):
            for world in range(len(worlds)):
                hand = worlds[world, seat_after(view.seat, steps)]
                if following(hand, view.led or suit_of(card)) & beating(card, view.trump):
                    sure &= ~(1 << card)
    return sure


@inline
def _best_over(worlds: int, seat: int, kit: Record) -> int:
    kit.search.budget, value = UNLIMITED, 0
    for world in range(worlds):
        for other in range(SEATS):
            kit.world.hands[other] = kit.listed[world, other]
        lay_out(kit.search, kit.world, ENDGAME_TRICKS, False)
        for option in range(kit.options):
            value = solve_for(kit.search, try_out(kit, option), seat, value, -MAX_PAYOFF)
            kit.merits[option] += kit.weights[world] * value
    return best_action(kit)


@kernel
def decide(
    view: Record, params: Record, sensible: int, signallers: int, usual: int, kit: Record
) -> int:
    if count(view.hand) > ENDGAME_TRICKS or list_options(view, usual, kit) == 1:
        return usual
    believe(view, sensible, signallers, kit.belief)
    worlds = list_worlds(view, params.prune, kit)
    if params.kripke == SOLVE:
        return _best_over(worlds, view.seat, kit)
    sure = sure_in(view, kit.listed[:worlds])
    if not view.led:
        sure &= ~view.trump  # a trump that is sure now stays so
    partner_wins = view.led and view.winner == seat_after(view.seat, 2)
    if not sure or partner_wins or promoted(1 << usual, view.trump) & sure:
        return usual
    if view.led:
        return action_of(club.follow(view, sure, 0))
    return action_of(highest_ranked(sure))
