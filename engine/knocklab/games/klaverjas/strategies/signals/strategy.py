"""The `signals` strategy: a club player who speaks with its discards, and listens to others'."""

import numpy as np

from knocklab.games.klaverjas.deck import ACES, COURTS, SMALL, TENS, action_of, roem_of, unseen
from knocklab.games.klaverjas.knowledge.hints import BELIEVED, NOTHING_GOOD, hint_at, standing
from knocklab.games.klaverjas.rules import legal_cards
from knocklab.games.klaverjas.strategies import club
from knocklab.games.klaverjas.strategies.lookahead import halt
from knocklab.games.klaverjas.strategies.signals import endgame
from knocklab.games.tricks.hands import masters_of
from knocklab.games.tricks.trick import SUITS, seat_after, suit_of
from knocklab.games.tricks.worlds import fraction
from knocklab.kit import Real, Record, Strategy, Switch, count, inline, kernel, lowest

PARAMETERS = (
    Real(
        name="bluff",
        label="Chance of a bluff",
        says="bluff {}",
        default=0.0,
        low=0,
        high=1,
        help="The chance that it signals falsely.",
    ),
    Switch(
        name="send",
        label="Sends signals",
        cases={"on": "sends signals", "off": "sends none"},
        default=True,
        help="Signal with its discards.",
    ),
    Switch(
        name="read",
        label="Reads its partner",
        cases={"on": "reads its partner", "off": "ignores its partner"},
        default=True,
        help="Read its partner's signals.",
    ),
    Switch(
        name="eavesdrop",
        label="Reads the opponents",
        cases={"on": "reads the opponents", "off": "ignores the opponents"},
        default=True,
        help="Read the opponents' signals.",
    ),
    Real(
        name="trust",
        default=1.0,
        low=0,
        high=1,
        help="The chance that it acts on what it has read from the opponents.",
    ),
    endgame.KRIPKE,
    endgame.PRUNE,
)

OPPONENTS = 0b1010  # of seats 0 and 2
LEADS = 0x1111_1111  # a bit for each card of a deal


@inline
def heeded(view: Record, params: Record, stream: Record) -> tuple[int, int]:
    """The seats whose leads it acts on now, and those whose signals."""
    partner = params.read << seat_after(view.seat, 2)
    trusts = params.eavesdrop & (fraction(stream) < params.trust)
    opponents = trusts * (OPPONENTS >> (view.seat & 1))
    # A partner plays by the same convention, so it signals only if this player does.
    return partner | opponents, partner * params.send | opponents


@inline
def _read(view: Record, sensible: int, signallers: int) -> tuple[int, int, int]:
    """The suits to lead, the suits to avoid, and the top cards that the opponents lack."""
    wanted = shunned = cleared = 0
    hints = (view.discards | LEADS) & (1 << view.played) - 1
    while hints:
        index = lowest(hints)
        hints &= hints - 1
        kind, top = hint_at(view, index)
        if (
            kind
            and unseen(view) >> top & 1
            and standing(view, index, sensible, signallers) >= BELIEVED
        ):
            is_partner = view.players[index] == seat_after(view.seat, 2)
            if is_partner and kind != NOTHING_GOOD:
                wanted |= suit_of(top)
                cleared |= 1 << top
            elif is_partner or kind != NOTHING_GOOD:
                shunned |= suit_of(top)
    return wanted, shunned, cleared


@inline
def _discard(view: Record, usual: int, bluffs: bool) -> int:
    """A signal, in place of the club player's discard on its partner's trick."""
    hand, trump = view.hand, view.trump
    plain, masters = hand & ~trump, masters_of(hand, unseen(view))
    strong = lone = 0
    for suit in SUITS:
        strong |= suit * (masters & suit != 0)
        lone |= hand & suit if count(hand & suit) == 1 else 0
    false = plain & SMALL & ~strong
    if (TENS | ACES) >> usual & 1 or roem_of(view.trick | 1 << usual, trump):
        return usual  # points come first
    if bluffs and false:
        # A lone card draws a lead that it can ruff. Any other steers the opponents off the suit.
        return club.follow(view, false & lone * (hand & trump != 0) or false, 0)
    if COURTS & ~strong & 1 << usual:
        return usual  # it says what is true, and brings in points
    true = plain & SMALL & strong & ~masters or plain & COURTS & ~strong
    return club.follow(view, true, 0) if true else usual


@kernel
def _decide(view: Record, params: Record, sensible: int, signallers: int, stream: Record) -> int:
    if not view.trump or count(legal_cards(view)) == 1:
        return club.decide(view)
    wanted, shunned, cleared = _read(view, sensible, signallers)
    if not view.led:
        return action_of(club.lead(view, wanted, shunned, cleared))
    card = club.follow(view, legal_cards(view), cleared)
    is_discard = not (view.led | view.trump) >> card & 1
    if params.send and is_discard and view.winner == seat_after(view.seat, 2):
        card = _discard(view, card, fraction(stream) < params.bluff)
    return action_of(card)


@kernel
def choose(view: Record, params: Record, stream: Record, tables: Record | None) -> int:
    sensible, signallers = heeded(view, params, stream)
    action = _decide(view, params, sensible, signallers, stream)
    if tables is not None:  # without them Numba drops this branch, and so the solver
        return endgame.decide(view, params, sensible, signallers, action, tables)
    return action


STRATEGY = Strategy(
    name="signals",
    summary="De Keijser and Peterson's agent: a club player who signals, reads and bluffs.",
    version="1",
    parameters=PARAMETERS,
    choose=choose,
    tables=lambda values: None if values["kripke"] == "off" else np.zeros(1, endgame.TABLES),
    halt=halt,
)
