"""Positions as people give them, checked card by card so that a refusal can name the fault."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.games.cards import SUIT_BITS, SUITS, members
from engine.games.dix.compiled import belief_of
from engine.games.dix.options import BID_STEP, GAME_BID, HOUSE_RULES, LOWEST_BID
from engine.games.dix.rules import CARDS, DECK, PASS, STATE, apply, open_deal
from engine.games.tricks import MAX_HAND, SEATS
from engine.games.tricks.trick import ONE_SUIT
from engine.games.tricks.worlds import draw, tally
from engine.kernel.records import NOBODY, STREAM, Record
from engine.model.errors import InputError, look_up, quoted
from engine.model.parameters import Integer, Values, pack, with_defaults

Position = Mapping[str, Any]

SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
HARD_EVIDENCE: Values = {"low_play": 0.0, "bid_strength": 0.0, "trump_length": 0.0}
MAX_TOTAL = 100_000


def suit_set(card: int) -> int:
    return ONE_SUIT << (card & -SUIT_BITS)


def _number(name: str, given: object, low: int, high: int) -> int:
    return int(str(Integer(name=name, default=None, low=low, high=high, help="").read(given)))


def _seat(position: Position, key: str, default: int | None = None) -> int:
    if position.get(key, default) is None:
        raise InputError(f"The key {key!r} is missing. It is a seat, from 0 to 3.")
    return _number(key, position.get(key, default), 0, SEATS - 1)


def _items(name: str, given: object) -> Sequence[Any]:
    if isinstance(given, str):
        return given.replace(",", " ").split()
    if not isinstance(given, list | tuple):
        raise InputError(f"{name} must be a list, not {quoted(given)}.")
    return given


def _in_order(position: Position, key: str) -> list[int]:
    texts = _items(key, position.get(key, ()))
    DECK.cards(texts)
    return [DECK.card(text) for text in texts]


def _hands(position: Position, on_table: Sequence[int] = ()) -> list[int]:
    given = position.get("hands")
    if not isinstance(given, list | tuple) or len(given) != SEATS:
        raise InputError("hands must be a list of four hands, for seats 0 to 3.")
    hands = [_items("A hand", hand) for hand in given]
    DECK.cards([*(card for hand in hands for card in hand), *map(DECK.name, on_table)])
    return [DECK.cards(hand) for hand in hands]


def _check_follows(seat: int, card: int, led: int, hand: int) -> None:
    if hand & led and not led >> card & 1:
        raise InputError(
            f"Revoke: seat {seat} plays {DECK.name(card)} but holds "
            f"{DECK.names(hand & led)[0]}, and must follow suit."
        )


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
        return members(hand & suit_set(self.trick[0]) or hand if self.trick else hand)


def _trump(given: object) -> int | None:
    if given is None:
        raise InputError('Open hands need a trump: C, D, H, S, or "lead" if the lead names it.')
    suits = {letter.lower(): suit_set(SUIT_BITS * suit) for suit, letter in enumerate(SUITS)}
    named = dict(zip(SUIT_NAMES, suits.values(), strict=True))
    return look_up("trump", str(given), {**suits, **named, "lead": None})


def read_ending(position: Position) -> Ending:
    simple = look_up("model", position.get("model", "full"), {"full": False, "simple": True})
    if simple and position.get("trump") is not None:
        raise InputError("The simple model has no trump. Leave it out.")
    leader, trick = _seat(position, "leader"), _in_order(position, "trick")
    if len(trick) >= SEATS:
        raise InputError(f"The trick so far holds at most three cards, not {len(trick)}.")
    hands = _hands(position, trick)
    sizes = [hand.bit_count() for hand in hands]
    if len({size + ((seat - leader) % SEATS < len(trick)) for seat, size in enumerate(sizes)}) > 1:
        raise InputError(
            f"Uneven hands: they hold {', '.join(map(str, sizes))} cards. All must be equally "
            "long, counting the card that a seat has put in the trick."
        )
    for place, card in enumerate(trick):
        seat = (leader + place) % SEATS
        _check_follows(seat, card, suit_set(trick[0]), hands[seat])
    trump = 0 if simple else _trump(position.get("trump"))
    return Ending(tuple(hands), leader, tuple(trick), trump, simple)


def _make_calls(position: Position, state: Record) -> None:
    seen = state["seen"]
    for call in _items("bids", position.get("bids", ())):
        if not seen["bidding"]:
            raise InputError(f"The bid {quoted(call)} comes after the third pass. Leave it out.")
        seat = state["seat"]
        if isinstance(call, list | tuple) and len(call) == 2:
            if _number("A bidder", call[0], 0, SEATS - 1) != seat:
                raise InputError(f"Seat {call[0]} bids out of turn: it is seat {seat}'s turn.")
            call = call[1]
        bid = 0 if str(call).lower() == "pass" else _number("A bid", call, 0, GAME_BID)
        if bid and (bid % BID_STEP or bid < LOWEST_BID or bid <= seen["contract"]):
            raise InputError(
                f"Seat {seat} cannot bid {bid}: a bid is a multiple of {BID_STEP} from "
                f"{LOWEST_BID} to {GAME_BID}, above the last one. A pass is 0."
            )
        apply(state, PASS + bid)


def _auction(position: Position, state: Record) -> list[int]:
    """Bring a state to the end of the bids. Returns the cards that follow them."""
    seen = state["seen"]
    totals = _items("totals_before", position.get("totals_before", (0, 0)))
    if len(totals) != 2:
        raise InputError("totals_before holds two totals: of seats 0 and 2, and of 1 and 3.")
    seen["totals"] = [_number("A total", total, -MAX_TOTAL, seen["target"] - 1) for total in totals]
    seen["deal"], state["gains"] = _seat(position, "first_bidder", 0) - 1, 0
    open_deal(state)
    _make_calls(position, state)
    cards = _in_order(position, "cards")
    if cards and seen["bidding"]:
        raise InputError("Cards are played before the bidding is over. It ends at the third pass.")
    return cards


def new_state() -> Record:
    state = np.zeros(1, STATE)[0]
    pack(HOUSE_RULES, with_defaults(HOUSE_RULES, {}), state["seen"])
    return state


def read_played_deal(position: Position) -> Record:
    state, hands = new_state(), _hands(position)
    if any(hand.bit_count() != MAX_HAND for hand in hands):
        sizes = ", ".join(str(hand.bit_count()) for hand in hands)
        raise InputError(f"Uneven hands: they hold {sizes} cards, and each is dealt {MAX_HAND}.")
    cards = _auction(position, state)
    state["hands"] = hands
    for card in cards:
        seat = int(state["seat"])
        hand = int(state["hands"][seat])
        if not hand >> card & 1:
            raise InputError(f"It is seat {seat}'s turn, and it does not hold {DECK.name(card)}.")
        _check_follows(seat, card, int(state["seen"]["led"]), hand)
        apply(state, card)
    if len(cards) < CARDS:
        raise InputError(f"A played deal has {CARDS} cards, not {len(cards)}.")
    return state


def read_own_view(position: Position, state: Record) -> int:
    """Set up what one seat knows, with any hidden hands that fit. Returns that seat."""
    seen, hand = state["seen"], DECK.cards(_items("hand", position.get("hand")))
    cards = _auction(position, state)
    DECK.cards([*DECK.names(hand), *map(DECK.name, cards)])

    def check_not_shown_out(seat: int, held: int) -> None:
        if shown := members(held & int(seen["lacks"][seat])):
            raise InputError(
                f"Revoke: seat {seat} did not follow {SUIT_NAMES[shown[0] // SUIT_BITS]}, "
                f"but held {DECK.name(shown[0])}."
            )

    for card in cards:
        check_not_shown_out(int(state["seat"]), 1 << card)
        apply(state, card)
    if state["seat"] == NOBODY:
        raise InputError("The deal is over: all its cards are played.")
    seat = _seat(position, "seat", int(state["seat"]))
    size = MAX_HAND - seen["players"][: len(cards)].tolist().count(seat)
    if hand.bit_count() != size:
        raise InputError(
            f"Uneven hands: seat {seat} holds {size} cards now, not {hand.bit_count()}."
        )
    check_not_shown_out(seat, hand)
    state["hands"][seat] = hand
    belief = belief_of(state, seat, HARD_EVIDENCE)
    if not tally(belief):
        raise InputError(
            "Revoke: no deal of the unseen cards fits the suits that were not followed."
        )
    draw(belief, np.zeros(1, STREAM)[0], state["hands"])
    return seat
