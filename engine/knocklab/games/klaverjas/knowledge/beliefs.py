"""One seat's mind, for people: what it knows, believes, and thinks that the others believe."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from knocklab.games.klaverjas.deck import unseen
from knocklab.games.klaverjas.knowledge.hints import (
    IMPOSSIBLE,
    LEAD,
    NOTHING_GOOD,
    TRUE,
    acted_on,
    belief_of,
    hint_at,
    is_heeded,
    known_of,
    standing,
)
from knocklab.games.klaverjas.knowledge.kripke import Model
from knocklab.games.klaverjas.knowledge.listing import Listing
from knocklab.games.klaverjas.rules import legal_cards, observe
from knocklab.games.klaverjas.strategies.signals.endgame import sure_in
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import beating, suit_of
from knocklab.games.tricks.worlds import chances, scale, tally
from knocklab.kit import Array, Record, members

EVERYBODY = (1 << SEATS) - 1
STANDINGS = ("true", "impossible", "unheeded", "believed", "confirmed")


@dataclass(frozen=True)
class Reading:
    """What a seat makes of one hint."""

    sender: int
    card: int
    top: int
    is_lead: bool
    holds: bool  # what it says of the top
    standing: str  # one of STANDINGS
    chance: float  # that it is true
    acted_on: bool  # so the sender knows that its partner understood
    # Two levels deep. For each other reader: the chance that it takes the hint for true.
    believers: dict[int, float]


@dataclass(frozen=True)
class Mind:
    state: Record  # only this seat's hand is looked at
    seat: int
    signallers: int = EVERYBODY
    sensible: int = EVERYBODY  # whose trump and leads mean something

    @property
    def view(self) -> Record:
        return observe(self.state, self.seat)

    @property
    def unseen(self) -> int:
        return unseen(self.view)

    def belief(self) -> Record:
        return belief_of(self.view, self.sensible, self.signallers)

    @cached_property
    def knowledge(self) -> "Mind":
        """The same seat, believing nothing."""
        return replace(self, signallers=0, sensible=0)

    @cached_property
    def worlds(self) -> int:
        return int(tally(self.knowledge.belief()))

    @cached_property
    def chances(self) -> Array:
        """By seat and card. Only knowledge makes a chance 0 or 1."""
        found = chances(self.belief())
        return np.where((found > 0).sum(axis=0) == 1, found > 0, found)

    @cached_property
    def model(self) -> Model:
        """Its own worlds."""
        common, hand = Model.of(self.view), int(self.view["hand"])
        possible = [cards & ~hand for cards in common.possible]
        possible[self.seat] = hand
        return Model(tuple(possible), common.sizes)

    def readings(self) -> list[Reading]:
        hints = ((index, *hint_at(self.view, index)) for index in range(self.view["played"]))
        return [self._reading(index, kind, top) for index, kind, top in hints if kind]

    def _reading(self, index: int, kind: int, top: int) -> Reading:
        view = self.view
        sender, holds = int(view["players"][index]), kind != NOTHING_GOOD
        has_top = known_of(view, sender)[0] >> top & 1 or self.chances[sender, top]
        chance = float(has_top if holds else 1 - has_top)
        held = standing(view, index, self.sensible, self.signallers)
        held = {0.0: IMPOSSIBLE, 1.0: TRUE}.get(chance, held)  # hand sizes can settle it too
        heeded = is_heeded(view, kind, sender, self.sensible, self.signallers)
        return Reading(
            sender=sender,
            card=int(view["cards"][index]),
            top=top,
            is_lead=kind == LEAD,
            holds=holds,
            standing=STANDINGS[held],
            chance=chance,
            acted_on=holds and kind != LEAD and acted_on(view, index),
            believers={
                reader: self._believes(reader, sender, top, holds, heeded)
                for reader in range(SEATS)
                if reader not in (sender, self.seat)
            },
        )

    def _believes(self, reader: int, sender: int, top: int, holds: bool, heeded: bool) -> float:
        """A reader goes by a hint that it heeds, unless its own cards or the play settle it."""
        view = self.view
        if view["gone"] >> top & 1:
            return float(known_of(view, sender)[0] >> top & 1 == holds)
        possible = Model.of(view).possible
        if not possible[sender] >> top & 1:
            return float(not holds)
        has_it = float(self.chances[reader, top])
        rivals = [seat for seat in range(SEATS) if possible[seat] >> top & 1]
        is_settled = set(rivals) <= {reader, sender}
        return has_it * (not holds) + (1 - has_it) * (holds if is_settled else heeded)

    def trick_chances(self) -> dict[int, float]:
        """For each legal card, the share of the worlds in which no opponent can beat it."""
        view, whole = self.view, tally(self.belief())
        if self.state["seat"] != self.seat or not view["trump"]:
            return {}
        return {card: self._unbeaten(card) / whole for card in members(legal_cards(view))}

    def _unbeaten(self, card: int) -> float:
        view = self.view
        trump, led, place = view["trump"], view["led"] or suit_of(card), view["played"] % SEATS
        if place and not beating(view["best"], trump) >> card & 1:
            return 0.0
        better = beating(card, trump)
        # It has no better card of the suit; and it has the suit, or else no better trump.
        terms = [(1, better & led), (-1, led), (1, led | better & trump)]
        opponents = [(self.seat + steps) % SEATS for steps in (1, 3) if place + steps < SEATS]
        weight = 0.0
        for picked in product(terms, repeat=len(opponents)):
            belief = self.belief()
            for opponent, (_, cards) in zip(opponents, picked, strict=True):
                scale(belief, opponent, cards, 0.0)
            weight += prod(sign for sign, _ in picked) * tally(belief)
        return weight

    def sure_cards(self) -> list[int]:
        """Those that win the trick in every world."""
        return [card for card, share in self.knowledge.trick_chances().items() if share == 1]

    def listed(self, prune: float) -> tuple[Listing, Array, list[int]]:
        """Its worlds, their weights, and the cards that win in all that weigh `prune` or more."""
        listing, view = Listing.of(self.model), self.view
        weights, sure = listing.weights(self.belief()), 0
        if self.state["seat"] == self.seat:
            sure = sure_in(view, listing.hands[weights >= prune])
        return listing, weights, members(sure)
