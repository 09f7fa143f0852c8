"""The Kripke endgame of `signals`: the worlds of the last three tricks, one by one."""

import numpy as np

from knocklab.games.klaverjas.deck import action_of, promoted, unseen
from knocklab.games.klaverjas.knowledge.hints import believe
from knocklab.games.klaverjas.rules import legal_cards, may_hold
from knocklab.games.klaverjas.solver.layouts import UNLIMITED, lay_out
from knocklab.games.klaverjas.solver.solving import solve_for
from knocklab.games.klaverjas.strategies import club
from knocklab.games.klaverjas.strategies.lookahead import (
    best_action,
    list_options,
    tables_record,
    try_out,
)
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import beating, following, highest_ranked, seat_after, suit_of
from knocklab.kernel.records import MAX_PAYOFF
from knocklab.kit import Array, Choice, Real, Record, count, inline, kernel, lowest

KRIPKE = Choice(
    name="kripke",
    label="Endgame",
    cases={"off": "plain endgame", "on": "plays sure winners", "solve": "solves the endgame"},
    default="off",
    options=("off", "on", "solve"),
    help="List the worlds of the last three tricks. on: play a card that wins the trick in all "
    "of them. solve: solve each, and play the card that scores best.",
)
USUAL_PRUNE = 0.25
PRUNE = Real(
    name="prune",
    default=USUAL_PRUNE,
    low=0,
    high=1,
    help="The Kripke model drops a world that weighs less than this share of the heaviest.",
)
SOLVE = KRIPKE.code("solve")

ENDGAME_TRICKS, ENDGAME_WORLDS = 3, 1680
TABLES = tables_record(
    listed=(np.int64, (ENDGAME_WORLDS, SEATS)), weights=(np.float64, ENDGAME_WORLDS)
)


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
def list_worlds(view: Record, prune: float, tables: Record) -> int:
    """Those of `tables.belief` that weigh at least `prune` times the heaviest. Returns how many."""
    left, partner = seat_after(view.seat, 1), seat_after(view.seat, 2)
    hands, found, heaviest = tables.trial.hands, 0, 0.0
    hands[view.seat], hands[left] = view.hand, 0
    while True:  # over the subsets of what each may hold
        hands[partner], free = 0, may_hold(view, 2) & ~hands[left]
        while count(hands[left]) == tables.belief.room[left]:
            if count(hands[partner]) == tables.belief.room[partner]:
                hands[seat_after(view.seat, 3)] = unseen(view) ^ hands[left] ^ hands[partner]
                tables.weights[found] = _weight(tables.belief, hands)
                heaviest = max(heaviest, tables.weights[found])
                for seat in range(SEATS):
                    tables.listed[found, seat] = hands[seat]
                found += 1
            hands[partner] = hands[partner] - free & free
            if not hands[partner]:
                break
        hands[left] = hands[left] - may_hold(view, 1) & may_hold(view, 1)
        if not hands[left]:
            break
    kept = 0
    for world in range(found):
        if tables.weights[world] > 0 and tables.weights[world] / heaviest >= prune:
            tables.weights[kept] = tables.weights[world]
            for seat in range(SEATS):
                tables.listed[kept, seat] = tables.listed[world, seat]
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
def _best_over(worlds: int, seat: int, tables: Record) -> int:
    tables.search.budget, value = UNLIMITED, 0
    for world in range(worlds):
        for other in range(SEATS):
            tables.world.hands[other] = tables.listed[world, other]
        lay_out(tables.search, tables.world, ENDGAME_TRICKS, False)
        for option in range(tables.options):
            value = solve_for(tables.search, try_out(tables, option), seat, value, -MAX_PAYOFF)
            tables.merits[option] += tables.weights[world] * value
    return best_action(tables)


@kernel
def decide(
    view: Record, params: Record, sensible: int, signallers: int, usual: int, tables: Record
) -> int:
    if count(view.hand) > ENDGAME_TRICKS or list_options(view, usual, tables) == 1:
        return usual
    believe(view, sensible, signallers, tables.belief)
    worlds = list_worlds(view, params.prune, tables)
    if params.kripke == SOLVE:
        return _best_over(worlds, view.seat, tables)
    sure = sure_in(view, tables.listed[:worlds])
    if not view.led:
        sure &= ~view.trump  # a trump that is sure now stays so
    partner_wins = view.led and view.winner == seat_after(view.seat, 2)
    if not sure or partner_wins or promoted(1 << usual, view.trump) & sure:
        return usual
    if view.led:
        return action_of(club.follow(view, sure, 0))
    return action_of(highest_ranked(sure))
