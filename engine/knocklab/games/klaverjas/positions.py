"""Positions as people give them, checked card by card so that a refusal can name the fault."""

from collections.abc import Sequence

import numpy as np

from knocklab.games.klaverjas.deck import DECK, RANKED, promoted
from knocklab.games.klaverjas.house_rules import TRICKS, VARIANT
from knocklab.games.klaverjas.knowledge.hints import belief_of
from knocklab.games.klaverjas.rules import STATE, allowed, apply, clear_table, observe, proved_by
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.reading import (
    SUIT_WORDS,
    check_dealt,
    check_held,
    check_play,
    deal_unseen,
    read_beside,
    read_hands,
    read_in_order,
    read_items,
    read_open_hands,
    read_seat,
    read_trick,
    revoke,
    suit_word,
)
from knocklab.kit import InputError, Record, members
from knocklab.model.errors import look_up
from knocklab.model.positions import Position


def read_trump(given: object) -> int:
    if given is None:
        raise InputError("The position needs a trump: C, D, H or S.")
    return look_up("trump", suit_word(given), SUIT_WORDS)


def read_hand(position: Position) -> int:
    hand = DECK.cards(read_items("hand", position.get("hand", ())))
    if not 1 <= hand.bit_count() <= TRICKS:
        raise InputError(f"A hand holds 1 to {TRICKS} cards, not {hand.bit_count()}.")
    return hand


def _set_table(position: Position, state: Record, trump: int, leader: int) -> None:
    seen = state["seen"]
    if "variant" in position:
        seen["amsterdam"] = VARIANT.read(position["variant"]) == "amsterdam"
    seen["trump"], seen["maker"] = trump, leader
    clear_table(state)


def new_state() -> Record:
    return np.zeros(1, STATE)[0]


def _play_from_hands(state: Record, cards: Sequence[int]) -> None:
    seen = state["seen"]
    for action in cards:
        seat, [card] = int(state["seat"]), members(promoted(1 << action, seen["trump"]))
        hand = int(state["hands"][seat])
        check_play(RANKED, seat, card, hand, allowed(hand, seen["duties"]))
        apply(state, action)


def _play_unseen(state: Record, cards: Sequence[int], seat: int = 0, hand: int = 0) -> None:
    """Play cards from unknown hands, of which one seat keeps `hand`."""
    seen = state["seen"]
    proofs: list[tuple[int, int, int]] = []
    for action in cards:
        player, [card] = int(state["seat"]), members(promoted(1 << action, seen["trump"]))
        for earlier_player, earlier, lacks in proofs:
            if earlier_player == player and lacks >> card & 1:
                raise revoke(RANKED, player, earlier, 1 << card)
        proofs.append((player, card, proved_by(card, seen["duties"])))
        if player == seat and proofs[-1][2] & hand:
            raise revoke(RANKED, seat, card, proofs[-1][2] & hand)
        apply(state, action)


def read_lone_trick(position: Position, trick: Sequence[int]) -> Record:
    """A state in which seat 0 has led these cards' trick, and nothing else is known."""
    state = new_state()
    _set_table(position, state, read_trump(position.get("trump")), 0)
    _play_unseen(state, trick)
    return state


def read_turn(position: Position) -> tuple[Record, int]:
    """The trick so far, and the hand that has to play to it."""
    trick, hand = read_trick(DECK, position), read_hand(position)
    read_beside(DECK, position, "trick", hand)
    state = read_lone_trick(position, trick)
    return state, promoted(hand, state["seen"]["trump"])


def read_deal(position: Position) -> Record:
    """The four hands as they were dealt, and the cards played from them."""
    state, hands = new_state(), read_hands(DECK, position)
    check_dealt(hands, TRICKS)
    trump = read_trump(position.get("trump"))
    _set_table(position, state, trump, read_seat(position.get("leader", 0)))
    state["hands"] = [promoted(hand, trump) for hand in hands]
    _play_from_hands(state, read_in_order(DECK, position, "cards"))
    return state


def read_ending(position: Position) -> Record:
    """Four hands as they are now, and the trick on the table. Nothing has been taken yet."""
    state, leader = new_state(), read_seat(position.get("leader", 0))
    hands, trick = read_open_hands(DECK, position, leader)
    for place, card in enumerate(trick):
        hands[(leader + place) % SEATS] |= 1 << card
    trump = read_trump(position.get("trump"))
    _set_table(position, state, trump, leader)
    state["hands"] = [promoted(hand, trump) for hand in hands]
    state["seen"]["played"] = SEATS * (TRICKS - hands[0].bit_count())
    _play_from_hands(state, trick)
    return state


def read_own_view(position: Position, state: Record) -> int:
    """Set up what one seat knows, with any hidden hands that fit. Returns that seat."""
    seen, hand = state["seen"], read_hand(position)
    cards = read_beside(DECK, position, "cards", hand)
    is_named = cards or seen["drawn"] or position.get("trump") is not None
    trump = read_trump(position.get("trump")) if is_named else 0
    leader, hand = read_seat(position.get("leader", 0)), promoted(hand, trump)
    _set_table(position, state, trump, leader)
    _play_unseen(state, cards)
    seat = read_seat(position.get("seat", state["seat"]))
    check_held(state, seat, hand, TRICKS, len(cards))
    clear_table(state)
    _play_unseen(state, cards, seat, hand)
    state["hands"][seat] = hand
    deal_unseen(state, belief_of(observe(state, seat), 0, 0))
    return seat
