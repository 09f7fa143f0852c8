"""Positions as people give them, checked card by card so that a refusal can name the fault."""

from dataclasses import dataclass

import numpy as np

from knocklab.games.dix.beliefs import belief_of
from knocklab.games.dix.house_rules import BID_STEP, GAME_BID, LOWEST_BID, TARGET
from knocklab.games.dix.rules import CARDS, DECK, PASS, STATE, apply, open_deal
from knocklab.games.tricks import MAX_HAND, SEAT_NAMES, SEATS
from knocklab.games.tricks.reading import (
    SUIT_WORDS,
    check_dealt,
    check_held,
    check_play,
    deal_unseen,
    read_beside,
    read_hands,
    read_items,
    read_number,
    read_open_hands,
    read_seat,
    suit_set,
    suit_word,
)
from knocklab.kit import NOBODY, SUIT_BITS, InputError, Record, members
from knocklab.kit.cards import SUIT_NAMES
from knocklab.model.errors import look_up, quoted
from knocklab.model.parameters import Values
from knocklab.model.positions import Position

HARD_EVIDENCE: Values = {"low_play": 0.0, "bid_strength": 0.0, "trump_length": 0.0}
MAX_TOTAL = 100_000


def _legal(hand: int, led: int) -> int:
    return hand & led or hand


@dataclass(frozen=True)
class Ending:
    """Four open hands, and the trick on the table."""

    hands: tuple[int, ...]
    leader: int
    trick: tuple[int, ...] = ()
    trump: int | None = None  # None: the lead names it
    simple: bool = False  # no trump, and the leader leads every trick against the other three

    @property
    def seat(self) -> int:
        return (self.leader + len(self.trick)) % SEATS

    @property
    def legal(self) -> list[int]:
        hand = self.hands[self.seat]
        return members(_legal(hand, suit_set(self.trick[0])) if self.trick else hand)


def _trump(given: object) -> int | None:
    if given is None:
        raise InputError('Open hands need a trump: C, D, H, S, or "lead" if the lead names it.')
    return look_up("trump", suit_word(given), {**SUIT_WORDS, "lead": None})


def read_ending(position: Position) -> Ending:
    simple = look_up("model", position.get("model", "full"), {"full": False, "simple": True})
    if simple and position.get("trump") is not None:
        raise InputError("The simple model has no trump. Leave `trump` out.")
    if position.get("leader") is None:
        raise InputError("The key 'leader' is missing. It is a seat, from 0 to 3.")
    hands, trick = read_open_hands(DECK, position, leader := read_seat(position["leader"]))
    for place, card in enumerate(trick):
        hand = hands[seat := (leader + place) % SEATS] | 1 << card
        check_play(DECK, seat, card, hand, _legal(hand, suit_set(trick[0])))
    trump = 0 if simple else _trump(position.get("trump"))
    return Ending(tuple(hands), leader, tuple(trick), trump, simple)


def _make_calls(position: Position, state: Record) -> None:
    seen = state["seen"]
    for call in read_items("bids", position.get("bids", ())):
        if not seen["bidding"]:
            raise InputError(f"The bid {quoted(call)} comes after the third pass. Leave it out.")
        seat = state["seat"]
        if isinstance(call, list | tuple) and len(call) == 2:
            if read_number("A bidder", call[0], 0, SEATS - 1) != seat:
                raise InputError(f"Seat {call[0]} bids out of turn: it is seat {seat}'s turn.")
            call = call[1]
        bid = 0 if str(call).lower() == "pass" else read_number("A bid", call, 0, GAME_BID)
        if bid and (bid % BID_STEP or bid < LOWEST_BID or bid <= seen["contract"]):
            raise InputError(
                f"{SEAT_NAMES[seat]} cannot bid {bid}: a bid is a multiple of {BID_STEP} from "
                f"{LOWEST_BID} to {GAME_BID}, above the last one. Or pass."
            )
        apply(state, PASS + bid)


def _auction(position: Position, state: Record, hand: int = 0) -> list[int]:
    """Bring a state to the end of the bids. Returns the cards that follow them."""
    seen = state["seen"]
    if TARGET.name in position:
        seen["target"] = TARGET.read(position[TARGET.name])
    totals = read_items("totals_before", position.get("totals_before", (0, 0)))
    if len(totals) != 2:
        raise InputError("`totals_before` takes two numbers: South and North's, then the others'.")
    seen["totals"] = [
        read_number("A total", total, -MAX_TOTAL, seen["target"] - 1) for total in totals
    ]
    seen["deal"], state["gains"] = read_seat(position.get("first_bidder", 0)) - 1, 0
    open_deal(state)
    _make_calls(position, state)
    cards = read_beside(DECK, position, "cards", hand)
    if cards and seen["bidding"]:
        raise InputError("Cards are played before the bidding is over. It ends at the third pass.")
    return cards


def new_state() -> Record:
    state = np.zeros(1, STATE)[0]
    state["seen"]["target"] = TARGET.default
    return state


def read_played_deal(position: Position) -> Record:
    state, hands = new_state(), read_hands(DECK, position)
    check_dealt(hands, MAX_HAND)
    cards = _auction(position, state)
    state["hands"] = hands
    for card in cards:
        hand = int(state["hands"][seat := int(state["seat"])])
        check_play(DECK, seat, card, hand, _legal(hand, int(state["seen"]["led"])))
        apply(state, card)
    if len(cards) < CARDS:
        raise InputError(f"A played deal has {CARDS} cards, not {len(cards)}.")
    return state


def read_own_view(position: Position, state: Record) -> int:
    """Set up what one seat knows, with any hidden hands that fit. Returns that seat."""
    seen, hand = state["seen"], DECK.cards(read_items("hand", position.get("hand", ())))
    cards = _auction(position, state, hand)

    def check_not_shown_out(seat: int, held: int) -> None:
        if shown := members(held & int(seen["lacks"][seat])):
            raise InputError(
                f"Revoke: {SEAT_NAMES[seat]} did not follow {SUIT_NAMES[shown[0] // SUIT_BITS]}, "
                f"but held {DECK.name(shown[0])}."
            )

    for card in cards:
        check_not_shown_out(int(state["seat"]), 1 << card)
        apply(state, card)
    if state["seat"] == NOBODY:
        raise InputError("The deal is over: all its cards are played.")
    seat = read_seat(position.get("seat", state["seat"]))
    check_held(state, seat, hand, MAX_HAND, len(cards))
    check_not_shown_out(seat, hand)
    state["hands"][seat] = hand
    deal_unseen(state, belief_of(state, seat, HARD_EVIDENCE))
    return seat
