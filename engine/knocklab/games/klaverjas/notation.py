"""Klaverjassen in words: actions, views and the answers of `knocklab analyze`."""

from dataclasses import asdict, dataclass
from typing import Any

from knocklab.games.klaverjas.deck import ALL_CARDS, DECK, RANKED, promoted
from knocklab.games.klaverjas.house_rules import TRICKS, VARIANT
from knocklab.games.klaverjas.knowledge.beliefs import EVERYBODY, Mind
from knocklab.games.klaverjas.knowledge.kripke import Model
from knocklab.games.klaverjas.knowledge.questions import ask, read_question
from knocklab.games.klaverjas.positions import (
    new_state,
    read_deal,
    read_ending,
    read_lone_trick,
    read_own_view,
    read_turn,
)
from knocklab.games.klaverjas.rules import NAME_TRUMP, allowed, is_nat
from knocklab.games.klaverjas.solver.values import card_values
from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.games.tricks.reading import (
    SUIT_WORDS,
    read_in_order,
    read_items,
    read_seat,
    suit_word,
)
from knocklab.kit import NOBODY, SUIT_BITS, InputError, Record, members
from knocklab.kit.cards import SUIT_NAMES, SUITS
from knocklab.model.positions import Analysis, Position, check_advice_keys
from knocklab.model.views import SeatView

Cards = tuple[str, ...]
Answer = dict[str, Any]

OWN_KEYS = ("hand", "trump", "cards", "leader", "seat")
RULES = (VARIANT.name,)


def _suit(cards: int) -> int:
    return members(cards)[0] // SUIT_BITS


def action_name(action: int) -> str:
    """A card, or a trump like `hearts`."""
    return DECK.name(action) if action < NAME_TRUMP else SUIT_NAMES[action - NAME_TRUMP]


def read_action(text: str) -> int:
    suit = SUIT_WORDS.get(suit_word(text))
    return NAME_TRUMP + _suit(suit) if suit else DECK.card(text)


@dataclass(frozen=True)
class View(SeatView):
    """What one player knows. Team 0 is seats 0 and 2."""

    hand: Cards  # by suit, from weak to strong
    variant: str
    trump: str | None  # None while it has to be named
    maker: int  # who leads the first trick
    played: tuple[tuple[int, str], ...]  # (seat, card), the trick on the table included
    trick: Cards
    winner: int | None  # of the trick on the table so far, or else of the last one
    lacks: tuple[Cards, ...]  # by seat: the unplayed cards that its play has ruled out
    points: tuple[int, ...]  # by team, in finished tricks
    roem: tuple[int, ...]
    tricks: tuple[int, ...]
    totals: tuple[int, ...]  # by team, before this deal
    deal: int  # of the match, from 0
    thrown: Cards  # discards on a partner's trick, which may be signals
    credit: tuple[int, ...]  # by seat: true signals less false ones, in the deals before this


def readable_view(view: Record) -> View:
    played, trump = int(view["played"]), int(view["trump"])
    cards = tuple(map(RANKED.name, view["cards"][:played].tolist()))
    unplayed = promoted(ALL_CARDS, trump) & ~int(view["gone"])
    return View(
        seat=int(view["seat"]),
        hand=RANKED.names(int(view["hand"])),
        variant=VARIANT.options[int(view["amsterdam"])],
        trump=SUITS[_suit(trump)] if trump else None,
        maker=int(view["maker"]),
        played=tuple(zip(view["players"].tolist(), cards, strict=False)),
        trick=cards[played - played % SEATS :],
        winner=int(view["winner"]) if played else None,
        lacks=tuple(RANKED.names(lacks & unplayed) for lacks in view["lacks"].tolist()),
        points=tuple(view["points"].tolist()),
        roem=tuple(view["roem"].tolist()),
        tricks=tuple(view["tricks"].tolist()),
        totals=tuple(view["totals"].tolist()),
        deal=int(view["deal"]),
        thrown=tuple(cards[index] for index in members(int(view["discards"]))),
        credit=tuple(view["credit"].tolist()),
    )


def why_illegal(view: Record, action: int) -> str:
    if (action >= NAME_TRUMP) == bool(view["trump"]):
        return "trump is known already" if view["trump"] else "trump has to be named first"
    card = promoted(1 << action, view["trump"]) if action < NAME_TRUMP else 0
    if not view["hand"] & card:
        return "that card is not in the hand"
    legal, trump = allowed(view["hand"], view["duties"]), int(view["trump"])
    if legal & view["led"] & ~trump or (view["led"] == trump and not card & trump):
        return "a player must follow suit"
    if not card & trump:
        return "a player who cannot follow suit must trump"
    return "a player may under-trump only when it has no other choice"


def read_position(position: Position, state: Record) -> None:
    check_advice_keys(position, (*OWN_KEYS, *RULES))
    seat = read_own_view(position, state)
    if seat != state["seat"]:
        raise InputError(
            f"After these cards it is {SEAT_NAMES[state['seat']]}'s turn, not {SEAT_NAMES[seat]}'s."
        )


def _legal(position: Position) -> Answer:
    state, hand = read_turn(position)
    return {"legal": list(RANKED.names(allowed(hand, state["seen"]["duties"])))}


def _trick(position: Position) -> Answer:
    trick = read_in_order(DECK, position, "trick")
    if len(trick) != SEATS:
        raise InputError(
            f"A whole trick has four cards, not {len(trick)}. For the legal cards in an unfinished "
            "trick, give `hand` too."
        )
    seen = read_lone_trick(position, trick)["seen"]
    return {
        "winner": int(seen["winner"]),
        "points": int(seen["points"].sum()),
        "roem": int(seen["roem"].sum()),
    }


def _solved(state: Record, key: str, *, bare: bool) -> Answer:
    values = card_values(state, bare=bare)
    best = (min if state["seat"] % 2 else max)(values.values(), default=0)
    return {key: best, "moves": {RANKED.name(card): value for card, value in values.items()}}


def _asked(position: Position, state: Record, only: int | None = None) -> Answer:
    return asdict(
        ask(state, read_question(position["ask"], int(state["seen"]["trump"]), only), only)
    )


def _deal(position: Position) -> Answer:
    state = read_deal(position)
    seen = state["seen"]
    if "ask" in position:
        return _asked(position, state)
    if state["seat"] != NOBODY:
        return _solved(state, "value", bare=False)
    return {
        "points": seen["points"].tolist(),
        "roem": seen["roem"].tolist(),
        "nat": is_nat(seen),
        "pit": bool(seen["tricks"][seen["maker"] % 2] == TRICKS),
        "scores": state["gains"].tolist(),
    }


def _ask_own(position: Position) -> Answer:
    state = new_state()
    return _asked(position, state, read_own_view(position, state))


def _believe(position: Position) -> Answer:
    state = new_state()
    seat = read_own_view(position, state)
    named = set(map(read_seat, read_items("signallers", position.get("signallers", ()))))
    mind = Mind(state, seat, sum(1 << s for s in named) if "signallers" in position else EVERYBODY)
    return {
        "seat": seat,
        "worlds": mind.worlds,
        "all_worlds": Model.of(state["seen"]).count(),
        "beliefs": {
            RANKED.name(card): mind.chances[:, card].tolist() for card in members(mind.unseen)
        },
        "hints": [
            asdict(each) | {"card": RANKED.name(each.card), "top": RANKED.name(each.top)}
            for each in mind.readings()
        ],
        "sure": list(map(RANKED.name, mind.sure_cards())),
    }


def _ending(position: Position) -> Answer:
    return _solved(read_ending(position), "team0", bare=True)


LEGAL = Analysis("Listing the legal cards", _legal, ("trick", "hand", "trump"), RULES)
TRICK = Analysis("Scoring a trick", _trick, ("trick", "trump"), RULES)
ENDING = Analysis("Solving open hands", _ending, ("hands", "trump", "leader", "trick"), RULES)
DEAL = Analysis(
    "A deal with all four hands", _deal, ("hands", "trump", "cards", "leader", "ask"), RULES
)
BELIEVE = Analysis("Judging one hand", _believe, (*OWN_KEYS, "signallers"), RULES)
ASK = Analysis("Asking what one hand knows", _ask_own, (*OWN_KEYS, "ask"), RULES)


def analyze(position: Position) -> Answer:
    if "trick" in position and position.keys() & {"cards", "ask"}:
        raise InputError(
            "Give either `trick`, or `cards` and `ask`, but not both. `cards` lists all played "
            "cards."
        )
    if "hands" in position:
        return (DEAL if position.keys() & {"cards", "ask"} else ENDING).answer(position)
    if "trick" in position:
        return (LEGAL if "hand" in position else TRICK).answer(position)
    if "hand" in position:
        return (ASK if "ask" in position else BELIEVE).answer(position)
    raise InputError(
        "A klaverjas position needs a trick (to score it), a trick and a hand (for the legal "
        "cards), four hands (to solve or score a deal), or one hand (for what it knows)."
    )
