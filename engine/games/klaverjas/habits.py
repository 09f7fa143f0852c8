"""What `champion` assumes of its opponents: they keep to club habits, or they are *erratic*.

Their cards so far say which is likelier, and which of the hands that they may hold.
"""

from engine.games.klaverjas import club
from engine.games.klaverjas.deck import action_of
from engine.games.klaverjas.instinct import best_card
from engine.games.klaverjas.rules import apply, legal_cards, observe, rewind
from engine.games.tricks.worlds import draw, fraction
from engine.kernel.bits import count
from engine.kernel.copying import copy_record
from engine.kernel.jit import inline, kernel
from engine.kernel.records import Record
from engine.kernel.streams import any_of

CANDIDATES = 4
# The share of their cards that are taken to be picked at random all the same.
OPPONENT_SLIPS, PARTNER_SLIPS = 0.15, 0.5


@kernel
def play_on(kit: Record, state: Record, team: int, erratic: bool, until: int) -> None:
    """The team plays by instinct and the opponents as assumed, until so many cards are played."""
    while state.seen.played < until:
        view = observe(state, state.seat)
        if state.seat & 1 == team:
            action = action_of(best_card(kit.instinct, view, erratic))
        elif erratic:
            action = action_of(any_of(kit.luck, legal_cards(view)))
        else:
            action = club.decide(view)
        apply(state, action)


@inline
def _likelihoods(kit: Record) -> tuple[float, float]:
    """The chance of the others' cards in the candidate world, by habit and if erratic."""
    seen, replay = kit.candidate.seen, kit.trial
    copy_record(replay, kit.candidate)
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
            by_instinct = best_card(kit.instinct, view, erratic > steady) == card
            chance = PARTNER_SLIPS / choices + (1 - PARTNER_SLIPS) * by_instinct
            steady, erratic = steady * chance, erratic * chance
        apply(replay, action_of(card))
    return steady, erratic


@inline
def draw_fitting(kit: Record, stream: Record) -> bool:
    """Keep one of several worlds, by lot. Returns whether its opponents are erratic."""
    total, is_erratic = 0.0, False
    copy_record(kit.candidate, kit.world)
    for _ in range(CANDIDATES):
        draw(kit.belief, stream, kit.candidate.hands)
        steady, erratic = _likelihoods(kit)
        total += steady + erratic
        point = fraction(stream) * total
        if point < steady + erratic:
            is_erratic = point < erratic
            copy_record(kit.world, kit.candidate)
    return is_erratic
