"""What `champion` assumes of its opponents: they keep to club habits, or they are *erratic*.

Their cards so far say which is likelier, and which of the hands that they may hold.
"""

from knocklab.games.klaverjas.deck import action_of
from knocklab.games.klaverjas.rules import apply, legal_cards, observe, rewind
from knocklab.games.klaverjas.strategies import club
from knocklab.games.klaverjas.strategies.champion.policy_network import best_card
from knocklab.games.tricks.worlds import draw, fraction
from knocklab.kit import Record, any_of, copy_record, count, inline, kernel

CANDIDATES = 4
# The share of their cards that are taken to be picked at random all the same.
OPPONENT_SLIPS, PARTNER_SLIPS = 0.15, 0.5


@kernel
def play_on(tables: Record, state: Record, team: int, erratic: bool, until: int) -> None:
    """The team plays by the network and the opponents as assumed, up to so many cards."""
    while state.seen.played < until:
        view = observe(state, state.seat)
        if state.seat & 1 == team:
            action = action_of(best_card(tables.policy, view, erratic))
        elif erratic:
            action = action_of(any_of(tables.luck, legal_cards(view)))
        else:
            action = club.decide(view)
        apply(state, action)


@inline
def _likelihoods(tables: Record) -> tuple[float, float]:
    """The chance of the others' cards in the candidate world, by habit and if erratic."""
    seen, replay = tables.candidate.seen, tables.trial
    copy_record(replay, tables.candidate)
    rewind(replay)
    steady = erratic = 1.0
    for index in range(seen.played):
        view, card = observe(replay, replay.seat), int(seen.cards[index])
        choices = count(legal_cards(view))
        if choices > 1 and view.seat & 1 != seen.seat & 1:
            by_habit = club.decide(view) == action_of(card)
            steady *= OPPONENT_SLIPS / choices + (1 - OPPONENT_SLIPS) * by_habit
            erratic /= choices
        elif choices > 1 and view.seat != seen.seat:
            by_policy = best_card(tables.policy, view, erratic > steady) == card
            chance = PARTNER_SLIPS / choices + (1 - PARTNER_SLIPS) * by_policy
            steady, erratic = steady * chance, erratic * chance
        apply(replay, action_of(card))
    return steady, erratic


@inline
def draw_fitting(tables: Record, stream: Record) -> bool:
    """Keep one of several worlds, by lot. Returns whether its opponents are erratic."""
    total, is_erratic = 0.0, False
    copy_record(tables.candidate, tables.world)
    for _ in range(CANDIDATES):
        draw(tables.belief, stream, tables.candidate.hands)
        steady, erratic = _likelihoods(tables)
        total += steady + erratic
        point = fraction(stream) * total
        if point < steady + erratic:
            is_erratic = point < erratic
            copy_record(tables.world, tables.candidate)
    return is_erratic
