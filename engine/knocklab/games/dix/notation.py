"""Dix in words: actions, views and the answers of `knocklab analyze`."""

from dataclasses import dataclass
from typing import Any

from knocklab.games.dix.beliefs import EVIDENCE, belief_of
from knocklab.games.dix.positions import (
    HARD_EVIDENCE,
    new_state,
    read_ending,
    read_own_view,
    read_played_deal,
)
from knocklab.games.dix.rules import DECK, PASS, worth
from knocklab.games.dix.solver.values import card_values
from knocklab.games.tricks import SEAT_NAMES, SEATS
from knocklab.games.tricks.worlds import chances, tally
from knocklab.kit import NOBODY, SUIT_BITS, InputError, Record, members
from knocklab.kit.cards import SUITS
from knocklab.model.parameters import Values, read_values
from knocklab.model.positions import Analysis, Position, check_advice_keys
from knocklab.model.views import SeatView

Cards = tuple[str, ...]

PLAY_KEYS = ("bids", "cards", "first_bidder", "totals_before")
OWN_KEYS = ("hand", "seat", *PLAY_KEYS)


def action_name(action: int) -> str:
    """`pass`, a bid like `65`, or a card."""
    if action < PASS:
        return DECK.name(action)
    return str(action - PASS or "pass")


def read_action(text: str) -> int:
    word = text.strip().lower()
    if word == "pass":
        return PASS
    return PASS + int(word) if word.isdecimal() and len(word) <= 3 else DECK.card(text)


def _suits(cards: int) -> str:
    return "".join(dict.fromkeys(SUITS[card // SUIT_BITS] for card in members(cards)))


@dataclass(frozen=True)
class View(SeatView):
    """What one player knows. Team 0 is seats 0 and 2."""

    hand: Cards
    bidding: bool
    bids: tuple[tuple[int, int], ...]  # (seat, bid), where 0 is a pass
    declarer: int | None  # so far, while the bidding lasts
    contract: int
    trump: str | None
    played: tuple[tuple[int, str], ...]  # (seat, card), the trick on the table included
    trick: Cards
    winner: int | None  # of the trick on the table so far, or else of the last one
    voids: tuple[str, ...]  # by seat: the suits that it failed to follow
    points: tuple[int, ...]  # by team, in finished tricks
    totals: tuple[int, ...]  # by team, before this deal
    target: int
    deal: int  # of the game, from 0; its first bidder is seat `deal % 4`

    @property
    def points_by_trick(self) -> list[tuple[int, ...]]:
        """Both teams' points at the start, and after each finished trick."""
        history: list[tuple[int, ...]] = [(0, 0)]
        for end in range(SEATS, len(self.played), SEATS):
            taken = worth(DECK.cards(card for _, card in self.played[end - SEATS : end]))
            winner = self.played[end][0]
            history.append(tuple(p + taken * (winner % 2 == t) for t, p in enumerate(history[-1])))
        return [*history, self.points] if self.played and not self.trick else history


def readable_view(view: Record) -> View:
    called, played = int(view["called"]), int(view["played"])
    cards = tuple(map(DECK.name, view["cards"][:played].tolist()))
    return View(
        seat=int(view["seat"]),
        hand=DECK.names(int(view["hand"])),
        bidding=bool(view["bidding"]),
        bids=tuple(zip(view["callers"].tolist(), view["calls"][:called].tolist(), strict=False)),
        declarer=None if view["declarer"] == NOBODY else int(view["declarer"]),
        contract=int(view["contract"]),
        trump=_suits(int(view["trump"])) or None,
        played=tuple(zip(view["players"].tolist(), cards, strict=False)),
        trick=cards[played - played % SEATS :],
        winner=int(view["winner"]) if played else None,
        voids=tuple(map(_suits, view["lacks"].tolist())),
        points=tuple(view["points"].tolist()),
        totals=tuple(view["totals"].tolist()),
        target=int(view["target"]),
        deal=int(view["deal"]),
    )


def beliefs(state: Record, seat: int, evidence: Values) -> dict[str, list[float]]:
    """For each card that the seat cannot see, the chance that each seat holds it."""
    belief = belief_of(state, seat, evidence)
    found, cards = chances(belief), belief["unseen"][: belief["unseen_count"]].tolist()
    return {DECK.name(card): found[:, card].tolist() for card in cards}


def worlds(state: Record, seat: int) -> int:
    """How many deals of the unseen cards fit what the seat knows."""
    return int(tally(belief_of(state, seat, HARD_EVIDENCE)))


def read_position(position: Position, state: Record) -> None:
    check_advice_keys(position, OWN_KEYS)
    seat = read_own_view(position, state)
    if seat != state["seat"]:
        raise InputError(
            f"After these bids and cards it is {SEAT_NAMES[state['seat']]}'s turn, "
            f"not {SEAT_NAMES[seat]}'s."
        )


def _score(position: Position) -> dict[str, Any]:
    state = read_played_deal(position)
    seen = state["seen"]
    return {
        "declarer": int(seen["declarer"]),
        "contract": int(seen["contract"]),
        "points": seen["points"].tolist(),
        "totals": (seen["totals"] + state["gains"]).tolist(),
    }


def _solve(position: Position) -> dict[str, Any]:
    ending = read_ending(position)
    values = card_values(ending)
    allied = ending.seat == ending.leader if ending.simple else ending.seat % 2 == 0
    return {
        "soloist" if ending.simple else "team0": (max if allied else min)(
            values.values(), default=0
        ),
        "moves": {DECK.name(card): value for card, value in values.items()},
    }


def _believe(position: Position) -> dict[str, Any]:
    state = new_state()
    seat = read_own_view(position, state)
    given = {each.name: position[each.name] for each in EVIDENCE if each.name in position}
    return {
        "seat": seat,
        "worlds": worlds(state, seat),
        "beliefs": beliefs(state, seat, read_values(EVIDENCE, given, "kind of evidence")),
    }


SCORE = Analysis("Scoring a deal", _score, ("hands", *PLAY_KEYS), ("target",))
SOLVE = Analysis("Solving open hands", _solve, ("hands", "trump", "leader", "trick", "model"))
BELIEVE = Analysis(
    "Judging one hand", _believe, (*OWN_KEYS, *(each.name for each in EVIDENCE)), ("target",)
)


def analyze(position: Position) -> dict[str, Any]:
    if "hands" in position:
        return (SCORE if position.keys() & {"bids", "cards"} else SOLVE).answer(position)
    if "hand" in position:
        return BELIEVE.answer(position)
    raise InputError(
        "A Dix position needs hands with bids and cards (to score a deal), hands with trump and "
        "leader (to solve it), or one hand (for its beliefs)."
    )
